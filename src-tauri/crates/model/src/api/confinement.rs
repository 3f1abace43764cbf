//! Whether this machine can confine a process, and changes to guarded files that nothing stopped.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AlertId, NodeId};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SandboxQuery {
    /// Runs the self-test again, as after installing what was missing.
    pub again: Option<bool>,
}

/// The result of the sandbox's self-test.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct SandboxSupport {
    pub available: bool,
    /// Why not, and how to fix it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// The sandbox that a process was started in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SandboxStatus {
    pub network: bool,
    /// The working tree.
    pub tree: String,
    pub is_tree_writable: bool,
    /// The guarded files that nobody can change in there, the human included.
    pub guarded: Vec<String>,
    /// Files that were saved anew from outside, such as `.git/config`, and are not protected or hidden until a restart.
    pub lapsed: Vec<String>,
}

/// A guarded file changed while an agent that might have done it was running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Alert {
    /// A further change ends this alert and raises another, so an answer is always to the diff that was shown.
    pub id: AlertId,
    pub node: NodeId,
    pub path: String,
    /// Those for which it is read-only, and that were running.
    pub agents: Vec<NodeId>,
    pub change: FileChange,
    /// The hunks of a unified diff from the earlier text. Empty if either side is not text.
    pub diff: String,
    /// Whether the end of the diff was cut off.
    pub truncated: bool,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileChange {
    Created,
    Modified,
    Deleted,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct AlertRef {
    pub id: AlertId,
}
