//! Hands a task to a conversation of its own, which has the agent's model, rules, wires and caps.

use patchbay_model::api::{CallDetails, Ending, Session};
use patchbay_model::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};
use crate::builtin::turn::{Errand, Turn};
use crate::chats::chat::Chat;
use crate::chats::sessions::new_session;
use crate::policy::REJECTED;

/// Gives a task to a subagent with a fresh context, and returns its last answer. Use it for a wide search or a separate
/// piece of work whose details you do not need. Several run at once.
#[derive(Deserialize, JsonSchema)]
pub struct Subagent {
    /// All that it needs: it has not seen your conversation. The first line is its title.
    #[serde(alias = "prompt")]
    task: String,
    /// Lets it only read.
    read_only: Option<bool>,
}

impl Use {
    pub(super) async fn subagent(&self, Subagent { task, read_only }: Subagent) -> Result<Output> {
        if self.is_subagent {
            return Err(Error::new(Code::Denied, "A subagent cannot start another. Do the work yourself."));
        }
        if task.trim().is_empty() {
            return Err(Error::invalid("`task` is empty."));
        }
        self.permit_by_name("subagent", &task).await?;
        let session = Session { parent: Some(self.session.clone()), ..new_session(&self.agent) };
        self.engine.store.save_session(&session).await?;
        let chat = Chat::open(&self.engine, &session.id).await?;
        chat.add_prompt(None, &task, Vec::new()).await?;
        let details = CallDetails { session: Some(session.id), ..CallDetails::default() };
        (self.progress)("", &details);

        let errand = if self.is_read_only || read_only == Some(true) { Errand::Explore } else { Errand::Work };
        let outcome = Turn::run(self.engine.clone(), self.agent.clone(), chat.clone(), Some(errand), self.stop.clone());
        let outcome = outcome.await;
        chat.end_turn(&outcome, None).await?;
        match outcome.map_err(|error| error.within("The subagent failed"))? {
            Ending::Rejected => Err(Error::new(Code::Denied, REJECTED)),
            Ending::Aborted => Err(Error::new(Code::Busy, "The subagent was stopped.")),
            _ => Ok(Output { text: chat.read(patchbay_model::api::last_answer), details, ..Output::default() }),
        }
    }
}
