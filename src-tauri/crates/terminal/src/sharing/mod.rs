//! Sharing one shell: when an agent may have the line, and what becomes of its command.

mod arbiter;
mod echo;
mod line;
mod run;
mod shared_shell;

pub use line::Obstacle;
pub use run::{Outcome, RunHandle, RunOutput, RunRequest};
pub use shared_shell::SharedShell;
