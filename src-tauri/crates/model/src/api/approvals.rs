//! What waits for the human's answer.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Allowance, Part};
use crate::{ApprovalId, NodeId, RunId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Approval {
    pub id: ApprovalId,
    pub agent: NodeId,
    pub tool: String,
    /// The node that the tool would act on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeId>,
    /// Exactly what would be run or sent. For another tool, its arguments.
    pub command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    /// Those that ask.
    pub parts: Vec<Part>,
    /// What `always` saves. Empty if the same call would ask again regardless.
    pub always: Vec<Allowance>,
    /// What `project` saves: edits in the workspace, and the project's test, build and lint commands. Offered once.
    pub project: Vec<Allowance>,
    pub asked_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ApprovalAnswer {
    pub id: ApprovalId,
    pub answer: Answer,
    /// For `always`; the workspace by default.
    pub scope: Option<Scope>,
    /// For `reject`. The agent is told it.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Once,
    Always,
    Project,
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// For this agent, until it or the app is restarted.
    Conversation,
    Workspace,
}
