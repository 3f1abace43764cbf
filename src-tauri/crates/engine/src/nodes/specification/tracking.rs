//! Notices each edit to a Specification's criteria, and who could have made it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::Utc;
use parking_lot::Mutex;
use patchbay_model::api::{NodeRef, Spec, SpecAcceptance, SpecStatus};
use patchbay_model::{Actor, Canvas, Code, Error, Kind, Node, NodeId, Result};
use patchbay_store::SavedSpec;
use tokio::sync::{MutexGuard, Notify};

use super::changes::{Blame, account_for};
use super::markdown::SpecText;
use crate::documents::{Content, Stamp, read_text};
use crate::{Engine, blocking};

#[derive(Default)]
pub(super) struct Tracker {
    /// Held while a Specification's record is read, changed and written back.
    sightings: tokio::sync::Mutex<Sightings>,
    /// Those whose files have gone missing, and have yet to be looked for.
    gone: Mutex<Vec<NodeId>>,
    look_again: Notify,
}

type Sightings = HashMap<NodeId, Sighting>;

/// A node's file at the last look.
pub(crate) struct Sighting {
    /// The node's path as it was given, and where that led.
    named: String,
    file: PathBuf,
    stamp: Option<Stamp>,
    is_in_progress: bool,
    /// The agents that may have written to it while it could not be read.
    suspects: BTreeSet<String>,
    /// Those whose programs were running. One that has ended since may have written to it first.
    hosted: BTreeSet<String>,
}

/// A write through Patchbay to a Specification's file, which has been allowed and has yet to be made.
pub(crate) struct Writing<'a> {
    _sightings: MutexGuard<'a, Sightings>,
    record: SavedSpec,
}

impl Engine {
    pub(crate) fn specs_may_have_changed(&self) {
        self.specs.tracker.look_again.notify_one();
    }

    /// Call before any agent has started.
    pub(crate) async fn watch_specs(self: &Arc<Self>) {
        self.look_at_specs(None).await;
        let engine = self.clone();
        self.spawn_until_closed(async move {
            loop {
                engine.specs.tracker.look_again.notified().await;
                engine.look_at_specs(None).await;
                let gone = std::mem::take(&mut *engine.specs.tracker.gone.lock());
                for node in gone {
                    engine.follow_if_moved(&node).await;
                }
            }
        });
    }

    /// Accounts for edits on disk to one Specification, or to all.
    pub(crate) async fn look_at_specs(&self, only: Option<&NodeId>) {
        let mut sightings = self.specs.tracker.sightings.lock().await;
        let canvas = self.canvas();
        let specs: Vec<_> = canvas.nodes.iter().filter(|node| node.kind() == Kind::Specification).collect();
        let ids: HashSet<_> = specs.iter().map(|node| &node.id).collect();
        sightings.retain(|id, _| ids.contains(id));
        let hosted = self.hosted_agents(&canvas).take_while(|_| !specs.is_empty()).map(|it| it.label.clone()).collect();
        for node in specs.into_iter().filter(|node| only.is_none_or(|only| *only == node.id)) {
            if let Err(error) = self.look_at_spec(&mut sightings, &canvas, &hosted, node).await {
                tracing::error!(node = %node.id, %error);
            }
        }
    }

    async fn look_at_spec(
        &self,
        sightings: &mut Sightings,
        canvas: &Canvas,
        hosted: &BTreeSet<String>,
        node: &Node,
    ) -> Result<()> {
        let (named, file) = (node.settings.document_path().unwrap_or_default(), self.file_of(node));
        let new = || Sighting {
            named: named.to_owned(),
            file: file.clone(),
            stamp: None,
            is_in_progress: false,
            suspects: BTreeSet::new(),
            hosted: BTreeSet::new(),
        };
        let last = sightings.entry(node.id.clone()).or_insert_with(new);
        if last.file != file && !self.carry_record(last, named, &file).await? {
            *last = new();
        }
        (last.named, last.file) = (named.to_owned(), file.clone());

        let stamp = Stamp::of(&file);
        let before = last.stamp.replace(stamp.clone());
        let ended = &std::mem::replace(&mut last.hosted, hosted.clone()) - hosted;
        if before.as_ref() != Some(&stamp) || !stamp.exists() || !stamp.is_settled() {
            last.suspects.extend(ended);
            last.suspects.extend(self.suspects(canvas, node, last.is_in_progress).await);
            let path = file.clone();
            let Ok(text) = blocking(move || read_text(&path)).await else {
                if !stamp.exists() && before.is_none_or(|before| before.exists()) {
                    self.specs.tracker.gone.lock().push(node.id.clone());
                    self.specs_may_have_changed();
                }
                return Ok(());
            };
            let text = SpecText::new(&text);
            // What happened before the first look, such as while the workspace was closed, was the human's doing.
            let agents = std::mem::take(&mut last.suspects).into_iter().filter(|_| before.is_some()).collect();
            let (old, new) = self.record_after(&file, &text, &Blame { agents, is_certain: false }).await?;
            if old != new {
                self.save_record(&file, &new).await?;
            }
            last.is_in_progress = text.status() == Ok(SpecStatus::InProgress);
        }
        Ok(())
    }

