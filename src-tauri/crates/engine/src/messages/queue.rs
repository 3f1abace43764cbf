//! Hands an agent's queued messages to whatever delivers them.

use std::sync::Arc;

use patchbay_model::api::MessageStatus::{Cancelled, Delivered, Delivering, Held, Queued, Unconfirmed};
use patchbay_model::api::{Attachment, Message, Origin};
use patchbay_model::{Actor, Error, MessageId, Node, NodeId, Reach, Result, limits};

use super::{STOPPED, UNWIRED, held};
use crate::Engine;

impl Engine {
    /// Takes up what was pending when the app closed, or when these agents were removed.
    pub(crate) async fn resume_messages(self: &Arc<Self>, is_back: impl Fn(&NodeId) -> bool) -> Result<()> {
        for message in self.store.pending_messages(None).await?.into_iter().filter(|it| is_back(&it.to)) {
            if message.status == Delivering {
                let reason = "Its delivery was cut short, and it may have arrived.";
                self.move_message(&message.id, &[Delivering], Unconfirmed, Some(reason)).await?;
            } else if message.origin == Origin::Schedule {
                self.withdraw_message(&message.id, "A Schedule's prompt is not delivered late.").await?;
            } else if message.origin == Origin::Monitor {
                self.withdraw_message(&message.id, "A Monitor's news is not delivered late.").await?;
            } else {
                self.message_changed(&message);
            }
        }
        Ok(())
    }

    /// The queued messages that may still go, as the wires are now.
    pub(super) async fn deliverable(self: &Arc<Self>, to: &NodeId) -> Result<Vec<Message>> {
        let mut deliverable = Vec::new();
        for message in self.store.pending_messages(Some(to)).await?.into_iter().filter(|it| it.status == Queued) {
            let canvas = self.canvas();
            let reach = Reach::of(&canvas, to);
            match &message.from {
                Actor::Node(_) if message.approved => deliverable.push(message),
                Actor::Node(sender) if !reach.nodes().any(|node| node.id == *sender) => {
                    self.withdraw_message(&message.id, UNWIRED).await?;
                }
                Actor::Node(sender) if reach.holds_messages_to(sender) => {
                    self.move_message(&message.id, &[Queued], Held, Some(held::BY_GUARDRAIL)).await?;
                }
                _ => deliverable.push(message),
            }
        }
        Ok(deliverable)
    }

    /// Hands over as many as fit in one answer, and says whether more wait.
    pub(crate) async fn fetch_messages(self: &Arc<Self>, agent: &NodeId) -> Result<(Vec<Message>, bool)> {
        let (mut fetched, mut bytes) = (Vec::new(), 0);
        // To a chat the human's words come as a prompt, with their files, and never as a tool's result.
        let is_chat = self.canvas().node(agent).is_ok_and(Node::is_chat);
        for message in self.deliverable(agent).await?.into_iter().filter(|it| !is_chat || it.origin != Origin::Human) {
            bytes += message.text.len();
            if bytes > limits::MESSAGE_BYTES {
                return Ok((fetched, true));
            }
            fetched.extend(self.move_message(&message.id, &[Queued], Delivered, None).await?);
        }
        Ok((fetched, false))
    }

    /// Begins the delivery of the oldest queued message that passes the test.
    pub(crate) async fn take_message(
        self: &Arc<Self>,
        agent: &NodeId,
        test: fn(&Message) -> bool,
    ) -> Result<Option<(Message, Vec<Attachment>)>> {
        for message in self.deliverable(agent).await?.into_iter().filter(test) {
            let files = self.store.message_files(&message.id).await?;
            if let Some(message) = self.move_message(&message.id, &[Queued], Delivering, None).await? {
                return Ok(Some((message, files)));
            }
        }
        Ok(None)
    }

    /// Ends the delivery that `take_message` began.
    pub(crate) async fn settle_message(self: &Arc<Self>, id: &MessageId, failure: Option<&Error>) -> Result<()> {
        match failure {
            Some(error) => self.move_message(id, &[Delivering], Unconfirmed, Some(&error.message)).await.map(drop),
            None => {
                self.move_message(id, &[Delivering], Delivered, None).await?;
                self.store.drop_message_files(id).await
            }
        }
    }

    /// Undoes `take_message`, for one that the agent has not seen.
    pub(crate) async fn put_back_message(self: &Arc<Self>, id: &MessageId, was_stopped: bool) -> Result<()> {
        let (status, reason) = if was_stopped { (Cancelled, Some(STOPPED)) } else { (Queued, None) };
        self.move_message(id, &[Delivering], status, reason).await.map(drop)
    }
}
