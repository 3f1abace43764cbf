//! Tells of changes to a tree that evidence is shown for. No state depends on it: each read looks at the tree afresh.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use patchbay_model::{EventBody, NodeId};
use tokio::sync::Notify;
use tokio::time::sleep;

use super::{Contents, Known};
use crate::{Engine, blocking, files};

/// One save is several events.
const SETTLE: Duration = Duration::from_millis(150);
/// A look is followed by a rest of this many times its length, so a tree that keeps changing costs little.
const REST: u32 = 10;
/// How often to look, at most, when the system will not watch the tree.
const POLL: Duration = Duration::from_secs(3);
/// On Linux each folder takes a watch, and the user's other programs need some too.
const MAX_FOLDERS: usize = 20_000;

/// The Specifications to tell. While there are any, a task watches.
#[derive(Default)]
pub(super) struct Watch(Mutex<Option<HashSet<NodeId>>>);

#[derive(Default)]
struct News {
    wake: Notify,
    has_new_folders: AtomicBool,
}

impl Engine {
    /// Sends `spec` events for the node whenever one of these trees, and no other, has changed.
    pub(crate) fn watch_trees(self: &Arc<Self>, node: &NodeId, trees: Vec<&Arc<Contents>>) {
        for (root, known) in self.trees.known.lock().iter() {
            let mut nodes = known.watch.0.lock();
            match trees.iter().find(|tree| tree.root() == root) {
                Some(&seen) => {
                    if nodes.is_none() {
                        self.spawn_until_closed(self.clone().keep_watching(known.clone(), seen.clone()));
                    }
                    nodes.get_or_insert_default().insert(node.clone());
                }
                None => nodes.iter_mut().for_each(|nodes| nodes.retain(|it| it != node)),
            }
        }
    }

    async fn keep_watching(self: Arc<Self>, known: Arc<Known>, seen: Arc<Contents>) {
        let (news, root) = (Arc::new(News::default()), seen.root().to_owned());
        let (mut seen, mut watches) = (Some(seen), None);
        news.has_new_folders.store(true, Ordering::SeqCst);
        loop {
            let began = Instant::now();
            if let Some(contents) = seen.clone().filter(|_| news.has_new_folders.swap(false, Ordering::SeqCst)) {
                let news = news.clone();
                watches = blocking(move || Ok(watch(&contents, news))).await.ok().flatten();
            }
            let now = self.trees.contents(&root).await.ok();
            let is_same =
                now.as_ref().zip(seen.as_ref()).map_or(now.is_none() && seen.is_none(), |(a, b)| a.is_same_as(b));
            {
                let (canvas, mut nodes) = (self.canvas(), known.watch.0.lock());
                nodes.iter_mut().for_each(|nodes| nodes.retain(|node| canvas.node(node).is_ok()));
                if nodes.take_if(|nodes| nodes.is_empty()).is_some() {
                    break;
                }
                let told = nodes.iter().flatten().filter(|_| !is_same);
                told.for_each(|node| self.events.publish(EventBody::Spec { node: node.clone() }));
            }
            seen = now;
            let rest = began.elapsed() * REST;
            match watches.is_some() && seen.is_some() {
                true => drop(tokio::join!(sleep(rest.min(POLL)), news.wake.notified())),
                false => sleep(POLL.max(rest * 5)).await,
            }
            sleep(SETTLE).await;
        }
        known.proven.lock().clear();
        known.latest.lock().await.take();
    }
}

/// `None` unless every folder is watched.
fn watch(contents: &Contents, news: Arc<News>) -> Option<notify::RecommendedWatcher> {
    let root = contents.root();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let event = event.unwrap_or_default();
        let is_gits = |path: &PathBuf| path.iter().any(|part| part == ".git");
        if event.kind.is_access() || (!event.paths.is_empty() && event.paths.iter().all(is_gits)) {
            return;
        }
        if event.need_rescan() || event.paths.iter().any(|path| path.is_dir() || path.ends_with(".gitignore")) {
            news.has_new_folders.store(cfg!(target_os = "linux"), Ordering::SeqCst);
        }
        news.wake.notify_one();
    })
    .ok()?;
    if !cfg!(target_os = "linux") {
        return watcher.watch(root, RecursiveMode::Recursive).ok().map(|()| watcher);
    }
    let walked =
        files::walk_alone(root).build().flatten().filter(|it| it.file_type().is_some_and(|kind| kind.is_dir()));
    // A tracked file may be in an ignored folder.
    let tracked: HashSet<&Path> = contents.folders().collect();
    let mut watched = HashSet::new();
    // Each is watched before the walk reads it, or a folder that is made in between would never be.
    let mut folders = walked.map(ignore::DirEntry::into_path).chain(tracked.into_iter().map(|it| root.join(it)));
    let is_watched = |folder: PathBuf| {
        !watched.insert(folder.clone())
            || (watched.len() <= MAX_FOLDERS
                && (watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok() || !folder.exists()))
    };
    folders.all(is_watched).then_some(watcher)
}
