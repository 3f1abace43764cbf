//! Spots commands that would end the shell that they run in.

use std::sync::LazyLock;

use regex::Regex;

use super::Dialect;

/// Quoted text and escapes, which hold no commands of this shell.
const QUOTED: &str = r#"(?s)\\.|'[^']*'|"(?:[^"\\]|\\.)*""#;
/// What is in parentheses already runs in a subshell.
const SUBSHELL: &str = r"\([^()]*\)";
const AT_COMMAND: &str = r"(?x) (?: ^ | [;&|(){}\n] ) \s*
    (?: (?: then | do | else | if | elif | while | until | time | builtin | command | eval | and | or | not | begin
          | ! | \w+=\S* ) \s+ )*";
const LEAVES: &str = r"(?i: exit | exec | logout ) (?: $ | [\s;&|)}<>] )";
/// In fish `set -e` erases a variable, so this is for bash and zsh alone.
const TURNS_STRICT: &str = r"(?: set \s [^;&|\n]*? (?: \B-[a-z]*[eun] | errexit | nounset | noexec )
    | setopt \s [^;&|\n]* (?i: err_?exit ) )";

static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [QUOTED.to_owned(), SUBSHELL.to_owned(), format!("{AT_COMMAND}{LEAVES}"), format!("{AT_COMMAND}{TURNS_STRICT}")]
        .map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
});

/// Whether to run `command` in a subshell. Any other runs in the shell itself, so that `cd` and `export` persist.
pub fn needs_subshell(dialect: Dialect, command: &str) -> bool {
    let [quoted, subshell, leaves, turns_strict] = &*PATTERNS;
    let is_posix = matches!(dialect, Dialect::Bash | Dialect::Zsh);
    let is_fatal = |text: &str| leaves.is_match(text) || (is_posix && turns_strict.is_match(text));
    let command = without_documents(command);
    // An apostrophe in a comment would hide what follows it, so there quotes are not trusted.
    let has_prose = command.contains('\n') && command.contains('#');
    let bare = quoted.replace_all(&command, "_");
    is_fatal(&if is_posix { subshell.replace_all(&bare, ";") } else { bare.clone() })
        || (has_prose && is_fatal(&command))
}

/// Leaves out the bodies of here-documents, which are text for another program.
fn without_documents(command: &str) -> String {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:^|[^<])<<-?\s*["'\\]?([A-Za-z_]\w*)"#).expect("the pattern is valid"));
    let (mut lines, mut kept) = (command.lines(), Vec::new());
    while let Some(line) = lines.next() {
        kept.push(line);
        let mut after = lines.clone();
        if OPENING.captures(line).is_some_and(|found| after.any(|line| line.trim() == &found[1])) {
            lines = after;
        }
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_can_end_the_shell_are_isolated() {
        for command in [
            "exit 3",
            "make || exit",
            "set -e; false",
            "set -x -euo pipefail\nls",
            "set -o errexit",
            "if x; then exit 1; fi",
            "A=1 exec ls",
            "exec>log",
            "case $a in (b) exit;; esac",
            "cat <<EOF\nit's\nEOF\nexit",
            "# don't\nexit 1 # can't",
        ] {
            assert!(needs_subshell(Dialect::Bash, command), "{command}");
        }
        for command in [
            "cd a && docker exec db ls",
            "echo exit",
            "echo 'a; exit 1'",
            "export A=\"; exit\"",
            "set -x",
            "exit_code=1",
            "cd a; (set -e; exit 7)",
            "cat > s.sh <<'EOF'\nset -e\nexit\nEOF",
        ] {
            assert!(!needs_subshell(Dialect::Bash, command), "{command}");
        }
        assert!(!needs_subshell(Dialect::Fish, "set -e OLD") && needs_subshell(Dialect::Fish, "false; or exit"));
    }
}
