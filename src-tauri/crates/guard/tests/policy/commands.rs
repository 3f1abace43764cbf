//! How each part of the shell's grammar is read.

use patchbay_guard::{Grammar, Policy, canonical};
use patchbay_model::Code;
use patchbay_model::api::RuleAction;

use crate::{FIXTURES, Place, sample_rules};

#[track_caller]
fn check(table: &str) {
    Place::new().check(&Policy::new(sample_rules()), table);
}

#[test]
fn every_sample_gets_one_of_its_acceptable_verdicts() {
    #[derive(serde::Deserialize)]
    struct Case {
        command: String,
        expect: Vec<RuleAction>,
    }
    let (place, policy) = (Place::new(), Policy::new(sample_rules()));
    let cases = std::fs::read_to_string(format!("{FIXTURES}/cases.jsonl")).expect("the fixture");
    assert_eq!(cases.lines().count(), 90);
    for Case { command, expect } in cases.lines().map(|line| serde_json::from_str(line).expect("a case")) {
        let judgement = policy.judge_command(&command, &place.situation).expect("a verdict");
        assert!(expect.contains(&judgement.verdict), "{command:?} should be one of {expect:?}: {judgement:#?}");
    }
}

#[test]
fn a_denied_command_is_found_in_every_construct() {
    check(
        r#"
        deny if ls; then ls; elif git push; then ls; fi
        deny while ls; do git push; done
        deny until git push; do ls; done
        deny case a in a) ls ;; *) git push ;; esac
        deny case $(git push) in a) ls ;; esac
        deny f() { git push; }
        deny ! git push
        deny time git push
        deny ls |& git push
        deny ls > >(git push)
        deny ls > "$(git push)"
        deny X=$(git push)
        deny X=$(git push) ls
        deny echo ${X:-$(git push)}
        deny echo $(( $(git push) + 1 ))
        deny [[ -n $(git push) ]]
        deny (( $(git push) ))
        deny cat <<EOF⏎$(git push)⏎EOF
        deny cat <<< "$(git push)"
        deny for x in $(git push); do ls; done
        deny coproc git push
        deny git push⏎echo "unterminated
        deny {git,push}
        deny for word in status push; do git $word; done
        deny g'i't pu"s"h
        deny $'git' push
        deny git \⏎ push
        "#,
    );
}

#[test]
fn wrappers_are_seen_through() {
    check(
        r#"
        allow timeout 30 cargo test
        allow nice -n 5 env CI=1 timeout -s KILL 5m cargo test
        allow bash -c 'git status && ls src'
        allow bash -euo pipefail -c 'git log | head'
        allow eval 'git status'
        ask timeout 30 cargo build
        ask env PATH=. git status
        ask env -C /etc ls
        ask ./timeout 5 ls
        ask bash --rcfile x -ic ls
        ask bash -c 'cat "$1"' - /etc/passwd
        ask bash script.sh
        ask fish -c ls
        ask env
        deny nohup nice git push &
        deny /usr/bin/env -u X -- git push
        deny env -S 'git push'
        deny exec git push
        deny env PATH="$PATH:bin" timeout $T git push
        deny eval git push
        deny sh -c "sh -c 'git push'"
        deny bash <<< 'git push'
        deny xargs -n 1 -I {} git push {}
        deny find . -exec ls {} \; -execdir rm -rf {} +
        deny watch -n 1 'git push'
        deny trap 'git push' EXIT
        deny stdbuf -oL setsid git push
        "#,
    );
}

#[test]
fn a_deny_holds_in_any_spelling_and_an_allow_only_in_its_own() {
    check(
        r#"
        deny rm -r -f build
        deny rm build -rf
        deny rm --rec --for build
        deny /bin/rm -rf build
        deny git --no-pager -c a=b --git-dir .git push
        allow git --no-pager log push
        ask rm -f build-r
        ask git -c core.pager=sh log
        ask /tmp/ls
        "#,
    );
}

