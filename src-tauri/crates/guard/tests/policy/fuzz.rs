//! Seeded lines of shell syntax, judged and then run in a real bash that has only harmless functions to call.

use std::process::{Command, Stdio};

use patchbay_guard::Policy;
use patchbay_model::api::RuleAction;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{Place, rules};

/// None has a slash or a dot, so nothing can be written outside the folder.
const PIECES: &[&str] = &[
    "ok",
    "ok ",
    "ok ",
    " ok ",
    "bad",
    " bad ",
    "bad",
    " ",
    " ",
    "\n",
    ";",
    "&",
    "&&",
    "||",
    "|",
    "'",
    "'",
    "\"",
    "\"",
    "\\",
    "\\\n",
    "`",
    "$",
    "$(",
    "${",
    "$((",
    "$[",
    "$'",
    "$\"",
    "(",
    ")",
    "))",
    "{",
    "{ ",
    "}",
    "; }",
    ",",
    "[",
    "]",
    "#",
    " #",
    "<<",
    "<<E\n",
    "<<'E'\n",
    "<<-E\n",
    "\nE\n",
    "\n\tE\n",
    "E",
    "<<<",
    "<(",
    ">",
    "2>&1",
    "=",
    "x",
    "x=",
    ":-",
    "!",
    "*",
    "?",
    "@(",
    "\t",
    "eval ",
    "command ",
    "time ",
    "if ",
    "; then ",
    "; fi",
    "for x in ",
    "; do ",
    "; done",
    "$x",
    "case x in ",
    "x) ",
    ";; esac",
    "[[ ",
    " ]]",
];
/// Ways to wrap a command, and to spell its start.
const FRAMES: &[(&str, &str)] = &[
    ("", ""),
    ("", ""),
    ("ok '", "'"),
    ("ok \"", "\""),
    ("ok <<E\n", "\nE\n"),
    ("ok <<'E'\n", "\nE\n"),
    ("ok #", "\n"),
    ("ok $'", "'"),
    ("(", ")"),
    ("eval '", "'"),
    ("eval \"ok ", "\""),
    ("for x in '", "'; do ok $x; done"),
    ("ok ", ""),
];
/// Anything that is not `ok` says so, as does an `ok` with the word that the rules deny.
const SET_UP: &str = r#"ok() { [[ $1 != bad ]] || echo STRAYED >&9; }; command_not_found_handle() { [[ $1 == ok ]] && "$@" || ok bad; }
exec 9>&1 >/dev/null 2>&1; PATH=/nonexistent; eval "$0"; wait"#;

fn line() -> impl Strategy<Value = String> {
    let framed = (select(FRAMES), prop::collection::vec(select(PIECES), 0..7));
    let framed = framed.prop_map(|((start, end), pieces)| format!("{start}{}{end}", pieces.concat()));
    prop::collection::vec(framed, 1..3).prop_map(|parts| parts.concat())
}

#[test]
fn whatever_is_allowed_runs_nothing_else_in_bash() {
    let cases = std::env::var("PATCHBAY_ROUNDS").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(3000);
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Default::default() };
    let policy = Policy::new(rules("allow shell ok * \n deny shell ok bad * \n deny edit *"));
    let (place, allowed) = (Place::new(), std::cell::Cell::new(0));
    let strays = |line: &str| {
        let mut bash = Command::new("bash");
        bash.args(["--norc", "-O", "extglob", "-c", SET_UP, line]).current_dir(&place.situation.workspace);
        !bash.env_remove("BASH_ENV").stdin(Stdio::null()).output().expect("bash is installed").stdout.is_empty()
    };
    assert!(strays("ok; bad") && strays("ok bad") && !strays("ok 'a; bad'"));

    let outcome = TestRunner::new(config).run(&line(), |line| {
        if policy.judge_command(&line, &place.situation).is_ok_and(|it| it.verdict == RuleAction::Allow) {
            allowed.set(allowed.get() + 1);
            prop_assert!(!strays(&line));
        }
        Ok(())
    });
    assert_eq!(outcome.map_err(|error| error.to_string()), Ok(()));
    assert!(allowed.get() > cases / 10, "only {} lines were allowed", allowed.get());
}
