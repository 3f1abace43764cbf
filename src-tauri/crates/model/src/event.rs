//! What the core tells its clients, after it has been stored.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::{
    AgentActivity, AgentStatus, Alert, Approval, ChatDelta, ChatMessage, ChatStatus, Message, PtyStatus, Run,
    ScheduleStatus, Session, Settings,
};
use crate::{AlertId, ApprovalId, CanvasDiff, NodeId, SessionId};

/// `seq` rises by one with each event. A client that sees a gap, or a `hello`, loads its state afresh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "CoreEvent")]
pub struct Event {
    pub seq: u64,
    #[serde(flatten)]
    pub body: EventBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventBody {
    /// Opens a stream. It carries the `seq` of the last event before it.
    Hello,
    Canvas {
        diff: CanvasDiff,
    },
    Pty {
        status: Box<PtyStatus>,
    },
    /// A File or a Specification may have changed: read it again.
    Document {
        node: NodeId,
    },
    /// A Specification's evidence, changes or verification may differ, though its text does not: get it again.
    Spec {
        node: NodeId,
    },
    /// Sent for each change to an attempt too.
    Schedule {
        status: Box<ScheduleStatus>,
    },
    /// A plugin has come, gone or changed its state: list them again.
    Plugins,
    /// A plugin's run has begun or ended: read it again.
    Plugin {
        path: String,
    },
    /// All that there are now.
    MonitorNotices {
        notices: Vec<crate::api::MonitorNotice>,
    },
    /// One of the agent's turns has begun, ended, or been undone or redone: list them again.
    Turns {
        node: NodeId,
    },
    /// A server's status or tools have changed: list them again.
    Extension {
        kind: crate::api::ExtensionKind,
        name: String,
        status: crate::api::ExtensionStatus,
    },
    /// The human has trusted the workspace's definitions, or taken that back.
    Trust {
        status: crate::api::TrustStatus,
    },
    Run {
        run: Box<Run>,
    },
    Approval {
        approval: Box<Approval>,
    },
    /// It was answered or withdrawn.
    ApprovalEnded {
        id: ApprovalId,
    },
    Alert {
        alert: Box<Alert>,
    },
    /// It was answered, or the file has changed again.
    AlertEnded {
        id: AlertId,
    },
    Agent {
        activity: AgentActivity,
    },
    AgentStatus {
        status: Box<AgentStatus>,
    },
    /// It is new, or its status has changed.
    Message {
        message: Box<Message>,
    },
    /// It is new or has changed. If it is `current`, no other of its node is.
    Session {
        session: Box<Session>,
    },
    /// Its subagents' conversations went with it.
    SessionRemoved {
        id: SessionId,
    },
    /// It is new or has changed. Until it has an ending, it may be ahead of what is stored.
    Chat {
        message: Box<ChatMessage>,
    },
    ChatDelta {
        delta: ChatDelta,
    },
    ChatStatus {
        status: Box<ChatStatus>,
    },
    /// A provider, its key or the default model has changed: list them again.
    Providers,
    Settings {
        settings: Settings,
    },
    /// `config.toml` has changed, here or elsewhere. These are all the mistakes that it has now.
    Config {
        problems: Vec<crate::api::ConfigProblem>,
    },
}
