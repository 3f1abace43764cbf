//! Follows commands to their end, and keeps the record of them.

mod direct;
mod export;
mod limits;
mod manner;
mod record;
mod repeats;
mod start;
mod watching;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
pub(crate) use manner::{Manner, must_only_read};
use parking_lot::Mutex;
use patchbay_model::api::{Empty, InputKind, RuleAction, Run, RunDetails, RunRef, RunStatus};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, Node, NodeId, Result, RunId};
use patchbay_terminal::{Outcome, RunHandle};
pub(crate) use start::Order;
use tokio_util::sync::CancellationToken;
pub(crate) use watching::Watched;

use crate::access::Access;
use crate::nodes::AtWork;
use crate::policy::Question;
use crate::ptys::Pty;
use crate::{Engine, blocking};

/// How often a waiter looks whether the run has stopped at a prompt.
const PROMPT_RECHECK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Runs {
    /// Those that await approval.
    pending: Mutex<HashMap<RunId, Pending>>,
    /// Those that have started, and whose result is not stored yet.
    live: Mutex<HashMap<RunId, LiveRun>>,
    repeats: repeats::Repeats,
    stop: Mutex<CancellationToken>,
    lines: Mutex<HashMap<NodeId, Weak<tokio::sync::Mutex<()>>>>,
    /// What runs a command that has no Terminal.
    shell: OnceLock<PathBuf>,
}

impl Runs {
    /// Fires at the next "stop everything".
    pub fn stop_signal(&self) -> CancellationToken {
        self.stop.lock().child_token()
    }

    /// A fair lock, at which one agent's commands take turns rather than find each other in the way.
    pub fn line_of(&self, agent: &NodeId) -> Arc<tokio::sync::Mutex<()>> {
        let mut lines = self.lines.lock();
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(agent).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(agent.clone(), Arc::downgrade(&line));
        line
    }

    pub fn in_progress(&self) -> Vec<Run> {
        self.live.lock().values().map(|live| live.started.clone()).collect()
    }

    /// Whether one of the actor's is in progress or awaits approval.
    pub fn has_any_of(&self, actor: &Actor) -> bool {
        let is_pending = self.pending.lock().values().any(|pending| pending.actor == *actor);
        is_pending || self.live.lock().values().any(|live| live.started.actor == *actor)
    }
}

fn stopped() -> Error {
    Error::new(Code::Denied, "The human stopped everything. Wait for them to say what to do next.")
}

#[derive(Clone)]
struct Pending {
    actor: Actor,
    withdrawn: CancellationToken,
    /// Fires once it has started, or the record says why it never will.
    settled: CancellationToken,
}

/// What a command runs in.
#[derive(Clone)]
enum Runner {
    Terminal(Arc<Pty>),
    /// A process of its own, which this ends.
    Process(CancellationToken),
}

impl Runner {
    fn pty(&self) -> Option<&Arc<Pty>> {
        match self {
            Self::Terminal(pty) => Some(pty),
            Self::Process(_) => None,
        }
    }

    fn refresh_status(&self) {
        self.pty().into_iter().for_each(|pty| pty.refresh_status());
    }
}

#[derive(Clone)]
struct LiveRun {
    started: Run,
    handle: RunHandle,
    runner: Runner,
    limits: limits::Limits,
    /// The last prompt that the agent was told of.
    reported: Arc<Mutex<Option<Instant>>>,
    /// Fires once the result is in the record.
    recorded: CancellationToken,
}

impl LiveRun {
    fn prompt(&self) -> Option<(InputKind, Option<Instant>)> {
        self.runner.pty()?.terminal.input_wanted(&self.handle)
    }

    /// Waits for the end, or for a prompt that has not been reported. So a second wait at one prompt is a real wait.
    async fn settle(&self) {
        while tokio::time::timeout(PROMPT_RECHECK, self.recorded.cancelled()).await.is_err() {
            if let Some((_, Some(since))) = self.prompt()
                && self.reported.lock().replace(since) != Some(since)
            {
                return;
            }
        }
    }

