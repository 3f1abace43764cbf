//! Git worktrees: making one for a node, merging it back, and removing it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{GitChange, GitStatus};
use crate::{NodeId, RunId};

/// A working tree of the repository, other than the one that holds the workspace.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct Worktree {
    /// Its top folder. This is what names it, here and in a node's `worktree`.
    pub path: String,
    /// Where its nodes work: below `path`, if the workspace is below the top of the repository.
    pub folder: String,
    /// Absent while its HEAD is detached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Whether Patchbay made it. It removes no other.
    pub is_own: bool,
    /// Whether its folder is gone, or git no longer knows it.
    pub is_missing: bool,
    /// One that the user made gets these when a node first moves there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ports: Option<PortRange>,
    pub nodes: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct PortRange {
    pub first: u16,
    pub last: u16,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct WorktreeRef {
    pub worktree: String,
}

/// What a new worktree would start from, and what the last one was given.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct WorktreeDefaults {
    /// The folder that it would be made in.
    pub parent: String,
    /// The workspace's branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub copy: Vec<String>,
    pub setup: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewWorktree {
    /// The Agent or Terminal that moves there.
    pub node: NodeId,
    /// It must not exist yet.
    pub branch: String,
    /// The commit that the branch starts at. The default is the workspace's.
    pub start: Option<String>,
    /// Where to put it, if not beside the repository.
    pub path: Option<String>,
    /// Untracked files, folders or globs, relative to the workspace.
    pub copy: Option<Vec<String>>,
    /// A command to run once in its Terminal.
    pub setup: Option<String>,
    pub terminal: Option<TreeTerminal>,
}

/// The Terminal that an Agent gets in its worktree.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TreeTerminal {
    pub x: Option<f64>,
    pub y: Option<f64>,
    /// It always is if the Agent is.
    pub confined: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct CreatedWorktree {
    #[serde(flatten)]
    pub worktree: Worktree,
    /// The node itself, or the Terminal that the Agent got.
    pub terminal: NodeId,
    /// Absent if the shell takes no runs, and the command was typed instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_run: Option<RunId>,
    /// Why the set-up command did not start. The worktree is there all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_problem: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct WorktreeMove {
    pub node: NodeId,
    /// Without one, the node goes back to the workspace.
    pub worktree: Option<String>,
    pub terminal: Option<TreeTerminal>,
}

/// What a worktree holds that the workspace does not.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct WorktreeState {
    /// Commits that the workspace's branch lacks.
    pub ahead: u32,
    pub behind: u32,
    /// The first thousand uncommitted files. A copied file counts once it differs from the workspace's.
    pub changes: Vec<GitChange>,
    pub change_count: usize,
    /// Some of what git ignores there, such as build output. It goes with the folder.
    pub ignored: Vec<String>,
    /// Commits that only its detached HEAD leads to.
    pub loose_commits: u32,
    /// Their repositories go with the folder, whatever they hold.
    pub has_submodules: bool,
    /// Present if removing it would lose work. Pass it to `worktrees_remove` to agree to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discard: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct WorktreeRemoval {
    pub worktree: String,
    pub discard: Option<String>,
    /// Refused unless the workspace's branch has all its commits.
    pub delete_branch: Option<bool>,
}

/// What merging a worktree's branch into the workspace's would do. Paths are from the top of the repository.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MergePreview {
    pub branch: String,
    pub into: String,
    /// The newest hundred.
    pub commits: Vec<MergedCommit>,
    pub commit_count: u32,
    pub is_fast_forward: bool,
    /// The first thousand, starting with those that need a look.
    pub files: Vec<MergedFile>,
    pub file_count: usize,
    pub conflicts: Vec<MergeConflict>,
    /// Files that it would change, and that have uncommitted work in the workspace.
    pub in_the_way: Vec<String>,
    /// How many files of the worktree are uncommitted, and so left out.
    pub left_out: usize,
    /// Pass it to `worktrees_merge`, which then merges exactly this.
    pub version: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MergedCommit {
    pub hash: String,
    pub subject: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MergedFile {
    pub path: String,
    pub status: GitStatus,
    /// Whether it is read-only for some agent.
    pub is_guarded: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MergeConflict {
    pub path: String,
    /// In git's words.
    pub reason: String,
    /// The first of the lines between conflict markers, if it has any.
    pub excerpt: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct WorktreeMerge {
    pub worktree: String,
    pub version: String,
}
