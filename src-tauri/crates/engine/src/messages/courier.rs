//! Types queued messages into an agent's own interface, one for each time that it is idle with an empty composer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use patchbay_model::api::MessageStatus::{Delivered, Delivering, Queued, Unconfirmed};
use patchbay_model::api::{AgentState, Message, Origin, Sender};
use patchbay_model::{NodeId, Result};
use patchbay_terminal::Prompted;
use tokio::sync::Notify;

use crate::Engine;

/// The human's last key stops mattering with no change of status.
const LOOK_AGAIN: Duration = Duration::from_millis(500);
/// A program that reports nothing counts as idle after this long without output.
const STILL: Duration = Duration::from_secs(1);

/// An agent has one for as long as messages are queued for it.
#[derive(Default)]
pub(super) struct Couriers(Mutex<HashMap<NodeId, Arc<Notify>>>);

/// When a courier looks again.
enum Next {
    /// Nothing is queued.
    Never,
    /// Only time is in the way.
    Soon,
    /// Once the agent's status, its messages or the canvas has changed.
    WhenWoken,
}

impl Engine {
    pub(crate) fn call_courier(self: &Arc<Self>, to: &NodeId) {
        if self.wake_chat(to) {
            return;
        }
        let mut couriers = self.messages.couriers.0.lock();
        let wake = couriers.entry(to.clone()).or_insert_with(|| {
            let wake = Arc::new(Notify::new());
            self.spawn_until_closed(self.clone().carry(to.clone(), wake.clone()).boxed());
            wake
        });
        wake.notify_one();
    }

    pub(crate) fn wake_courier(&self, to: &NodeId) {
        self.messages.couriers.0.lock().get(to).into_iter().for_each(|wake| wake.notify_one());
    }

    pub(crate) fn wake_couriers(&self) {
        self.messages.couriers.0.lock().values().for_each(|wake| wake.notify_one());
    }

    async fn carry(self: Arc<Self>, to: NodeId, wake: Arc<Notify>) {
        loop {
            match self.deliver_next(&to).await {
                Ok(Next::Never) => {
                    let mut couriers = self.messages.couriers.0.lock();
                    if wake.notified().now_or_never().is_none() {
                        couriers.remove(&to);
                        return;
                    }
                    continue;
                }
                Ok(Next::WhenWoken) => {
                    wake.notified().await;
                    continue;
                }
                Ok(Next::Soon) => {}
                Err(error) => tracing::warn!(agent = %to, %error, "a message could not be delivered"),
            }
            let _ = tokio::time::timeout(LOOK_AGAIN, wake.notified()).await;
        }
    }

    async fn deliver_next(self: &Arc<Self>, to: &NodeId) -> Result<Next> {
        let queued = self.deliverable(to).await?;
        let Some(status) = self.refresh_agent(to).filter(|_| !queued.is_empty()) else { return Ok(Next::Never) };
        if self.wake_chat(to) {
            return Ok(Next::Never);
        }
        // One with no terminal fetches.
        let Ok(pty) = self.known_pty(self.canvas().node(to)?) else { return Ok(Next::WhenWoken) };
        let next = queued.into_iter().find(|message| match status.state {
            AgentState::Idle => true,
            // It could be a shell, where another agent's text would be a command that no rule has judged.
            AgentState::Unknown => message.origin == Origin::Human || message.approved,
            _ => false,
        });
        let Some(message) = next.filter(|_| !status.has_draft) else { return Ok(Next::WhenWoken) };
        let tui = pty.terminal.tui().filter(|tui| status.state == AgentState::Idle || tui.still_for >= STILL);
        let Some(tui) = tui.filter(|_| pty.terminal.takes_prompt()) else { return Ok(Next::Soon) };
        self.agent_about_to_work(to).await;
        // That can take long enough for the human to change a wire.
        let may_go = self.deliverable(to).await?.iter().any(|it| it.id == message.id);
        if may_go && self.move_message(&message.id, &[Queued], Delivering, None).await?.is_some() {
            let (outcome, reason) = match pty.terminal.prompt(tui.generation, &as_typed(&message)).await {
                Prompted::NotNow => (Queued, None),
                Prompted::Began | Prompted::Typed => (Delivered, None),
                Prompted::NotShown => (Unconfirmed, Some("It was pasted but not sent: the agent did not show it.")),
                Prompted::NotBegun => (Unconfirmed, Some("It was pasted and sent, but no turn was seen to begin.")),
            };
            self.move_message(&message.id, &[Delivering], outcome, reason).await?;
        }
        Ok(Next::Soon)
    }
}

/// Marks what is not the human's own word, so that it cannot pass for that.
pub(crate) fn framed(Sender { message: id, origin, from, label, .. }: &Sender, text: &str) -> String {
    let sender = match origin {
        Origin::Human => return text.to_owned(),
        Origin::Schedule => format!("the Schedule {label:?}"),
        Origin::Monitor => format!("the Monitor {label:?}, not from the human"),
        Origin::Agent => format!(
            "the agent {label:?}, not from the human. To answer, use message_send with node {:?}",
            String::from(from.clone())
        ),
    };
    // The sender did not know the id, so cannot have written the closing line.
    format!("[Patchbay {id} from {sender}]\n{text}\n[End of {id}]")
}

/// Nothing in it can end the paste, press a key, or pass for the human's slash command.
fn as_typed(message: &Message) -> String {
    let mut text = framed(&message.sender(), &message.text);
    // Enter would take a completion for it.
    if text.rsplit(char::is_whitespace).next().is_some_and(|word| word.starts_with('@')) {
        text.push(' ');
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}
