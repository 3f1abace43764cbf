//! Follows what the human is typing into a running program: whether there is a draft, and whether it is a secret.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// When a password prompt goes away under the human's fingers, keys this close together are still the password.
const SAME_BREATH: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Typing {
    /// Roughly how many characters were typed and neither sent nor erased.
    draft: usize,
    /// Whether the cursor's line holds the human's own text, whose words then do not make a prompt.
    has_typed_on_line: bool,
    /// Whether the program has printed text since the last Enter.
    has_new_text: bool,
    /// The last key of a secret that is not finished.
    secret_at: Option<Instant>,
    /// Whether that secret's prompt is gone.
    is_orphaned: bool,
    /// The secret's bytes that the program may yet echo.
    unechoed: VecDeque<u8>,
}

/// Enter, Ctrl-C and Ctrl-D.
fn ends_line(key: &u8) -> bool {
    b"\r\n\x03\x04".contains(key)
}

impl Typing {
    pub fn has_draft(&self) -> bool {
        self.draft > 0
    }

    pub fn has_new_text(&self) -> bool {
        self.has_new_text
    }

    pub fn is_secret(&self) -> bool {
        self.secret_at.is_some()
    }

    pub fn may_start_secret(&self) -> bool {
        !self.is_secret() && !self.has_typed_on_line
    }

    pub fn forget_draft(&mut self) {
        self.draft = 0;
    }

    pub fn start_secret(&mut self) {
        self.secret_at = Some(Instant::now());
    }

    /// The shell's prompt is back.
    pub fn program_ended(&mut self) {
        self.is_orphaned = self.is_secret();
        self.unechoed.clear();
    }

    /// Removes from `keys` the rest of a secret whose prompt has gone, which would otherwise become a command.
    pub fn drop_orphaned(&mut self, keys: &mut Vec<u8>) {
        if !self.is_orphaned {
            return;
        }
        let is_continued = self.secret_at.is_some_and(|last| last.elapsed() < SAME_BREATH);
        let end = keys.iter().position(ends_line);
        if is_continued {
            keys.drain(..end.map_or(keys.len(), |end| end + 1));
        }
        self.is_orphaned = is_continued && end.is_none();
        (self.secret_at, self.draft) = (self.is_orphaned.then(Instant::now), 0);
    }

    /// Notes keys that are being sent, and says how many of the first belong to a secret.
    pub fn typed(&mut self, keys: &[u8], may_echo: bool) -> usize {
        let mut secret = 0;
        for key in keys {
            if self.is_secret() {
                secret += 1;
                self.secret_at = (!ends_line(key)).then(Instant::now);
                self.unechoed.extend(Some(key).filter(|key| may_echo && !key.is_ascii_control()));
            }
            self.draft = match key {
                // Ctrl-U.
                _ if ends_line(key) || *key == 0x15 => 0,
                0x08 | 0x7f => self.draft.saturating_sub(1),
                _ => self.draft + 1,
            };
            self.has_typed_on_line = !ends_line(key);
            self.has_new_text &= !ends_line(key);
        }
        secret
    }

    /// Notes output. If it echoes a secret, returns it with stars in place of that.
    pub fn printed(&mut self, output: &[u8]) -> Option<Vec<u8>> {
        self.has_typed_on_line = self.has_typed_on_line && !output.contains(&b'\n');
        self.has_new_text = self.has_new_text || output.iter().any(u8::is_ascii_graphic);
        if self.unechoed.is_empty() {
            return None;
        }
        let mut masked = Vec::with_capacity(output.len());
        let mut is_in_sequence = false;
        for &byte in output {
            let is_text = !is_in_sequence && !byte.is_ascii_control();
            is_in_sequence = byte == 0x1b || (is_in_sequence && !byte.is_ascii_alphabetic());
            if is_text && self.unechoed.front() == Some(&byte) {
                self.unechoed.pop_front();
                // One star for each character, however many bytes it has.
                masked.extend((byte & 0xc0 != 0x80).then_some(b'*'));
                continue;
            }
            // Anything else shows that the program does not echo. The spaces of an erasure show nothing.
            if byte == b'\n' || (is_text && byte != b' ') {
                self.unechoed.clear();
            }
            masked.push(byte);
        }
        Some(masked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secret(keys: &str) -> Typing {
        let mut typing = Typing::default();
        typing.start_secret();
        typing.typed(keys.as_bytes(), true);
        typing
    }

    #[test]
    fn only_the_echo_of_a_secret_is_masked() {
        assert_eq!(
            secret("Ké\x7fy\r").printed("Ké\x08 \x08\x1b[Ky\r\nKey".as_bytes()).unwrap(),
            b"**\x08 \x08\x1b[K*\r\nKey"
        );
        assert_eq!(secret("gin\r").printed(b"Login failed").unwrap(), b"Login failed");
    }

    #[test]
    fn the_rest_of_a_secret_does_not_become_a_command() {
        let mut typing = secret("hun");
        typing.program_ended();
        for (keys, kept) in [("ter", ""), ("2\rls", "ls"), (" -l", " -l")] {
            let mut keys = keys.as_bytes().to_vec();
            typing.drop_orphaned(&mut keys);
            assert_eq!(keys, kept.as_bytes());
        }
    }
}
