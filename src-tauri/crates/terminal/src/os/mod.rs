//! The operating system's side of a terminal.

mod allocator;
#[cfg(any(windows, test))]
mod batch;
#[cfg(windows)]
mod console;
pub mod detached;
#[cfg(windows)]
mod job;
pub mod leftovers;
pub mod processes;
mod pty;
pub mod tmux;
mod waiting;

use std::io::Read;

pub use allocator::return_large_blocks;
use patchbay_model::Result;
use patchbay_model::api::PtyColors;
pub use pty::spawn;
pub use waiting::{Waiting, for_input as waiting_for_input};

use crate::Size;

pub type Pid = u32;

/// What carries a terminal's bytes to a program, and what can be learnt about that program.
pub trait Backend: Send {
    /// Queues input without blocking. It is written in order, by one writer.
    fn write(&self, bytes: Vec<u8>) -> Result<()>;
    fn resize(&self, size: Size) -> Result<()>;
    /// The program that was started, rather than any wrapper around it.
    fn pid(&self) -> Pid;
    /// The process group that has the terminal, where the system has such a thing.
    fn foreground_group(&self) -> Option<Pid>;
    /// Whether the terminal is set up for a line editor, rather than to collect lines itself.
    fn is_raw(&self) -> bool;
    /// Whether the terminal collects a line without echoing it.
    fn hides_input(&self) -> bool;
    fn has_unread_input(&self) -> bool;
    /// For a backend that answers a program's queries itself.
    fn set_colors(&self, _: PtyColors) {}
    /// For a backend that outlives the app: keeps a word, with no quote or space in it, for the next start.
    fn keep_note(&self, _name: &str, _word: &str) {}
}

/// A started program.
pub struct Spawned {
    pub backend: Box<dyn Backend>,
    pub output: Box<dyn Read + Send>,
    /// Blocks until the program ends, and gives its exit code.
    pub wait: Box<dyn FnOnce() -> i32 + Send>,
}
