//! Messages to agents. Each is stored before it is acknowledged, and every change of its status is one conditional
//! write, so it is delivered at most once.

mod attachments;
mod commands;
mod courier;
mod exchanges;
mod held;
mod queue;
mod sending;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use attachments::{check_attachments, decoded_text, is_image, with_attached_text};
pub(crate) use courier::framed;
pub(crate) use held::TOOL;
use parking_lot::Mutex;
use patchbay_model::api::Message;
use patchbay_model::api::MessageStatus::{self, Cancelled, Delivered, Delivering, Held, Queued};
use patchbay_model::{Activity, Error, EventBody, MessageId, NodeId, Result};
use tokio::sync::{Semaphore, watch};

use crate::Engine;

/// For one sender. It leaves the inbox room for that agent's other calls.
const MAX_HELD: usize = 10;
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

    pub(crate) fn message_changes(&self) -> watch::Receiver<()> {
        self.messages.changes.subscribe()
    }
}
