//! The human's commands on messages.

use std::sync::Arc;

use patchbay_model::api::MessageStatus::{Cancelled, Held, Queued, Rejected, Unconfirmed};
use patchbay_model::api::{Empty, Message, MessageQuery, MessageRef, NewMessage, NodeRef};
use patchbay_model::{Actor, Code, Error, Kind, Result};

use crate::Engine;
use crate::access::Access;

const MAX_LISTED: u32 = 1_000;

impl Engine {
    pub(crate) async fn messages_list(&self, query: MessageQuery) -> Result<Vec<Message>> {
        self.store.messages(&query, query.limit.unwrap_or(100).min(MAX_LISTED)).await
    }

    pub(crate) async fn messages_send(self: &Arc<Self>, new: NewMessage) -> Result<Message> {
        self.post(&Actor::Human, new, None).await
    }

    pub(crate) async fn messages_abort(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        let agent = self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Write)?;
        self.withdraw_messages(Some(&node)).await?;
        self.interrupt_turn(&agent);
        // A server that it started in an earlier turn goes on.
        self.cancel_runs_of(&Actor::Node(node), self.agents.turn_began_at(&agent.id));
        self.chats.aborted_turn_ends(&agent.id).await;
        Ok(Empty {})
    }

    pub(crate) async fn messages_cancel(self: &Arc<Self>, MessageRef { id }: MessageRef) -> Result<Message> {
        self.stored_message(&id).await?;
        let cancelled =
            self.move_message(&id, &[Held, Queued, Unconfirmed], Cancelled, Some("The human cancelled it."));
        cancelled.await?.ok_or_else(|| Error::new(Code::Conflict, "The message no longer waits."))
    }

    /// Queues a message again. For one that is queued, it is the human's word that the composer is empty.
    pub(crate) async fn messages_push(self: &Arc<Self>, MessageRef { id }: MessageRef) -> Result<Message> {
        let message = self.stored_message(&id).await?;
        if message.status == Queued
            && let Ok(pty) = self.canvas().node(&message.to).and_then(|node| self.known_pty(node))
        {
            pty.terminal.forget_draft();
        }
        self.human_took_a_turn(&message.to);
        let queued = self.move_message(&id, &[Held, Queued, Unconfirmed, Rejected, Cancelled], Queued, None).await?;
        queued.ok_or_else(|| Error::new(Code::Conflict, "The message has already been delivered."))
    }
}
