//! The human's review of an agent's working tree: what git sees as changed, staging, and committing.

pub(crate) mod diff;
mod programs;
mod status;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use diff::MAX_DIFF_BYTES;
use patchbay_model::api::{
    ChangeQuery, FileDiff, FileStatus, MadeCommit, NewCommit, NodeRef, Opaque, Staging, WorkingChanges,
};
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Result};
use status::Entry;
pub(crate) use status::shown;

use crate::access::Access;
use crate::git::Call;
use crate::{Engine, blocking, trees};

const MAX_FILES: usize = 10_000;
const PATCH: [&str; 7] =
    ["--patch", "--unified=3", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short"];

impl Engine {
    /// The top of the repository that the agent works in, or else its folder.
    async fn reviewed_root(&self, agent: &NodeId) -> Result<PathBuf> {
        let agent = self.access(&Actor::Human, agent.as_str(), &[Kind::Agent], Access::Write)?;
        match self.tree_of(&agent) {
            tree if tree.is_dir() => Ok(self.trees.root_of(&tree).await),
            tree => Err(Error::not_found(format!("The agent's folder {} no longer exists.", tree.display()))),
        }
    }

    async fn reviewed_repository(&self, agent: &NodeId) -> Result<PathBuf> {
        let root = self.reviewed_root(agent).await?;
        match root.join(".git").exists() {
            true => Ok(root),
            false => Err(Error::unsupported(format!("{} is not in a git repository.", root.display()))),
        }
    }

    /// A call that runs none of the repository's filters, and takes no path for a pattern.
    async fn inert_git(&self, root: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Call> {
        let call = self.git.call(root, args).env("GIT_LITERAL_PATHSPECS", "1");
        Ok(call.blank(&self.git.own_filters(root).await?))
    }

    async fn changed_entries(&self, root: &Path) -> Result<Vec<Entry>> {
        Ok(status::parse(&self.inert_git(root, status::ARGUMENTS).await?.bytes().await?))
    }

    /// Only what git itself lists can be named, so no path leads out of the repository.
    async fn chosen_entries(&self, root: &Path, paths: &[String], is_staged: bool) -> Result<Vec<Entry>> {
        let all = self.changed_entries(root).await?.into_iter().filter(|entry| entry.is_staged == is_staged);
        let mut by_path: HashMap<_, _> = all.map(|entry| (shown(&entry.name), entry)).collect();
        if let Some(path) = paths.iter().find(|path| !by_path.contains_key(*path)) {
            let side = if is_staged { "staged" } else { "unstaged" };
            return Err(Error::not_found(format!("{path} has no {side} changes.")));
        }
        Ok(paths.iter().filter_map(|path| by_path.remove(path)).collect())
    }

    pub(crate) async fn changes_get(&self, NodeRef { node }: NodeRef) -> Result<WorkingChanges> {
        let root = self.reviewed_root(&node).await?;
        let mut changes = WorkingChanges { root: root.to_string_lossy().into_owned(), ..Default::default() };
        if root.join(".git").exists() {
            let (entries, branch) = tokio::join!(self.changed_entries(&root), self.git.branch(&root));
            let entries = entries?;
            (changes.is_repository, changes.branch, changes.truncated) = (true, branch, entries.len() > MAX_FILES);
            for entry in entries.iter().take(MAX_FILES) {
                if entry.is_staged { &mut changes.staged } else { &mut changes.unstaged }.push(entry.describe());
            }
        }
        Ok(changes)
    }

    pub(crate) async fn changes_diff(&self, ChangeQuery { node, path, staged }: ChangeQuery) -> Result<FileDiff> {
        let (root, is_staged) = (self.reviewed_repository(&node).await?, staged == Some(true));
        let Some(entry) = self.chosen_entries(&root, &[path], is_staged).await?.pop() else {
            return Ok(FileDiff::default());
        };
        let file = root.join(&entry.name);
        let found = file.symlink_metadata().ok();
        if found.as_ref().is_some_and(|found| found.is_file() && found.len() > MAX_DIFF_BYTES as u64) {
            return Ok(diff::opaque(Opaque::TooLarge));
        }
        if entry.status == FileStatus::Untracked {
            return blocking(move || match found {
                Some(found) if found.is_dir() => Ok(diff::opaque(Opaque::Folder)),
                _ => match trees::read_exactly(&file, MAX_DIFF_BYTES) {
                    Ok((bytes, _)) => Ok(diff::between(&[], &bytes)),
                    Err(error) => Err(Error::invalid(format!("Could not read {}: {error}", file.display()))),
                },
            })
            .await;
        }
        let threshold = format!("core.bigFileThreshold={MAX_DIFF_BYTES}");
        let settings = ["-c", &threshold, "-c", "diff.suppressBlankEmpty=false"];
        // Against the disk, `git diff` would rewrite the index.
        let command: &[&str] = match (is_staged, entry.status) {
            (true, _) => &["diff", "--cached"],
            (false, FileStatus::Conflicted) => &["diff-files", "--ours"],
            (false, _) => &["diff-files", "--ignore-submodules=dirty"],
        };
        let words = [&settings[..], command, &PATCH, &["--"]].concat();
        let args: Vec<_> = words.into_iter().map(OsStr::new).chain(entry.names()).collect();
        let patch = self.inert_git(&root, args).await?.bytes().await?;
        blocking(move || Ok(diff::from_patch(&String::from_utf8_lossy(&patch)))).await
    }

    pub(crate) async fn changes_stage(&self, Staging { node, paths, trusted }: Staging) -> Result<WorkingChanges> {
        let root = self.reviewed_repository(&node).await?;
        let names = listing(&self.chosen_entries(&root, &paths, false).await?)?;
        if trusted != Some(true) {
            programs::check_staging(&self.git, &root).await?;
        }
        let add = self.git.call(&root, ["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"]);
        add.env("GIT_LITERAL_PATHSPECS", "1").input(names).bytes().await?;
        self.changes_get(NodeRef { node }).await
    }

    pub(crate) async fn changes_unstage(&self, Staging { node, paths, .. }: Staging) -> Result<WorkingChanges> {
        let root = self.reviewed_repository(&node).await?;
        let names = listing(&self.chosen_entries(&root, &paths, true).await?)?;
        let reset =
            self.inert_git(&root, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"]).await?;
        reset.input(names).bytes().await?;
        self.changes_get(NodeRef { node }).await
    }

    pub(crate) async fn changes_commit(&self, NewCommit { node, message, trusted }: NewCommit) -> Result<MadeCommit> {
        let root = self.reviewed_repository(&node).await?;
        if message.trim().is_empty() {
            return Err(Error::invalid("A commit needs a message."));
        }
        if !self.changed_entries(&root).await?.iter().any(|entry| entry.is_staged) {
            return Err(Error::new(Code::Conflict, "Nothing is staged. Stage a file first."));
        }
        if trusted != Some(true) {
            programs::check_commit(&self.git, &root).await?;
        }
        let mut commit = self.git.call(&root, ["commit", "--quiet", "--cleanup=whitespace", "--file=-"]).with_hooks();
        // A hook needs the programs that the user's shell would find.
        self.environment.load_login().await;
        if let Some(path) = self.environment.login_variables().get(OsStr::new("PATH")) {
            commit = commit.env("PATH", path);
        }
        commit.input(message).bytes().await?;
        Ok(MadeCommit { hash: self.git.call(&root, ["rev-parse", "HEAD"]).text().await? })
    }
}

/// Given no path at all, git would take every file.
fn listing(entries: &[Entry]) -> Result<Vec<u8>> {
    if entries.is_empty() {
        return Err(Error::invalid("`paths` must name at least one file."));
    }
    Ok(entries
        .iter()
        .flat_map(Entry::names)
        .flat_map(|name| name.as_encoded_bytes().iter().chain(&[0]))
        .copied()
        .collect())
}
