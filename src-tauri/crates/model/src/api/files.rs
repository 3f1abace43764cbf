//! The workspace's files, whether or not they are on the canvas. A path is relative to the workspace, or absolute.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NodeId;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FilePath {
    pub path: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FileQuery {
    /// Words that must all occur in the path.
    pub query: String,
    /// Only their letters need occur, in order, and the best match comes first.
    pub fuzzy: Option<bool>,
    /// Looks in the tree that this node works in, rather than the workspace.
    pub node: Option<NodeId>,
}

/// What is in a folder and not ignored by git: folders first, each kind by name.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Folder {
    pub folders: Vec<String>,
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GitChanges {
    /// Empty outside a repository. An untracked folder is one entry, which ends in `/`.
    pub changes: Vec<GitChange>,
    /// Whether there are more than these 10,000.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct GitChange {
    pub path: String,
    pub status: GitStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GitStatus {
    Modified,
    Added,
    Deleted,
    Untracked,
    Conflicted,
}

/// A newer search ends an older one, which then answers `busy`.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TextQuery {
    pub query: String,
    pub regex: Option<bool>,
    /// Without it, case matters only if the query has a capital.
    pub match_case: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TextMatches {
    /// By path and line.
    pub matches: Vec<TextMatch>,
    /// Whether the search stopped at 1,000 lines.
    pub truncated: bool,
}

/// A line's first match, with a little of the line on either side.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TextMatch {
    pub path: String,
    /// Both from 1. The column counts UTF-16 units.
    pub line: u64,
    pub column: usize,
    pub before: String,
    pub found: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileFacts {
    pub bytes: u64,
    /// Judged by its start.
    pub is_text: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileData {
    /// The whole file, of up to 64 MiB.
    pub base64: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct WindowQuery {
    pub path: String,
    /// A byte. The window starts at the first line that starts there or later.
    pub offset: u64,
}

/// About 256 KiB of a text file of any size, in whole lines unless one is very long.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FileWindow {
    pub text: String,
    pub start: u64,
    /// The `offset` of the next window.
    pub end: u64,
    pub bytes: u64,
}

/// Never replaces a file: a name that is taken gets a number. The result is the path that was used.
#[derive(Clone, Deserialize, TS)]
pub struct NewFile {
    pub path: String,
    pub base64: String,
    /// A file whose permissions it gets, so that a copy is no more readable than its original.
    #[ts(optional)]
    pub like: Option<String>,
}
