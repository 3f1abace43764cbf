//! What each of an agent's turns changed on disk, and taking that back.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChangedFile, Timestamp};
use crate::{Actor, NodeId};

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TurnQuery {
    pub node: NodeId,
    /// Listing ends the turn of a quiet agent that reports no status, unless this is set.
    pub passive: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct TurnList {
    /// When the turn in progress began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub working_since: Option<Timestamp>,
    /// Newest first. A turn that changed nothing is not kept.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Turn {
    pub id: u32,
    pub node: NodeId,
    pub undone: bool,
    #[serde(flatten)]
    pub summary: TurnSummary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TurnSummary {
    /// The tree, from the workspace if it is inside.
    pub root: String,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    pub file_count: usize,
    /// The first few paths.
    pub sample: Vec<String>,
    pub left_out_count: usize,
    /// Who else was at work in the tree. What they wrote meanwhile is part of the turn.
    pub others: Vec<OtherWriter>,
    /// Why no snapshot could be taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OtherWriter {
    pub actor: Actor,
    pub label: String,
    /// The files that they are known to have written.
    pub files: Vec<String>,
    /// Whether they ran a command or had a turn of their own, and so may have written any file.
    pub anywhere: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct TurnRef {
    pub id: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnFiles {
    pub files: Vec<ChangedFile>,
    /// The first 200.
    pub left_out: Vec<LeftOut>,
}

/// A file that changed, and that undo cannot put back as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LeftOut {
    pub path: String,
    pub reason: LeftOutReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutReason {
    /// It was written before the first snapshot was done.
    Early,
    /// Over 20 MiB.
    TooLarge,
    /// Smaller files fill the snapshot's 512 MiB.
    NoRoom,
    Unreadable,
    /// It is older than the turn, but the first snapshot did not cover it: it was moved in, or was ignored then.
    Older,
    Ignored,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TurnDiffQuery {
    pub id: u32,
    pub path: String,
    /// What undo or redo would do to the file. For a conflict, what has been done to it since.
    pub preview: Option<bool>,
}

/// What undoing a turn would do, or redoing one that is undone.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnPreview {
    pub turn: Turn,
    /// Names the files as they are now.
    pub version: String,
    pub files: Vec<PlannedFile>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct PlannedFile {
    pub path: String,
    pub action: FileAction,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Clash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileAction {
    Restore,
    Delete,
    /// Later edits to other lines are kept.
    Merge,
    /// It is as it should be already.
    Nothing,
    Conflict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Clash {
    /// The same or neighbouring lines were edited since.
    SameLines,
    /// It was changed since, and is binary, a link, or a file to be deleted.
    Changed,
    Deleted,
    /// Another file has taken its name.
    Created,
    /// A folder is in its place, or a file or a link is in its folder's.
    Blocked,
    /// It is too large or forbidden now, or its saved copy is damaged.
    Unreadable,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TurnReversal {
    pub id: u32,
    /// The preview's. If a file has changed since, that is a `conflict`.
    pub version: String,
    /// Leaves conflicting files as they are. Otherwise one conflict stops everything.
    pub skip_conflicts: Option<bool>,
    /// Paths to leave as they are.
    pub keep: Option<Vec<String>>,
}
