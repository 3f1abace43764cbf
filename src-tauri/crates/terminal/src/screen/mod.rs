//! What a terminal shows: the emulator's state and the stream that led to it, kept in step.

mod commands;
mod conform;
mod emulator;
mod framer;
mod plain;
mod scrollback;
mod snapshot;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod writer;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use commands::CommandId;
pub use emulator::{Emulator, Extent, Size};
pub use framer::{Framer, Piece};
pub use plain::plain_text;
pub use stream::Stream;

const STREAM_BYTES: usize = 1 << 20;

const LEAVE_ALTERNATE: &[u8] = b"\x1b[?1049l";
const STOP_REPORTS: &[u8] = b"\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?25h";
const DEFAULT_MODES: &[u8] =
    b"\x1b7\x1b[?6l\x1b[r\x1b8\x1b[?2004l\x1b[?2026l\x1b[?1l\x1b>\x1b[?7h\x1b[4l\x1b[20l\x1b[m\x1b(B\x0f\x1b[0 q";

pub struct Screen {
    pub emulator: Emulator,
    pub stream: Stream,
    /// Rises whenever the stream alone could not bring a viewer up to date.
    pub epoch: u64,
    pub history_lines: usize,
}

impl Screen {
    pub fn new(size: Size, history_lines: usize) -> Self {
        Self {
            emulator: Emulator::new(size, history_lines),
            stream: Stream::new(STREAM_BYTES),
            epoch: 0,
            history_lines,
        }
    }

    /// Shows whole sequences. A panic in the emulator costs this terminal its screen, and nothing more.
    pub fn show(&mut self, bytes: &[u8]) {
        self.stream.push(bytes);
        if catch_unwind(AssertUnwindSafe(|| self.emulator.advance(bytes))).is_err() {
            tracing::error!("the emulator panicked, and its screen was reset");
            self.emulator = Emulator::new(self.emulator.size(), self.history_lines);
            self.epoch += 1;
        }
        match self.emulator.correction(bytes) {
            Some(correction) => self.stream.push(correction.as_bytes()),
            None => self.epoch += 1,
        }
    }

    /// Marks the `lines` lines above the cursor as a command. The human's has no author.
    pub fn mark_command(&mut self, author: &str, lines: usize) -> Option<CommandId> {
        let (id, notice) = self.emulator.mark_command(author, lines)?;
        self.stream.push(notice.as_bytes());
        Some(id)
    }

    pub fn mark_end(&mut self, id: CommandId, code: i32) {
        self.stream.push(self.emulator.mark_end(id, code).unwrap_or_default().as_bytes());
    }

    pub fn resize(&mut self, size: Size) {
        self.emulator.resize(size);
        self.epoch += 1;
    }

    /// Forgets the text and the modes. The stream goes on.
    pub fn reset(&mut self, size: Size) {
        self.emulator = Emulator::new(size, self.history_lines);
        self.epoch += 1;
    }

    pub fn is_full_screen(&self) -> bool {
        self.emulator.is_on_alternate_screen() || self.emulator.reports_mouse()
    }

    /// Undoes what a full-screen program left behind when it was killed.
    pub fn leave_full_screen(&mut self) {
        if self.emulator.is_on_alternate_screen() {
            self.show(LEAVE_ALTERNATE);
        }
        self.show(STOP_REPORTS);
    }

    pub fn start_line(&mut self) {
        if !self.emulator.is_at_line_start() {
            self.show(b"\r\n");
        }
    }

    /// Readies the screen for a new process, below a divider, with the old text kept.
    pub fn divide(&mut self, caption: &str) {
        self.leave_full_screen();
        self.show(DEFAULT_MODES);
        self.start_line();
        self.show(format!("\x1b[J\x1b[2m── {caption} ──\x1b[m\r\n").as_bytes());
        self.epoch += 1;
    }
}
