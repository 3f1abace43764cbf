//! When a turn begins and ends: by the agent's status if it has one, and otherwise by its prompts and tool calls.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant, SystemTime};

use chrono::Utc;
use futures_util::future::join_all;
use patchbay_model::api::{AgentState, Timestamp, Turn, TurnSummary};
use patchbay_model::{Actor, Error, EventBody, NodeId, Result};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::Place;
use super::delta::Delta;
use super::others::Others;
use super::snapshot::Snapshot;
use crate::workspace::short_path;
use crate::{Engine, blocking};

/// Without a status, a turn is over after this long with no call, no run and no output.
const QUIET: Duration = Duration::from_secs(20);
/// A program that has printed something as lately as this is at work, even if the human looks.
const STILL: Duration = Duration::from_secs(1);
/// How long a call or a message waits for the snapshot. It is well within a client's patience.
const HOLD: Duration = Duration::from_secs(20);
/// How long the human's Enter does. The model's own delay gives the snapshot more.
const HOLD_FOR_KEY: Duration = Duration::from_millis(750);
/// How long before its report an agent may have begun.
const REPORT_LAG: Duration = Duration::from_millis(300);
const CLOSING_TIME: Duration = Duration::from_secs(5);
const SAMPLE: usize = 3;
const NAMED_LEFT_OUT: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// A prompt was submitted. Unless work follows, it was no turn.
    Prompt,
    Activity,
    Status,
}

/// A turn in progress.
pub(super) struct Open {
    pub root: PathBuf,
    pub others: Others,
    basis: Basis,
    started_at: Timestamp,
    before: Arc<Before>,
    /// Each tool call in flight holds a copy.
    calls: Arc<()>,
    active_at: Instant,
}

#[derive(Default)]
struct Before {
    snapshot: OnceLock<Result<Arc<Snapshot>>>,
    taken: CancellationToken,
    /// When the agent was let go, if that was before the snapshot was done.
    unheld: OnceLock<SystemTime>,
}

impl Before {
    async fn hold(&self, patience: Duration) {
        if timeout(patience, self.taken.cancelled()).await.is_err() {
            self.unheld.get_or_init(SystemTime::now);
        }
    }
}

