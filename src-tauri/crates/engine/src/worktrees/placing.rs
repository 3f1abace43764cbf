//! Which tree a node is in, and what follows for its process, its wires and its guardrails.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::canonical;
use patchbay_model::api::NodeRef;
use patchbay_model::{Canvas, Error, Kind, Node, NodeId, NodeSettings, PathAccess, Reach, Result};
use patchbay_store::SavedWorktree;
use patchbay_terminal::Launch;

use super::{gone, is_checked_out, ports};
use crate::{Engine, blocking};

/// What the workspace's folder is in the worktree.
fn folder_in(tree: &SavedWorktree) -> PathBuf {
    Path::new(&tree.path).join(&tree.folder).components().collect()
}

impl Engine {
    /// The folder that a node works in: the workspace, or the same folder in the node's worktree.
    pub(crate) fn tree_of(&self, node: &Node) -> PathBuf {
        node.worktree().map_or_else(|| self.root.clone(), |path| self.folder_of_worktree(path))
    }

    pub(super) fn folder_of_worktree(&self, path: &str) -> PathBuf {
        self.worktrees.read(path, folder_in).unwrap_or_else(|| path.into())
    }

    /// The workspace, and the same folder in each worktree that nodes may work in.
    pub(crate) fn all_trees(&self) -> Vec<PathBuf> {
        self.worktrees.saved.read().iter().map(folder_in).chain([self.root.clone()]).collect()
    }

    /// The one of those that holds a real path. The user may have put a worktree inside the workspace.
    fn tree_holding(&self, path: &Path) -> Option<PathBuf> {
        self.all_trees().into_iter().filter(|tree| path.starts_with(tree)).max()
    }

    /// The same file in another tree. A path that is in none stays as it is.
    pub(crate) fn counterpart(&self, path: &Path, tree: &Path) -> PathBuf {
        let rest = self.tree_holding(path).and_then(|own| path.strip_prefix(own).ok());
        rest.map_or_else(|| path.to_owned(), |rest| tree.join(rest).components().collect())
    }

    /// A guardrail follows a file into each tree in reach, or a copy could be changed and merged over it.
    pub(crate) fn with_counterparts(&self, reach: &Reach, mut files: Vec<PathBuf>) -> Vec<PathBuf> {
        let trees: BTreeSet<_> = reach.nodes().filter(|node| works(node)).map(|node| self.tree_of(node)).collect();
        let copies = files.iter().flat_map(|file| trees.iter().map(|tree| self.counterpart(file, tree)));
        let copies: BTreeSet<_> = copies.filter(|copy| !files.contains(copy)).map(|copy| canonical(&copy)).collect();
        files.extend(copies);
        files
    }

    /// What a sandbox hides or protects in the workspace, it does in the node's worktree too.
    pub(crate) fn restriction_in_tree(
        &self,
        node: &Node,
        (path, access): (PathBuf, PathAccess),
    ) -> Option<(PathBuf, PathAccess)> {
        let copy = self.counterpart(&path, &self.tree_of(node));
        let restricts = node.worktree().is_some() && access != PathAccess::Write && path != self.root;
        // A link there could give back what is hidden.
        (restricts && path.starts_with(&self.root) && canonical(&copy) == copy).then_some((copy, access))
    }

    /// Where a Terminal's `cwd` is in its worktree, or else the top of that.
    pub(crate) fn directory_in_tree(&self, node: &Node, cwd: PathBuf) -> PathBuf {
        if node.worktree().is_none() {
            return cwd;
        }
        let tree = self.tree_of(node);
        Some(canonical(&self.counterpart(&cwd, &tree)))
            .filter(|it| it.starts_with(&tree) && it.is_dir())
            .unwrap_or(tree)
    }

    /// Starts the node's process in its worktree, with that tree's ports.
    pub(crate) fn enter_worktree(&self, node: &Node, launch: Option<&mut Launch>) -> Result<()> {
        let Some(path) = node.worktree() else { return Ok(()) };
        let (Some(ports), folder) = (self.worktrees.read(path, |it| ports::range(it.first_port)), self.tree_of(node))
        else {
            return Err(Error::invalid(format!(
                "{path} is not a worktree that nodes can work in, or no longer. Move the node to another tree."
            )));
        };
        if !is_checked_out(path) {
            return Err(gone(path));
        }
        // A link there would decide what a sandbox may write.
        if !folder.is_dir() || canonical(&folder) != folder {
            return Err(Error::invalid(format!("The worktree has no folder {}.", folder.display())));
        }
        let Some(launch) = launch else { return Ok(()) };
        if node.kind() == Kind::Agent {
            launch.cwd = folder;
        }
        for (name, value) in [
            ("PORT", ports.first.to_string().into()),
            ("PATCHBAY_PORT_FIRST", ports.first.to_string().into()),
            ("PATCHBAY_PORT_LAST", ports.last.to_string().into()),
            ("PATCHBAY_WORKTREE", path.into()),
            ("PATCHBAY_WORKSPACE", self.root.clone().into()),
        ] {
            launch.env.insert(name.into(), value);
            launch.pinned.push(name.into());
        }
        Ok(())
    }

    /// Unlike other settings, `worktree` and `durable` cannot wait for a restart: the node would say one tree and change
    /// another, or promise a durability that its shell does not have.
    pub(crate) async fn follow_into_trees(self: &Arc<Self>, before: &Canvas, changed: &[Node]) {
        for node in changed {
            let has_moved = before.node(&node.id).is_ok_and(|old| old.restarts_as(node));
            let Some(pty) = self.known_pty(node).ok().filter(|_| has_moved) else { continue };
            if let Err(error) = self.pty_restart(NodeRef { node: node.id.clone() }).await {
                let end = move || {
                    pty.terminal.stop();
                    pty.terminal.fail(&error);
                    Ok(())
                };
                blocking(end).await.unwrap_or_else(|error| tracing::error!(%error));
            }
        }
    }

    /// The tree that a process works in or that a File is in. A Specification is meant to be shared by all.
    fn tree_around(&self, node: &Node) -> Option<PathBuf> {
        match &node.settings {
            NodeSettings::File { path } => self.tree_holding(&self.resolve(path)),
            _ => works(node).then(|| self.tree_of(node)),
        }
    }

    fn trees_apart(&self, a: &Node, b: &Node) -> Option<(PathBuf, PathBuf)> {
        if self.worktrees.saved.read().is_empty() {
            return None;
        }
        self.tree_around(a).zip(self.tree_around(b)).filter(|(a, b)| a != b)
    }

    pub(crate) fn is_across_trees(&self, a: &Node, b: &Node) -> bool {
        self.trees_apart(a, b).is_some()
    }

    /// What to tell an agent of a node that is in another tree.
    pub(crate) fn tree_warning(&self, agent: &NodeId, other: &NodeId) -> Option<String> {
        let canvas = self.canvas();
        let other = canvas.node(other).ok()?;
        let (own, theirs) = self.trees_apart(canvas.node(agent).ok()?, other)?;
        Some(format!(
            "{other} is in another working tree: {}. Yours is {}. What is changed in one is not in the other until \
             it is merged.",
            theirs.display(),
            own.display()
        ))
    }
}

fn works(node: &Node) -> bool {
    matches!(node.kind(), Kind::Terminal | Kind::Agent)
}
