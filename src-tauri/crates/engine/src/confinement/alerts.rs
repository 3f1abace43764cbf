//! Notices a change to a guarded file that nothing stopped, and lets the human take it back.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use parking_lot::Mutex;
use patchbay_guard::canonical;
use patchbay_model::api::{Alert, AlertRef, Empty, FileChange};
use patchbay_model::{AlertId, Code, Error, EventBody, Gap, Kind, Node, NodeId, Reach, Result};
use patchbay_store::SavedAlert;

use super::enforcement::Assessment;
use crate::canvas::Editing;
use crate::documents::{Snapshot, Stamp};
use crate::{Engine, blocking};

const PACE: Duration = Duration::from_secs(1);
const MAX_DIFF_BYTES: usize = 256 * 1024;
/// After this the diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// By node. It changes only while the caller is the one editing, so the human's own save is never taken for another's.
#[derive(Default)]
pub(super) struct Watched(Mutex<BTreeMap<NodeId, Watch>>);

struct Watch {
    /// The node's path as it was given, and where that led when `original` was read.
    named: String,
    real: PathBuf,
    /// The last contents that no agent can have had a hand in.
    original: Snapshot,
    stamp: Option<Stamp>,
    /// The agents that could have changed it since the last look.
    suspects: BTreeSet<NodeId>,
    /// With the contents that it shows.
    alert: Option<(Alert, Snapshot)>,
}

/// The running agents that could get past their guardrail on one document.
#[derive(Default)]
struct Exposure {
    now: BTreeSet<NodeId>,
    /// Leaving out those that were kept out until the file itself was replaced or deleted.
    all_along: BTreeSet<NodeId>,
}

impl Engine {
    pub(crate) async fn load_alerts(&self) -> Result<()> {
        for SavedAlert { node, path, agents, original } in self.store.alerts().await? {
            let named = self.canvas().node(&node)?.settings.document_path().unwrap_or_default().to_owned();
            let (original, suspects) =
                (original.map_or(Snapshot::Missing, Snapshot::Bytes), agents.into_iter().collect());
            let watch = Watch { named, real: path.into(), original, stamp: None, suspects, alert: None };
            self.confinement.watched.0.lock().entry(node).or_insert(watch);
        }
        Ok(())
    }

    /// Looks whenever the files may have changed. One that keeps changing has its alert renewed at an even pace.
    pub(crate) async fn keep_looking_at_guarded_files(self: Arc<Self>) {
        loop {
            self.confinement.look_again.notified().await;
            self.refresh_enforcement();
            let Ok(editing) = self.begin_editing().await else { return };
            self.look_at_guarded_files(&editing).await;
            drop(editing);
            if self.confinement.watched.0.lock().values().any(|watch| watch.alert.is_some()) {
                tokio::time::sleep(PACE).await;
            }
        }
    }

    pub(crate) fn guarded_files_may_have_changed(&self) {
        self.confinement.look_again.notify_one();
    }

