//! Spots commands that would end the shell that they run in.

use std::sync::LazyLock;

use regex::Regex;

use super::Dialect;

/// Quoted text and escapes, which hold no commands of this shell.
const QUOTED: &str = r#"(?s)\\.|'[^']*'|"(?:[^"\\]|\\.)*""#;
const AT_COMMAND: &str = r"(?x) (?: ^ | [;&|(){}\n] ) \s*
    (?: (?: then | do | else | if | elif | while | until | time | builtin | command | eval | and | or | not | begin
          | ! | \w+=\S* ) \s+ )*";
const LEAVES: &str = r"(?i: exit | exec | logout ) (?: $ | [\s;&|)}<>] )";
/// In fish `set -e` erases a variable, so this is for bash and zsh alone.
const TURNS_STRICT: &str = r"(?: set \s [^;&|\n]*? (?: \B-[a-z]*[eun] | errexit | nounset | noexec )
    | setopt \s [^;&|\n]* (?i: err_?exit ) )";

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [QUOTED.to_owned(), format!("{AT_COMMAND}{LEAVES}"), format!("{AT_COMMAND}{TURNS_STRICT}")]
        .map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
});

/// Whether to run `command` in a subshell. Any other runs in the shell itself, so that `cd` and `export` persist.
pub fn needs_subshell(dialect: Dialect, command: &str) -> bool {
    let [quoted, leaves, turns_strict] = &*PATTERNS;
    let is_posix = matches!(dialect, Dialect::Bash | Dialect::Zsh);
    let is_fatal = |text: &str| leaves.is_match(text) || (is_posix && turns_strict.is_match(text));
    // An apostrophe in a comment or a here-document would hide what follows it, so there quotes are not trusted.
    let has_prose = command.contains('\n') && (command.contains('#') || command.contains("<<"));
    is_fatal(&quoted.replace_all(command, "_")) || (has_prose && is_fatal(command))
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
        ] {
            assert!(!needs_subshell(Dialect::Bash, command), "{command}");
        }
        assert!(!needs_subshell(Dialect::Fish, "set -e OLD") && needs_subshell(Dialect::Fish, "false; or exit"));
    }
}
