//! Messages to agents. Each is stored before it is acknowledged, and every change of its status is one conditional
//! write, so it is delivered at most once.

mod attachments;
mod courier;
mod exchanges;
mod held;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use attachments::{check_attachments, is_image, with_attached_text};
use chrono::Utc;
pub(crate) use courier::framed;
pub(crate) use held::TOOL;
use parking_lot::Mutex;
use patchbay_model::api::MessageStatus::{self, Cancelled, Delivered, Delivering, Held, Queued, Rejected, Unconfirmed};
use patchbay_model::api::{Attachment, Empty, Message, MessageQuery, MessageRef, NewMessage, NodeRef, Origin};
use patchbay_model::{Activity, Actor, Code, Error, EventBody, Kind, MessageId, Node, NodeId, Reach, Result, limits};
use tokio::sync::{Semaphore, watch};

use crate::Engine;
use crate::access::Access;

/// For one recipient.
const MAX_PENDING: usize = 100;
/// For one sender. It leaves the inbox room for that agent's other calls.
const MAX_HELD: usize = 10;
const MAX_LISTED: u32 = 1_000;
const UNWIRED: &str = "Its sender is no longer wired to this agent.";
const STOPPED: &str = "The human stopped the agent before it was delivered.";

#[derive(Default)]
pub(crate) struct Messages {
    /// Held from a write to its event, so that events come in the order of the writes.
    writing: tokio::sync::Mutex<()>,
    changes: watch::Sender<()>,
    exchanges: Mutex<exchanges::Exchanges>,
    couriers: courier::Couriers,
    /// For each sender's held messages.
    inbox_places: Mutex<HashMap<NodeId, Arc<Semaphore>>>,
}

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

    async fn post(self: &Arc<Self>, from: &Actor, new: NewMessage, schedule: Option<&Node>) -> Result<Message> {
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

    /// `None` if its status was none of `from`.
    async fn move_message(
        self: &Arc<Self>,
        id: &MessageId,
        from: &[MessageStatus],
        to: MessageStatus,
        reason: Option<&str>,
    ) -> Result<Option<Message>> {
        let _writing = self.messages.writing.lock().await;
        Ok(self.store.move_message(id, from, to, reason).await?.inspect(|message| self.message_changed(message)))
    }

    fn message_changed(self: &Arc<Self>, message: &Message) {
        self.events.publish(EventBody::Message { message: message.clone().into() });
        self.messages.changes.send_replace(());
        match message.status {
            Held => self.spawn_until_closed(self.clone().ask_about(message.clone())),
            Queued => self.call_courier(&message.to),
            _ => {}
        }
    }

    pub(crate) async fn withdraw_message(self: &Arc<Self>, id: &MessageId, reason: &str) -> Result<Option<Message>> {
        self.move_message(id, &[Held, Queued], Cancelled, Some(reason)).await
    }

    /// Otherwise an agent that was stopped would begin again at once.
    pub(crate) async fn withdraw_messages(self: &Arc<Self>, to: Option<&NodeId>) -> Result<()> {
        for message in self.store.pending_messages(to).await? {
            if self.withdraw_message(&message.id, STOPPED).await?.is_none() {
                self.stop_once_typed(message);
            }
        }
        Ok(())
    }

    /// A message that is being typed cannot be called back, so the turn that it begins is ended.
    fn stop_once_typed(self: &Arc<Self>, Message { id, to, .. }: Message) {
        let Ok(agent) = self.canvas().node(&to).cloned() else { return };
        let activity = self.known_pty(&agent).ok().and_then(|pty| pty.terminal.tui()?.activity);
        // A turn that has begun is stopped by the caller, and a second Esc could open a menu.
        if !matches!(activity, Some(Activity::Idle | Activity::Failed)) {
            return;
        }
        let engine = self.clone();
        self.spawn_until_closed(async move {
            match engine.message_reaches(&id, |status| status != Delivering).await.map(|it| it.status) {
                Ok(Delivered) => engine.interrupt_turn(&agent),
                _ => drop(engine.withdraw_message(&id, STOPPED).await),
            }
        });
    }

    /// Waits until the message's status passes the test.
    pub(crate) async fn message_reaches(&self, id: &MessageId, test: fn(MessageStatus) -> bool) -> Result<Message> {
        let mut changes = self.messages.changes.subscribe();
        loop {
            let message = self.stored_message(id).await?;
            if test(message.status) || changes.changed().await.is_err() {
                return Ok(message);
            }
        }
    }

    async fn stored_message(&self, id: &MessageId) -> Result<Message> {
        self.store.message(id).await?.ok_or_else(|| Error::not_found(format!("There is no message \"{id}\".")))
    }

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
    async fn deliverable(self: &Arc<Self>, to: &NodeId) -> Result<Vec<Message>> {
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

    pub(crate) fn message_changes(&self) -> watch::Receiver<()> {
        self.messages.changes.subscribe()
    }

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
