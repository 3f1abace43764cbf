//! Conversations that Patchbay itself stores, and the commands on them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{LeftOut, Timestamp, Usage};
use crate::{NodeId, SessionId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Session {
    pub id: SessionId,
    /// Its agent, which may have been removed.
    pub node: NodeId,
    /// Empty until the first message.
    pub title: String,
    /// For a subagent's conversation, the one that gave it the task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<SessionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forked_from: Option<Branching>,
    /// Whether it can only read, until the human accepts a plan.
    pub plan: bool,
    pub todos: Vec<Todo>,
    /// What was used in it, its subagents included. A fork starts at nothing.
    pub usage: Usage,
    /// As of its last request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<ContextFill>,
    /// Whether the agent's next message goes here.
    #[serde(default)]
    pub current: bool,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// In tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ContextFill {
    pub used: u64,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Branching {
    pub session: SessionId,
    /// How many messages the two have in common.
    pub shared: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Todo {
    pub text: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    Pending,
    InProgress,
    Done,
}

/// The newest come first.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionQuery {
    pub node: Option<NodeId>,
    /// Only those with this in their title, or in what either side said. Case does not matter.
    pub search: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SessionRef {
    pub id: SessionId,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewSession {
    pub node: NodeId,
    pub plan: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionChange {
    pub id: SessionId,
    pub title: Option<String>,
    pub plan: Option<bool>,
}

/// The oldest come first.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChatQuery {
    pub id: SessionId,
    /// Only those before this index.
    pub before: Option<u32>,
    /// Only the last so many.
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SessionPlace {
    pub id: SessionId,
    /// The index of a message.
    pub message: u32,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionExport {
    pub id: SessionId,
    pub format: TranscriptFormat,
    /// A file that does not exist yet. By default, a new one in the user's downloads folder.
    pub path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TranscriptFormat {
    Markdown,
    Json,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Rewound {
    /// A fork that ends before the prompt. The conversation as it was is kept.
    pub session: Session,
    /// Files that changed, and that could not be put back.
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CallRef {
    pub id: SessionId,
    pub call: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CallOutput {
    pub text: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct InquiryAnswer {
    pub id: SessionId,
    pub call: String,
    pub text: String,
}
