//! Takes one attempt to its target, and records what became of it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::{Attempt, AttemptState, Cause, Run, RunLimit, RunStatus, Timestamp};
use patchbay_model::{Canvas, Error, Kind, Node, NodeId, Result, RunId, ScheduleSettings};
use tokio_util::sync::CancellationToken;

use super::clock;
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
    waiting: Option<Arc<Waiting>>,
}

#[derive(Clone, Copy)]
pub(super) enum Withdrawal {
    ByHuman,
    /// Nothing may run by itself once the machine wakes.
    BySleep,
}

struct Waiting {
    withdrawn: CancellationToken,
    why: OnceLock<Withdrawal>,
}

impl Waiting {
    fn withdraw(&self, why: Withdrawal) {
        self.why.get_or_init(|| why);
        self.withdrawn.cancel();
    }
}

struct Delivery {
    engine: Arc<Engine>,
    schedule: Node,
    target: Node,
    attempt: Attempt,
    waiting: Arc<Waiting>,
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
        let is_waiting = |it: &Followed| {
            it.schedule == *schedule && it.waiting.as_ref().is_some_and(|it| !it.withdrawn.is_cancelled())
        };
        let has_waiting = self.schedules.attempts.0.lock().values().any(is_waiting);
        let attempt = self.new_attempt(if has_waiting { AttemptState::Coalesced } else { AttemptState::Waiting }, due);
        Ok(self.store.add_attempt(schedule, &attempt, through).await?.map(|id| Attempt { id, ..attempt }))
    }

    /// Tells of an attempt that has just been recorded, and sends it on its way if it is one that waits.
    pub(super) async fn deliver(self: &Arc<Self>, _: &Editing<'_>, schedule: &NodeId, attempt: Attempt) -> Result<()> {
        self.publish_schedule(schedule).await;
        if attempt.state == AttemptState::Waiting {
            let (canvas, waiting) =
                (self.canvas(), Arc::new(Waiting { withdrawn: self.runs.stop_signal(), why: OnceLock::new() }));
            let node = canvas.node(schedule)?;
            let target = canvas.target_of(node)?.clone();
            let followed = Followed { schedule: schedule.clone(), waiting: Some(waiting.clone()) };
            self.schedules.attempts.0.lock().insert(attempt.id, followed);
            self.tasks
                .spawn(Delivery { engine: self.clone(), schedule: node.clone(), target, attempt, waiting }.follow());
        }
        Ok(())
    }

    pub(super) fn withdraw_attempts(&self, schedule: &NodeId, why: Withdrawal) {
        let attempts = self.schedules.attempts.0.lock();
        let waiting = attempts.values().filter(|it| it.schedule == *schedule).filter_map(|it| it.waiting.as_ref());
        waiting.for_each(|waiting| waiting.withdraw(why));
    }

    /// An attempt that still waits goes when its Schedule is paused or changed. One that has run out of times is neither.
    pub(super) async fn withdraw_lapsed_attempts(&self, before: &Canvas, after: &Canvas) -> Result<()> {
        let approved = |canvas: &Canvas, id| {
            let node = canvas.node(id).ok()?;
            let schedule = node.schedule()?;
            let is_held = schedule.paused && self.first_occurrence(schedule).is_ok();
            Some((
                ScheduleSettings { paused: true, ..schedule.clone() },
                canvas.target_of(node).ok()?.id.clone(),
                is_held,
            ))
        };
        let (followed, schedules): (Vec<_>, Vec<_>) =
            self.schedules.attempts.0.lock().iter().map(|(id, it)| (*id, it.schedule.clone())).unzip();
        for schedule in &schedules {
            let holds = approved(before, schedule).zip(approved(after, schedule));
            if !holds.is_some_and(|(old, new)| (old.0, old.1) == (new.0, new.1) && (old.2 || !new.2)) {
                self.withdraw_attempts(schedule, Withdrawal::ByHuman);
            }
        }
        // Undo brings a Schedule back with its history as it was.
        match after.schedules().any(|(node, _)| before.node(&node.id).is_err()) {
            true => self.store.interrupt_attempts(&followed, "The Schedule was removed before it ended.").await,
            false => Ok(()),
        }
    }
}

