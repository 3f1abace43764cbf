//! Terminals, and agents that run in a terminal of their own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Actor, NodeId, RunId};

#[derive(Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PtyInput {
    pub node: NodeId,
    pub data: String,
    /// Each character of `data` is one byte, as in the old mouse reports, which are not UTF-8.
    pub binary: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum PtyView {
    Screen,
    Tail,
    Full,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PtyRead {
    pub node: NodeId,
    pub view: PtyView,
    /// Keeps only this many last lines. A `tail` has 100 by default.
    pub lines: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PtyText {
    pub text: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PtyResize {
    pub node: NodeId,
    pub cols: u16,
    pub rows: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PtyStatus {
    pub node: NodeId,
    pub process: PtyProcess,
    pub integration: Integration,
    pub cwd: String,
    /// The command that has the terminal. Absent at the shell's prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub foreground: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<ActiveRun>,
    /// Who is waiting for the line, first in the queue first.
    pub waiting: Vec<Actor>,
    /// Variables that were added, changed or removed since the shell started: "restart to apply".
    pub stale_variables: Vec<String>,
    /// The last line of the screen that has text.
    pub last_line: String,
    pub cols: u16,
    pub rows: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PtyProcess {
    Running,
    Exited {
        code: i32,
    },
    /// It could not be started.
    Failed {
        message: String,
    },
}

/// Whether agents can run commands here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Integration {
    /// This program has none: it can be read, but takes no runs.
    None,
    /// The shell has not shown its first prompt.
    Starting,
    Ready,
    /// The shell was replaced or its hooks were removed. A restart restores it.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ActiveRun {
    pub id: RunId,
    pub actor: Actor,
    pub actor_label: String,
    /// The start of the command.
    pub command: String,
}