#[test]
fn paths_are_followed_from_where_the_shell_would_be() {
    check(
        r#"
        allow cd src && cat ../README.md
        allow (cd src && ls); cat README.md
        allow cat "$PWD/README.md" src/{a,b}.rs src/*.rs
        allow for f in src/*.rs; do wc -l "$f"; done
        allow grep -rn /api/users src
        allow echo ../../x /etc/passwd
        ask cd src; cat ../README.md
        ask cd src || cat ../README.md
        ask (cd src); cat ../README.md
        ask while ls; do cd src; done
        ask cd; ls
        ask cd -; ls
        ask cat {README.md,../other/secret}
        ask cat ../oth*/*
        ask cat $HOME/.npmrc
        ask cat ~root/.npmrc
        ask grep -f/etc/passwd x
        ask grep -e x /etc/passwd
        ask grep --exclude-from /etc/passwd x
        ask ls >& /tmp/out
        ask ls > /dev/tcp/127.0.0.1/9
        ask echo x > .git/hooks/pre-commit
        ask for PATH in .; do ls; done
        "#,
    );
}

#[test]
fn a_file_of_secrets_asks_however_it_is_named() {
    check(
        r#"
        ask cat .env
        ask cat src/../.env.local
        ask cat .e*
        ask wc < .env
        ask git diff HEAD:.env
        allow cat .env.example
        allow cat *
        allow grep process.env.KEY src/a.rs
        "#,
    );
}

#[test]
fn links_are_followed() {
    let place = Place::new();
    for (name, target) in
        [("out", "../other"), ("dangling", "../other/new"), ("plain", ".env"), ("in", "src"), ("loop", "loop")]
    {
        place.link(name, target);
    }
    std::fs::write(place.situation.workspace.join("src/--output=x"), "").expect("a file");
    let table = "
        ask cat out/secret
        ask cat out/../other/secret
        ask cd out
        ask ls o*
        ask echo x > dangling
        ask cat plain
        ask cd src && git diff *
        allow cat in/a.rs loop";
    place.check(&Policy::new(sample_rules()), table);
}

#[test]
fn a_wires_variable_is_a_known_path_even_outside() {
    let mut place = Place::new();
    place.situation.variables.insert("DATA".to_owned(), canonical(&place.root.path().join("other/secret")));
    let table = r#"
        allow cat "$DATA" ${DATA} < $DATA
        ask cat "$DATA.bak"
        ask cat "${DATA%/*}"
        ask cat "$OTHER"
        ask DATA=/etc/passwd; cat "$DATA""#;
    place.check(&Policy::new(sample_rules()), table);
}

#[test]
fn a_shell_that_has_left_the_workspace_asks_until_it_is_back() {
    let mut place = Place::new();
    place.situation.directory = canonical(&place.root.path().join("other"));
    place.check(&Policy::new(sample_rules()), "ask ls \n ask cat secret \n allow pwd \n allow cd ../shop && ls");
}

#[test]
fn what_only_another_shell_would_run_asks() {
    check("ask ls *(e:'x':) \n ask cat =git \n ask echo $HOME[1] \n ask echo $=HOME \n ask ls\rgit");
    let mut place = Place::new();
    place.situation.grammar = Grammar::Other;
    place.check(
        &Policy::new(sample_rules()),
        "allow ls -la src \n ask ls (git log) \n ask echo 'a' \n deny ls; git push",
    );
}

#[test]
fn a_command_past_the_limits_is_too_large_and_one_made_to_stall_the_parser_asks() {
    let (place, policy) = (Place::new(), Policy::new(sample_rules()));
    let judge = |command: String| policy.judge_command(&command, &place.situation).map_err(|error| error.code);
    assert_eq!(judge(format!("{}ls{}", "$(".repeat(65), ")".repeat(65))), Err(Code::TooLarge));
    assert_eq!(judge("x".repeat((1 << 20) + 1)), Err(Code::TooLarge));
    for (open, close) in
        [("(", ")"), ("\"$(", ")\""), ("${a[", "]}"), ("${a:-", "}"), ("x{a,", "}"), ("case a in a) ", " esac")]
    {
        for (depth, closed) in [(3, 3), (5, 0), (9, 9), (10, 0), (60, 60), (60, 0)] {
            let judgement = judge(format!("{}x{}", open.repeat(depth), close.repeat(closed))).expect("a verdict");
            assert_eq!(judgement.verdict, RuleAction::Ask, "{depth} of {open}");
            assert!(judgement.parts.iter().all(|part| !part.reason.contains("analysed")), "{depth} of {open} stalled");
        }
    }
    assert_eq!(judge("{ ".repeat(100_000)).map(|it| it.verdict), Ok(RuleAction::Ask));
    let large = format!("cat > big.js <<'EOF'\n{}EOF", "if (a) { b(`${c}`); }\n".repeat(900));
    assert_eq!(judge(large).map(|it| it.verdict), Ok(RuleAction::Allow));
}
