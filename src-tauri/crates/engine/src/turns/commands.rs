//! The human's commands for turns: list them, preview, undo and redo.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use patchbay_model::api::{
    FileAction, FileDiff, Turn, TurnDiffQuery, TurnFiles, TurnList, TurnPreview, TurnQuery, TurnRef, TurnReversal,
};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, Result};

use super::delta::{Change, Delta};
use super::objects::{Objects, Version};
use super::plan::{Plan, Step};
use super::writing::Writer;
use crate::access::Access;
use crate::changes::{diff, shown};
use crate::documents::Snapshot;
use crate::workspace::short_path;
use crate::{Engine, blocking};

const NAMED_CONFLICTS: usize = 10;

impl Engine {
    async fn load_turn(&self, id: u32) -> Result<(Turn, Delta)> {
        let missing = || Error::not_found(format!("There is no turn {id}. It may be too old to be kept."));
        let (turn, details) = self.store.turn(id).await?.ok_or_else(missing)?;
        let delta = serde_json::from_str(&details).map_err(|error| Error::internal("read the turn", error))?;
        Ok((turn, delta))
    }

    fn tree_of_turn(&self, turn: &Turn) -> Result<PathBuf> {
        let root = self.resolve(&turn.summary.root);
        // A link in its place would lead somewhere else.
        match root.is_dir() && short_path(&root, &self.root) == turn.summary.root {
            true => Ok(root),
            false => Err(Error::not_found(format!("The turn's folder {} no longer exists.", root.display()))),
        }
    }

    async fn plan_reversal(&self, turn: &Turn, delta: &Delta, keep: HashSet<String>) -> Result<Plan> {
        let (root, objects, done) = (self.tree_of_turn(turn)?, self.turns.objects.clone(), delta.to_reverse().to_vec());
        blocking(move || Plan::reversing(&done, &keep, &root, &objects)).await
    }

