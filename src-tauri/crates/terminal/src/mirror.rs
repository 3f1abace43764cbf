//! Keeps a durable terminal's screen and tmux's copy of it alike, and notes in tmux what only Patchbay knows.

use std::time::Instant;

use crate::os::tmux::{Capture, State};
use crate::program::Program;
use crate::screen::{Framer, Piece, Screen};
use crate::sharing::{RunHandle, SharedShell};
use crate::shell::nonce;

const EDITING: &str = "editing";
const MODES: &str = "modes";

pub struct Mirror {
    /// Opens and closes output that is meant for tmux's copy alone, because the screen here has it already.
    bracket: String,
    pub is_muted: bool,
    /// Whether a client is attached by hand.
    pub is_visited: bool,
    /// As last noted.
    is_editing: bool,
    modes: String,
}

impl Mirror {
    pub fn new() -> Self {
        let bracket = format!("7779;{};", nonce());
        Self { bracket, is_muted: false, is_visited: false, is_editing: false, modes: String::new() }
    }

    /// What to have printed so that only tmux shows `text`.
    pub fn for_tmux_alone(&self, text: &str) -> String {
        format!("\x1b]{0}mute\x07{text}\x1b]{0}show\x07", self.bracket)
    }

    /// A shell's mark also ends the muting, in case the printing was interrupted.
    pub fn read_osc(&mut self, osc: &[u8]) {
        match osc.strip_prefix(self.bracket.as_bytes()) {
            Some(word) => self.is_muted = word == b"mute",
            None => self.is_muted &= !osc.starts_with(b"7770;"),
        }
    }
}

impl Program {
    /// The modes that tmux cannot be asked for, after the command that they belong to.
    fn modes_note(&self, modes: &str) -> String {
        format!(
            "{}:{}",
            self.shell.as_ref().map_or(0, SharedShell::serial),
            modes.replace('\x1b', "E").replace(' ', "_")
        )
    }

    /// Call after output or keys, so that the next start of the app knows what this one did.
    pub fn keep_notes(&mut self, screen: &Screen) {
        let Some(modes) = self.mirror.as_ref().map(|_| self.modes_note(&screen.emulator.input_modes())) else { return };
        let Some(mirror) = &mut self.mirror else { return };
        let is_editing = self.shell.as_ref().is_some_and(|shell| shell.line.is_editing());
        if std::mem::replace(&mut mirror.is_editing, is_editing) != is_editing {
            self.backend.keep_note(EDITING, if is_editing { "1" } else { "0" });
        }
        if mirror.modes != modes {
            self.backend.keep_note(MODES, &modes);
            mirror.modes = modes;
        }
    }

    pub fn is_visited(&self) -> bool {
        self.mirror.as_ref().is_some_and(|mirror| mirror.is_visited)
    }

    /// Follows the coming and going of clients attached by hand.
    pub fn visited(&mut self, state: &State) {
        let Some(mirror) = &mut self.mirror else { return };
        if std::mem::replace(&mut mirror.is_visited, state.is_visited()) && !state.is_visited() {
            self.missed_keys(state);
        }
    }

    fn missed_keys(&mut self, state: &State) {
        let is_editing = state.note(EDITING) == "1";
        self.mirror.iter_mut().for_each(|mirror| mirror.is_editing = is_editing);
        self.shell.iter_mut().for_each(|shell| shell.line.missed_keys(is_editing, Instant::now()));
    }

    /// Takes up from tmux's copy and the shell's own record, after output that never came here.
    pub fn catch_up(&mut self, capture: &Capture, screen: &mut Screen) {
        self.run().into_iter().for_each(RunHandle::note_gap);
        for osc in self.shell.as_mut().map(SharedShell::missed_marks).unwrap_or_default() {
            self.read_osc(osc.as_bytes(), screen);
        }
        self.shell.iter_mut().for_each(SharedShell::screen_replaced);
        self.missed_keys(&capture.state);
        if let Some(mirror) = &mut self.mirror {
            (mirror.is_muted, mirror.is_visited) = (false, capture.state.is_visited());
        }
        screen.reset(capture.state.size());
        draw(&capture.picture(), screen);
        match capture.state.note(MODES).strip_prefix(&self.modes_note("")) {
            Some(modes) => draw(modes.replace('E', "\x1b").replace('_', " ").as_bytes(), screen),
            // Without this, a paste of several lines would run them.
            None if self.shell.as_ref().is_some_and(SharedShell::takes_pastes) => screen.show(b"\x1b[?2004h"),
            None => {}
        }
        self.framer = Framer::default();
        self.framer.feed(&capture.unfinished, &mut |_| {});
    }
}

pub fn draw(picture: &[u8], screen: &mut Screen) {
    Framer::default().feed(picture, &mut |piece| {
        if let Piece::Display(bytes) = piece {
            screen.show(bytes);
        }
    });
}
