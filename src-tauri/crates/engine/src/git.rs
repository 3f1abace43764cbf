//! Runs the user's git, without taking its lock or running anything that the repository names.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::environment::Environment;

/// A pipe in the place of a `.gitignore` would keep it waiting for ever.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Git {
    program: Option<PathBuf>,
    closing: CancellationToken,
}

impl Git {
    pub fn find(environment: &Environment, root: &Path, closing: CancellationToken) -> Self {
        Self { program: environment.find_outside("git", root), closing }
    }

    /// What git printed, unless it is not installed or has failed. `blanked` are settings to switch off.
    pub async fn bytes(&self, folder: &Path, blanked: &[String], args: &[&str]) -> Option<Vec<u8>> {
        let mut git = tokio::process::Command::new(self.program.as_ref()?);
        git.args(["-c", "core.fsmonitor="]).args(args).current_dir(folder).stdin(Stdio::null()).kill_on_drop(true);
        git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")]);
        // A git hook sets these for the repository that it runs in.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        // A setting's name can hold anything, so it is not put on the command line.
        git.env("GIT_CONFIG_COUNT", blanked.len().to_string());
        for (index, key) in blanked.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
        }
        let output =
            self.closing.run_until_cancelled(tokio::time::timeout(PATIENCE, git.output())).await?.ok()?.ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// The same as text, without its last line end.
    pub async fn text(&self, folder: &Path, args: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.bytes(folder, &[], args).await?).trim_end_matches('\n').to_owned())
    }

    pub async fn branch(&self, folder: &Path) -> Option<String> {
        self.text(folder, &["branch", "--show-current"]).await.filter(|branch| !branch.is_empty())
    }

    /// What the worktrees of one repository share, for the top of a tree.
    pub async fn repository(&self, root: &Path) -> Option<PathBuf> {
        root.join(".git").exists().then_some(())?;
        Some(patchbay_guard::canonical(&root.join(self.text(root, &["rev-parse", "--git-common-dir"]).await?)))
    }

    /// The hash of the commit that `name` stands for.
    pub async fn commit(&self, folder: &Path, name: &str) -> Option<String> {
        self.text(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
            .await
    }

    pub async fn subject(&self, folder: &Path, hash: &str) -> Option<String> {
        let commit = self.text(folder, &["cat-file", "commit", hash]).await?;
        Some(commit.split_once("\n\n")?.1.lines().next()?.to_owned())
    }
}
