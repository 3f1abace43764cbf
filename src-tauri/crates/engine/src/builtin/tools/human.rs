//! The tools that wait for the human: a question, and a plan to accept.

use patchbay_model::api::{CallDetails, Inquiry, Judgement};
use patchbay_model::{Code, Error, Result, limits};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};
use crate::policy;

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

        (self.progress)("", &CallDetails { question: Some(Inquiry { text, options }), ..CallDetails::default() });
        let call = (self.session.clone(), self.call.clone());
        let answer = self.engine.await_answer(&self.agent, call, &self.stop).await;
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
