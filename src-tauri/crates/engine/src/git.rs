//! Runs the user's git, without taking its lock or running anything that the repository names.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use patchbay_model::{Error, Result};
use tokio::io::AsyncWriteExt;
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

    /// A call to make in `folder`, with hooks switched off.
    pub fn call(&self, folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        Call {
            git: self.clone(),
            folder: folder.to_owned(),
            args: args.into_iter().map(|arg| arg.as_ref().to_owned()).collect(),
            env: Vec::new(),
            input: None,
            blanked: Vec::new(),
            runs_hooks: false,
        }
    }

    /// What git printed, unless it is not installed or has failed. `blanked` are settings to switch off.
    pub async fn bytes(&self, folder: &Path, blanked: &[String], args: &[&str]) -> Option<Vec<u8>> {
        self.call(folder, args).blank(blanked).bytes().await.ok()
    }

    /// The filters that the repository itself defines, to [`Call::blank`]: whatever reads its files would run them.
    pub async fn own_filters(&self, folder: &Path) -> Result<Vec<String>> {
        let settings = self.call(folder, ["config", "--list", "--show-scope", "--name-only", "--null"]).text().await?;
        let settings: Vec<_> = settings.split('\0').collect();
        let own = settings.chunks_exact(2).filter(|it| !["system", "global", "command"].contains(&it[0]));
        let filters: Vec<_> = own.map(|it| it[1].to_owned()).filter(|key| key.starts_with("filter.")).collect();
        if filters.is_empty() {
            return Ok(filters);
        }
        // Before version 2.31, git does not take settings from the environment.
        let taken = self.call(folder, ["config", "--list", "--show-scope"]).blank(&filters).text().await?;
        if !taken.contains("command\tfilter.") || filters.iter().any(|key| key.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(Error::unsupported("This repository defines a git filter that cannot be switched off."));
        }
        Ok(filters)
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

/// One run of git.
#[must_use]
pub(crate) struct Call {
    git: Git,
    folder: PathBuf,
    args: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    input: Option<Vec<u8>>,
    blanked: Vec<String>,
    runs_hooks: bool,
}

impl Call {
    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: Some(input.into()), ..self }
    }

    /// Sets a variable, which may be `GIT_DIR`, `GIT_WORK_TREE` or `GIT_INDEX_FILE`.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().to_owned()));
        self
    }

    /// Switches settings off.
    pub fn blank(self, settings: &[String]) -> Self {
        Self { blanked: settings.to_vec(), ..self }
    }

    /// For what the human asked for and expects hooks of, such as a commit.
    pub fn with_hooks(self) -> Self {
        Self { runs_hooks: true, ..self }
    }

    /// What git printed. A failure is `invalid`, in git's own words.
    pub async fn bytes(self) -> Result<Vec<u8>> {
        let output = self.output().await?;
        if output.status.success() { Ok(output.stdout) } else { Err(complaint(&output)) }
    }

    /// The same as text, without its last line end.
    pub async fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes().await?).trim_end_matches('\n').to_owned())
    }

    /// For a command whose exit code is an answer. It fails only if git did not run to its end.
    pub async fn output(self) -> Result<Output> {
        let failed = |error: std::io::Error| Error::internal(format!("run git in {}", self.folder.display()), error);
        let mut child = self.command()?.spawn().map_err(failed)?;
        let stdin = child.stdin.take();
        let feed = async {
            if let Some((mut stdin, input)) = stdin.zip(self.input.as_deref()) {
                // If git stops reading, it says why itself.
                let _ = stdin.write_all(input).await;
            }
        };
        let run = tokio::time::timeout(PATIENCE, async { tokio::join!(feed, child.wait_with_output()).1 });
        match self.git.closing.run_until_cancelled(run).await {
            Some(Ok(output)) => output.map_err(failed),
            Some(Err(_)) => Err(Error::internal("run git", format!("it took over {} seconds.", PATIENCE.as_secs()))),
            None => Err(Error::internal("run git", "Patchbay is closing.")),
        }
    }

    fn command(&self) -> Result<tokio::process::Command> {
        let missing = || Error::unsupported("git was not found on PATH. Install it, then open the workspace again.");
        let mut git = tokio::process::Command::new(self.git.program.as_ref().ok_or_else(missing)?);
        patchbay_terminal::detached::hide_console(git.as_std_mut());
        git.args(["-c", "core.fsmonitor="]);
        if !self.runs_hooks {
            git.args(["-c", "core.hooksPath=/dev/null"]);
        }
        git.args(&self.args).current_dir(&self.folder).kill_on_drop(true);
        git.stdin(if self.input.is_some() { Stdio::piped() } else { Stdio::null() });
        git.stdout(Stdio::piped()).stderr(Stdio::piped());
        git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
        // A git hook sets these for the repository that it runs in.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        // A setting's name can hold anything, so it is not put on the command line.
        git.env("GIT_CONFIG_COUNT", self.blanked.len().to_string());
        for (index, key) in self.blanked.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
        }
        git.envs(self.env.iter().cloned());
        Ok(git)
    }
}

/// Why git failed, as it said it.
pub(crate) fn complaint(output: &Output) -> Error {
    let said = String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
    match said.trim().trim_start_matches("fatal: ").trim_start_matches("error: ") {
        "" => Error::invalid(format!("git failed without saying why ({}).", output.status)),
        said => Error::invalid(format!("git: {said}")),
    }
}
