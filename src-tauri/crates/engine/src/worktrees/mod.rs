//! Git worktrees, in which Agents and Terminals work apart from the human's checkout.
//!
//! A node names its tree in its `worktree` setting. The trees outlive their nodes, and git says which there are.

mod copying;
mod create;
mod merge;
mod placing;
mod ports;
mod removal;
mod repository;

use std::path::Path;

use parking_lot::RwLock;
use patchbay_model::api::{Empty, Worktree};
use patchbay_model::{Error, Result};
use patchbay_store::SavedWorktree;

use crate::Engine;
use repository::Listed;

/// How many files a result names.
const MAX_LISTED: usize = 1_000;

#[derive(Default)]
pub(crate) struct Worktrees {
    saved: RwLock<Vec<SavedWorktree>>,
    /// Held while one is made, merged or removed.
    changing: tokio::sync::Mutex<()>,
}

impl Worktrees {
    fn saved(&self, path: &str) -> Option<SavedWorktree> {
        self.read(path, SavedWorktree::clone)
    }

    fn read<T>(&self, path: &str, read: impl FnOnce(&SavedWorktree) -> T) -> Option<T> {
        self.saved.read().iter().find(|tree| tree.path == path).map(read)
    }
}

impl Engine {
    pub(crate) async fn load_worktrees(&self) -> Result<()> {
        let saved = self.store.worktrees().await?;
        *self.worktrees.saved.write() = saved;
        Ok(())
    }

    async fn remember_worktree(&self, tree: &SavedWorktree) -> Result<()> {
        self.store.save_worktree(tree).await?;
        self.load_worktrees().await
    }

    async fn forget_worktree(&self, path: &str) -> Result<()> {
        self.store.forget_worktree(path).await?;
        self.load_worktrees().await
    }

    /// Those that git knows, then those that only Patchbay remembers.
    pub(crate) async fn worktrees_list(&self, _: Empty) -> Result<Vec<Worktree>> {
        let listed = match self.repository().await {
            Ok(repository) => repository.other_trees().await?,
            Err(_) => Vec::new(),
        };
        let saved = self.worktrees.saved.read().clone();
        let unlisted = saved.iter().filter(|tree| listed.iter().all(|it| it.path != tree.path));
        let unlisted = unlisted.map(|tree| self.describe_worktree(&tree.path, None));
        Ok(listed.iter().map(|it| self.describe_worktree(&it.path, Some(it))).chain(unlisted).collect())
    }

    fn describe_worktree(&self, path: &str, listed: Option<&Listed>) -> Worktree {
        let (canvas, saved) = (self.canvas(), self.worktrees.saved(path));
        let made_with = saved.as_ref().and_then(|tree| tree.branch.clone());
        Worktree {
            path: path.to_owned(),
            folder: self.folder_of_worktree(path).to_string_lossy().into_owned(),
            is_own: made_with.is_some(),
            branch: listed.map_or(made_with, |it| it.branch.clone()),
            is_missing: listed.is_none() || !is_checked_out(path),
            ports: saved.map(|tree| ports::range(tree.first_port)),
            nodes: canvas.nodes.iter().filter(|it| it.worktree() == Some(path)).map(|it| it.id.clone()).collect(),
        }
    }

    async fn find_worktree(&self, path: &str) -> Result<Worktree> {
        let found = self.worktrees_list(Empty {}).await?.into_iter().find(|tree| tree.path == path);
        found.ok_or_else(|| Error::not_found(format!("This repository has no worktree at {path}.")))
    }
}

fn is_checked_out(path: &str) -> bool {
    Path::new(path).join(".git").exists()
}

fn gone(path: &str) -> Error {
    Error::invalid(format!("The worktree {path} is gone. Remove it under Worktrees, or move its nodes elsewhere."))
}

/// Names a few of them in a message.
fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = names.len().saturating_sub(5);
    let named = names.take(5).map(String::as_str).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}
