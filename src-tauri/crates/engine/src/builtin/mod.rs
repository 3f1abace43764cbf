//! The built-in agent, a driver of `chats`.
//!
//! A `turn` is a loop of steps: `context` and `compaction` fit the conversation into the window, `request` asks the
//! model, and `calls` runs the `tools` that it wants.

mod calls;
mod compaction;
mod context;
mod prompt;
mod request;
mod slash;
pub(crate) mod tools;
mod turn;

pub(crate) use turn::Turn;