    async fn details(self) -> Result<RunDetails> {
        blocking(move || {
            // The outcome is read first: a finished run's output is complete.
            let Outcome { status, exit_code } = self.handle.outcome();
            let (needs, output) = (self.prompt().map(|(kind, _)| kind), self.handle.output());
            let status = if needs.is_some() { RunStatus::NeedsInput } else { status };
            let (ended_at, deadline) =
                (status.is_over().then(Utc::now), self.limits.deadline().filter(|_| !status.is_over()));
            let stopped_by = self.limits.reached().filter(|_| status == RunStatus::Cancelled);
            let run = Run { status, exit_code, deadline, stopped_by, ended_at, ..self.started };
            Ok(RunDetails { run, needs, output: output.text, truncated: output.truncated })
        })
        .await
    }
}

impl Engine {
    async fn follow_run(
        self: &Arc<Self>,
        started: Run,
        handle: RunHandle,
        runner: Runner,
        at_work: Option<AtWork>,
        timeout: Option<Duration>,
    ) {
        let limits = limits::Limits::starting_now(&self.settings.get(), timeout);
        let live =
            LiveRun { started, handle, runner, limits, reported: Arc::default(), recorded: CancellationToken::new() };
        self.runs.live.lock().insert(live.started.id.clone(), live.clone());
        live.runner.refresh_status();
        self.run_has_begun(&live.started);
        self.record(Run { deadline: live.limits.deadline(), ..live.started.clone() }).await;
        self.tasks.spawn(self.clone().record_result(live, at_work));
    }

    /// Whether the command could end the Terminal's shell, and so runs apart from it.
    pub(crate) fn runs_apart(&self, terminal: &NodeId, command: &str) -> bool {
        let pty = self.canvas().node(terminal).and_then(|node| self.known_pty(node));
        pty.is_ok_and(|pty| pty.terminal.runs_apart(command))
    }

    /// Sends an agent's raw keys, if the rules or the human let it, and records them.
    pub(crate) async fn send_keys(
        &self,
        agent: &NodeId,
        node: &str,
        keys: String,
        abandoned: &CancellationToken,
    ) -> Result<()> {
        let actor = Actor::Node(agent.clone());
        let node = self.access(&actor, node, &[Kind::Terminal], Access::Write)?;
        let terminal = self.pty(&node).await?.terminal.clone();
        let listener = terminal.listener(&actor, &keys)?;
        let judgement = &mut self.policy_for(agent, None).await?.judge_keys(&keys);
        judgement.parts.iter_mut().for_each(|part| part.reason += &format!(" The prompt is {:?}.", listener.prompt));
        let question =
            Question { agent, tool: "terminal_send", node: Some(&node.id), text: &keys, run: None, judgement };
        let verdict = self.permit(question, abandoned).await?;
        self.access(&actor, node.id.as_str(), &[Kind::Terminal], Access::Write)?;
        if verdict == RuleAction::Ask && terminal.listener(&actor, &keys)? != listener {
            return Err(Error::new(
                Code::Conflict,
                "The prompt changed before the human answered, so nothing was sent.",
            ));
        }
        let cwd = terminal.cwd();
        terminal.send(&actor, &keys)?;
        self.record(Run {
            cwd,
            keys: true,
            status: RunStatus::Exited,
            verdict: Some(verdict),
            approver: (verdict == RuleAction::Ask).then_some(Actor::Human),
            ended_at: Some(Utc::now()),
            ..self.new_run(&actor, &node.id, keys)?
        })
        .await;
        Ok(())
    }

    /// It has happened whatever the database says, so a failure here does not fail the agent's call.
    async fn record(&self, run: Run) {
        match self.store.put_run(&run).await {
            Ok(()) => self.events.publish(EventBody::Run { run: run.into() }),
            Err(error) => tracing::error!(run = %run.id, %error),
        }
    }

