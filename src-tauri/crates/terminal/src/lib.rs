//! A terminal that a human and agents share: the PTY, its emulation, shell integration and the input arbiter.

mod mirror;
mod os;
mod program;
mod screen;
mod session;
mod sharing;
mod shell;
mod terminal;
mod tui;
mod viewer;

pub use os::tmux::Durable;
pub use os::{detached, return_large_blocks};
pub use screen::{Size, plain_text};
pub use sharing::{Outcome, Place, RunHandle, RunOutput, RunRequest, check_command};
pub use shell::NO_PAGING;
pub use terminal::{Cursor, Followed, History, Keyboard, Launch, Prompted, Terminal, Wrapper};
pub use tui::TuiStatus;
pub use viewer::{Acks, Viewer};
