//! Where Patchbay keeps what is the user's rather than a repository's: settings, logs and each workspace's data.

mod logs;
mod raising;
mod recent;
mod relink;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use patchbay_guard::canonical;
use patchbay_model::{Code, Error, Result};
use patchbay_plugins::folder::Folders;
use patchbay_store::storage_failure;
pub use raising::RaiseListener;

use crate::documents::version_of;

const LOCK: &str = "lock";
const DATABASE: &str = "workspace.db";

#[derive(Clone, Debug)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
    /// Stands in for the workspace's own data, for one task that nobody attends.
    throwaway: Option<PathBuf>,
}

pub(crate) struct WorkspaceData {
    pub database: PathBuf,
    pub scratch: PathBuf,
    pub caches: PathBuf,
    pub snapshots: PathBuf,
    pub lock: File,
}

impl Home {
    /// `PATCHBAY_HOME`, or else the platform's configuration and data directories.
    pub fn locate() -> Result<Self> {
        let missing = || Error::invalid("There is no home directory to keep data in. Set PATCHBAY_HOME to a folder.");
        if let Some(home) = std::env::var_os("PATCHBAY_HOME").filter(|home| !home.is_empty()) {
            let home = std::path::absolute(home).map_err(|_| missing())?;
            return Ok(Self { config: home.clone(), data: home, throwaway: None });
        }
        let (config, data) = dirs::config_dir().zip(dirs::data_local_dir()).ok_or_else(missing)?;
        Ok(Self { config: config.join("patchbay"), data: data.join("patchbay"), throwaway: None })
    }

    /// The same settings, with the workspace's data in `folder`.
    pub(crate) fn for_one_task(self, folder: &Path) -> Self {
        Self { throwaway: Some(canonical(folder).join("workspace")), ..self }
    }

    pub(crate) fn is_for_one_task(&self) -> bool {
        self.throwaway.is_some()
    }

    /// A place in the data directory.
    pub fn data_path(&self, name: &str) -> PathBuf {
        self.data.join(name)
    }

    /// Where the webview keeps its own files. Without one there would be no window in which to say what is wrong.
    pub fn webview_folder(&self) -> PathBuf {
        let own = self.data_path("webview");
        if create_private(&own).and_then(|()| tempfile::tempfile_in(&own)).is_ok() {
            return own;
        }
        let spare = std::env::temp_dir().join(format!("patchbay-webview-{}", uuid::Uuid::new_v4().simple()));
        create_private(&spare).map_or(own, |()| spare)
    }

    pub(crate) fn config_folder(&self) -> &Path {
        &self.config
    }

    pub fn plugin_folders(&self) -> Folders {
        Folders { config: self.config.clone(), data: self.data.clone() }
    }

    /// The real paths of all that is Patchbay's own.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        // Each of these may be a link to somewhere else.
        let inside = ["config.toml", "plugins", "plugin-settings"].map(|name| self.config.join(name));
        let sockets = self.data.join("tmux");
        let own = [&self.config].into_iter().chain(&inside).chain([&self.data, &sockets]).map(|path| canonical(path));
        own.chain(self.throwaway.clone()).collect()
    }

    fn workspace_directory(&self, root: &Path) -> PathBuf {
        canonical(&self.data).join("workspaces").join(version_of(root.as_os_str().as_encoded_bytes()))
    }

    /// Takes sole ownership of the data of the workspace at `root`.
    pub(crate) fn claim_workspace(&self, root: &Path) -> Result<WorkspaceData> {
        let directory = self.throwaway.clone().unwrap_or_else(|| self.workspace_directory(root));
        let failed = |error| storage_failure("open the workspace", &directory, &error);
        create_private(&directory).map_err(failed)?;
        let lock_path = directory.join(LOCK);
        let mut lock = File::options().write(true).create(true).truncate(false).open(&lock_path).map_err(failed)?;
        lock_soon(&lock).map_err(|error| match error {
            TryLockError::WouldBlock => taken(root, &lock_path),
            TryLockError::Error(error) => failed(error),
        })?;
        // Only for the message that another process gives, so a full disk need not stop this.
        let _ = lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id()));
        // Whatever is in there was left by a crash.
        let scratch = directory.join("scratch");
        if scratch.exists()
            && let Err(error) = fs::remove_dir_all(&scratch)
        {
            // A sandbox can leave a folder that is read-only.
            tracing::warn!(%error, "some old temporary files remain");
        }
        create_private(&scratch).map_err(failed)?;
        let (caches, snapshots) = (directory.join("caches"), directory.join("snapshots"));
        Ok(WorkspaceData { database: directory.join(DATABASE), caches, snapshots, scratch, lock })
    }
}

/// It names the owner where it can, since `patchbay serve` has no window by which to find it.
fn taken(root: &Path, lock: &Path) -> Error {
    let owner = fs::read_to_string(lock).ok().and_then(|id| id.parse::<u32>().ok());
    let owner = owner.map(|id| format!(" (process {id})")).unwrap_or_default();
    let message = format!("{} is already open in another Patchbay{owner}. Close it there first.", root.display());
    Error::new(Code::Conflict, message)
}

/// An app that has just quit or been killed may take a moment more to let go.
fn lock_soon(file: &File) -> Result<(), TryLockError> {
    let deadline = Instant::now() + Duration::from_secs(2);
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(20)),
            outcome => return outcome,
        }
    }
}

/// Runs and logs hold commands and their output, so other users are kept out.
pub(crate) fn create_private(directory: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory)
}
