//! Shows an agent's command as what it is, in place of the line that the shell was really given.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::bytes::Regex;

static MODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(?:\[\?\d+[hl]|[=>]|\[\d* q)").expect("the pattern is valid"));

/// The author's tag and the command. The brackets match the tag's colour, so they show only in plain text.
pub fn of(author: &str, command: &str) -> String {
    let (author, command) = (visible(author), visible(command.trim_end_matches('\n')));
    format!("\x1b[0;35;45m[\x1b[0;1;7;35m{author}\x1b[0;35;45m]\x1b[m {command}\x1b[K\r\n")
}

/// Keeps the changes of mode from what the line editor printed, and drops its text.
pub fn modes_only(output: &[u8]) -> Vec<u8> {
    MODES.find_iter(output).flat_map(|found| found.as_bytes()).copied().collect()
}

/// Spells out characters that would move the cursor, hide text or reorder it.
fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let is_invisible = matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        match c {
            '\n' => out.push_str("\x1b[K\r\n"),
            '\t' => out.push(c),
            _ if c.is_control() || is_invisible => {
                // Writing to a string cannot fail.
                let _ = write!(out, "\x1b[7m<U+{:04X}>\x1b[27m", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::plain_text;

    #[test]
    fn a_command_cannot_hide_part_of_itself() {
        let shown = plain_text(of("Builder", "rm x\r\x1b[2Kls\u{202e}\necho\n").as_bytes());
        assert_eq!(shown, "[Builder] rm x<U+000D><U+001B>[2Kls<U+202E>\necho\n");
    }
}
