//! Terminals, and agents that run in a terminal of their own.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SandboxStatus;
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
    /// The name of the shell or program that was started, such as `zsh`.
    pub program: String,
    pub integration: Integration,
    pub cwd: String,
    /// The command that has the terminal. Absent at the shell's prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub foreground: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<ActiveRun>,
    /// Who is waiting for the line, first in the queue first. One that gets it at once is never listed.
    pub waiting: Vec<Actor>,
    /// Agents that got `busy` with no other Terminal free. They are listed until the line is free again.
    pub turned_away: Vec<Actor>,
    /// The human's foreground program, if agents could be let into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guest: Option<Guest>,
    /// Processes that agents' runs left behind.
    pub leftovers: Vec<Leftover>,
    /// Variables that were added, changed or removed since the shell started: "restart to apply".
    pub stale_variables: Vec<String>,
    /// The sandbox that the process is in, if it is in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<SandboxStatus>,
    /// Whether a restart would give it another sandbox, or none: "restart to apply".
    pub stale_sandbox: bool,
    /// Present while the process runs in tmux, and so outlives Patchbay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub durable: Option<DurableStatus>,
    /// The last line of the screen that has text.
    pub last_line: String,
    pub cols: u16,
    pub rows: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct DurableStatus {
    /// The command line that attaches to it from any other terminal.
    pub attach: String,
    /// The path of its tmux server's socket.
    pub socket: String,
    /// Whether a client is attached by hand. Agents' runs are `busy` meanwhile.
    pub is_attached_by_hand: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PtyProcess {
    /// It is about to start, or to restart.
    Starting,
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
    /// The prompt that it has stopped at.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub needs: Option<InputKind>,
    /// When it will be stopped, unless the human lifts its limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub deadline: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    /// The agent or the human may answer.
    Answer,
    /// Only the human may.
    Password,
}

/// A program that the human started. A grant on ssh allows commands on the host; on any other it allows raw keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Guest {
    /// Names this one process, so that a grant cannot land on the next.
    pub pid: u32,
    pub program: String,
    /// For ssh, the destination as the human gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// What the remote shell calls itself, as `user@hostname`, once there has been a grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    /// The agents that hold a grant.
    pub granted: Vec<NodeId>,
    /// Whether the human has gone into something else, such as a nested ssh, where no grant applies.
    pub suspended: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Grant {
    pub node: NodeId,
    pub agent: NodeId,
    /// The guest's `pid`. If given, a grant is refused when another program has the terminal by now.
    pub pid: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Leftover {
    pub pid: u32,
    pub command: String,
    pub run: RunId,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct EndLeftovers {
    pub node: NodeId,
    /// One of them, with its descendants. Without it, all.
    pub pid: Option<u32>,
}

/// The colours that the window draws terminals in, as red, green and blue. Programs that ask are told these.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
pub struct PtyColors {
    pub foreground: [u8; 3],
    pub background: [u8; 3],
}

impl Default for PtyColors {
    fn default() -> Self {
        Self { foreground: [0xe5; 3], background: [0x14; 3] }
    }
}

/// Paths that a terminal printed.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct PtyPaths {
    pub node: NodeId,
    pub paths: Vec<String>,
}
