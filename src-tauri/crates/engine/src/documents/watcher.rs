//! Follows Files, Specifications and `config.toml` on disk.
//!
//! Folders are watched rather than files, because an editor saves by replacing the file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use notify::{RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use patchbay_model::{EventBody, NodeId};
use tokio::sync::Notify;

use super::{Stamp, length_and_time};
use crate::Engine;

/// One save is several events, and a growing log is an endless run of them.
const SETTLE: Duration = Duration::from_millis(50);
/// How often to look when the system will not watch a folder.
const POLL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Watcher {
    wake: Notify,
    touched: Mutex<HashSet<PathBuf>>,
    /// The length and time of each node's file, when it last existed.
    last_seen: Mutex<HashMap<NodeId, (u64, SystemTime)>>,
}

impl Watcher {
    pub fn last_seen(&self, node: &NodeId) -> Option<(u64, SystemTime)> {
        self.last_seen.lock().get(node).copied()
    }

    /// Has the watches brought in line with the canvas.
    pub fn refresh(&self) {
        self.wake.notify_one();
    }
}

struct Watches {
    system: Option<notify::RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    stamps: HashMap<NodeId, Stamp>,
}

impl Engine {
    pub(crate) fn watch_documents(self: &Arc<Self>) {
        let weak = Arc::downgrade(self);
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let event = event.unwrap_or_default();
            if let Some(engine) = weak.upgrade().filter(|_| !event.kind.is_access()) {
                engine.watcher.touched.lock().extend(event.paths);
                engine.watcher.refresh();
            }
        });
        let system = system.inspect_err(|error| tracing::warn!(%error, "files will be polled")).ok();
        let engine = self.clone();
        self.spawn_until_closed(async move {
            let mut watches = Watches { system, folders: HashSet::new(), stamps: HashMap::new() };
            loop {
                let is_watching_all = watches.look(&engine);
                engine.guarded_files_may_have_changed();
                engine.specs_may_have_changed();
                engine.follow_config();
                tokio::time::sleep(SETTLE).await;
                tokio::select! {
                    () = engine.watcher.wake.notified() => {}
                    () = tokio::time::sleep(POLL), if !is_watching_all => {}
                }
            }
        });
    }
}

impl Watches {
    /// Reports what changed, and says whether every folder is now watched.
    fn look(&mut self, engine: &Engine) -> bool {
        let touched = std::mem::take(&mut *engine.watcher.touched.lock());
        let canvas = engine.canvas();
        let documents = || canvas.nodes.iter().filter_map(|node| Some((&node.id, node.settings.document_path()?)));

        // A link's own folder is watched too, and for a missing folder the nearest one that exists.
        let folder_of = |path: PathBuf| path.ancestors().skip(1).find(|it| it.is_dir()).map(Path::to_owned);
        let wanted = documents().flat_map(|(_, path)| [engine.absolute(path), engine.resolve(path)]);
        let wanted = wanted.chain(engine.settings.paths());
        let wanted = wanted.filter_map(folder_of).filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
        let is_watching_all = self.watch(&wanted, &touched);

        let mut stamps = HashMap::new();
        for (id, path) in documents() {
            let path = engine.resolve(path);
            let stamp = Stamp::of(&path);
            if touched.contains(&path) || self.stamps.get(id) != Some(&stamp) {
                engine.events.publish(EventBody::Document { node: id.clone() });
            }
            if self.stamps.get(id).is_some_and(|old| old.file != path || old.exists() != stamp.exists()) {
                engine.refresh_pty_statuses();
            }
            engine.watcher.last_seen.lock().extend(length_and_time(&path).map(|seen| (id.clone(), seen)));
            stamps.insert(id.clone(), stamp);
        }
        engine.watcher.last_seen.lock().retain(|id, _| stamps.contains_key(id));
        self.stamps = stamps;
        is_watching_all
    }

    fn watch(&mut self, wanted: &HashSet<PathBuf>, touched: &HashSet<PathBuf>) -> bool {
        let Some(system) = &mut self.system else { return wanted.is_empty() };
        // A folder that was itself touched may be a new one under the old name.
        for folder in self.folders.extract_if(|folder| !wanted.contains(folder) || touched.contains(folder)) {
            // The watch of a deleted folder is already gone.
            let _ = system.unwatch(&folder);
        }
        for folder in wanted {
            if !self.folders.contains(folder) && system.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder.clone());
            }
        }
        self.folders.len() == wanted.len()
    }
}