    async fn record_result(self: Arc<Self>, live: LiveRun, at_work: Option<AtWork>) {
        let recorded = live.recorded.clone().drop_guard();
        let id = live.started.id.clone();
        self.keep_within_limits(&live).await;
        let Outcome { status, exit_code } = live.handle.finished().await;
        live.runner.pty().into_iter().for_each(|pty| pty.run_finished());
        self.finish_work(at_work, live.runner.pty().cloned()).await;
        tracing::info!(run = %id, terminal = %live.started.terminal, ?status, ?exit_code, "a run ended");
        let details = match live.details().await {
            Ok(details) => details,
            Err(error) => return tracing::error!(run = %id, %error, "the result stays in memory"),
        };
        if let Err(error) = self.store.finish_run(&details).await {
            tracing::error!(run = %id, %error, "the result stays in memory until it can be stored");
            drop(recorded);
            if !self.keep_trying_to_record(&details).await {
                return;
            }
        }
        if let Actor::Node(agent) = &details.run.actor {
            self.runs.repeats.note(agent, &details.run);
        }
        self.runs.live.lock().remove(&id);
        self.events.publish(EventBody::Run { run: details.run.into() });
    }

    fn live_run(&self, id: &RunId) -> Option<LiveRun> {
        self.runs.live.lock().get(id).cloned()
    }

    pub(crate) fn deadline_of(&self, id: &RunId) -> Option<DateTime<Utc>> {
        self.live_run(id)?.limits.deadline()
    }

    /// Checks that the run is the actor's to see or to stop. An agent gets one answer for another's run and for none.
    async fn check_run(&self, actor: &Actor, id: &RunId, access: Access) -> Result<()> {
        let run = match self.live_run(id) {
            Some(live) => Some(live.started),
            None => self.store.run(id).await?,
        };
        match (actor, run) {
            (Actor::Human, Some(_)) => Ok(()),
            (Actor::Human, None) => Err(Error::not_found(format!("There is no run with the id \"{id}\"."))),
            (_, Some(run)) if run.actor == *actor => self.check_place(actor, &run, access),
            _ => Err(Error::new(Code::NotReachable, "You have no run with that id. `terminal_run` returns one.")),
        }
    }

    /// Checks that the actor still has the run's Terminal, if it has one.
    fn check_place(&self, actor: &Actor, run: &Run, access: Access) -> Result<()> {
        match actor.is(&run.terminal) {
            true => Ok(()),
            false => self.access(actor, run.terminal.as_str(), &[Kind::Terminal], access).map(drop),
        }
    }

    /// Waiting for the line is no use while a run of the actor's own holds it for an answer.
    pub(crate) fn check_not_at_own_prompt(&self, actor: &Actor, terminal: &Node) -> Result<()> {
        let mut own = self.runs.in_progress().into_iter().filter(|it| it.actor == *actor && it.terminal == terminal.id);
        let Some(Run { id, .. }) = own.find(|run| self.is_at_prompt(&run.id)) else { return Ok(()) };
        let remedy = "Answer it with `terminal_send`, or call `terminal_wait` or `terminal_cancel`.";
        Err(Error::new(Code::Busy, format!("Nothing was run: your run {id} is at a prompt in {terminal}. {remedy}")))
    }

    /// The run once it is over, or as it stands after `wait`.
    pub(crate) async fn wait_for_run(&self, actor: &Actor, id: &RunId, wait: Duration) -> Result<RunDetails> {
        let (pending, deadline) = (self.runs.pending.lock().get(id).cloned(), tokio::time::Instant::now() + wait);
        self.check_run(actor, id, Access::Read).await?;
        if let Some(pending) = pending {
            // Either way the record has the run as it then stands.
            let _ = tokio::time::timeout_at(deadline, pending.settled.cancelled()).await;
        }
        let live = self.live_run(id);
        let Some(live) = live else { return self.store.run_details(id).await };
        // Either way the answer is the run as it then stands, if the wire is still there.
        let _ = tokio::time::timeout_at(deadline, live.settle()).await;
        if live.handle.outcome().status.is_over() {
            live.recorded.cancelled().await;
        }
        if *actor != Actor::Human {
            self.check_place(actor, &live.started, Access::Read)?;
        }
        live.details().await
    }

