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
        let settings = self.ask_git(&[], &["config", "--list", "--show-scope", "--name-only", "--null"]).await?;
        // A status would run the repository's own filters.
        let settings: Vec<_> = settings.split('\0').collect();
        let own =
            settings.chunks_exact(2).filter(|it| !["system", "global", "command"].contains(&it[0])).map(|it| it[1]);
        if own.clone().any(|key| key.starts_with("filter.") && key.contains(char::REPLACEMENT_CHARACTER)) {
            return None;
        }
        let blanked = own.filter(|key| key.starts_with("filter."));
        let blanked: Vec<_> = blanked.map(str::to_owned).collect();
        // Before version 2.31, git does not take settings from the environment.
        if !blanked.is_empty()
            && !self.ask_git(&blanked, &["config", "--list", "--show-scope"]).await?.contains("command\tfilter.")
        {
            return None;
        }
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
        Some(status.split('\0').filter_map(|entry| change(entry, prefix.trim_end_matches('\n'))).collect())
    }
}

/// Git names a path from the top of the repository, which the workspace may be below.
fn change(entry: &str, prefix: &str) -> Option<GitChange> {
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
