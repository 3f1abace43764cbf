//! Asks the user's git about the workspace, without taking its lock or running anything that the repository names.

use std::process::Stdio;

use patchbay_model::Result;
use patchbay_model::api::{Empty, GitChange, GitChanges, GitStatus};

use crate::Engine;

const MAX_CHANGES: usize = 10_000;

impl Engine {
    /// What git printed, unless it is not installed or has failed. `blanked` are settings to switch off.
    async fn git(&self, blanked: &[String], args: &[&str]) -> Option<String> {
        let mut git = tokio::process::Command::new(self.environment.find_outside("git", &self.root)?);
        git.args(args).current_dir(&self.root).stdin(Stdio::null()).kill_on_drop(true);
        git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")]);
        // A setting's name can hold anything, so it is not put on the command line.
        git.env("GIT_CONFIG_COUNT", blanked.len().to_string());
        for (index, key) in blanked.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
        }
        let output = self.closing.run_until_cancelled(git.output()).await?.ok().filter(|it| it.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub(crate) async fn branch(&self) -> Option<String> {
        Some(self.git(&[], &["branch", "--show-current"]).await?.trim().to_owned()).filter(|branch| !branch.is_empty())
    }

    pub(crate) async fn files_git_status(&self, _: Empty) -> Result<GitChanges> {
        let mut changes = self.git_changes().await.unwrap_or_default();
        let truncated = changes.len() > MAX_CHANGES;
        changes.truncate(MAX_CHANGES);
        Ok(GitChanges { changes, truncated })
    }

    async fn git_changes(&self) -> Option<Vec<GitChange>> {
        let prefix = self.git(&[], &["rev-parse", "--show-prefix"]).await?;
        let settings = self.git(&[], &["config", "--list", "--show-scope", "--name-only", "--null"]).await?;
        // A status would run the repository's own filters and file monitor.
        let settings: Vec<_> = settings.split('\0').collect();
        let own = settings.chunks_exact(2).filter(|it| !["system", "global"].contains(&it[0])).map(|it| it[1]);
        if own.clone().any(|key| key.starts_with("filter.") && key.contains(char::REPLACEMENT_CHARACTER)) {
            return None;
        }
        let blanked = own.filter(|key| key.starts_with("filter.") || *key == "core.fsmonitor");
        let blanked: Vec<_> = blanked.map(str::to_owned).collect();
        // Before version 2.31, git does not take settings from the environment.
        if !blanked.is_empty()
            && !self.git(&blanked, &["config", "--list", "--show-scope"]).await?.contains("command\t")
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
        let status = self.git(&blanked, &args).await?;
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