    /// Waits until a run is over, and stops it if `cancel` fires.
    pub(crate) async fn see_to_end(&self, id: &RunId, cancel: &CancellationToken) -> Result<Run> {
        if cancel.run_until_cancelled(self.end_of_run(id)).await.is_none() {
            self.withdraw_run(id);
            self.interrupt_run(id);
            self.end_of_run(id).await;
        }
        let run = self.store.run(id).await?.filter(|run| run.status.is_over());
        run.ok_or_else(|| Error::internal("record the run", "the database did not take it"))
    }

    /// Waits until a run that awaits approval has started. It is withdrawn if `cancel` fires first.
    pub(crate) async fn start_of_run(&self, id: &RunId, cancel: &CancellationToken) -> Result<()> {
        let pending = self.runs.pending.lock().get(id).cloned();
        if let Some(pending) = pending
            && cancel.run_until_cancelled(pending.settled.cancelled()).await.is_none()
        {
            pending.withdrawn.cancel();
            return Err(Error::new(Code::Denied, "It was withdrawn."));
        }
        self.store.run(id).await?.and_then(|run| run.refusal).map_or(Ok(()), Err)
    }

    pub(crate) async fn end_of_run(&self, id: &RunId) {
        let pending = self.runs.pending.lock().get(id).cloned();
        if let Some(pending) = pending {
            pending.settled.cancelled().await;
        }
        if let Some(live) = self.live_run(id) {
            live.recorded.cancelled().await;
        }
    }

    /// `None` unless it is in progress.
    pub(crate) fn latest_output(&self, id: &RunId, bytes: usize) -> Option<String> {
        self.live_run(id).map(|live| live.handle.latest(bytes))
    }

    pub(crate) fn is_at_prompt(&self, id: &RunId) -> bool {
        self.live_run(id).is_some_and(|live| live.prompt().is_some())
    }

    /// Starts to stop a run. One that is already over is left as it is.
    pub(crate) async fn cancel_run(&self, actor: &Actor, id: &RunId) -> Result<()> {
        self.check_run(actor, id, Access::Write).await?;
        self.withdraw_run(id);
        self.interrupt_run(id);
        Ok(())
    }

    /// Sees to it that a run which still awaits approval never starts.
    pub(crate) fn withdraw_run(&self, id: &RunId) {
        self.runs.pending.lock().get(id).into_iter().for_each(|pending| pending.withdrawn.cancel());
    }

    /// Cancels those of the actor's that await approval, and those that it started at `since` or later.
    pub(crate) fn cancel_runs_of(&self, actor: &Actor, since: Option<DateTime<Utc>>) {
        self.runs.pending.lock().values().filter(|it| it.actor == *actor).for_each(|it| it.withdrawn.cancel());
        let runs = self.runs.in_progress().into_iter();
        runs.filter(|run| run.actor == *actor && Some(run.started_at) >= since)
            .for_each(|run| self.interrupt_run(&run.id));
    }

    fn interrupt_run(&self, id: &RunId) {
        let Some(LiveRun { runner, handle, .. }) = self.live_run(id) else { return };
        match runner {
            Runner::Terminal(pty) => self.spawn_until_closed(async move { pty.terminal.cancel(&handle).await }),
            Runner::Process(interrupt) => interrupt.cancel(),
        }
    }

    /// Cancels every run, whether it has started, awaits approval or waits for a line, and every CLI's turn.
    pub(crate) async fn runs_stop_all(self: &Arc<Self>, _: Empty) -> Result<Empty> {
        std::mem::take(&mut *self.runs.stop.lock()).cancel();
        let withdrawn = self.withdraw_messages(None).await;
        self.canvas().nodes.iter().for_each(|node| self.interrupt_turn(node));
        self.reject_approvals(|_| Some(stopped()));
        let live: Vec<_> = self.runs.live.lock().keys().cloned().collect();
        live.iter().for_each(|id| self.interrupt_run(id));
        withdrawn.map(|()| Empty {})
    }

    pub(crate) async fn runs_get(&self, RunRef { id }: RunRef) -> Result<RunDetails> {
        self.wait_for_run(&Actor::Human, &id, Duration::ZERO).await
    }

    pub(crate) async fn runs_cancel(&self, RunRef { id }: RunRef) -> Result<Empty> {
        self.cancel_run(&Actor::Human, &id).await.map(|()| Empty {})
    }
}
