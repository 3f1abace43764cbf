//! Tells whether a quiet program has stopped at a prompt, and whether that prompt is for a secret.

use std::sync::LazyLock;

use patchbay_model::api::InputKind;
use regex::Regex;

use crate::os::Waiting;

/// Inside ssh, and in programs that read raw keys, the words are the only sign of a password prompt.
const SECRET: &str = r"(?ix)
    (?: pass \s? (?: word | phrase | code ) | \b(?: pin | otp | token | secret | api \s key )\b
      | verification \s code | one-time \s code
      | passwort | kennwort | mot \s de \s passe | contraseña | senha | пароль | 密码 | 密碼 | パスワード | 암호 )
    [^\n]{0,200} [:：?›»>] \s* [*•●]* \s* $";
const PROMPT: &str = r"(?i)[:：?›»>]\s*$|[\])$#]\s$|\D%\s$|press (?:enter|return|any key)";
const CHOICE: &str = r"(?i)[\[(]y(?:es)?/no?\b";
const SHELL: &str = r"(?:[$#❯>]|\D%) ?$";
/// A shell's prompt that ends in `>` also names a user or a folder.
const REPL: &str = r"^[^@/~]*(?:>|=#|\]:|\.\.\.) ?$";

static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [SECRET, PROMPT, CHOICE, SHELL, REPL].map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

/// What can be seen of a program.
pub struct Signs {
    /// The cursor's line up to the cursor, or the line above if the question is there.
    pub line: String,
    pub waiting: Waiting,
    pub is_raw: bool,
    /// Echo is off while the terminal collects a line, which is how a password is read.
    pub hides_input: bool,
    pub is_full_screen: bool,
}

pub fn asks_for_secret(line: &str) -> bool {
    let [secret, _, choice, ..] = &*PATTERNS;
    secret.is_match(line) && !choice.is_match(line)
}

fn looks_like_prompt(line: &str) -> bool {
    let [_, prompt, choice, ..] = &*PATTERNS;
    prompt.is_match(line) || choice.is_match(line)
}

pub fn is_shell(line: &str) -> bool {
    let [.., shell, repl] = &*PATTERNS;
    shell.is_match(line) && !repl.is_match(line)
}

pub fn is_repl(line: &str) -> bool {
    let [.., repl] = &*PATTERNS;
    repl.is_match(line)
}

impl Signs {
    pub fn input_wanted(&self) -> Option<InputKind> {
        let is_secret = self.hides_input || asks_for_secret(&self.line);
        let takes_keys = self.is_raw && (self.is_full_screen || !self.line.trim().is_empty());
        let is_waiting = match self.waiting {
            Waiting::Yes => true,
            Waiting::Perhaps => is_secret || takes_keys || looks_like_prompt(&self.line),
            Waiting::No => false,
        };
        is_waiting.then_some(if is_secret { InputKind::Password } else { InputKind::Answer })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn password_prompts_are_known_by_their_words() {
        for line in [
            "Password:",
            "[sudo] password for root: ",
            "deploy@db's password: ",
            "Enter passphrase for key '/keys/id': ",
            "? API key › ****",
            "[sudo] senha para root: ",
        ] {
            assert!(asks_for_secret(line), "{line}");
        }
        for line in ["Name: ", "Password changed.", "Reset the password? [y/N]: ", "spinning: ", ""] {
            assert!(!asks_for_secret(line), "{line}");
        }
    }

    #[test]
    fn progress_is_not_a_prompt_and_a_repl_is_not_a_shell() {
        for line in ["Name: ", "Overwrite [y/N] ", "Press Enter to continue", ">>> ", "Port [22] ", "host% "] {
            assert!(looks_like_prompt(line), "{line}");
        }
        for line in ["Downloading 45%", "Building [1/3]", "Compiling (3 left)", ""] {
            assert!(!looks_like_prompt(line), "{line}");
        }
        for line in [">>> ", "mysql> ", "shop=# ", "> ", "In [1]: "] {
            assert!(is_repl(line) && !is_shell(line), "{line}");
        }
        for line in ["deploy@db:~$ ", "# ", "db% ", "deploy@db:~> "] {
            assert!(is_shell(line), "{line}");
        }
    }
}
