//! Sharing one shell: when an agent may have the line, and what becomes of its command.

mod arbiter;
mod delivery;
mod echo;
mod grants;
mod guest;
mod line;
pub mod prompts;
mod run;
mod sent_keys;
mod shared_shell;
mod typing;

pub(crate) use arbiter::Queued;
pub use arbiter::{Place, check_command};
pub use delivery::Delivery;
pub use guest::Guest;
pub use line::{Obstacle, is_report};
pub use run::{Outcome, RunHandle, RunOutput, RunRequest};
pub use sent_keys::SentKeys;
pub use shared_shell::SharedShell;
pub use typing::Typing;
