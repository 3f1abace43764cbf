//! Changing the canvas, taking changes back, and carrying it in and out as JSON Canvas.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Change, GroupId, NodeId};

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Batch {
    pub changes: Vec<Change>,
    /// A batch is one step to undo. Batches in a row that name the same gesture are one together.
    pub gesture: Option<String>,
}

/// What undo and redo would do now. Each is absent if there is nothing to do.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct History {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo: Option<StepPreview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redo: Option<StepPreview>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StepPreview {
    /// The nodes that it would add or change.
    pub changes: Vec<NodeId>,
    /// Those that it would remove, ending their processes.
    pub removes: Vec<NodeId>,
    /// Those that it would move to another working tree, restarting their processes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<NodeId>>", optional)]
    pub restarts: Vec<NodeId>,
    /// Whether it would take a guardrail, a sandbox or a Reviewer's role from an agent or Terminal that stays.
    pub loosens: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct LayoutExport {
    /// With either of these, only what they name is exported, with the wires among it.
    pub nodes: Option<Vec<NodeId>>,
    pub groups: Option<Vec<GroupId>>,
    /// A file to write it to.
    pub path: Option<String>,
    /// Without this, a file that exists is a `conflict`.
    pub overwrite: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ExportedLayout {
    /// JSON Canvas.
    pub content: String,
    /// Whether something that looked like a secret was replaced.
    pub redacted: bool,
}

/// JSON Canvas, as text or in a file.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct LayoutSource {
    pub content: Option<String>,
    pub path: Option<String>,
}

/// What importing would do. Nothing has been added or started: `canvas_apply` does that.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Layout {
    /// `add_node`, `put_group` and `connect`, with new ids and the file's own coordinates.
    pub changes: Vec<Change>,
    /// What was left out, each with the reason.
    pub skipped: Vec<String>,
}
