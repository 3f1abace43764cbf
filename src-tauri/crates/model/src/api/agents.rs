//! Agents: what is installed, how one connects, what it is doing and what it reaches.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConnectionId, Driver, Guardrail, NodeId};

/// An agent's MCP endpoint. It is valid until the app quits or the node is removed.
#[derive(Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
    /// The `patchbay` program, for a client that needs stdio. Absent if it is not installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bridge: Option<String>,
}

/// An agent CLI that Patchbay can host.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentCli {
    pub driver: Driver,
    pub name: String,
    pub installed: bool,
    /// A command that installs it.
    pub install: String,
    /// What `agents_set_up` would write. Empty if nothing is needed.
    pub set_up: Vec<SetUpFile>,
}

/// The last thing an agent asked of its endpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AgentActivity {
    pub node: NodeId,
    pub at: DateTime<Utc>,
    /// Absent if it has only connected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AgentState {
    Starting,
    Idle,
    Working,
    NeedsYou,
    Exited,
    /// It is external, or its program does not say.
    Unknown,
}

/// What an agent needs the human for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AgentNeed")]
pub enum Need {
    /// Its own interface asks something, or the built-in agent has a question.
    Answer,
    /// A call of its own is in the inbox.
    Approval,
    /// It has stopped before reaching its tools: at a login, or a question about the folder.
    Start,
    /// Its CLI gets the tools only through files that the human has yet to agree to.
    SetUp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AgentStatus {
    pub node: NodeId,
    pub state: AgentState,
    pub since: DateTime<Utc>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<Need>,
    /// Whether its composer may hold text of the human's, for which messages wait.
    pub has_draft: bool,
    /// Whether it can run commands that pass neither the rules nor the record.
    pub own_shell: bool,
    /// Whether a restart would change its role text, its arguments or `own_shell`.
    pub stale: bool,
    /// Whether there is a conversation, and its CLI can fork one.
    pub can_fork: bool,
    /// What the human has yet to see, oldest first.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "AgentNotice", optional_fields)]
pub struct Notice {
    pub kind: NoticeKind,
    /// What the agent said, for a `call`. Why it `failed`, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub sound: bool,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AgentNoticeKind")]
pub enum NoticeKind {
    Finished,
    /// The turn ended in an error, such as a rate limit.
    Failed,
    /// The process failed, or ended in the middle of a turn.
    Crashed,
    /// The CLI no longer had the conversation, so a new one was begun.
    NotResumed,
    /// The agent used `notify`.
    Call,
}

/// A node in an agent's reach.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Reached {
    pub node: NodeId,
    /// The shortest way there from the agent.
    pub wires: Vec<ConnectionId>,
    /// The agent's tools that work on it.
    pub tools: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guardrail: Option<Guardrail>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct DriverRef {
    pub driver: Driver,
}

/// A file that a CLI with no per-launch route needs among its own.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SetUpFile {
    pub path: String,
    pub content: String,
}
