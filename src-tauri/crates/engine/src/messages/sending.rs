//! Checks a new message, and stores it as queued or held.

use std::sync::Arc;

use chrono::Utc;
use patchbay_model::api::MessageStatus::{Held, Queued};
use patchbay_model::api::{Message, NewMessage, Origin};
use patchbay_model::{Actor, Code, Error, Kind, MessageId, Node, Result, limits};

use super::{MAX_HELD, check_attachments};
use crate::Engine;
use crate::access::Access;

/// For one recipient.
const MAX_PENDING: usize = 100;

impl Engine {
    /// A `schedule` that an agent added sends as that agent.
    pub(crate) async fn send_message(
        self: &Arc<Self>,
        from: &Actor,
        to: &str,
        text: String,
        schedule: Option<&Node>,
    ) -> Result<Message> {
        self.post(from, NewMessage { node: to.into(), text, steer: None, files: None }, schedule).await
    }

    pub(super) async fn post(
        self: &Arc<Self>,
        from: &Actor,
        new: NewMessage,
        schedule: Option<&Node>,
    ) -> Result<Message> {
        let (text, steer, files) = (new.text, new.steer == Some(true), new.files.unwrap_or_default());
        check_attachments(&files)?;
        limits::check_bytes("The message", text.len(), limits::MESSAGE_BYTES)?;
        if text.chars().all(|c| c.is_whitespace() || c.is_control()) {
            return Err(Error::invalid("The message is empty."));
        }
        let _writing = self.messages.writing.lock().await;
        let recipient = self.access(from, new.node.as_str(), &[Kind::Agent], Access::Write)?;
        self.check_can_take(&recipient, steer, &files)?;
        if from.is(&recipient.id) && schedule.is_none() {
            return Err(Error::invalid("That is you. Call `graph` to see the other agents."));
        }
        let pending = self.store.pending_messages(None).await?;
        if pending.iter().filter(|it| it.to == recipient.id).count() >= MAX_PENDING {
            return Err(Error::new(Code::Busy, format!("{MAX_PENDING} messages already wait for {recipient}.")));
        }
        let (origin, from_label) = match (from, schedule) {
            (_, Some(it)) if from.is(&it.id) => (Origin::Schedule, it.label.clone()),
            (_, Some(it)) => (Origin::Schedule, format!("{} (added by {})", it.label, self.label_of(from)?)),
            (Actor::Human, None) => (Origin::Human, self.label_of(from)?),
            (Actor::Node(id), None) if self.canvas().node(id)?.kind() == Kind::Monitor => {
                (Origin::Monitor, self.label_of(from)?)
            }
            (Actor::Node(_), None) => (Origin::Agent, self.label_of(from)?),
        };
        let mut message = Message {
            id: MessageId::generate(),
            from: from.clone(),
            from_label,
            origin,
            to: recipient.id,
            status: Queued,
            reason: None,
            approved: false,
            steer,
            sent_at: Utc::now(),
            text,
        };
        message.reason = self.reason_to_hold(&message);
        if message.reason.is_some() {
            message.status = Held;
            if pending.iter().filter(|it| it.from == *from && it.status == Held).count() >= MAX_HELD {
                let full = format!("{MAX_HELD} of your messages already await the human. Wait for those first.");
                return Err(Error::new(Code::Busy, full));
            }
        }
        self.store.add_message(&message, &files).await?;
        match (from, message.origin) {
            (Actor::Node(sender), Origin::Agent) => self.messages.exchanges.lock().count(sender, &message.to),
            (_, Origin::Human) => self.human_took_a_turn(&message.to),
            _ => {}
        }
        self.message_changed(&message);
        Ok(message)
    }
}