    /// Compares each guarded file with what it held, and raises or ends alerts.
    pub(crate) async fn look_at_guarded_files(self: &Arc<Self>, _: &Editing<'_>) {
        let canvas = self.canvas();
        let is_guarding = canvas.connections.iter().any(|wire| wire.enforcement.is_some())
            || canvas.nodes.iter().any(Node::is_reviewer);
        if !is_guarding && self.confinement.watched.0.lock().is_empty() {
            return;
        }
        let engine = self.clone();
        let record = async {
            for (ended, raised) in blocking(move || Ok(engine.compare_guarded_files())).await? {
                match (&ended, raised.as_ref()) {
                    (Some(old), Some(new)) if old.agents == new.agents => {}
                    (_, Some(alert)) => self.store.save_alert(self.saved(alert)).await?,
                    (Some(alert), None) => self.store.remove_alert(&alert.node).await?,
                    (None, None) => {}
                }
                ended.into_iter().for_each(|alert| self.events.publish(EventBody::AlertEnded { id: alert.id }));
                raised.into_iter().for_each(|alert| self.events.publish(EventBody::Alert { alert: alert.into() }));
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = record.await {
            tracing::error!(%error);
        }
    }

    fn saved(&self, Alert { node, path, agents, .. }: &Alert) -> SavedAlert {
        let original =
            self.confinement.watched.0.lock().get(node).and_then(|it| it.original.bytes().map(<[u8]>::to_vec));
        SavedAlert { node: node.clone(), path: path.clone(), agents: agents.clone(), original }
    }

    fn exposures(&self) -> BTreeMap<NodeId, Exposure> {
        let (canvas, mut exposures) = (self.canvas(), BTreeMap::<_, Exposure>::new());
        let mut assessment = Assessment::new(self, &canvas);
        for agent in canvas.nodes.iter().filter(|node| node.kind() == Kind::Agent) {
            for document in Reach::of(&canvas, &agent.id).guarded_documents() {
                let exposure = exposures.entry(document.id.clone()).or_default();
                let gaps = if self.is_running(agent) { assessment.gaps(agent, document) } else { Vec::new() };
                let is_older = |gap: &Gap| !matches!(gap, Gap::FileReplaced { .. } | Gap::FileMissing);
                exposure.now.extend((!gaps.is_empty()).then(|| agent.id.clone()));
                exposure.all_along.extend(gaps.iter().any(is_older).then(|| agent.id.clone()));
            }
        }
        exposures
    }

    /// Each alert that has ended, with the one that takes its place.
    fn compare_guarded_files(&self) -> Vec<(Option<Alert>, Option<Alert>)> {
        let (canvas, mut exposures, mut news) = (self.canvas(), self.exposures(), Vec::new());
        let named = |id: &NodeId| canvas.node(id).ok()?.settings.document_path();
        let mut watched = self.confinement.watched.0.lock();
        // A change that has not been answered for outlasts its guardrail.
        let is_wanted = |id: &NodeId, watch: &Watch| {
            named(id) == Some(&watch.named)
                && (exposures.contains_key(id) || watch.alert.is_some() || watch.stamp.is_none())
        };
        let dropped = watched.extract_if(.., |id, watch| !is_wanted(id, watch));
        news.extend(dropped.map(|(_, watch)| (watch.alert.map(|(alert, _)| alert), None)));
        for (id, named) in exposures.keys().filter_map(|id| Some((id, named(id)?))) {
            watched.entry(id.clone()).or_insert_with(|| Watch::new(named, self.resolve(named)));
        }
        for (id, watch) in watched.iter_mut() {
            let Exposure { now, all_along } = exposures.remove(id).unwrap_or_default();
            watch.suspects.extend(all_along);
            news.extend(watch.compare(id, self.resolve(&watch.named)));
            watch.suspects = now;
        }
        news
    }

    /// A save is no answer to an alert: the contents from before it are kept until there is one.
    pub(crate) async fn human_saved(&self, editing: &Editing<'_>, file: &Path, contents: Snapshot) -> Result<()> {
        let has_alert = self.confinement.watched.0.lock().values().any(|it| it.alert.is_some() && it.real == file);
        if has_alert { Ok(()) } else { self.accept_contents(editing, file, contents).await }
    }

    /// Takes what a file holds now as the human's own.
    async fn accept_contents(&self, _: &Editing<'_>, file: &Path, contents: Snapshot) -> Result<()> {
        let mut ended = Vec::new();
        for watch in self.confinement.watched.0.lock().values_mut().filter(|it| self.resolve(&it.named) == file) {
            (watch.real, watch.original, watch.stamp) = (file.to_owned(), contents.clone(), Some(Stamp::default()));
            ended.extend(watch.alert.take());
        }
        for (alert, _) in ended {
            self.store.remove_alert(&alert.node).await?;
            self.events.publish(EventBody::AlertEnded { id: alert.id });
        }
        // The file may already have changed again.
        self.guarded_files_may_have_changed();
        Ok(())
    }

    pub(crate) async fn alerts_list(&self, _: Empty) -> Result<Vec<Alert>> {
        let watched = self.confinement.watched.0.lock();
        Ok(watched.values().filter_map(|watch| Some(watch.alert.as_ref()?.0.clone())).collect())
    }

    /// Reads from the alert's watch, provided that the file is still as the alert showed it.
    async fn answering<T>(
        self: &Arc<Self>,
        editing: &Editing<'_>,
        id: &AlertId,
        read: impl FnOnce(&Watch, &Snapshot) -> T,
    ) -> Result<T> {
        self.look_at_guarded_files(editing).await;
        let watched = self.confinement.watched.0.lock();
        let found = watched
            .values()
            .find_map(|it| it.alert.as_ref().filter(|(alert, _)| alert.id == *id).map(|(_, now)| (it, now)));
        let gone =
            || Error::not_found("That alert has been answered, or the file has changed again. Nothing was done.");
        found.map(|(watch, now)| read(watch, now)).ok_or_else(gone)
    }

    pub(crate) async fn alerts_accept(self: &Arc<Self>, AlertRef { id }: AlertRef) -> Result<Empty> {
        let editing = self.begin_editing().await?;
        let (file, now) = self.answering(&editing, &id, |watch, now| (self.resolve(&watch.named), now.clone())).await?;
        self.accept_contents(&editing, &file, now).await.map(|()| Empty {})
    }

    pub(crate) async fn alerts_restore(self: &Arc<Self>, AlertRef { id }: AlertRef) -> Result<Empty> {
        let editing = self.begin_editing().await?;
        let read = |watch: &Watch, _: &Snapshot| (watch.named.clone(), watch.real.clone(), watch.original.clone());
        let (named, real, original) = self.answering(&editing, &id, read).await?;
        let (file, contents, in_place) =
            (real.clone(), original.clone(), self.any_sandbox(|sandbox| sandbox.is_bound(&real)));
        blocking(move || restore(&file, &contents, in_place)).await?;
        match self.resolve(&named) {
            now if now == real => self.accept_contents(&editing, &real, original).await.map(|()| Empty {}),
            now => Err(moved(Path::new(&named), &now)),
        }
    }
}

impl Watch {
    fn new(named: &str, real: PathBuf) -> Self {
        let (stamp, original) = (Some(Stamp::of(&real)), Snapshot::of(&real));
        Self { named: named.to_owned(), real, original, stamp, suspects: BTreeSet::new(), alert: None }
    }

    /// If there is news: the alert that has ended, and the one that is raised.
    fn compare(&mut self, node: &NodeId, file: PathBuf) -> Option<(Option<Alert>, Option<Alert>)> {
        let stamp = Stamp::of(&file);
        let was_saved = self.stamp.is_none();
        if self.stamp.replace(stamp.clone()).is_some_and(|old| old == stamp && stamp.is_settled()) {
            return None;
        }
        let now = Snapshot::of(&file);
        if self.alert.as_ref().is_some_and(|(_, shown)| *shown == now) {
            return None;
        }
        let ended = self.alert.take().map(|(alert, _)| alert);
        let agents: BTreeSet<_> = ended.iter().flat_map(|alert| &alert.agents).chain(&self.suspects).cloned().collect();
        let (diff, truncated) = diff(&self.original, &now);
        let change = match (&self.original, &now) {
            (Snapshot::Missing, _) => FileChange::Created,
            (_, Snapshot::Missing) => FileChange::Deleted,
            _ => FileChange::Modified,
        };
        let (path, at) = (self.real.to_string_lossy().into_owned(), Utc::now());
        let alert = Alert {
            id: AlertId::generate(),
            node: node.clone(),
            agents: agents.into_iter().collect(),
            path,
            change,
            diff,
            truncated,
            at,
        };
        if now == self.original || alert.agents.is_empty() || matches!(self.original, Snapshot::Unreadable(_)) {
            (self.real, self.original) = (file, now);
            // One from before the app started has only its record to end.
            return ended.or(was_saved.then_some(alert)).map(|ended| (Some(ended), None));
        }
        self.alert = Some((alert.clone(), now));
        Some((ended, Some(alert)))
    }
}

fn diff(before: &Snapshot, after: &Snapshot) -> (String, bool) {
    let Some((before, after)) = before.text().zip(after.text()).filter(|(a, b)| a != b) else {
        return Default::default();
    };
    let mut diff =
        similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after).unified_diff().to_string();
    let is_long = diff.len() > MAX_DIFF_BYTES;
    diff.truncate(diff.floor_char_boundary(MAX_DIFF_BYTES));
    (diff, is_long)
}

fn moved(named: &Path, now: &Path) -> Error {
    let (named, now) = (named.display(), now.display());
    Error::new(
        Code::Conflict,
        format!("A link now leads from {named} to {now}, which was left alone. Mend the link first."),
    )
}

/// A link in the file's place is removed, never followed.
fn restore(file: &Path, original: &Snapshot, in_place: bool) -> Result<()> {
    if let Some(folder) = file.parent().filter(|folder| canonical(folder) != *folder) {
        return Err(moved(folder, &canonical(folder)));
    }
    let failed = |error| Error::internal(format_args!("restore {}", file.display()), error);
    if file.symlink_metadata().is_ok_and(|now| !now.is_file() || original.bytes().is_none()) {
        fs::remove_file(file).map_err(failed)?;
    }
    original.bytes().map_or(Ok(()), |bytes| crate::documents::write_file(file, bytes, in_place)).map_err(failed)
}
