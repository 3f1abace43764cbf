//! The record of commands that agents, Schedules and checks ran.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{InputKind, RuleAction};
use crate::{Actor, Error, NodeId, RunId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Run {
    pub id: RunId,
    pub actor: Actor,
    /// The actor's label at the time.
    pub actor_label: String,
    /// What it was run for, unless it was an agent's own call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub terminal: NodeId,
    pub cwd: String,
    pub command: String,
    /// Whether `command` is raw keys that were sent to a program, rather than a command line.
    pub keys: bool,
    /// The ssh destination, if it was not on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    pub status: RunStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// What the rules said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<RuleAction>,
    /// Who allowed it, if it asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approver: Option<Actor>,
    /// Why it was `cancelled` without ever starting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Error>,
    /// While it runs: when it will be stopped, unless the human lifts its limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<DateTime<Utc>>,
    /// The limit at which it was `cancelled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<RunLimit>,
    pub started_at: DateTime<Utc>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// A criterion of the Specification `node`.
    Check { node: NodeId, label: String, criterion: String },
    /// An occurrence of the Schedule `node`, or Run now if `due` is null.
    Schedule { node: NodeId, label: String, due: Option<DateTime<Utc>> },
    /// A click on `item` in a plugin's menu. `node` is its Monitor, or the Terminal if it has none.
    Monitor { node: NodeId, label: String, item: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    AwaitingApproval,
    Running,
    NeedsInput,
    Exited,
    Cancelled,
    /// The shell or the app ended before the command's end was seen.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunLimit {
    Time,
    Output,
}

impl RunStatus {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Exited | Self::Cancelled | Self::Lost)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RunDetails {
    #[serde(flatten)]
    pub run: Run,
    /// The prompt that it has stopped at, while it is `needs_input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub needs: Option<InputKind>,
    pub output: String,
    /// Whether the middle of the output was dropped.
    pub truncated: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunQuery {
    /// 100 by default.
    pub limit: Option<u32>,
    /// Lists the runs older than this one.
    pub before: Option<RunId>,
    #[serde(flatten)]
    pub filter: RunFilter,
}

/// A run must meet all that is given.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunFilter {
    pub actor: Option<Actor>,
    pub terminal: Option<NodeId>,
    pub verdict: Option<RuleAction>,
    pub outcome: Option<RunOutcome>,
    /// Text in the command. The case of ASCII letters does not matter.
    pub search: Option<String>,
    /// Searches the output of finished runs too.
    pub in_output: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    /// Awaiting approval, running or at a prompt.
    Unfinished,
    /// Exited with code 0, or keys that were sent.
    Succeeded,
    /// Exited with another code.
    Failed,
    /// Denied or rejected, so it never started.
    Refused,
    /// Cancelled or lost.
    Stopped,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunExport {
    pub format: ExportFormat,
    /// A file that does not exist yet. By default, a new one in the user's downloads folder.
    pub path: Option<String>,
    #[serde(flatten)]
    pub filter: RunFilter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Csv,
    Jsonl,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ExportedRuns {
    pub path: String,
    pub count: usize,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct RunRef {
    pub id: RunId,
}
