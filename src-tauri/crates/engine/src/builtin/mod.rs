//! The built-in agent.
//!
//! A `worker` takes an agent's messages and runs a `turn` for each. A turn is a loop of steps: `context` and
//! `compaction` fit the conversation into the window, `request` asks the model, and `calls` runs the `tools` that it
//! wants. All of it is written to a `chat` as it happens.

mod calls;
mod chat;
mod compaction;
mod context;
mod prompt;
mod request;
mod rewind;
mod sessions;
mod spending;
pub(crate) mod tools;
mod turn;
mod worker;

use std::collections::HashMap;
use std::sync::Weak;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use patchbay_model::{NodeId, SessionId};

#[derive(Default)]
pub(crate) struct Builtin {
    /// The agents that are at work.
    workers: Mutex<HashMap<NodeId, worker::Worker>>,
    /// The conversations that are being written.
    chats: Mutex<HashMap<SessionId, Weak<chat::Chat>>>,
    questions: tools::Questions,
    /// Held while an agent's current conversation is looked up or replaced, and throughout a rewind.
    switching: tokio::sync::Mutex<()>,
    /// Held from reading a session or a total to publishing its change.
    writing: tokio::sync::Mutex<()>,
    is_closing: AtomicBool,
}
