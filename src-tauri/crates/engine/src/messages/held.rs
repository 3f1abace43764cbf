//! Sends a message through the inbox first: for a `messages_held` wire, or when two agents may be looping.

use std::sync::Arc;
use std::time::Duration;

use patchbay_model::api::MessageStatus::{Cancelled, Held, Queued, Rejected};
use patchbay_model::api::{Judgement, Message, Origin, Part, RuleAction};
use patchbay_model::{Actor, Code, NodeId, Reach, Result};
use tokio::sync::Semaphore;

use super::MAX_HELD;
use super::exchanges::CAP;
use crate::Engine;
use crate::policy::{Question, REJECTED_SAYING};

pub(super) const BY_GUARDRAIL: &str = "The wire between the two holds each message for the human.";
pub(crate) const TOOL: &str = "message_send";
/// For an agent whose other calls fill its share of the inbox.
const ASK_AGAIN: Duration = Duration::from_secs(1);

impl Engine {
    pub(super) fn reason_to_hold(&self, message: &Message) -> Option<String> {
        let Actor::Node(sender) = &message.from else { return None };
        if Reach::of(&self.canvas(), sender).holds_messages_to(&message.to) {
            return Some(BY_GUARDRAIL.to_owned());
        }
        let is_looping =
            message.origin == Origin::Agent && self.messages.exchanges.lock().is_at_cap(sender, &message.to);
        is_looping.then(|| format!("The two have answered each other {CAP} times with no turn of the human's."))
    }

    pub(crate) fn human_took_a_turn(&self, agent: &NodeId) {
        self.messages.exchanges.lock().human_took_a_turn(agent);
    }

    /// A guardrail that is set late can hold more messages than the inbox takes, so the rest wait their turn.
    async fn ask_in_turn<'a>(&self, sender: &NodeId, question: impl Fn() -> Question<'a>) -> Result<()> {
        let places = || Arc::new(Semaphore::new(MAX_HELD));
        let places = self.messages.inbox_places.lock().entry(sender.clone()).or_insert_with(places).clone();
        let _place = places.acquire().await;
        loop {
            match self.ask(question()).await {
                Err(error) if error.code == Code::Busy => tokio::time::sleep(ASK_AGAIN).await,
                asked => {
                    let mut asked = asked?;
                    // A wire may have gone while it waited.
                    self.end_lapsed_approvals();
                    return asked.answer().await;
                }
            }
        }
    }

    /// Its sender's call is long over, so a reason reaches it as a message.
    async fn reject_message(
        self: &Arc<Self>,
        message: &Message,
        sender: &NodeId,
        cause: &str,
    ) -> Result<Option<Message>> {
        let rejected = self.move_message(&message.id, &[Held], Rejected, Some(cause)).await?;
        if let Some(why) = cause.strip_prefix(REJECTED_SAYING).filter(|_| rejected.is_some()) {
            let recipient = self.label_of(&Actor::Node(message.to.clone()))?;
            let text = format!("I did not let your message to {recipient:?} through: {why}");
            self.send_message(&Actor::Human, sender.as_str(), text, None).await?;
        }
        Ok(rejected)
    }

    /// Boxed, since a held message that changes comes back here.
    pub(super) fn ask_about(self: Arc<Self>, message: Message) -> futures_util::future::BoxFuture<'static, ()> {
        Box::pin(async move {
            let Actor::Node(agent) = &message.from else { return };
            let part = Part {
                permission: TOOL.to_owned(),
                text: self.label_of(&Actor::Node(message.to.clone())).unwrap_or_default(),
                verdict: RuleAction::Ask,
                reason: message.reason.clone().unwrap_or_default(),
                rule: None,
                pattern: None,
            };
            let judgement = &Judgement { verdict: RuleAction::Ask, parts: vec![part] };
            let question =
                || Question { agent, tool: TOOL, node: Some(&message.to), text: &message.text, run: None, judgement };
            let answer = tokio::select! {
                answer = self.ask_in_turn(agent, question) => answer,
                _ = self.message_reaches(&message.id, |status| status != Held) => return,
            };
            // It stays held, and is asked about again at the next start.
            if self.closing.is_cancelled() {
                return;
            }
            let moved = match answer {
                Ok(()) => {
                    self.human_took_a_turn(&message.to);
                    self.move_message(&message.id, &[Held], Queued, None).await
                }
                Err(error) if error.code == Code::Denied => self.reject_message(&message, agent, &error.message).await,
                Err(_) => self.move_message(&message.id, &[Held], Cancelled, Some(super::UNWIRED)).await,
            };
            if let Err(error) = moved {
                tracing::error!(%error);
            }
        })
    }
}