    pub(crate) async fn turns_list(self: &Arc<Self>, TurnQuery { node, passive }: TurnQuery) -> Result<TurnList> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Read)?;
        if passive != Some(true) {
            self.human_looks_at(&node);
        }
        // Read first, so that a turn which has ended is in the list.
        let working_since = self.working_since(&node);
        if let Some(root) = self.tree_of_agent(&node) {
            self.turns.settled(&root).await;
        }
        Ok(TurnList { working_since, turns: self.store.turns(&node).await? })
    }

    pub(crate) async fn turns_get(&self, TurnRef { id }: TurnRef) -> Result<TurnFiles> {
        let (_, delta) = self.load_turn(id).await?;
        Ok(TurnFiles { files: delta.files().into_iter().map(|(file, ..)| file).collect(), left_out: delta.left_out })
    }

    pub(crate) async fn turns_diff(&self, TurnDiffQuery { id, path, preview }: TurnDiffQuery) -> Result<FileDiff> {
        let _making_copies = self.turns.sweeping.read().await;
        let ((turn, delta), objects) = (self.load_turn(id).await?, self.turns.objects.clone());
        let root = (preview == Some(true)).then(|| self.tree_of_turn(&turn)).transpose()?;
        blocking(move || {
            let missing = || not_in_turn(&path);
            let Some(root) = root else {
                let (_, old, new) =
                    delta.files().into_iter().find(|(file, ..)| file.path == path).ok_or_else(missing)?;
                return compare(&objects, old, new);
            };
            let done = delta.to_reverse().iter().find(|it| shown(&it.name) == path).ok_or_else(missing)?;
            let step = Step::reversing(done, &root, &objects)?;
            let change = if step.clash.is_some() { step.change.inverse() } else { step.change };
            compare(&objects, change.before.as_ref(), change.after.as_ref())
        })
        .await
    }

    pub(crate) async fn turns_preview(&self, TurnRef { id }: TurnRef) -> Result<TurnPreview> {
        let _making_copies = self.turns.sweeping.read().await;
        let (turn, delta) = self.load_turn(id).await?;
        let Plan { steps, version } = self.plan_reversal(&turn, &delta, HashSet::new()).await?;
        Ok(TurnPreview { turn, version, files: steps.iter().map(Step::describe).collect() })
    }

    pub(crate) async fn turns_undo(self: &Arc<Self>, reversal: TurnReversal) -> Result<Turn> {
        self.reverse_turn(reversal, true).await
    }

    pub(crate) async fn turns_redo(self: &Arc<Self>, reversal: TurnReversal) -> Result<Turn> {
        self.reverse_turn(reversal, false).await
    }

    async fn reverse_turn(self: &Arc<Self>, reversal: TurnReversal, undone: bool) -> Result<Turn> {
        // Closing waits for this, so it is never left half done.
        let _in_flight = self.tasks.token();
        let (turn, _) = self.load_turn(reversal.id).await?;
        let root = self.tree_of_turn(&turn)?;
        self.human_looks_at(&turn.node);
        if self.working_since(&turn.node).is_some() {
            return Err(Error::new(Code::Busy, "The agent is in the middle of a turn. Wait for it, or stop it first."));
        }
        let _place = self.turns.queue(&root).reached().await;
        let _making_copies = self.turns.sweeping.read().await;
        // Another undo may have been ahead in the queue.
        let (turn, mut delta) = self.load_turn(turn.id).await?;
        if turn.undone == undone {
            let state = if undone { "has already been undone" } else { "has not been undone" };
            return Err(Error::new(Code::Conflict, format!("That turn {state}.")));
        }
        let changes = self.agreed_changes(&turn, &delta, reversal).await?;
        let inverse = changes.iter().map(Change::inverse).collect();
        self.write_as_human(root.clone(), changes.clone()).await?;
        delta.undoing = undone.then_some(changes);
        if let Err(error) = self.store.update_turn(turn.id, undone, &delta.saved()).await {
            // An undo that is not recorded could not be redone.
            return self.write_as_human(root, inverse).await.and(Err(error));
        }
        self.events.publish(EventBody::Turns { node: turn.node.clone() });
        Ok(Turn { undone, ..turn })
    }

    /// What to write, if the files are as the human was shown them.
    async fn agreed_changes(&self, turn: &Turn, delta: &Delta, reversal: TurnReversal) -> Result<Vec<Change>> {
        let keep: HashSet<_> = reversal.keep.into_iter().flatten().collect();
        let paths: HashSet<_> = delta.to_reverse().iter().map(|change| shown(&change.name)).collect();
        if let Some(unknown) = keep.difference(&paths).next() {
            return Err(not_in_turn(unknown));
        }
        let refuse = |why: String| Err(Error::new(Code::Conflict, format!("{why} Nothing was changed.")));
        let Plan { steps, version } = self.plan_reversal(turn, delta, keep).await?;
        if version != reversal.version {
            return refuse("A file has changed since the preview.".to_owned());
        }
        let conflicts: Vec<_> = steps.iter().filter(|it| it.clash.is_some()).map(|it| shown(&it.change.name)).collect();
        if !conflicts.is_empty() && reversal.skip_conflicts != Some(true) {
            let more = if conflicts.len() > NAMED_CONFLICTS { " and more" } else { "" };
            let named = conflicts[..conflicts.len().min(NAMED_CONFLICTS)].join(", ");
            return refuse(format!("Later changes would be lost in {named}{more}."));
        }
        let is_written = |step: &Step| !matches!(step.action(), FileAction::Conflict | FileAction::Nothing);
        Ok(steps.into_iter().filter(is_written).map(|step| step.change).collect())
    }

    async fn write_as_human(self: &Arc<Self>, root: PathBuf, changes: Vec<Change>) -> Result<()> {
        let paths: HashSet<_> = changes.iter().map(|change| root.join(&change.name)).collect();
        let canvas = self.canvas();
        let documents = canvas.nodes.iter().filter_map(|node| node.settings.document_path());
        let documents: Vec<_> = documents.map(|path| self.resolve(path)).filter(|path| paths.contains(path)).collect();
        // Otherwise a guarded file would raise an alert against an agent.
        let editing = if documents.is_empty() { None } else { Some(self.begin_editing().await?) };
        let engine = self.clone();
        blocking(move || {
            let is_bound = &|path: &_| engine.any_sandbox(|sandbox| sandbox.is_bound(path));
            Writer { root: &root, objects: &engine.turns.objects, is_bound }.apply(&changes)
        })
        .await?;
        paths.iter().for_each(|path| self.file_was_written(&Actor::Human, path));
        let Some(editing) = editing else { return Ok(()) };
        for path in documents {
            if let Err(error) = self.human_saved(&editing, &path, Snapshot::of(&path)).await {
                tracing::error!(%error);
            }
        }
        Ok(())
    }
}

fn not_in_turn(path: &str) -> Error {
    Error::not_found(format!("{path} is not one of that turn's files."))
}

fn compare(objects: &Objects, old: Option<&Version>, new: Option<&Version>) -> Result<FileDiff> {
    let load = |version: Option<&Version>| {
        version.map_or(Ok(Vec::new()), |it| objects.get(it)).map_err(|error| Error::internal("show the file", error))
    };
    let modes = old.and_then(|it| it.mode).zip(new.and_then(|it| it.mode)).filter(|(old, new)| old != new);
    let modes = modes.map(|(old, new)| (format!("{old:03o}"), format!("{new:03o}")));
    Ok(FileDiff { modes, ..diff::between(&load(old)?, &load(new)?) })
}
