//! Works out how to take changes back from a tree that has moved on.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use patchbay_model::Result;
use patchbay_model::api::{Clash, FileAction, PlannedFile};

use super::delta::Change;
use super::merge::merge;
use super::objects::{self, Objects, Version, missing_folders};
use crate::changes::shown;
use crate::documents::version_of;

pub(super) struct Step {
    /// From the file as it is now, to what it should be. With a clash, to the version that it was expected to be.
    pub change: Change,
    pub clash: Option<Clash>,
    is_merged: bool,
}

impl Step {
    /// The file's present and future contents are both saved, so the step can itself be taken back.
    pub fn reversing(done: &Change, root: &Path, objects: &Objects) -> Result<Self> {
        let path = root.join(&done.name);
        let (now, outcome) = match objects::read(&path) {
            Ok(now) => {
                let now = now.map(|(bytes, mode)| objects.put(&bytes, mode)).transpose()?;
                (now.clone(), outcome(done, now, objects)?)
            }
            Err(_) => (None, Err(Clash::Unreadable)),
        };
        let is_merged = now != done.after && now != done.before;
        let own_folders = if now.is_none() { missing_folders(&path) } else { done.own_folders };
        let (clash, after) = (outcome.as_ref().err().copied(), outcome.unwrap_or_else(|_| done.after.clone()));
        Ok(Self { change: Change { name: done.name.clone(), before: now, after, own_folders }, clash, is_merged })
    }

    pub fn action(&self) -> FileAction {
        match &self.change {
            _ if self.clash.is_some() => FileAction::Conflict,
            Change { before, after, .. } if before == after => FileAction::Nothing,
            Change { after: None, .. } => FileAction::Delete,
            _ if self.is_merged => FileAction::Merge,
            _ => FileAction::Restore,
        }
    }

    pub fn describe(&self) -> PlannedFile {
        PlannedFile { path: shown(&self.change.name), action: self.action(), conflict: self.clash }
    }
}

/// What a file should become, given what was done to it and what it is now.
fn outcome(done: &Change, now: Option<Version>, objects: &Objects) -> Result<Result<Option<Version>, Clash>> {
    let (old, base, now) = match (&done.before, &done.after, now) {
        (old, _, now) if now == *old => return Ok(Ok(now)),
        (Some(old), ..) if objects.get(old).is_err() => return Ok(Err(Clash::Unreadable)),
        (old, base, now) if now == *base => return Ok(Ok(old.clone())),
        (_, _, None) => return Ok(Err(Clash::Deleted)),
        (_, None, _) => return Ok(Err(Clash::Created)),
        (Some(old), Some(base), Some(now)) if [old, base, &now].iter().all(|it| it.mode.is_some()) => (old, base, now),
        _ => return Ok(Err(Clash::Changed)),
    };
    let mode = if now.mode == base.mode { old.mode } else { now.mode };
    if now.hash == base.hash {
        return Ok(Ok(Some(Version { mode, ..old.clone() })));
    }
    if old.hash == base.hash || old.hash == now.hash {
        return Ok(Ok(Some(Version { mode, ..now })));
    }
    Ok(match [base, old, &now].map(|version| objects.get(version)) {
        [Ok(base), Ok(old), Ok(now)] if [&base, &old, &now].iter().any(|bytes| bytes.contains(&0)) => {
            Err(Clash::Changed)
        }
        [Ok(base), Ok(old), Ok(now)] => match merge(&base, &old, &now) {
            Some(merged) => Ok(Some(objects.put(&merged, mode)?)),
            None => Err(Clash::SameLines),
        },
        _ => Err(Clash::Unreadable),
    })
}

pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// Of every file as it is now, whether it is kept or not.
    pub version: String,
}

impl Plan {
    /// The paths in `keep` get no step.
    pub fn reversing(done: &[Change], keep: &HashSet<String>, root: &Path, objects: &Objects) -> Result<Self> {
        let mut steps = done.iter().map(|it| Step::reversing(it, root, objects)).collect::<Result<Vec<_>>>()?;
        let version = version_of(format!("{:?}", steps.iter().map(|it| &it.change).collect::<Vec<_>>()).as_bytes());
        steps.retain(|step| !keep.contains(&shown(&step.change.name)));
        let deleted = steps.iter().filter(|step| step.action() == FileAction::Delete);
        let deleted: HashSet<_> = deleted.map(|step| root.join(&step.change.name)).collect();
        for step in steps.iter_mut().filter(|it| it.change.before.is_none() && it.action() == FileAction::Restore) {
            // The outermost of what is to be made.
            let path = root.join(&step.change.name);
            let is_blocked = path.ancestors().nth(step.change.own_folders).is_some_and(|it| !is_cleared(it, &deleted));
            step.clash = is_blocked.then_some(Clash::Blocked);
        }
        Ok(Self { steps, version })
    }
}

/// Whether no more than empty folders will be left there.
fn is_cleared(path: &Path, deleted: &HashSet<PathBuf>) -> bool {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::read_dir(path)
            .is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(|entry| is_cleared(&entry.path(), deleted)))),
        Ok(_) => deleted.contains(path),
        Err(_) => true,
    }
}
