//! Which files git says have changed.

use patchbay_model::Result;
use patchbay_model::api::{Empty, GitChange, GitChanges, GitStatus};

use crate::Engine;

const MAX_CHANGES: usize = 10_000;

impl Engine {
    async fn ask_git(&self, blanked: &[String], args: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.git.bytes(&self.root, blanked, args).await?).into_owned())
    }

    pub(crate) async fn files_git_status(&self, _: Empty) -> Result<GitChanges> {
        let mut changes = self.git_changes().await.unwrap_or_default();
        let truncated = changes.len() > MAX_CHANGES;
        changes.truncate(MAX_CHANGES);
        Ok(GitChanges { changes, truncated })
    }

    async fn git_changes(&self) -> Option<Vec<GitChange>> {
        let prefix = self.ask_git(&[], &["rev-parse", "--show-prefix"]).await?;
        let blanked = self.git.own_filters(&self.root).await.ok()?;
        let args = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=normal",
            "--ignore-submodules=dirty",
            ".",
        ];
        let status = self.ask_git(&blanked, &args).await?;
        Some(status.split('\0').filter_map(|entry| git_change(entry, prefix.trim_end_matches('\n'))).collect())
    }
}

/// Git names a path from the top of the repository, which the workspace may be below.
pub(crate) fn git_change(entry: &str, prefix: &str) -> Option<GitChange> {
    let (code, path) = entry.split_at_checked(3)?;
    let status = match code.trim() {
        "??" => GitStatus::Untracked,
        code if code.contains('U') || ["AA", "DD"].contains(&code) => GitStatus::Conflicted,
        code if code.contains('D') => GitStatus::Deleted,
        code if code.contains('A') => GitStatus::Added,
        _ => GitStatus::Modified,
    };
    Some(GitChange { path: path.strip_prefix(prefix).filter(|path| !path.is_empty())?.to_owned(), status })
}
