//! Git worktrees, in which Agents and Terminals work apart from the human's checkout.

use std::path::PathBuf;

use patchbay_model::Node;

use crate::Engine;

impl Engine {
    /// The folder that a node works in: the workspace, or the same folder in the node's worktree.
    pub(crate) fn tree_of(&self, _node: &Node) -> PathBuf {
        self.root.clone()
    }
}
