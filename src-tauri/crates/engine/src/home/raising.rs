//! Lets a second launch on a folder bring the first one's window forward. It asks with a file, which the window removes.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};
use patchbay_model::{Error, Result};

use super::{Home, LOCK, create_private};

/// A folder of its own, so that watching it hears nothing of the database.
const SIGNALS: &str = "signals";
const RAISE: &str = "raise";
/// Time for a window that has only just been launched to start listening.
const PATIENCE: Duration = Duration::from_secs(3);

/// Requests are answered until this is dropped.
pub struct RaiseListener {
    _watcher: notify::RecommendedWatcher,
}

impl Home {
    /// True if a window has the folder and has come forward. Blocks until that is known.
    pub fn raise_window(&self, folder: &Path) -> bool {
        let Ok(directory) = crate::resolve_folder(folder).map(|root| self.workspace_directory(&root)) else {
            return false;
        };
        let is_open = || File::open(directory.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_err());
        let (request, deadline) = (directory.join(SIGNALS).join(RAISE), Instant::now() + PATIENCE);
        if !is_open() || create_private(&directory.join(SIGNALS)).and_then(|()| File::create(&request)).is_err() {
            return false;
        }
        while request.exists() && is_open() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        fs::remove_file(request).is_err()
    }

    pub fn listen_for_raising(&self, root: &Path, raise: impl Fn() + Clone + Send + 'static) -> Result<RaiseListener> {
        let signals = self.workspace_directory(root).join(SIGNALS);
        let request = signals.join(RAISE);
        let answer = move || fs::remove_file(&request).map(|()| raise()).unwrap_or_default();
        let (heard, doing) = (answer.clone(), "listen for other launches");
        create_private(&signals).map_err(|error| Error::internal(doing, error))?;
        let mut watcher =
            notify::recommended_watcher(move |_| heard()).map_err(|error| Error::internal(doing, error))?;
        watcher.watch(&signals, RecursiveMode::NonRecursive).map_err(|error| Error::internal(doing, error))?;
        answer();
        Ok(RaiseListener { _watcher: watcher })
    }
}