/// While this is held, the agent's turn does not end for being quiet.
pub(crate) struct InCall(#[expect(dead_code, reason = "`Open` counts the copies")] Option<Arc<()>>);

impl Engine {
    /// Called before a prompt reaches an agent, so that the snapshot is ahead of the CLI's own edit tools.
    pub(crate) async fn agent_about_to_work(self: &Arc<Self>, agent: &NodeId) {
        self.prompted(agent, HOLD).await;
    }

    /// Called before the human's Enter reaches an agent.
    pub(super) async fn agent_may_be_prompted(self: &Arc<Self>, agent: &NodeId) {
        self.prompted(agent, HOLD_FOR_KEY).await;
    }

    async fn prompted(self: &Arc<Self>, agent: &NodeId, patience: Duration) {
        // After a first Enter, work may have begun that is not reported yet.
        let is_fresh = |open: &Open| open.basis == Basis::Prompt && open.active_at.elapsed() < STILL;
        self.end_turn_if(agent, |open| !is_fresh(open) && !self.is_at_work(agent, open));
        let basis = if self.agents.state(agent) == AgentState::Unknown { Basis::Activity } else { Basis::Prompt };
        if let Some((before, _)) = self.join_turn(agent, basis) {
            before.hold(patience).await;
        }
    }

    /// Holds a call that can write until the snapshot is done.
    pub(crate) async fn agent_calls_tool(self: &Arc<Self>, agent: &NodeId, can_write: bool) -> InCall {
        if !can_write {
            self.warm_up(agent);
            self.turns.open.lock().get_mut(agent).into_iter().for_each(|open| open.active_at = Instant::now());
            return InCall(None);
        }
        let Some((before, call)) = self.join_turn(agent, Basis::Activity) else { return InCall(None) };
        before.hold(HOLD).await;
        InCall(Some(call))
    }

    /// For an agent whose turns Patchbay itself runs: holds a call that can write until the snapshot is done.
    pub(crate) async fn begin_own_writes(self: &Arc<Self>, agent: &NodeId) {
        if let Some((before, _)) = self.join_turn(agent, Basis::Status) {
            before.hold(HOLD).await;
        }
    }

    /// Ends what `begin_own_writes` began. `None` if nothing has changed.
    pub(crate) async fn end_own_writes(&self, agent: &NodeId) -> Option<Turn> {
        let (open, place) = self.take_turn(agent, |_| true)?;
        self.record_turn(agent, open, place).await
    }

    pub(crate) fn follow_turn(self: &Arc<Self>, agent: &NodeId, to: AgentState) {
        match to {
            AgentState::Working => {
                let is_unannounced = !self.turns.open.lock().contains_key(agent);
                if let Some((before, _)) = self.join_turn(agent, Basis::Status).filter(|_| is_unannounced) {
                    before.unheld.get_or_init(|| SystemTime::now() - REPORT_LAG);
                }
            }
            AgentState::NeedsYou => {}
            AgentState::Idle => {
                self.end_turn_if(agent, |open| open.basis == Basis::Status);
                self.warm_up(agent);
            }
            AgentState::Exited | AgentState::Starting => self.end_turn_if(agent, |open| {
                // It may have worked and crashed before its report was read.
                open.basis = Basis::Activity;
                true
            }),
            AgentState::Unknown => {
                if let Some(open) = self.turns.open.lock().get_mut(agent) {
                    open.basis = Basis::Activity;
                    self.events.publish(EventBody::Turns { node: agent.clone() });
                }
            }
        }
    }

    /// Begins a turn, unless one is in progress.
    fn join_turn(self: &Arc<Self>, agent: &NodeId, basis: Basis) -> Option<(Arc<Before>, Arc<()>)> {
        let root = self.tree_of_agent(agent)?;
        self.end_turn_if(agent, |open| open.root != root);
        let mut all = self.turns.open.lock();
        let was = all.get(agent).map(|open| open.basis);
        let open = all.entry(agent.clone()).or_insert_with(|| self.begin_turn(agent, root, basis));
        if basis == Basis::Status || open.basis == Basis::Prompt {
            open.basis = basis;
        }
        open.active_at = Instant::now();
        if open.basis != Basis::Prompt && was.is_none_or(|was| was == Basis::Prompt) {
            self.events.publish(EventBody::Turns { node: agent.clone() });
        }
        Some((open.before.clone(), open.calls.clone()))
    }

    fn begin_turn(self: &Arc<Self>, agent: &NodeId, root: PathBuf, basis: Basis) -> Open {
        let (engine, place, before) = (self.clone(), self.turns.queue(&root), Arc::new(Before::default()));
        let (tree, slot, taken) = (root.clone(), before.clone(), before.taken.clone().drop_guard());
        self.spawn_until_closed(async move {
            let (_taken, place) = (taken, place.reached().await);
            let _ = slot.snapshot.set(engine.take_snapshot(&place, &tree, None).await);
        });
        self.spawn_until_closed(self.clone().end_when_quiet(agent.clone(), Arc::downgrade(&before)));
        let others = self.others_running_in(&root, agent);
        Open { root, others, basis, started_at: Utc::now(), before, calls: Arc::default(), active_at: Instant::now() }
    }

    fn is_at_work(&self, agent: &NodeId, open: &Open) -> bool {
        open.basis == Basis::Status
            || Arc::strong_count(&open.calls) > 1
            || self.runs.has_any_of(&Actor::Node(agent.clone()))
    }

    /// Whether a program with no status is still printing.
    fn is_printing(&self, agent: &NodeId) -> bool {
        let pty = self.canvas().node(agent).and_then(|node| self.known_pty(node));
        self.agents.state(agent) == AgentState::Unknown
            && pty.is_ok_and(|pty| pty.terminal.still_for().is_some_and(|time| time < STILL))
    }

    async fn end_when_quiet(self: Arc<Self>, agent: NodeId, turn: Weak<Before>) {
        while turn.strong_count() > 0 {
            sleep(STILL).await;
            let (is_printing, is_removed) = (self.is_printing(&agent), self.canvas().node(&agent).is_err());
            self.end_turn_if(&agent, |open| {
                if is_printing || self.is_at_work(&agent, open) {
                    open.active_at = Instant::now();
                }
                is_removed || open.active_at.elapsed() >= QUIET
            });
        }
    }

    /// The human wants to see what the agent has done. If it has no status and is doing nothing, that ends its turn.
    pub(super) fn human_looks_at(self: &Arc<Self>, agent: &NodeId) {
        if !self.is_printing(agent) {
            self.end_turn_if(agent, |open| open.basis == Basis::Activity && !self.is_at_work(agent, open));
        }
    }

    pub(super) fn working_since(&self, agent: &NodeId) -> Option<Timestamp> {
        self.turns.open.lock().get(agent).filter(|open| open.basis != Basis::Prompt).map(|open| open.started_at)
    }

    fn end_turn_if(self: &Arc<Self>, agent: &NodeId, is_over: impl FnOnce(&mut Open) -> bool) {
        if let Some((open, place)) = self.take_turn(agent, is_over) {
            let (engine, agent) = (self.clone(), agent.clone());
            self.spawn_until_closed(async move { drop(engine.record_turn(&agent, open, place).await) });
        }
    }

    fn take_turn(&self, agent: &NodeId, is_over: impl FnOnce(&mut Open) -> bool) -> Option<(Open, Place)> {
        let mut all = self.turns.open.lock();
        is_over(all.get_mut(agent)?).then_some(())?;
        let mut ended = all.remove(agent).filter(|open| open.basis != Basis::Prompt)?;
        for (other, open) in all.iter_mut().filter(|(_, it)| it.basis != Basis::Prompt && it.root == ended.root) {
            self.note_writer(&mut ended.others, &Actor::Node(other.clone()), None);
            self.note_writer(&mut open.others, &Actor::Node(agent.clone()), None);
        }
        let place = self.turns.queue(&ended.root);
        Some((ended, place))
    }

    /// Records the turns in progress, as far as they have got.
    pub(crate) async fn end_all_turns(&self) {
        let agents: Vec<_> = self.turns.open.lock().keys().cloned().collect();
        let ended = agents.iter().filter_map(|agent| Some((agent, self.take_turn(agent, |_| true)?)));
        let recorded = join_all(ended.map(|(agent, (open, place))| self.record_turn(agent, open, place)));
        let roots: Vec<_> = self.turns.trees.lock().keys().cloned().collect();
        let settled = join_all(roots.iter().map(|root| self.turns.settled(root)));
        if timeout(CLOSING_TIME, async { tokio::join!(recorded, settled) }).await.is_err() {
            tracing::warn!("a snapshot was not finished");
        }
    }

    async fn record_turn(&self, agent: &NodeId, open: Open, place: Place) -> Option<Turn> {
        let (ended_at, place) = (Utc::now(), place.reached().await);
        let compare = async {
            let missing = || Err(Error::internal("take a snapshot", "Patchbay was closed."));
            let (before, unheld) =
                (open.before.snapshot.get().cloned().unwrap_or_else(missing)?, open.before.unheld.get().copied());
            let after = self.take_snapshot(&place, &open.root, Some(before.clone())).await?;
            blocking(move || Ok((Delta::between(&before, &after, unheld), after))).await
        };
        // Until the turn is recorded, only the snapshots keep their copies from being swept.
        let (mut delta, _after, problem) = match compare.await {
            Ok((delta, after)) => (delta, Some(after), None),
            Err(error) => (Delta::default(), None, Some(error.message)),
        };
        let mut turn = None;
        if delta.is_worth_keeping() || problem.is_some() {
            let files: Vec<_> = delta.files().into_iter().map(|(file, ..)| file.path).collect();
            let summary = TurnSummary {
                root: short_path(&open.root, &self.root),
                started_at: open.started_at,
                ended_at,
                file_count: files.len(),
                sample: files.iter().take(SAMPLE).cloned().collect(),
                left_out_count: delta.left_out.len(),
                others: open.others.among(&files),
                problem,
            };
            delta.left_out.truncate(NAMED_LEFT_OUT);
            match self.store.add_turn(agent, &summary, &delta.saved()).await {
                Ok(id) => turn = Some(Turn { id, node: agent.clone(), undone: false, summary }),
                Err(error) => tracing::error!(%agent, %error),
            }
        }
        self.events.publish(EventBody::Turns { node: agent.clone() });
        self.turns.sweep_wanted.notify_one();
        turn
    }
}
