//! Specifications, their criteria, and the evidence for each.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Actor, Error, NodeId, RunId};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Spec {
    /// The front matter's `id`, by which a node follows the file when it is moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub status: SpecStatus,
    /// What is wrong with the front matter, and on which line. A status that cannot be read is `draft`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub criteria: Vec<Criterion>,
    /// What an agent changed or removed, and the human has yet to accept. Each one blocks `done`.
    pub changes: Vec<CriterionChange>,
    pub outputs: Vec<SpecOutput>,
    /// The one under way, or the last one since the workspace was opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpecStatus {
    #[default]
    Draft,
    Ready,
    InProgress,
    Blocked,
    Done,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct SpecStatusChange {
    pub node: NodeId,
    pub status: SpecStatus,
}

/// What a task-list item says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Claim {
    pub text: String,
    /// The command that would prove it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Criterion {
    #[serde(flatten)]
    pub claim: Claim,
    /// In the file, from 1.
    pub line: usize,
    pub state: CriterionState,
    /// The result that `state` rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// If it is stale: some of the files that differ from when it was proven, where that is still known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub changed_since: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CriterionState {
    Unchecked,
    Passed,
    Failed,
    Stale,
}

/// One run of a check, or the human's word for a criterion that has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Evidence {
    pub actor: Actor,
    pub actor_label: String,
    pub at: DateTime<Utc>,
    /// An attestation has no `run`, `terminal` or `exit_code`. The run may since have been deleted from the record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terminal: Option<NodeId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// What the human said with an attestation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub tree: Tree,
    /// Where in the tree the check started, unless that was its top.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Some of the files that changed while the check ran. A pass with any is stale from the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub changed_during: Vec<String>,
}

impl Evidence {
    pub fn is_pass(&self) -> bool {
        self.exit_code.is_none_or(|code| code == 0)
    }
}

/// A working tree at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "WorkingTree", optional_fields)]
pub struct Tree {
    /// Its top folder: `.` or a path below the workspace, or else absolute.
    pub path: String,
    /// Names the contents of its tracked and unignored files, apart from the Specification.
    pub fingerprint: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// What was checked out. The files may have had changes on top of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CriterionChange {
    pub before: Claim,
    /// Missing if it was removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Claim>,
    /// The label of the agent that made it. After a change on disk, of each one that could have.
    pub agents: Vec<String>,
    /// False after a change on disk, which may also have been the human's, from another editor.
    pub is_certain: bool,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct SpecAcceptance {
    pub node: NodeId,
    /// As they were shown. One that has changed again since is a `conflict`.
    pub changes: Vec<CriterionChange>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Attestation {
    pub node: NodeId,
    /// The text of a criterion that has no check.
    pub text: String,
    /// False takes the attestation back.
    pub holds: bool,
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Verification {
    pub actor: Actor,
    pub terminal: NodeId,
    pub is_running: bool,
    /// How many of the `total` checks it is past.
    pub done: usize,
    pub total: usize,
    /// While it runs, whose turn it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<Claim>,
    /// The current one's run. It has none while it waits for the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    /// Why a check was refused, or why it ended early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Error>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SpecVerify {
    pub node: NodeId,
    pub terminal: NodeId,
    /// Commands that the human has just been shown. Any that `specs_preview` lists and this lacks is a `conflict`.
    pub previewed: Option<Vec<String>>,
    /// Runs only the checks with this command.
    pub only: Option<String>,
    /// How long to wait for the end. By default the answer comes at once, and `spec` events tell of the rest.
    pub wait_ms: Option<u32>,
}

/// A result that is attached to a Specification.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct SpecOutput {
    pub id: u32,
    pub actor: Actor,
    pub kind: OutputKind,
    /// A run's id, a commit's hash, a path in the workspace, or the summary.
    pub text: String,
    /// The run's command, or the commit's subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    pub at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    Run,
    Commit,
    File,
    Summary,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewOutput {
    pub node: NodeId,
    /// For a commit, anything that git takes for one, such as `HEAD`.
    pub text: String,
    /// By default it is the run, commit or file that `text` names, and otherwise a summary.
    pub kind: Option<OutputKind>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct OutputRef {
    pub node: NodeId,
    pub id: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SpecReport {
    /// Markdown, with secrets taken out.
    pub content: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SpecExport {
    pub node: NodeId,
    /// A file that does not exist yet. By default, a new one in the user's downloads folder.
    pub path: Option<String>,
}

/// A Markdown file below one of the roots, or a Specification on the canvas.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct SpecSummary {
    /// Relative to the workspace, if it is inside.
    pub path: String,
    /// Its first heading, or else its name.
    pub title: String,
    pub status: SpecStatus,
    /// Why the file or its front matter could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// Of each criterion.
    pub states: Vec<CriterionState>,
    /// How many changes await the human.
    pub changes: usize,
    /// A node that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SpecRoots {
    /// Folders, absolute or relative to the workspace. They need not exist yet. New Specifications go in the first.
    pub roots: Vec<String>,
}