impl Delivery {
    async fn follow(mut self) {
        use AttemptState::{Blocked, Completed, Failed, Interrupted};
        let waiting = self.waiting.clone();
        let withdraw_on_waking = async {
            clock::waking().await;
            waiting.withdraw(Withdrawal::BySleep);
            std::future::pending().await
        };
        let outcome = match self.target.kind() {
            Kind::Agent => tokio::select! {
                biased;
                never = withdraw_on_waking => never,
                prompted = self.engine.deliver_prompt(&self.schedule, &self.target, &waiting.withdrawn) => match prompted {
                    Ok((state, reason)) => return self.end(state, reason, state == Failed).await,
                    Err(error) => Err(error),
                },
            },
            _ => self.run(withdraw_on_waking).await,
        };
        // The human is told of whatever they did not ask for.
        let (state, reason, is_trouble) = match &outcome {
            Ok(Run { status: RunStatus::Exited, exit_code: Some(0), .. }) => (Completed, "", false),
            Ok(Run { status: RunStatus::Exited, .. }) => (Failed, "", true),
            Ok(Run { stopped_by: Some(RunLimit::Time), .. }) => {
                (Failed, "It reached the time limit for one run.", true)
            }
            Ok(Run { stopped_by: Some(RunLimit::Output), .. }) => {
                (Failed, "It reached the output limit for one run.", true)
            }
            _ if self.engine.closing.is_cancelled() => (Interrupted, "Patchbay was closed before it ended.", true),
            Ok(Run { status: RunStatus::Lost, .. }) => (Interrupted, "The shell ended first.", true),
            Ok(_) => (Interrupted, "It was stopped.", false),
            Err(error) => match (self.waiting.why.get(), self.waiting.withdrawn.is_cancelled()) {
                (Some(Withdrawal::BySleep), _) => (Interrupted, "The machine slept while it waited.", true),
                (_, true) => (Interrupted, "It was paused, changed or stopped while it waited.", false),
                (_, false) => (Blocked, &*error.message, true),
            },
        };
        let reason = Some(reason.to_owned()).filter(|reason| !reason.is_empty());
        self.attempt.exit_code =
            outcome.ok().filter(|run| run.status == RunStatus::Exited).and_then(|run| run.exit_code);
        self.end(state, reason, is_trouble).await;
    }

    async fn end(&mut self, state: AttemptState, reason: Option<String>, is_trouble: bool) {
        self.attempt.reason = reason;
        self.stop_waiting();
        self.enter(state, is_trouble).await;
        self.engine.schedules.attempts.0.lock().remove(&self.attempt.id);
    }

    fn stop_waiting(&self) {
        self.engine.schedules.attempts.0.lock().entry(self.attempt.id).and_modify(|followed| followed.waiting = None);
    }

    async fn enter(&mut self, state: AttemptState, is_trouble: bool) {
        if std::mem::replace(&mut self.attempt.state, state) != state {
            if let Err(error) = self.engine.store.update_attempt(&self.schedule.id, &self.attempt, is_trouble).await {
                tracing::error!(schedule = %self.schedule.id, %error);
            }
            self.engine.publish_schedule(&self.schedule.id).await;
        }
    }

    async fn run(&mut self, withdraw_on_waking: impl Future<Output = Result<Run>>) -> Result<Run> {
        let (engine, Node { id, label, .. }) = (self.engine.clone(), self.schedule.clone());
        if engine.pty(&self.target).await?.terminal.has_ended() {
            return Err(Error::invalid(format!("The shell of {} is not running. Restart it.", self.target)));
        }
        let order = Order {
            actor: &engine.canvas().actor_of(&self.schedule)?,
            terminal: self.target.id.as_str(),
            command: self.schedule.schedule().map(|it| it.payload.clone()).unwrap_or_default(),
            cause: Some(Cause::Schedule { node: id, label, due: self.attempt.due }),
            wait: LINE_WAIT,
        };
        let waiting = self.waiting.clone();
        // An agent's command may have to wait for the human's approval too.
        let start = async {
            let run = engine.start_run(order, &waiting.withdrawn).await?;
            engine.start_of_run(&run, &waiting.withdrawn).await.map(|()| run)
        };
        let run = tokio::select! {
            biased;
            never = withdraw_on_waking => return never,
            run = start => run?,
        };
        self.see_through(run).await
    }

    async fn see_through(&mut self, run: RunId) -> Result<Run> {
        let engine = self.engine.clone();
        self.stop_waiting();
        self.attempt.run = Some(run.clone());
        loop {
            let is_at_prompt = engine.is_at_prompt(&run);
            self.enter(if is_at_prompt { AttemptState::NeedsAttention } else { AttemptState::Running }, is_at_prompt)
                .await;
            if tokio::time::timeout(PROMPT_RECHECK, engine.end_of_run(&run)).await.is_ok() {
                return engine.see_to_end(&run, &CancellationToken::new()).await;
            }
        }
    }
}
