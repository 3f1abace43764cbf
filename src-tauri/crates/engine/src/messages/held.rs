//! Sends a message through the inbox first: for a `messages_held` wire, or when two agents may be looping.

use std::sync::Arc;

use patchbay_model::api::MessageStatus::{Held, Queued, Rejected};
use patchbay_model::api::{Judgement, Message, Origin, Part, RuleAction};
use patchbay_model::{Actor, NodeId, Reach};

use super::exchanges::CAP;
use crate::Engine;
use crate::policy::Question;

pub(super) const BY_GUARDRAIL: &str = "The wire between the two holds each message for the human.";
pub(crate) const TOOL: &str = "message_send";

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
                Question { agent, tool: TOOL, node: Some(&message.to), text: &message.text, run: None, judgement };
            let answer = tokio::select! {
                answer = async { self.ask(question).await?.answer().await } => answer,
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
                Err(error) => self.move_message(&message.id, &[Held], Rejected, Some(&error.message)).await,
            };
            if let Err(error) = moved {
                tracing::error!(%error);
            }
        })
    }
}
