//! Says what a worktree holds, and removes one only when the human has seen what that loses.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_model::api::{Batch, Empty, GitChange, GitStatus, Worktree, WorktreeRef, WorktreeRemoval, WorktreeState};
use patchbay_model::{Change, Code, Error, NodeUpdate, Result};
use serde_json::Value;

use super::copying::is_same;
use super::repository::{Repository, Status, conflict, count};
use super::{MAX_LISTED, some_of};
use crate::documents::version_of;
use crate::{Engine, blocking};

impl Engine {
    pub(crate) async fn worktrees_inspect(&self, WorktreeRef { worktree }: WorktreeRef) -> Result<WorktreeState> {
        let tree = self.find_worktree(&worktree).await?;
        self.state_of(&self.repository().await?, &tree).await
    }

    pub(super) async fn state_of(&self, repository: &Repository, tree: &Worktree) -> Result<WorktreeState> {
        let (mut state, path) = (WorktreeState::default(), Path::new(&tree.path));
        let tip = match &tree.branch {
            Some(branch) => repository.tip(branch).await,
            None => self.git.commit(path, "HEAD").await.filter(|_| !tree.is_missing),
        };
        if let Some(tip) = tip {
            let head = repository.head().await.ok();
            (state.ahead, state.behind) = match &head {
                Some(head) => tokio::try_join!(repository.distance(head, &tip), repository.distance(&tip, head))?,
                // The workspace is on a branch with no commit yet.
                None => (count(repository.call(["rev-list", "--count", &tip, "--"])).await?, 0),
            };
            if tree.branch.is_none() {
                let loose = ["rev-list", "--count", &tip, "--not", "--branches", "--tags", "--remotes"];
                let loose = loose.into_iter().chain(head.as_deref()).chain(["--"]);
                state.loose_commits = count(repository.call(loose)).await?;
            }
        }
        if tree.is_missing {
            return Ok(state);
        }
        state.has_submodules = repository.own_folder(path).await?.join("modules").exists();
        let status = repository.status(path).await?;
        let copied = self.worktrees.saved(&tree.path).map(|it| it.copied).unwrap_or_default();
        let (top, path) = (repository.top.clone(), PathBuf::from(path));
        blocking(move || Ok(with_losses(state, status, &copied, &top, &path))).await
    }

    /// Its nodes go back to the workspace, and its branch stays unless that is asked for too.
    pub(crate) async fn worktrees_remove(self: &Arc<Self>, removal: WorktreeRemoval) -> Result<Empty> {
        let _changing = self.worktrees.changing.lock().await;
        let (tree, path) = (self.find_worktree(&removal.worktree).await?, removal.worktree.as_str());
        let repository = self.repository().await;
        let listed = match &repository {
            Ok(repository) => repository.other_trees().await?.into_iter().find(|it| it.path == path),
            Err(_) => None,
        };
        if listed.is_some() && !tree.is_own {
            let message = format!("Patchbay did not make {path}, so it leaves it alone. Use `git worktree remove`.");
            return Err(Error::new(Code::Denied, message));
        }
        if listed.as_ref().is_some_and(|it| it.is_locked) {
            return Err(conflict(format!("{path} is locked. Run `git worktree unlock` on it first.")));
        }
        let doomed = tree.branch.as_deref().filter(|_| removal.delete_branch == Some(true));
        let Ok(repository) = repository else {
            self.vacate(&tree).await?;
            return self.forget_worktree(path).await.map(|()| Empty {});
        };
        let check = async || {
            let state = self.state_of(&repository, &tree).await?;
            check_agreed(&state, &removal, doomed)
        };
        check().await?;
        self.vacate(&tree).await?;
        // A process may have written as it ended.
        check().await?;
        if listed.is_some() {
            repository.call(["worktree", "remove", "--force", "--", path]).bytes().await?;
            // That works only once it is empty.
            let _ = std::fs::remove_dir(repository.trees_folder());
        }
        self.forget_worktree(path).await?;
        if let Some(branch) = doomed
            && repository.tip(branch).await.is_some()
        {
            let deleted = repository.call(["branch", "--delete", "--force", "--", branch]).bytes().await;
            deleted.map_err(|error| error.within("The worktree was removed, but its branch stays"))?;
        }
        Ok(Empty {})
    }

    async fn vacate(self: &Arc<Self>, tree: &Worktree) -> Result<()> {
        let back = |node| Change::UpdateNode(NodeUpdate::setting(node, "worktree", Value::Null));
        let changes = tree.nodes.iter().cloned().map(back).collect();
        self.canvas_apply(Batch { changes, gesture: None }).await.map(drop)
    }
}

fn with_losses(mut state: WorktreeState, status: Status, copied: &[String], top: &Path, tree: &Path) -> WorktreeState {
    let Status { mut changes, mut ignored } = status;
    let is_copied = |file: &String| copied.binary_search(file).is_ok();
    let is_untouched = |file: &String| is_same(&top.join(file), &tree.join(file));
    changes.retain(|it| !(it.status == GitStatus::Untracked && is_copied(&it.path) && is_untouched(&it.path)));
    // Git would not mention an edit to a file that it ignores.
    let is_ignored = |file: &&String| ignored.iter().any(|it| Path::new(file).starts_with(it));
    let edited = copied.iter().filter(is_ignored).filter(|it| tree.join(it).exists() && !is_untouched(it));
    changes.extend(edited.map(|path| GitChange { path: path.clone(), status: GitStatus::Modified }));
    ignored.retain(|file| !is_copied(file));

    if !changes.is_empty() || state.loose_commits > 0 || state.has_submodules {
        let mut seen = format!("{} {}", state.loose_commits, state.has_submodules);
        for GitChange { path, .. } in &changes {
            let stamp = tree.join(path).symlink_metadata().map(|it| (it.len(), it.modified().ok())).ok();
            let _ = write!(seen, "\0{path}\0{stamp:?}");
        }
        state.discard = Some(version_of(seen.as_bytes()));
    }
    let change_count = changes.len();
    changes.truncate(MAX_LISTED);
    ignored.truncate(MAX_LISTED);
    WorktreeState { changes, change_count, ignored, ..state }
}

fn check_agreed(state: &WorktreeState, removal: &WorktreeRemoval, doomed: Option<&str>) -> Result<()> {
    if let Some(branch) = doomed.filter(|_| state.ahead > 0) {
        return Err(conflict(format!(
            "`{branch}` has commits that are not merged. Merge it first, or keep the branch."
        )));
    }
    if state.discard.is_none() || state.discard == removal.discard {
        return Ok(());
    }
    let why = if removal.discard.is_some() {
        "it has changed since you looked. Look again".to_owned()
    } else if !state.changes.is_empty() {
        let files = some_of(state.changes.iter().map(|it| &it.path));
        format!("it has uncommitted work in {files}. Commit that, or agree to `discard` it")
    } else if state.loose_commits > 0 {
        "it has commits that are on no branch. Give them one, or agree to `discard` them".to_owned()
    } else {
        "it has submodules, which may hold work of their own. Look at them, then agree to `discard` them".to_owned()
    };
    Err(conflict(format!("{} was not removed: {why}.", removal.worktree)))
}