    /// Moves the record to `file`, unless the human has pointed the node at another Specification.
    async fn carry_record(&self, last: &Sighting, named: &str, file: &Path) -> Result<bool> {
        let (from, to) = (self.spec_key(&last.file), self.spec_key(file));
        let (mut moved, there) = (self.store.spec(&from).await?, self.store.spec(&to).await?);
        let is_another = there != SavedSpec::default() && (there.id.is_none() || there.id != moved.id);
        if last.named != named && (last.file.exists() || is_another) {
            return Ok(false);
        }
        // A second node for the same file has already carried it.
        if moved != SavedSpec::default() {
            moved.changes.extend(there.changes);
            self.store.move_spec(&from, &to).await?;
            self.store.save_spec(&to, &moved).await?;
        }
        Ok(true)
    }

    /// The file's record as it is, and as it would be with this text.
    async fn record_after(&self, file: &Path, text: &SpecText<'_>, blame: &Blame) -> Result<(SavedSpec, SavedSpec)> {
        let old = self.store.spec(&self.spec_key(file)).await?;
        let mut new = SavedSpec { id: text.id(), claims: text.claims(), ..old.clone() };
        account_for(&mut new.changes, &old.claims, &new.claims, blame, Utc::now());
        Ok((old, new))
    }

    async fn save_record(&self, file: &Path, record: &SavedSpec) -> Result<()> {
        self.store.save_spec(&self.spec_key(file), record).await.map(|()| self.publish_spec(file))
    }

    pub(super) async fn change_record(
        &self,
        file: &Path,
        change: impl FnOnce(&mut SavedSpec) -> Result<()>,
    ) -> Result<()> {
        let _sightings = self.specs.tracker.sightings.lock().await;
        let mut record = self.store.spec(&self.spec_key(file)).await?;
        change(&mut record)?;
        self.save_record(file, &record).await
    }

    /// Call before writing any file, through whichever node. `None` if it is no Specification's.
    pub(crate) async fn begin_writing(
        &self,
        actor: &Actor,
        file: &Path,
        old: Option<&Content>,
        text: &str,
    ) -> Result<Option<Writing<'_>>> {
        let Some(node) = self.specs_of(file).pop() else { return Ok(None) };
        self.look_at_specs(Some(&node)).await;
        let (sightings, text) = (self.specs.tracker.sightings.lock().await, SpecText::new(text));
        let agents = Vec::from_iter(self.as_agent(actor).map(|agent| agent.label));
        let (_, record) = self.record_after(file, &text, &Blame { agents, is_certain: true }).await?;
        let was_done = old.is_some_and(|old| SpecText::new(&old.text).status() == Ok(SpecStatus::Done));
        if *actor != Actor::Human && !was_done && text.status() == Ok(SpecStatus::Done) {
            self.check_may_be_done(file, &text, record.changes.len()).await?;
            // That can take long enough for the human to have saved.
            if read_text(file).ok().as_ref() != old.map(|old| &old.text) {
                return Err(Error::new(
                    Code::Conflict,
                    format!("{} has just changed. Read it, then try again.", file.display()),
                ));
            }
        }
        Ok(Some(Writing { _sightings: sightings, record }))
    }

    pub(crate) async fn finish_writing(&self, file: &Path, writing: Option<Writing<'_>>) -> Result<()> {
        match writing {
            Some(writing) => self.save_record(file, &writing.record).await,
            None => Ok(()),
        }
    }

    pub(crate) async fn specs_accept(
        self: &Arc<Self>,
        SpecAcceptance { node, changes }: SpecAcceptance,
    ) -> Result<Spec> {
        let file = self.open_spec(&Actor::Human, node.as_str()).await?.path;
        let accept = |record: &mut SavedSpec| {
            for shown in &changes {
                let index =
                    record.changes.iter().position(|it| (&it.before, &it.after) == (&shown.before, &shown.after));
                let outdated = || Error::new(Code::Conflict, "A criterion has changed again, so nothing was accepted.");
                record.changes.remove(index.ok_or_else(outdated)?);
            }
            Ok(())
        };
        self.change_record(&file, accept).await?;
        self.specs_get(NodeRef { node }).await
    }
}
