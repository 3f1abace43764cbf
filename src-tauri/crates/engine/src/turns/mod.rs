//! Agents' turns: a snapshot of the tree before and after each, and taking back the difference.
//!
//! `tracking` decides when a turn begins and ends, `snapshot` and `delta` find what it changed, and `plan` and `writing`
//! reverse that. Whatever is done with one tree waits in that tree's queue, so nothing sees half an undo.

mod commands;
mod delta;
mod merge;
mod objects;
mod others;
mod plan;
mod snapshot;
mod tracking;
mod writing;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use objects::Objects;
use parking_lot::Mutex;
use patchbay_guard::canonical;
use patchbay_model::{Kind, NodeId, Result};
use snapshot::{Scan, Snapshot};
use tokio::sync::{Notify, RwLock};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{Engine, blocking};

const KEPT_FOR: TimeDelta = TimeDelta::days(30);
/// Old turns and copies are looked for at the start and after a turn, but no more often than this.
const SWEEP_PACE: Duration = Duration::from_secs(60);

pub(crate) struct Turns {
    objects: Objects,
    /// Shared while copies are made that nothing names yet, and exclusive while unnamed ones are deleted.
    sweeping: RwLock<()>,
    sweep_wanted: Notify,
    snapshots: Mutex<Vec<Weak<Snapshot>>>,
    trees: Mutex<HashMap<PathBuf, Tree>>,
    open: Mutex<HashMap<NodeId, tracking::Open>>,
}

#[derive(Default)]
struct Tree {
    /// Fires when the last in the queue is done.
    tail: Option<CancellationToken>,
    latest: Option<Arc<Snapshot>>,
}

/// A place in a tree's queue, until it is dropped.
struct Place {
    ahead: Option<CancellationToken>,
    _done: DropGuard,
}

impl Place {
    async fn reached(self) -> Self {
        if let Some(ahead) = &self.ahead {
            ahead.cancelled().await;
        }
        self
    }
}

impl Turns {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            objects: Objects(folder),
            sweeping: RwLock::default(),
            sweep_wanted: Notify::new(),
            snapshots: Mutex::default(),
            trees: Mutex::default(),
            open: Mutex::default(),
        }
    }

    fn queue(&self, root: &Path) -> Place {
        let done = CancellationToken::new();
        let ahead = self.trees.lock().entry(root.to_owned()).or_default().tail.replace(done.clone());
        Place { ahead, _done: done.drop_guard() }
    }

    /// Waits for all that is in the queue now.
    async fn settled(&self, root: &Path) {
        let tail = self.trees.lock().get(root).and_then(|tree| tree.tail.clone());
        if let Some(tail) = tail {
            tail.cancelled().await;
        }
    }
}

impl Engine {
    /// `None` if its turns are not kept, as where nobody could undo them.
    pub(crate) fn tree_of_agent(&self, agent: &NodeId) -> Option<PathBuf> {
        let canvas = Some(self.canvas()).filter(|_| !self.is_unattended())?;
        Some(canonical(&self.tree_of(canvas.node(agent).ok().filter(|node| node.kind() == Kind::Agent)?)))
    }

    async fn take_snapshot(&self, _: &Place, root: &Path, before: Option<Arc<Snapshot>>) -> Result<Arc<Snapshot>> {
        let _making_copies = self.turns.sweeping.read().await;
        let is_in_repository = self.trees.root_of(root).await.join(".git").exists();
        let scan = Scan {
            root: root.to_owned(),
            git: self.git.clone(),
            is_in_repository,
            objects: self.turns.objects.clone(),
            skipped: [self.home.folders(), self.all_trees()].concat(),
            latest: self.turns.trees.lock().get(root).and_then(|tree| tree.latest.clone()),
            before,
            closing: self.closing.clone(),
        };
        let snapshot = Arc::new(blocking(move || scan.take()).await?);
        self.turns.trees.lock().entry(root.to_owned()).or_default().latest = Some(snapshot.clone());
        let mut snapshots = self.turns.snapshots.lock();
        snapshots.retain(|it| it.strong_count() > 0);
        snapshots.push(Arc::downgrade(&snapshot));
        Ok(snapshot)
    }

    /// The first snapshot of a tree reads every file, so it is taken before anything waits for it.
    fn warm_up(self: &Arc<Self>, agent: &NodeId) {
        let is_cold = |root: &PathBuf| !self.turns.trees.lock().contains_key(root);
        let Some(root) = self.tree_of_agent(agent).filter(is_cold) else { return };
        let (engine, place) = (self.clone(), self.turns.queue(&root));
        self.spawn_until_closed(async move {
            // If it fails, so will the turn's own, which says why.
            let _ = engine.take_snapshot(&place.reached().await, &root, None).await;
        });
    }

    pub(crate) async fn keep_sweeping_turns(self: Arc<Self>) {
        loop {
            if let Err(error) = self.sweep_turns().await {
                tracing::error!(%error);
            }
            tokio::join!(tokio::time::sleep(SWEEP_PACE), self.turns.sweep_wanted.notified());
        }
    }

    async fn sweep_turns(&self) -> Result<()> {
        // To wait in line for the lock would hold up every later snapshot.
        let _alone = loop {
            match self.turns.sweeping.try_write() {
                Ok(alone) => break alone,
                Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
            }
        };
        let in_use: HashSet<_> = self.canvas().nodes.iter().filter_map(|node| self.tree_of_agent(&node.id)).collect();
        for (_, tree) in self.turns.trees.lock().iter_mut().filter(|(root, _)| !in_use.contains(*root)) {
            tree.latest = None;
        }
        // Before the record is read: a turn's snapshots are dropped only once it is there.
        let live: Vec<_> = self.turns.snapshots.lock().iter().filter_map(Weak::upgrade).collect();
        let (recorded, objects) = (self.store.prune_turns(Utc::now() - KEPT_FOR).await?, self.turns.objects.clone());
        blocking(move || {
            let live = live.iter().flat_map(|snapshot| snapshot.versions()).map(|(_, version)| &version.hash);
            objects.keep_only(&live.chain(&recorded).map(String::as_str).collect());
            Ok(())
        })
        .await
    }
}
