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
const PROMPT: &str = r"[:：?›»>\])$#%]\s*$";
const CHOICE: &str = r"(?i)[\[(]y(?:es)?/no?\b";

static PATTERNS: LazyLock<[Regex; 3]> =
    LazyLock::new(|| [SECRET, PROMPT, CHOICE].map(|pattern| Regex::new(pattern).expect("the pattern is valid")));

/// What can be seen of a program.
pub struct Signs {
    /// The cursor's line, up to the cursor.
    pub line: String,
    pub waiting: Waiting,
    pub is_raw: bool,
    /// Echo is off while the terminal collects a line, which is how a password is read.
    pub hides_input: bool,
    pub is_full_screen: bool,
}

pub fn asks_for_secret(line: &str) -> bool {
    let [secret, _, choice] = &*PATTERNS;
    secret.is_match(line) && !choice.is_match(line)
}

pub fn looks_like_prompt(line: &str) -> bool {
    PATTERNS[1].is_match(line)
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

/// Hides the echo of a secret that was typed at a prompt which does not hide it. True once its line has ended.
pub fn mask(output: &[u8]) -> (Vec<u8>, bool) {
    static TEXT: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(r"(?-u)(\x1b\[[ -?]*[@-~]|\x1b[ -/]*[0-~])|[!-~\xc0-\xff][\x80-\xbf]*")
            .expect("the pattern is valid")
    });
    let end = memchr::memchr(b'\n', output);
    let (line, rest) = output.split_at(end.unwrap_or(output.len()));
    let masked = TEXT.replace_all(line, |found: &regex::bytes::Captures| {
        found.get(1).map_or(&b"*"[..], |sequence| sequence.as_bytes()).to_vec()
    });
    ([&masked, rest].concat(), end.is_some())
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
    fn masking_keeps_the_drawing_and_ends_with_the_line() {
        assert_eq!(mask("aé\x08 \x1b[Kb".as_bytes()), (b"**\x08 \x1b[K*".to_vec(), false));
        assert_eq!(mask(b"c\r\nwelcome"), (b"*\r\nwelcome".to_vec(), true));
    }
}
