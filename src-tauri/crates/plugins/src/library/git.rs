//! Fetches a repository's newest files with the user's git, which asks nothing and runs nothing of the repository's.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use patchbay_model::{Code, Error, Result};
use patchbay_terminal::detached;
use tempfile::TempDir;

use super::blocking;
use super::files::MAX_MIB;

const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];
const PATIENCE: Duration = Duration::from_secs(120);
const MEASURE_EVERY: Duration = Duration::from_millis(250);

/// It is deleted when this is dropped.
pub(super) struct Checkout {
    folder: PathBuf,
    _scratch: TempDir,
}

impl Checkout {
    /// It has the repository's name.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// Ends git's helpers too, however the wait for it ends.
struct Running(Option<(u32, String)>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some((leader, mark)) = self.0.take() {
            detached::end(Some(leader), &mark);
        }
    }
}

/// `scheme://…` or `user@host:path`.
pub(super) fn is_url(source: &str) -> bool {
    let Some((start, rest)) = source.split_once(':').filter(|_| !source.starts_with('-')) else { return false };
    if rest.starts_with("//") { PROTOCOLS.contains(&start) } else { start.contains('@') && !start.contains('/') }
}

pub(super) fn is_bare(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

pub(super) async fn clone(git: Option<PathBuf>, url: &str) -> Result<Checkout> {
    let git = git.ok_or_else(|| Error::unsupported("git was not found on PATH. Install it, or name a folder."))?;
    let failed = |error| Error::internal("run git", error);
    let scratch = tempfile::tempdir().map_err(failed)?;
    let folder = scratch.path().join(repository_name(url));

    let mut command = tokio::process::Command::new(git);
    for setting in ["core.hooksPath=/dev/null", "core.fsmonitor=", "core.autocrlf=false"] {
        command.args(["-c", setting]);
    }
    command.args([
        "clone",
        "--quiet",
        "--depth=1",
        "--no-local",
        "--no-tags",
        "--no-recurse-submodules",
        "--template=",
    ]);
    command.args(["--", url]).arg(&folder).current_dir(scratch.path());
    command.env("GIT_ALLOW_PROTOCOL", PROTOCOLS.join(":")).env("GIT_LFS_SKIP_SMUDGE", "1");
    command.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ASKPASS", "")]);
    command.envs([("SSH_ASKPASS_REQUIRE", "never"), ("GCM_INTERACTIVE", "never")]);
    // A git hook sets these for the repository that it runs in.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
    // Away from the terminal, ssh cannot ask there either.
    let mark = format!("install-{}/", uuid::Uuid::new_v4().simple());
    detached::detach(command.as_std_mut(), &mark, false);

    let child = command.spawn().map_err(failed)?;
    let mut running = Running(child.id().map(|leader| (leader, mark)));
    let output = tokio::select! {
        output = child.wait_with_output() => output.map_err(failed)?,
        error = over_limit(&folder) => return Err(error),
    };
    running.0 = None;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::invalid(format!(
            "git could not clone it: {:.1000}",
            said.trim().trim_start_matches("fatal: ")
        )));
    }
    Ok(Checkout { folder, _scratch: scratch })
}

fn repository_name(url: &str) -> String {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let last = path.rsplit(['/', '\\', ':', '@']).map(|part| part.trim_end_matches(".git")).find(|it| !it.is_empty());
    let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
    let name: String = last.unwrap_or_default().trim_matches('.').chars().map(safe).take(60).collect();
    if name.is_empty() { "repository".to_owned() } else { name }
}

/// Waits until the clone has taken too long or grown too large.
async fn over_limit(folder: &Path) -> Error {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        tokio::time::sleep(MEASURE_EVERY).await;
        let folder = folder.to_owned();
        if blocking(move || Ok(bytes_in(folder))).await.is_ok_and(|bytes| bytes > MAX_MIB << 20) {
            let advice = "Clone it yourself, and install the plugin's file.";
            return Error::new(Code::TooLarge, format!("The repository is larger than {MAX_MIB} MiB. {advice}"));
        }
    }
    Error::invalid(format!("git could not clone it within {} seconds.", PATIENCE.as_secs()))
}

fn bytes_in(folder: PathBuf) -> u64 {
    let (mut waiting, mut bytes) = (vec![folder], 0);
    while let Some(folder) = waiting.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            // Even an empty file takes room.
            bytes += metadata.len().max(1024);
            waiting.extend(metadata.is_dir().then(|| entry.path()));
        }
    }
    bytes
}
