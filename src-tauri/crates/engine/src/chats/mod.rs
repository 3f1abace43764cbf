//! What the structured agents share: the built-in one, ACP and Pi.
//!
//! A `worker` takes an agent's messages one at a time and has its driver answer each. The driver writes to a `chat` as
//! it goes, and `sessions` keeps the conversations.

pub(crate) mod chat;
mod drafts;
mod export;
mod mentions;
mod programs;
mod questions;
mod rewind;
pub(crate) mod sessions;
pub(crate) mod shell;
mod spending;
mod status;
mod worker;

use std::collections::HashMap;
use std::sync::Weak;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use patchbay_model::api::ChatStatus;
use patchbay_model::{Actor, Error, Kind, Node, NodeId, Result, SessionId};

use crate::Engine;
use crate::access::Access;

#[derive(Default)]
pub(crate) struct Chats {
    /// The agents that are at work.
    workers: Mutex<HashMap<NodeId, worker::Worker>>,
    /// The conversations that are being written.
    written: Mutex<HashMap<SessionId, Weak<chat::Chat>>>,
    /// As last published.
    statuses: Mutex<HashMap<NodeId, ChatStatus>>,
    programs: programs::Programs,
    questions: questions::Questions,
    /// Held while an agent's current conversation is looked up or replaced, and throughout a rewind.
    switching: tokio::sync::Mutex<()>,
    /// Held from reading a session or a total to publishing its change.
    writing: tokio::sync::Mutex<()>,
    /// Fires once what a crash left has been put right, before which no program takes a message.
    pub is_mended: tokio_util::sync::CancellationToken,
    is_closing: AtomicBool,
}

impl Engine {
    /// For the human's commands.
    fn chat_node(&self, agent: &NodeId) -> Result<Node> {
        let node = self.access(&Actor::Human, agent.as_str(), &[Kind::Agent], Access::Write)?;
        match node.is_chat() {
            true => Ok(node),
            false => Err(Error::unsupported(format!("{node} is not a chat, and keeps its own conversations."))),
        }
    }
}
