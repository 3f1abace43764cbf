//! The tools that wait for the human: a question, and a plan to accept.

use std::collections::HashMap;

use parking_lot::Mutex;
use patchbay_model::api::{CallDetails, Empty, Inquiry, InquiryAnswer, Judgement};
use patchbay_model::{Code, Error, NodeId, Result, SessionId, limits};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::oneshot;

use super::{Output, Use};
use crate::{Engine, policy};

const MAX_OPTIONS: usize = 12;

/// Asks the human, and waits for the answer. Use it only for a decision that is theirs, not for what you can look up.
#[derive(Deserialize, JsonSchema)]
pub struct Question {
    #[serde(alias = "question")]
    text: String,
    /// Answers to choose from.
    options: Option<Vec<String>>,
}

/// Offers the human your plan; if they accept it, you may make changes.
#[derive(Deserialize, JsonSchema)]
pub struct Plan {
    /// The steps, in Markdown.
    #[serde(alias = "plan")]
    text: String,
}

type Call = (SessionId, String);

/// Those that await an answer, and who asked each.
#[derive(Default)]
pub(in crate::builtin) struct Questions(Mutex<HashMap<Call, (NodeId, oneshot::Sender<String>)>>);

impl Questions {
    pub fn is_asking(&self, agent: &NodeId) -> bool {
        self.0.lock().values().any(|(asker, _)| asker == agent)
    }
}

fn check_text(text: &str) -> Result<()> {
    limits::check_bytes("The text", text.len(), limits::MESSAGE_BYTES)?;
    if text.trim().is_empty() { Err(Error::invalid("`text` is empty.")) } else { Ok(()) }
}

impl Use {
    pub(super) async fn question(&self, Question { text, options }: Question) -> Result<Output> {
        if self.is_subagent || self.engine.is_unattended() {
            return Err(Error::new(Code::Denied, "Nobody is there to answer. Decide, and say what you assumed."));
        }
        let options = options.unwrap_or_default();
        check_text(&text)?;
        limits::check_count("options", options.len(), MAX_OPTIONS)?;
        self.permit_by_name("question", &text).await?;

        let (questions, call) = (&self.engine.builtin.questions.0, (self.session.clone(), self.call.clone()));
        let (sender, answer) = oneshot::channel();
        (self.progress)("", &CallDetails { question: Some(Inquiry { text, options }), ..CallDetails::default() });
        questions.lock().insert(call.clone(), (self.agent.clone(), sender));
        self.engine.refresh_agent(&self.agent);
        let answer = self.stop.run_until_cancelled(answer).await.and_then(Result::ok);
        questions.lock().remove(&call);
        self.engine.refresh_agent(&self.agent);
        let answer = answer.ok_or_else(|| Error::new(Code::Busy, "The human did not answer."))?;
        Ok(format!("The human answered: {answer}").into())
    }

    pub(super) async fn plan(&self, Plan { text }: Plan) -> Result<Output> {
        if !self.is_read_only || self.is_subagent {
            return Err(Error::invalid("You are not in plan mode."));
        }
        check_text(&text)?;
        let judgement = &Judgement::asking("plan", "Plan", "The agent changes nothing until you accept its plan.");
        let question =
            policy::Question { agent: &self.agent, tool: "plan", node: None, text: &text, run: None, judgement };
        self.engine.permit(question, &self.stop).await?;
        self.engine.change_session(&self.session, |session| session.plan = false).await?;
        Ok("The human accepted the plan. Carry it out.".to_owned().into())
    }
}

impl Engine {
    pub(crate) async fn sessions_answer(&self, InquiryAnswer { id, call, text }: InquiryAnswer) -> Result<Empty> {
        check_text(&text)?;
        let gone = || Error::not_found("No question awaits that answer: it was answered, or its turn has ended.");
        let (agent, sender) = self.builtin.questions.0.lock().remove(&(id, call)).ok_or_else(gone)?;
        self.human_took_a_turn(&agent);
        sender.send(text).map(|()| Empty {}).map_err(|_| gone())
    }
}
