//! What git sees as changed in the tree that an agent works in, and diffs of single files.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NodeId;

#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct WorkingChanges {
    /// The top of the repository, which every path is from. Without one, the agent's folder.
    pub root: String,
    pub is_repository: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub staged: Vec<ChangedFile>,
    pub unstaged: Vec<ChangedFile>,
    /// Whether the lists stop at 10,000 files.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct ChangedFile {
    /// A byte that is not UTF-8 is written as `\xNN`.
    pub path: String,
    pub status: FileStatus,
    /// The earlier path of a renamed file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
    Untracked,
    Conflicted,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ChangeQuery {
    pub node: NodeId,
    pub path: String,
    /// The index against the last commit, rather than the disk against the index.
    pub staged: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Staging {
    pub node: NodeId,
    pub paths: Vec<String>,
    /// Lets git run the repository's own filters. If it has any, staging is `denied` without this.
    pub trusted: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewCommit {
    pub node: NodeId,
    pub message: String,
    /// Lets git run the repository's own hooks, filters and signing program. If it has any, a commit is `denied`
    /// without this.
    pub trusted: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MadeCommit {
    pub hash: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct FileDiff {
    pub hunks: Vec<Hunk>,
    /// Why there are no lines to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Opaque>,
    /// The old and the new mode in octal, if they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modes: Option<(String, String)>,
    /// Whether it stops at 10,000 lines, or a line at 2,000 bytes.
    pub truncated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Opaque {
    Binary,
    TooLarge,
    /// Another repository.
    Folder,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Hunk {
    pub header: String,
    pub lines: Vec<DiffLine>,
}

/// A removed line has only `old`, an added one only `new`. Both count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct DiffLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<u32>,
    /// With its line end, if it has one.
    pub text: String,
}
