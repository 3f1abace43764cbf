//! Asks tmux for a pane's state and text, and turns them into the sequences that recreate it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::Size;

const TAG: &str = "patchbay-state";

/// Each of tmux's flags, with what to send if it is set.
const MODES: [(&str, &str); 8] = [
    ("insert_flag", "\x1b[4h"),
    ("keypad_cursor_flag", "\x1b[?1h"),
    ("keypad_flag", "\x1b="),
    ("mouse_standard_flag", "\x1b[?1000h"),
    ("mouse_button_flag", "\x1b[?1002h"),
    ("mouse_all_flag", "\x1b[?1003h"),
    ("mouse_sgr_flag", "\x1b[?1006h"),
    ("origin_flag", "\x1b[?6h"),
];
const FORMATS: &str = "pane_pid pane_tty pane_width pane_height pane_dead pane_dead_status pane_dead_signal
    session_attached cursor_x cursor_y cursor_flag wrap_flag scroll_region_upper scroll_region_lower
    alternate_on alternate_saved_x alternate_saved_y @editing @modes";

/// What sets the background, as tmux writes it. The group is there if it sets a colour rather than the default.
static BACKGROUND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b\[(?:(4[0-7]|10[0-7]|48;[0-9;]+)|49|0(?:;[0-9;:]+)?)?m").expect("the pattern is valid")
});

fn display(more: &str) -> String {
    let names = FORMATS.split_whitespace().chain(MODES.map(|(name, _)| name));
    let pairs: Vec<_> = names.map(|name| format!("{name}=#{{{name}}}")).collect();
    format!("display -p -t %0 '{TAG} {}{more}'", pairs.join(" "))
}

pub fn state_command() -> String {
    display("")
}

/// One list of commands, so that no output falls between them. `Capture::read` takes their replies in this order.
pub fn command() -> String {
    let captures = ["-eJ -S -", "-eJaq", "-J", "-eN", "-PC"].map(|flags| format!("capture-pane -p -t %0 {flags}"));
    format!("{} ; {}", display(" captures=1"), captures.join(" ; "))
}

/// tmux writes a control character or a backslash as a backslash and three octal digits.
pub fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(at) = memchr::memchr(b'\\', text).filter(|at| at + 3 < text.len()) {
        bytes.extend_from_slice(&text[..at]);
        bytes.push(text[at + 1..at + 4].iter().fold(0, |byte, digit| (byte << 3) | (digit & 7)));
        text = &text[at + 4..];
    }
    bytes.extend_from_slice(text);
    bytes
}

#[derive(Clone)]
pub struct State(HashMap<String, String>);

impl State {
    pub(super) fn read(line: &[u8]) -> Option<Self> {
        let pairs = str::from_utf8(line).ok()?.strip_prefix(TAG)?.split(' ').filter_map(|pair| pair.split_once('='));
        Some(Self(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()))
    }

    pub(super) fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub(super) fn number(&self, name: &str) -> u32 {
        self.text(name).parse().unwrap_or(0)
    }

    fn has(&self, flag: &str) -> bool {
        self.number(flag) == 1
    }

    pub(super) fn has_captures(&self) -> bool {
        self.has("captures")
    }

    /// What `Backend::keep_note` was last given.
    pub fn note(&self, name: &str) -> &str {
        self.text(&format!("@{name}"))
    }

    /// Whether there is a client besides Patchbay's.
    pub fn is_visited(&self) -> bool {
        self.number("session_attached") > 1
    }

    pub fn is_dead(&self) -> bool {
        self.has("pane_dead")
    }

    /// As shells report it. tmux 3.2 does not tell of a signal.
    pub fn exit_code(&self) -> Option<i32> {
        let by_signal = || self.text("pane_dead_signal").parse().ok().map(|signal: i32| 128 + signal);
        self.text("pane_dead_status").parse().ok().or_else(by_signal)
    }

