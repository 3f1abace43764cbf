//! Takes one attempt to its target, and records what became of it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::{Attempt, AttemptState, Cause, Run, RunLimit, RunStatus, Timestamp};
use patchbay_model::{Actor, Canvas, Error, Kind, Node, NodeId, Result};
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::canvas::Editing;
use crate::runs::Order;

/// How long an attempt waits for the line.
const LINE_WAIT: Duration = Duration::from_secs(24 * 3600);
const PROMPT_RECHECK: Duration = Duration::from_millis(500);

/// Those that are not over, by id.
#[derive(Default)]
pub(super) struct Attempts(Mutex<HashMap<u32, Followed>>);

struct Followed {
    schedule: NodeId,
    /// Until it has the line.
    withdraw: Option<CancellationToken>,
}

struct Delivery {
    engine: Arc<Engine>,
    schedule: Node,
    target: Node,
    attempt: Attempt,
    withdrawn: CancellationToken,
}

impl Engine {
    pub(super) fn new_attempt(&self, state: AttemptState, due: Option<Timestamp>) -> Attempt {
        Attempt {
            id: 0,
            state,
            due,
            count: 1,
            at: self.schedules.clock.now(),
            run: None,
            exit_code: None,
            reason: None,
        }
    }

    /// Stores it before anything is run, so a crash can lose an occurrence but never repeat one.
    pub(super) async fn record_attempt(
        &self,
        _: &Editing<'_>,
        schedule: &NodeId,
        due: Option<Timestamp>,
        through: Option<Timestamp>,
    ) -> Result<Option<Attempt>> {
        let is_waiting =
            |it: &Followed| it.schedule == *schedule && it.withdraw.as_ref().is_some_and(|it| !it.is_cancelled());
        let has_waiting = self.schedules.attempts.0.lock().values().any(is_waiting);
        let attempt = self.new_attempt(if has_waiting { AttemptState::Coalesced } else { AttemptState::Waiting }, due);
        Ok(self.store.add_attempt(schedule, &attempt, through).await?.map(|id| Attempt { id, ..attempt }))
    }

    /// Tells of an attempt that has just been recorded, and sends it on its way if it is one that waits.
    pub(super) async fn deliver(self: &Arc<Self>, _: &Editing<'_>, schedule: &NodeId, attempt: Attempt) -> Result<()> {
        self.publish_schedule(schedule).await;
        if attempt.state == AttemptState::Waiting {
            let (canvas, withdrawn) = (self.canvas(), self.runs.stop_signal());
            let node = canvas.node(schedule)?;
            let target = canvas.target_of(node)?.clone();
            let followed = Followed { schedule: schedule.clone(), withdraw: Some(withdrawn.clone()) };
            self.schedules.attempts.0.lock().insert(attempt.id, followed);
            self.tasks
                .spawn(Delivery { engine: self.clone(), schedule: node.clone(), target, attempt, withdrawn }.follow());
        }
        Ok(())
    }

    /// An attempt that still waits goes when its Schedule is paused, or gets another payload or target.
    pub(super) async fn withdraw_lapsed_attempts(&self, before: &Canvas, after: &Canvas) -> Result<()> {
        let approved = |canvas: &Canvas, id| {
            let node = canvas.node(id).ok()?;
            Some((node.schedule()?.payload.clone(), canvas.target_of(node).ok()?.id.clone(), node.schedule()?.paused))
        };
        let followed: Vec<_> = {
            let attempts = self.schedules.attempts.0.lock();
            for Followed { schedule, withdraw } in attempts.values() {
                let holds = approved(before, schedule).zip(approved(after, schedule));
                if !holds.is_some_and(|(old, new)| (old.0, old.1) == (new.0, new.1) && (old.2 || !new.2)) {
                    withdraw.iter().for_each(CancellationToken::cancel);
                }
            }
            attempts.keys().copied().collect()
        };
        // Undo brings a Schedule back with its history as it was.
        match after.schedules().any(|(node, _)| before.node(&node.id).is_err()) {
            true => self.store.interrupt_attempts(&followed, "The Schedule was removed before it ended.").await,
            false => Ok(()),
        }
    }
}

impl Delivery {
    async fn follow(mut self) {
        let outcome = self.run().await;
        let engine = self.engine.clone();
        let (state, reason) = match outcome {
            Ok(Run { status: RunStatus::Exited, exit_code, .. }) => {
                self.attempt.exit_code = exit_code;
                (if exit_code == Some(0) { AttemptState::Completed } else { AttemptState::Failed }, None)
            }
            Ok(Run { stopped_by: Some(RunLimit::Time), .. }) => {
                (AttemptState::Failed, Some("It reached the time limit for one run.".into()))
            }
            Ok(Run { stopped_by: Some(RunLimit::Output), .. }) => {
                (AttemptState::Failed, Some("It reached the output limit for one run.".into()))
            }
            _ if engine.closing.is_cancelled() => (AttemptState::Interrupted, Some("Patchbay was closed.".into())),
            Ok(Run { status: RunStatus::Lost, .. }) => {
                (AttemptState::Interrupted, Some("The shell ended first.".into()))
            }
            Ok(_) => (AttemptState::Interrupted, Some("It was stopped.".into())),
            Err(_) if self.withdrawn.is_cancelled() => {
                (AttemptState::Interrupted, Some("It was paused, changed or stopped while it waited.".into()))
            }
            Err(error) => (AttemptState::Blocked, Some(error.message)),
        };
        self.attempt.reason = reason;
        self.stop_waiting();
        self.enter(state).await;
        engine.schedules.attempts.0.lock().remove(&self.attempt.id);
    }

    fn stop_waiting(&self) {
        self.engine.schedules.attempts.0.lock().entry(self.attempt.id).and_modify(|followed| followed.withdraw = None);
    }

    async fn enter(&mut self, state: AttemptState) {
        if std::mem::replace(&mut self.attempt.state, state) != state {
            if let Err(error) = self.engine.store.update_attempt(&self.schedule.id, &self.attempt).await {
                tracing::error!(schedule = %self.schedule.id, %error);
            }
            self.engine.publish_schedule(&self.schedule.id).await;
        }
    }

    async fn run(&mut self) -> Result<Run> {
        let (engine, Node { id, label, .. }) = (self.engine.clone(), self.schedule.clone());
        if self.target.kind() == Kind::Agent {
            return Err(Error::unsupported(
                "Agents take no messages in this version, so the prompt was not delivered.",
            ));
        }
        if engine.pty(&self.target).await?.terminal.has_ended() {
            return Err(Error::invalid(format!("The shell of {} is not running. Restart it.", self.target)));
        }
        let order = Order {
            actor: &Actor::Node(id.clone()),
            terminal: self.target.id.as_str(),
            command: self.schedule.schedule().map(|it| it.payload.clone()).unwrap_or_default(),
            cause: Some(Cause::Schedule { node: id, label, due: self.attempt.due }),
            wait: LINE_WAIT,
        };
        let run = engine.start_run(order, &self.withdrawn).await?;
        self.stop_waiting();
        self.attempt.run = Some(run.clone());
        loop {
            self.enter(if engine.is_at_prompt(&run) { AttemptState::NeedsAttention } else { AttemptState::Running })
                .await;
            if tokio::time::timeout(PROMPT_RECHECK, engine.end_of_run(&run)).await.is_ok() {
                return engine.see_to_end(&run, &CancellationToken::new()).await;
            }
        }
    }
}
