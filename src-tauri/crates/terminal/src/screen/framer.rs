//! Cuts a program's output into whole sequences, and decides who gets each.
//!
//! The emulator drops the strings that we need and buffers others without bound, and a viewer answers any query that it
//! sees. So both are fed from here, and a mode is passed on only if both implement it.

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
/// Leads U+0080 to U+00BF in UTF-8. The first half are C1 controls, which a viewer obeys and the emulator ignores.
const C1_LEAD: u8 = 0xc2;

const MAX_STRING: usize = 1 << 20;
const MAX_SEQUENCE: usize = 512;

const SHARED_MODES: [u16; 14] = [1, 6, 7, 12, 25, 1000, 1002, 1003, 1004, 1006, 1007, 1049, 2004, 2026];
/// DECSTR, which the emulator lacks, spelt out. The cursor is saved around the reset of the margins, which moves it.
const SOFT_RESET: &[u8] = b"\x1b7\x1b[?6l\x1b[r\x1b8\x1b[?25h\x1b[4l\x1b[?1l\x1b>\x1b[?7h\x1b[m\x1b(B\x1b)B\x0f";

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    /// Text and drawing, for the emulator and the viewers.
    Display(&'a [u8]),
    /// A question, for the emulator alone.
    Query(&'a [u8]),
    /// The payload of an operating system command that neither of them gets.
    Osc(&'a [u8]),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Ground,
    /// In a character that the end of a read cut short.
    Character,
    Escape,
    Csi,
    Osc,
    /// In a DCS, APC, PM or SOS string, or an OSC past the cap. Nothing uses these.
    Discard,
}

#[derive(Default)]
pub struct Framer {
    state: State,
    /// The unfinished sequence.
    pending: Vec<u8>,
}

impl Framer {
    pub fn feed(&mut self, mut bytes: &[u8], emit: &mut impl FnMut(Piece)) {
        while let Some(&byte) = bytes.first() {
            let used = match self.state {
                State::Ground => self.ground(bytes, emit),
                State::Character => self.character(byte, emit),
                State::Escape | State::Csi => self.sequence(byte, emit),
                State::Osc | State::Discard => self.string(bytes, emit),
            };
            bytes = &bytes[used..];
        }
    }

    fn enter(&mut self, state: State, start: &[u8]) {
        self.state = state;
        self.pending.clear();
        self.pending.shrink_to(MAX_SEQUENCE);
        self.pending.extend_from_slice(start);
    }

    /// Passes on the longest run that needs no attention, in one piece.
    fn ground(&mut self, bytes: &[u8], emit: &mut impl FnMut(Piece)) -> usize {
        let mut at = 0;
        let (end, state, taken) = loop {
            let Some(found) = memchr::memchr2(ESC, C1_LEAD, &bytes[at..]) else {
                let cut = unfinished_character(bytes);
                break (bytes.len() - cut, if cut == 0 { State::Ground } else { State::Character }, cut);
            };
            at += found;
            match bytes[at..] {
                [ESC, ..] => match plain_csi(&bytes[at..]) {
                    Some(length) => at += length,
                    None => break (at, State::Escape, 1),
                },
                [_, 0xa0..=0xbf, ..] => at += 2,
                _ => break (at, State::Character, 1),
            }
        };
        if end > 0 {
            emit(Piece::Display(&bytes[..end]));
        }
        self.enter(state, &bytes[end..end + taken]);
        end + taken
    }

    fn character(&mut self, byte: u8, emit: &mut impl FnMut(Piece)) -> usize {
        if !is_continuation(byte) {
            emit(Piece::Display("\u{fffd}".as_bytes()));
            self.state = State::Ground;
            return 0;
        }
        self.pending.push(byte);
        if unfinished_character(&self.pending) == 0 {
            if !matches!(self.pending[..], [C1_LEAD, ..0xa0]) {
                emit(Piece::Display(&self.pending));
            }
            self.state = State::Ground;
        }
        1
    }

    fn sequence(&mut self, byte: u8, emit: &mut impl FnMut(Piece)) -> usize {
        let opens = self.pending.len() == 1;
        match (self.state, byte) {
            (_, ESC) => self.enter(State::Escape, &[ESC]),
            (_, CAN | SUB) => self.state = State::Ground,
            (_, ..0x20) => emit(Piece::Display(&[byte])),
            (_, 0x7f) => {}
            (_, 0x80..) => {
                self.state = State::Ground;
                return 0;
            }
            (State::Escape, b'[') if opens => self.enter(State::Csi, b"\x1b["),
            (State::Escape, b']') if opens => self.enter(State::Osc, b""),
            (State::Escape, b'P' | b'X' | b'^' | b'_') if opens => self.enter(State::Discard, b""),
            (State::Escape, ..0x30) | (State::Csi, ..0x40) => {
                if self.pending.len() < MAX_SEQUENCE {
                    self.pending.push(byte);
                }
            }
            _ => {
                if self.pending.len() < MAX_SEQUENCE {
                    self.pending.push(byte);
                    route_sequence(&self.pending, emit);
                }
                self.state = State::Ground;
            }
        }
        1
    }

    fn string(&mut self, bytes: &[u8], emit: &mut impl FnMut(Piece)) -> usize {
        let end = bytes.iter().position(|byte| matches!(*byte, BEL | ESC | CAN | SUB));
        let body = &bytes[..end.unwrap_or(bytes.len())];
        if self.pending.len() + body.len() > MAX_STRING {
            self.enter(State::Discard, b"");
        }
        if self.state == State::Osc {
            self.pending.extend(body.iter().filter(|byte| **byte >= 0x20));
        }
        let Some(end) = end else { return bytes.len() };
        let terminator = bytes[end];
        if self.state == State::Osc && matches!(terminator, BEL | ESC) {
            route_osc(&self.pending, terminator, emit);
        }
        // The `\` that completes a string terminator is read as a sequence of its own, and dropped.
        self.enter(if terminator == ESC { State::Escape } else { State::Ground }, &[ESC]);
        end + 1
    }
}

/// The length of the sequence that starts `bytes`, if it is whole and one of the common ones that only draw.
fn plain_csi(bytes: &[u8]) -> Option<usize> {
    let body = bytes.strip_prefix(b"\x1b[")?;
    let last = body.iter().take(64).position(|byte| !matches!(byte, b'0'..=b';'))?;
    // Erasing the display is left out because viewers need a correction after one form of it.
    matches!(body[last], b'm' | b'@'..=b'I' | b'K'..=b'M').then_some(last + 3)
}

fn route_sequence(sequence: &[u8], emit: &mut impl FnMut(Piece)) {
    match &sequence[1..] {
        b"\\" => {}
        b"[!p" => emit(Piece::Display(SOFT_RESET)),
        [b'[', b'?', modes @ .., set @ (b'h' | b'l')] => route_modes(modes, *set, emit),
        b"Z"
        | [b'[', .., b'c' | b'n' | b't' | b'x']
        | [b'[', .., b'$', b'p']
        | [b'[', b'<' | b'=' | b'>' | b'?', .., b'm' | b'q' | b'u' | b'S'] => emit(Piece::Query(sequence)),
        _ => emit(Piece::Display(sequence)),
    }
}

fn route_modes(modes: &[u8], set: u8, emit: &mut impl FnMut(Piece)) {
    for mode in modes.split(|byte| *byte == b';') {
        let mode = match str::from_utf8(mode).ok().and_then(|mode| mode.parse().ok()) {
            Some(47 | 1047) => 1049,
            Some(1048) => {
                emit(Piece::Display(if set == b'h' { b"\x1b7" } else { b"\x1b8" }));
                continue;
            }
            Some(mode) if SHARED_MODES.contains(&mode) => mode,
            _ => continue,
        };
        emit(Piece::Display(format!("\x1b[?{mode}{}", char::from(set)).as_bytes()));
    }
}

fn route_osc(payload: &[u8], terminator: u8, emit: &mut impl FnMut(Piece)) {
    let end: &[u8] = if terminator == BEL { b"\x07" } else { b"\x1b\\" };
    let whole = || [b"\x1b]", payload, end].concat();
    // A C1 control would end the string early in a viewer, which would then obey the rest.
    let is_clean = || str::from_utf8(payload).is_ok_and(|text| !text.chars().any(char::is_control));
    match payload {
        [b'8', b';', ..] if payload.len() <= 4096 && is_clean() => emit(Piece::Display(&whole())),
        [b'4', b';', .., b'?'] | [b'1', b'0'..=b'2', b';', .., b'?'] => emit(Piece::Query(&whole())),
        _ => emit(Piece::Osc(payload)),
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// How many bytes at the end start a character without finishing it.
fn unfinished_character(bytes: &[u8]) -> usize {
    let Some(tail) = bytes.iter().rev().take(3).position(|byte| !is_continuation(*byte)) else { return 0 };
    let needed = match bytes[bytes.len() - 1 - tail] {
        0xc2..=0xdf => 2,
        0xe0..=0xef => 3,
        0xf0..=0xf4 => 4,
        _ => 0,
    };
    if tail + 1 < needed { tail + 1 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What was displayed, asked and kept back, when the input arrives in pieces of `step` bytes.
    fn framed(input: &[u8], step: usize) -> [String; 3] {
        let mut framer = Framer::default();
        let mut out = [const { String::new() }; 3];
        for chunk in input.chunks(step) {
            framer.feed(chunk, &mut |piece| {
                let (index, bytes) = match piece {
                    Piece::Display(bytes) => (0, bytes),
                    Piece::Query(bytes) => (1, bytes),
                    Piece::Osc(bytes) => (2, bytes),
                };
                out[index] += str::from_utf8(bytes).expect("a piece ends between characters");
            });
        }
        out
    }

    #[track_caller]
    fn check(input: &str, expected: [&str; 3]) {
        for step in 1..=input.len() {
            assert_eq!(framed(input.as_bytes(), step), expected, "in steps of {step}");
        }
    }

    #[test]
    fn text_and_drawing_pass_whole_wherever_a_read_ends() {
        let text = "a─é°😀\x1b[1;38:2::1:2:3m\x1b(0\x1b[2 q\x1b]8;;https://example.com\x1b\\x\r\n";
        check(text, [text, "", ""]);
    }

    #[test]
    fn viewers_never_see_a_question() {
        let questions = "\x1b[c\x1b[>c\x1b[6n\x1b[?2026$p\x1b[18t\x1b[>q\x1b[?u\x1bZ\x1b]11;?\x07\x1b]4;1;?\x1b\\";
        check(&format!("a{questions}b"), ["ab", questions, ""]);
        check("a\x1bP$qm\x1b\\b\u{9b}c", ["abc", "", ""]);
    }

    #[test]
    fn marks_titles_and_the_clipboard_are_kept_back() {
        check("a\x1b]133;A\x07b\x1b]52;c;?\x1b\\c", ["abc", "", "133;A52;c;?"]);
    }

    #[test]
    fn older_alternate_screens_become_1049_and_unshared_modes_are_dropped() {
        check("\x1b[?47h\x1b[?1047;9;25l", ["\x1b[?1049h\x1b[?1049l\x1b[?25l", "", ""]);
    }

    #[test]
    fn an_endless_string_is_not_kept() {
        let input = format!("\x1b]0;{}\x07after", "x".repeat(3 * MAX_STRING));
        assert_eq!(framed(input.as_bytes(), 65_536), ["after", "", ""]);
    }
}
