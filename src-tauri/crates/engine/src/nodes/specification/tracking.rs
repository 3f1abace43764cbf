//! Notices each edit to a Specification's criteria, and who could have made it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use chrono::Utc;
use parking_lot::Mutex;
use patchbay_model::api::{NodeRef, Spec, SpecAcceptance, SpecStatus};
use patchbay_model::{Actor, Canvas, Code, Error, Kind, Node, NodeId, Reach, Result};
use patchbay_store::SavedSpec;
use tokio::sync::{MutexGuard, Notify};

use super::changes::{Blame, account_for};
use super::markdown::SpecText;
use crate::documents::{Opened, Stamp, read_text};
use crate::{Engine, blocking};

#[derive(Default)]
pub(super) struct Tracker {
    /// Held while a Specification's record is read, changed and written back.
    sightings: tokio::sync::Mutex<Sightings>,
    at_work: Mutex<Vec<Weak<str>>>,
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
    /// The agents that may have written to it since.
    suspects: BTreeSet<String>,
}

/// While this is held, the agent with this label may be writing to any file.
pub(crate) struct AtWork(#[expect(dead_code, reason = "the tracker holds it weakly")] Arc<str>);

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

    /// Call before a command is handed over: what was changed until now is not that command's doing.
    pub(crate) async fn set_to_work(&self, actor: &Actor) -> Option<AtWork> {
        let label: Arc<str> = self.as_agent(actor)?.label.into();
        self.look_at_specs(None).await;
        let mut at_work = self.specs.tracker.at_work.lock();
        at_work.retain(|it| it.strong_count() > 0);
        at_work.push(Arc::downgrade(&label));
        Some(AtWork(label))
    }

    pub(crate) async fn finish_work(&self, at_work: Option<AtWork>) {
        if at_work.is_some() {
            self.look_at_specs(None).await;
        }
    }

    /// Accounts for edits on disk to one Specification, or to all.
    pub(crate) async fn look_at_specs(&self, only: Option<&NodeId>) {
        let mut sightings = self.specs.tracker.sightings.lock().await;
        let canvas = self.canvas();
        let specs: Vec<_> = canvas.nodes.iter().filter(|node| node.kind() == Kind::Specification).collect();
        let ids: HashSet<_> = specs.iter().map(|node| &node.id).collect();
        sightings.retain(|id, _| ids.contains(id));
        let running =
            canvas.nodes.iter().filter(|node| !specs.is_empty() && node.kind() == Kind::Agent && self.is_running(node));
        let running: Vec<_> = running.collect();
        for node in specs.into_iter().filter(|node| only.is_none_or(|only| *only == node.id)) {
            if let Err(error) = self.look_at_spec(&mut sightings, &canvas, &running, node).await {
                tracing::error!(node = %node.id, %error);
            }
        }
    }

    async fn look_at_spec(
        &self,
        sightings: &mut Sightings,
        canvas: &Canvas,
        running: &[&Node],
        node: &Node,
    ) -> Result<()> {
        let (named, file) = (node.settings.document_path().unwrap_or_default(), self.file_of(node));
        let new = || Sighting {
            named: named.to_owned(),
            file: file.clone(),
            stamp: None,
            is_in_progress: false,
            suspects: BTreeSet::new(),
        };
        let last = sightings.entry(node.id.clone()).or_insert_with(new);
        if last.file != file {
            // Unless the human has chosen another file, this is the same one in a new place.
            match last.named == named || !last.file.exists() {
                true => self.store.move_spec(&self.spec_key(&last.file), &self.spec_key(&file)).await?,
                false => *last = new(),
            }
        }
        (last.named, last.file) = (named.to_owned(), file.clone());

        // An external agent's own tools cannot be told from the human's editor, so it counts only while the work is its own.
        let writers = |is_in_progress: bool| {
            let has_work =
                move |agent: &Node| is_in_progress && Reach::of(canvas, &agent.id).find(node.id.as_str()).is_ok();
            running.iter().filter(move |it| !it.is_external() || has_work(it)).map(|agent| agent.label.clone())
        };
        let stamp = Stamp::of(&file);
        let before = last.stamp.replace(stamp.clone());
        let mut suspects = std::mem::take(&mut last.suspects);
        if before.as_ref() != Some(&stamp) || !stamp.exists() || !stamp.is_settled() {
            let at_work: Vec<_> = self.specs.tracker.at_work.lock().iter().filter_map(Weak::upgrade).collect();
            suspects.extend(at_work.iter().map(|label| label.to_string()).chain(writers(last.is_in_progress)));
            let path = file.clone();
            let Ok(text) = blocking(move || read_text(&path)).await else {
                last.suspects = suspects;
                if !stamp.exists() && before.is_none_or(|before| before.exists()) {
                    self.specs.tracker.gone.lock().push(node.id.clone());
                    self.specs_may_have_changed();
                }
                return Ok(());
            };
            let text = SpecText::new(&text);
            // What happened before the first look, such as while the workspace was closed, was the human's doing.
            let agents = suspects.into_iter().filter(|_| before.is_some()).collect();
            let (old, new) = self.record_after(&file, &text, &Blame { agents, is_certain: false }).await?;
            if old != new {
                self.save_record(&file, &new).await?;
            }
            last.is_in_progress = text.status() == Ok(SpecStatus::InProgress);
        }
        last.suspects = writers(last.is_in_progress).collect();
        Ok(())
    }

    /// The file's record as it is, and as it would be with this text.
    async fn record_after(&self, file: &Path, text: &SpecText<'_>, blame: &Blame) -> Result<(SavedSpec, SavedSpec)> {
        let old = self.store.spec(&self.spec_key(file)).await?;
        let mut new = SavedSpec { id: text.id().map(str::to_owned), claims: text.claims(), ..old.clone() };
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
        opened: &Opened,
        text: &str,
    ) -> Result<Option<Writing<'_>>> {
        let Some(node) = self.specs_of(&opened.path).pop() else { return Ok(None) };
        self.look_at_specs(Some(&node)).await;
        let (sightings, text) = (self.specs.tracker.sightings.lock().await, SpecText::new(text));
        let agents = Vec::from_iter(self.as_agent(actor).map(|agent| agent.label));
        let (_, record) = self.record_after(&opened.path, &text, &Blame { agents, is_certain: true }).await?;
        let was_done =
            opened.content.as_ref().is_some_and(|old| SpecText::new(&old.text).status() == Ok(SpecStatus::Done));
        if *actor != Actor::Human && !was_done && text.status() == Ok(SpecStatus::Done) {
            self.check_may_be_done(&opened.path, &text, record.changes.len()).await?;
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