    pub fn size(&self) -> Size {
        let side = |name| self.number(name).try_into().unwrap_or(0);
        Size::new(side("pane_width"), side("pane_height")).unwrap_or_default()
    }
}

pub struct Capture {
    pub state: State,
    /// The history and the primary screen, with soft wraps joined.
    primary: Vec<Vec<u8>>,
    /// The rows of the alternate screen, if that is shown.
    alternate: Option<Vec<Vec<u8>>>,
    /// The start of a sequence whose rest the program has yet to print.
    pub unfinished: Vec<u8>,
}

impl Capture {
    pub(super) fn read(state: State, mut reply: impl FnMut() -> Option<Vec<Vec<u8>>>) -> Option<Self> {
        let (mut primary, hidden, shown, rows, unfinished) = (reply()?, reply()?, reply()?, reply()?, reply()?);
        let alternate = state.has("alternate_on").then(|| {
            // tmux gives the alternate screen below the history, where the primary one belongs.
            primary.truncate(primary.len().saturating_sub(shown.len()));
            let start = primary.len();
            primary.extend(hidden);
            primary.iter_mut().skip(start).take(1).for_each(|line| drop(line.splice(..0, *b"\x1b[m")));
            rows
        });
        Some(Self { state, primary, alternate, unfinished: unescape(&unfinished.concat()) })
    }

    /// Bytes that bring a fresh terminal of the same size to this state.
    pub fn picture(&self) -> Vec<u8> {
        let state = &self.state;
        let go_to = |x: u32, y: u32| format!("\x1b[{};{}H", y.saturating_add(1), x.saturating_add(1));
        // Lines are drawn from the second character set.
        let mut out = b"\x1b)0".to_vec();
        out.extend(joined(&self.primary));
        if let Some(rows) = &self.alternate {
            let (x, y) = (state.number("alternate_saved_x"), state.number("alternate_saved_y"));
            out.extend(format!("\x1b[m\x0f{}\x1b[?1049h\x1b[2J\x1b)0\x1b[?7l", go_to(x.min(999), y.min(999))).bytes());
            for (y, row) in (0..).zip(rows) {
                out.extend(go_to(0, y).bytes().chain(row.iter().copied()));
            }
        }
        let (top, bottom) = (state.number("scroll_region_upper"), state.number("scroll_region_lower"));
        let switch = |flag| if state.has(flag) { 'h' } else { 'l' };
        let (wrap, cursor) = (switch("wrap_flag"), switch("cursor_flag"));
        out.extend(format!("\x1b[m\x0f\x1b)B\x1b[{};{}r\x1b[?7{wrap}\x1b[?25{cursor}", top + 1, bottom + 1).bytes());
        out.extend(MODES.iter().filter(|(flag, _)| state.has(flag)).flat_map(|(_, sequence)| sequence.bytes()));
        let origin = if state.has("origin_flag") { top } else { 0 };
        out.extend(go_to(state.number("cursor_x"), state.number("cursor_y").saturating_sub(origin)).bytes());
        out
    }
}

/// tmux carries a colour over from one line to the next, but a row that scrolls in would be filled with it.
/// Spaces at a line's end stay, because they may be all that a wrapped line has on its last row.
fn joined(lines: &[Vec<u8>]) -> Vec<u8> {
    let (mut out, mut background) = (Vec::new(), None::<&[u8]>);
    for (index, line) in lines.iter().enumerate() {
        match background {
            _ if index == 0 => {}
            Some(colour) => out.extend([b"\x1b[49m\r\n\x1b[", colour, b"m"].concat()),
            None => out.extend(b"\r\n"),
        }
        out.extend(line);
        if let Some(last) = BACKGROUND.captures_iter(line).last() {
            background = last.get(1).map(|colour| colour.as_bytes());
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn octal_escapes_become_bytes() {
        assert_eq!(unescape(br"a\033[m\134015\015\012"), b"a\x1b[m\\015\r\n");
    }
}
