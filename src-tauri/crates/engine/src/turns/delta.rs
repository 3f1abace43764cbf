//! What differs between two snapshots.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::time::SystemTime;

use patchbay_model::api::{ChangedFile, FileStatus, LeftOut, LeftOutReason};
use patchbay_store::SavedTurn;
use serde::{Deserialize, Serialize};

use super::objects::Version;
use super::snapshot::{Entry, Snapshot, folders_of};
use crate::changes::shown;
use crate::trees::is_well_before;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Change {
    pub name: OsString,
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// How many of the folders around it come and go with it.
    pub own_folders: usize,
}

impl Change {
    pub fn inverse(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), ..self.clone() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Delta {
    pub changes: Vec<Change>,
    pub left_out: Vec<LeftOut>,
    /// While the turn is undone: what undoing it did.
    pub undoing: Option<Vec<Change>>,
}

impl Delta {
    /// From `unheld` on, the agent could write while `before` was still being taken.
    pub fn between(before: &Snapshot, after: &Snapshot, unheld: Option<SystemTime>) -> Self {
        let kept = before.files.values().filter(|entry| entry.kept.is_ok());
        let identities: HashSet<_> = kept.map(|entry| (entry.stamp.inode, entry.stamp.born)).collect();
        // Undo would delete what may be the only copy of a file that the turn did not make.
        let is_older = |Entry { stamp, .. }: &Entry| {
            stamp.born.or(stamp.changed).is_some_and(|born| is_well_before(born, before.began))
                && !identities.contains(&(stamp.inode, stamp.born))
        };
        let is_early = |entry: &Entry| entry.is_news && unheld.is_some() && entry.stamp.changed >= unheld;
        let mut delta = Self::default();
        for name in before.files.keys().chain(after.files.keys()).collect::<BTreeSet<_>>() {
            let (old, new) = (before.files.get(name), after.files.get(name));
            let mut leave_out = |reason| delta.left_out.push(LeftOut { path: shown(name), reason });
            if old.is_some_and(is_early) {
                leave_out(LeftOutReason::Early);
            }
            match [old, new].map(|entry| entry.map(|entry| entry.kept.clone()).transpose()) {
                [Ok(old), Ok(new)] if old == new => {}
                [Ok(None), Ok(_)] if new.is_some_and(is_older) => leave_out(LeftOutReason::Older),
                [Ok(old), Ok(new)] => {
                    let own_folders = folders_of(name).take_while(|it| !before.folders.contains(*it)).count();
                    delta.changes.push(Change { name: name.clone(), before: old, after: new, own_folders });
                }
                _ if old.map(|it| it.stamp) == new.map(|it| it.stamp) => {}
                // Only one of the two looked into a folder of ignored files.
                [Ok(None), Err(LeftOutReason::Ignored)] if new.is_some_and(is_older) => {}
                [Err(reason), _] | [_, Err(reason)] => leave_out(reason),
            }
        }
        delta.left_out.sort_by_key(|it| it.reason);
        delta
    }

    /// A log that grows is not worth a place in the history.
    pub fn is_worth_keeping(&self) -> bool {
        !self.changes.is_empty() || self.left_out.iter().any(|it| it.reason != LeftOutReason::Ignored)
    }

    /// Each file, with the version to compare it with. One that was moved and not edited counts once.
    pub fn files(&self) -> Vec<(ChangedFile, Option<&Version>, Option<&Version>)> {
        let deleted = self.changes.iter().filter(|it| it.after.is_none());
        let mut sources: HashMap<_, _> =
            deleted.filter_map(|it| Some((&it.before.as_ref().filter(|old| old.bytes > 0)?.hash, it))).collect();
        let added = self.changes.iter().filter(|it| it.before.is_none());
        let moves: HashMap<_, _> =
            added.filter_map(|it| Some((&it.name, sources.remove(&it.after.as_ref()?.hash)?))).collect();
        let moved: HashSet<_> = moves.values().map(|source| &source.name).collect();
        let files = self.changes.iter().filter(|it| !moved.contains(&it.name)).map(|change| {
            let source = moves.get(&change.name).copied();
            let status = match (source, &change.before, &change.after) {
                (Some(_), ..) => FileStatus::Renamed,
                (_, None, _) => FileStatus::Added,
                (_, _, None) => FileStatus::Deleted,
                _ => FileStatus::Modified,
            };
            let file = ChangedFile { path: shown(&change.name), status, from: source.map(|it| shown(&it.name)) };
            (file, source.unwrap_or(change).before.as_ref(), change.after.as_ref())
        });
        files.collect()
    }

    /// What undo takes back, or redo while the turn is undone.
    pub fn to_reverse(&self) -> &[Change] {
        self.undoing.as_ref().unwrap_or(&self.changes)
    }

    pub fn saved(&self) -> SavedTurn {
        let changes = self.changes.iter().chain(self.undoing.iter().flatten());
        let versions = changes.flat_map(|change| [&change.before, &change.after]).flatten();
        SavedTurn {
            objects: versions.map(|version| (version.hash.clone(), version.bytes)).collect(),
            details: serde_json::to_string(self).unwrap_or_default(),
        }
    }
}
