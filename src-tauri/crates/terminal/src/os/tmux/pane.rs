//! The backend of a durable terminal: commands for tmux, and a look at the pane's own terminal.

use std::cell::Cell;
use std::path::PathBuf;

use patchbay_model::api::PtyColors;
use patchbay_model::{Code, Error, Result, limits};

use super::control::Client;
use super::{State, system};
use crate::Size;
use crate::os::{Backend, Pid};

/// Looking for unread input opens the terminal, so it is not done for each key.
const UNCHECKED_BYTES: usize = 4096;

pub struct Pane {
    client: Client,
    pid: Pid,
    tty: PathBuf,
    /// Bytes sent since the program was last seen to have read everything. tmux would hold any amount.
    backlog: Cell<usize>,
}

impl Pane {
    pub fn new(client: Client, state: &State) -> Self {
        Self { client, pid: state.number("pane_pid"), tty: state.text("pane_tty").into(), backlog: Cell::new(0) }
    }
}

/// Gives tmux the colours with which it answers a program.
pub fn colors_command(PtyColors { foreground, background, .. }: PtyColors) -> String {
    let hex = |[r, g, b]: [u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
    format!("set -g window-style 'fg={},bg={}'", hex(foreground), hex(background))
}

impl Backend for Pane {
    fn write(&self, bytes: Vec<u8>) -> Result<()> {
        if self.backlog.get() > UNCHECKED_BYTES && !self.has_unread_input() {
            self.backlog.set(0);
        }
        if self.backlog.get() > limits::REQUEST_BYTES {
            return Err(Error::new(Code::Busy, "The program is not reading its input, so no more was sent."));
        }
        self.backlog.set(self.backlog.get() + bytes.len());
        self.client.commands.send_keys(&bytes)
    }

    /// This also fixes the size, so that a client attached by hand does not change it.
    fn resize(&self, Size { cols, rows }: Size) -> Result<()> {
        self.client.commands.send(format!("resize-window -t %0 -x {cols} -y {rows}"))
    }

    fn pid(&self) -> Pid {
        self.pid
    }

    fn foreground_group(&self) -> Option<Pid> {
        system::foreground_group(self.pid)
    }

    fn is_raw(&self) -> bool {
        system::is_raw(&self.tty)
    }

    fn hides_input(&self) -> bool {
        !self.is_raw() && !system::echoes(&self.tty)
    }

    fn has_unread_input(&self) -> bool {
        self.client.commands.has_keys_on_the_way() || system::has_unread_input(&self.tty)
    }

    fn set_colors(&self, colors: PtyColors) {
        self.client.commands.tell(colors_command(colors));
    }

    fn keep_note(&self, name: &str, word: &str) {
        self.client.commands.tell(format!("set -g @{name} '{word}'"));
    }
}
