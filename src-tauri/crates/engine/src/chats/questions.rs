//! An agent's questions to the human, which wait in its conversation.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use patchbay_model::api::{Empty, InquiryAnswer};
use patchbay_model::{Error, NodeId, Result, SessionId, limits};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::Engine;

type Call = (SessionId, String);

/// Those that await an answer, and who asked each.
#[derive(Default)]
pub(super) struct Questions(Mutex<HashMap<Call, (NodeId, oneshot::Sender<String>)>>);

impl Questions {
    pub fn is_asking(&self, agent: &NodeId) -> bool {
        self.0.lock().values().any(|(asker, _)| asker == agent)
    }
}

impl Engine {
    /// For a call that shows its `question`. `None` if `stop` fires first.
    pub(crate) async fn await_answer(
        self: &Arc<Self>,
        agent: &NodeId,
        call: Call,
        stop: &CancellationToken,
    ) -> Option<String> {
        let (questions, (sender, answer)) = (&self.chats.questions.0, oneshot::channel());
        questions.lock().insert(call.clone(), (agent.clone(), sender));
        self.refresh_agent(agent);
        let answer = stop.run_until_cancelled(answer).await.and_then(Result::ok);
        questions.lock().remove(&call);
        self.refresh_agent(agent);
        answer
    }

    pub(crate) async fn sessions_answer(&self, InquiryAnswer { id, call, text }: InquiryAnswer) -> Result<Empty> {
        limits::check_bytes("The answer", text.len(), limits::MESSAGE_BYTES)?;
        if text.trim().is_empty() {
            return Err(Error::invalid("The answer is empty."));
        }
        let gone = || Error::not_found("No question awaits that answer: it was answered, or its turn has ended.");
        let (agent, sender) = self.chats.questions.0.lock().remove(&(id, call)).ok_or_else(gone)?;
        self.human_took_a_turn(&agent);
        sender.send(text).map(|()| Empty {}).map_err(|_| gone())
    }
}
