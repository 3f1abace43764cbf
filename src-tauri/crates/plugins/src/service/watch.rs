//! Tells of changes to some folders and files, which need not exist.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

/// Folders are watched rather than files, because an editor saves by replacing the file.
pub struct Watch {
    system: Option<RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
    watched: HashSet<PathBuf>,
}

#[derive(Default)]
struct Shared {
    /// A change to one of these counts, as does one directly inside it or to a folder above it.
    wanted: HashSet<PathBuf>,
    /// Each may be a new folder under an old name.
    touched: HashSet<PathBuf>,
}

impl Watch {
    /// `changed` is called on another thread, with no path if the system has lost count.
    pub fn new(changed: impl Fn(Option<&Path>) + Send + 'static) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let state = shared.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let event = event.unwrap_or_default();
            if event.paths.is_empty() {
                changed(None);
            }
            for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
                let mut state = state.lock();
                let is_above = state.wanted.iter().any(|wanted| wanted.starts_with(path));
                let is_inside = path.parent().is_some_and(|folder| state.wanted.contains(folder));
                state.touched.extend(is_above.then(|| path.clone()));
                drop(state);
                if is_above || is_inside {
                    changed(Some(path));
                }
            }
        });
        let system = system.inspect_err(|error| tracing::warn!(%error, "changes to plugins will not be noticed")).ok();
        Self { system, shared, watched: HashSet::new() }
    }

    /// Replaces what is followed. True if a folder is newly watched, and so may have changed unseen. Blocks.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> bool {
        let (mut wanted, mut folders) = (HashSet::new(), HashSet::new());
        for path in paths {
            // What is missing is awaited in the nearest folder that exists.
            let Some(folder) = path.ancestors().find(|it| it.is_dir()) else { continue };
            let (Ok(real), Ok(rest)) = (dunce::canonicalize(folder), path.strip_prefix(folder)) else { continue };
            wanted.insert(real.join(rest));
            folders.insert(real);
        }
        let touched = std::mem::replace(&mut *self.shared.lock(), Shared { wanted, touched: HashSet::new() }).touched;
        let Some(system) = &mut self.system else { return false };
        for folder in
            self.watched.extract_if(|it| !folders.contains(it) || it.ancestors().any(|it| touched.contains(it)))
        {
            // The watch of a deleted folder is already gone.
            let _ = system.unwatch(&folder);
        }
        let count = self.watched.len();
        for folder in folders {
            if !self.watched.contains(&folder) && system.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.watched.insert(folder);
            }
        }
        self.watched.len() > count
    }
}
