//! Works out from the human's keys whether a program's composer is empty. In doubt, it is not.

const ESCAPE: u8 = 0x1b;
/// More than this is not followed key by key.
const FOLLOWED_BYTES: usize = 4096;

#[derive(Default)]
pub struct Composer {
    text: Vec<u8>,
    /// Whether a key has had an effect that cannot be known, such as recalling an earlier prompt.
    is_lost: bool,
    is_in_paste: bool,
    /// Whether the last key was an Enter that may only have opened a menu or taken a completion.
    may_have_sent: bool,
    empty_screen: Option<Vec<String>>,
}

/// Leaves out the mouse and focus, which can come in one write with keys.
pub fn without_pointer(mut input: &[u8]) -> Vec<u8> {
    let mut keys = Vec::new();
    while !input.is_empty() {
        let (key, rest) = input.split_at(key_length(input));
        if !matches!(key, [ESCAPE, b'[', b'<' | b'M' | b'I' | b'O', ..]) {
            keys.extend(key);
        }
        input = rest;
    }
    keys
}

impl Composer {
    pub fn is_surely_empty(&self) -> bool {
        self.text.is_empty() && !self.is_lost
    }

    pub fn looks_as_when_empty(&self, screen: &[String]) -> bool {
        self.is_lost && self.empty_screen.as_deref() == Some(screen)
    }

    pub fn lose_track(&mut self) {
        if self.is_surely_empty() {
            self.empty_screen = None;
        }
        self.is_lost = true;
    }

    pub fn turn_began(&mut self) {
        if self.may_have_sent {
            *self = Self::default();
        }
    }

    /// Returns how many prompts the keys sent.
    pub fn typed(&mut self, mut keys: &[u8], screen: impl FnOnce() -> Vec<String>) -> u64 {
        if self.is_surely_empty() {
            self.empty_screen = Some(screen());
        }
        let mut prompts = 0;
        while !keys.is_empty() {
            let (key, rest) = keys.split_at(key_length(keys));
            prompts += u64::from(key == b"\r" && !self.is_in_paste && !self.is_surely_empty());
            self.press(key);
            keys = rest;
        }
        if self.text.len() > FOLLOWED_BYTES {
            (self.text, self.is_lost) = (Vec::new(), true);
        }
        prompts
    }

    fn press(&mut self, key: &[u8]) {
        self.may_have_sent = false;
        match key {
            b"\x1b[200~" | b"\x1b[201~" => self.is_in_paste = key == b"\x1b[200~",
            _ if self.is_in_paste => self.text.extend(key),
            b"\r" if self.text.ends_with(b"\\") => self.text.push(b'\n'),
            b"\r" => {
                let last_word = self.text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
                self.may_have_sent = self.text.starts_with(b"/") || last_word.starts_with(b"@");
                (self.text, self.is_lost) = (Vec::new(), self.may_have_sent);
            }
            // Ctrl-C, and Ctrl-U with only one line to erase.
            b"\x03" if !self.text.is_empty() => (self.text, self.is_lost) = (Vec::new(), false),
            b"\x15" if !self.text.contains(&b'\n') && !self.text.contains(&b'\r') => self.text.clear(),
            b"\x7f" | b"\x08" => while self.text.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {},
            b"\n" | b"\x1b\r" => self.text.push(b'\n'),
            // Shift-Tab and the paging keys change a mode or scroll.
            b"\x03" | b"\x1b[Z" | b"\x1b[5~" | b"\x1b[6~" => {}
            b"\x1b" | b"\t" | [ESCAPE, b'[' | b'O', .., b'C' | b'D' | b'H' | b'F'] => {
                self.is_lost |= !self.text.is_empty();
            }
            [byte] if !byte.is_ascii_control() => self.text.push(*byte),
            _ => self.is_lost = true,
        }
    }
}

/// An escape sequence is one key.
fn key_length(keys: &[u8]) -> usize {
    match keys {
        // The old form of a mouse report has a button and a place after it.
        [ESCAPE, b'[', b'M', ..] => keys.len().min(6),
        [ESCAPE, b'[' | b'O', rest @ ..] => {
            rest.iter().position(|byte| (0x40..=0x7e).contains(byte)).map_or(keys.len(), |end| end + 3)
        }
        [ESCAPE, next, ..] if *next != ESCAPE => 2,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_empty_after(keys: &str) -> bool {
        let mut composer = Composer::default();
        composer.typed(keys.as_bytes(), Vec::new);
        composer.is_surely_empty()
    }

    #[test]
    fn what_was_sent_or_erased_is_no_draft() {
        for keys in ["abc\r", "aé\x7f\x7f", "abc\x15", "a\nb\x03", "\x1b[D\x1b[Z\t\x1b", "\x1b[A\r", "/model\r\r"] {
            assert!(is_empty_after(keys), "{keys:?}");
        }
    }

    #[test]
    fn what_may_remain_is_a_draft() {
        let pasted = "\x1b[200~a\r\x1b[201~";
        for keys in ["abc", "a\rb", "a\x1b\r", "a\\\r", "a\nb\x15", "\x1b[A", "a\x1b[D\x7f", "see @x\r", "/m\r", pasted]
        {
            assert!(!is_empty_after(keys), "{keys:?}");
        }
    }
}
