//! Starts agents' commands, and keeps the record of them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::Utc;
use parking_lot::Mutex;
use patchbay_model::api::{Empty, InputKind, Run, RunDetails, RunQuery, RunRef, RunStatus};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, NodeId, Result, RunId, variable};
use patchbay_terminal::{Outcome, RunHandle, RunRequest};
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::ptys::Pty;
use crate::{Engine, blocking};

const DEFAULT_LISTED: u32 = 100;
const MAX_LISTED: u32 = 10_000;
/// How often a waiter looks whether the run has stopped at a prompt.
const PROMPT_RECHECK: Duration = Duration::from_millis(100);

/// The runs whose result is not stored yet.
#[derive(Default)]
pub(crate) struct LiveRuns(Mutex<HashMap<RunId, LiveRun>>);

#[derive(Clone)]
struct LiveRun {
    started: Run,
    handle: RunHandle,
    pty: Arc<Pty>,
    /// The last prompt that the agent was told of.
    reported: Arc<Mutex<Option<Instant>>>,
    /// Fires once the result is in the record.
    recorded: CancellationToken,
}

impl LiveRun {
    fn prompt(&self) -> Option<(InputKind, Option<Instant>)> {
        self.pty.terminal.input_wanted(&self.handle)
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
            let run = Run { status, exit_code, ended_at: status.is_over().then(Utc::now), ..self.started };
            Ok(RunDetails { run, needs, output: output.text, truncated: output.truncated })
        })
        .await
    }
}

impl Engine {
    /// Starts a command once the line is free. If `abandoned` fires while it waits, it never runs.
    pub(crate) async fn start_run(
        self: &Arc<Self>,
        agent: &NodeId,
        terminal: &str,
        command: String,
        wait: Duration,
        abandoned: &CancellationToken,
    ) -> Result<RunHandle> {
        let actor = Actor::Agent(agent.clone());
        let node = self.access(&actor, terminal, &[Kind::Terminal], Access::Write)?;
        let pty = self.pty(&node).await?;
        let may_run = || {
            if abandoned.is_cancelled() || self.closing.is_cancelled() {
                return Err(Error::new(
                    Code::Busy,
                    "The call was cancelled before the line was free. Nothing was run.",
                ));
            }
            self.access(&actor, node.id.as_str(), &[Kind::Terminal], Access::Write)?;
            match self.stale_variables(&pty).iter().find(|name| variable::is_mentioned(name, &command)) {
                Some(name) => Err(Error::new(
                    Code::Conflict,
                    format!(
                        "{name} was changed after the shell of {node} started, so the command was not run. Ask the \
                         human to click \"restart to apply\"."
                    ),
                )),
                None => Ok(()),
            }
        };
        let (id, actor_label) = (RunId::generate(), self.canvas().node(agent)?.label.clone());
        let request = RunRequest { id: id.clone(), actor: actor.clone(), actor_label, command: command.clone() };
        // Closing waits for this, so a command that was handed over is always recorded.
        let _in_flight = self.tasks.token();
        let handle = pty.terminal.run(request, wait, may_run).await.map_err(|error| match error.code {
            Code::Busy if !abandoned.is_cancelled() => self.turn_away(&actor, &pty, error),
            _ => error,
        })?;

        let started = Run {
            id: id.clone(),
            actor,
            actor_label: handle.request().actor_label.clone(),
            terminal: node.id,
            cwd: handle.cwd().to_owned(),
            command,
            keys: false,
            host: handle.host().map(str::to_owned),
            status: RunStatus::Running,
            exit_code: None,
            started_at: Utc::now(),
            ended_at: None,
        };
        let live = LiveRun { started, handle, pty, reported: Arc::default(), recorded: CancellationToken::new() };
        self.runs.0.lock().insert(id.clone(), live.clone());
        self.record(live.started.clone()).await;
        self.tasks.spawn(self.clone().record_result(live.clone()));
        Ok(live.handle)
    }

    /// Sends an agent's raw keys, and records them.
    pub(crate) async fn send_keys(&self, agent: &NodeId, terminal: &str, keys: String) -> Result<()> {
        let (actor, actor_label) = (Actor::Agent(agent.clone()), self.canvas().node(agent)?.label.clone());
        let node = self.access(&actor, terminal, &[Kind::Terminal], Access::Write)?;
        let terminal = self.pty(&node).await?.terminal.clone();
        let cwd = terminal.cwd();
        terminal.send(&actor, &keys)?;
        let now = Utc::now();
        self.record(Run {
            id: RunId::generate(),
            actor,
            actor_label,
            terminal: node.id,
            cwd,
            command: keys,
            keys: true,
            host: None,
            status: RunStatus::Exited,
            exit_code: None,
            started_at: now,
            ended_at: Some(now),
        })
        .await;
        Ok(())
    }

    /// It has happened whatever the database says, so a failure here does not fail the agent's call.
    async fn record(&self, run: Run) {
        match self.store.add_run(&run).await {
            Ok(()) => self.events.publish(EventBody::Run { run }),
            Err(error) => tracing::error!(run = %run.id, %error),
        }
    }

    async fn record_result(self: Arc<Self>, live: LiveRun) {
        let _recorded = live.recorded.clone().drop_guard();
        let id = live.started.id.clone();
        let Outcome { status, exit_code } = live.handle.finished().await;
        live.pty.run_finished();
        tracing::info!(run = %id, terminal = %live.started.terminal, ?status, ?exit_code, "a run ended");
        let record = async {
            let details = live.details().await?;
            self.store.finish_run(&details).await.map(|()| details.run)
        };
        match record.await {
            Ok(run) => {
                self.runs.0.lock().remove(&id);
                self.events.publish(EventBody::Run { run });
            }
            Err(error) => tracing::error!(run = %id, %error, "the result stays in memory"),
        }
    }

    fn live_run(&self, id: &RunId) -> Option<LiveRun> {
        self.runs.0.lock().get(id).cloned()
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
            (_, Some(run)) if run.actor == *actor => {
                self.access(actor, run.terminal.as_str(), &[Kind::Terminal], access).map(drop)
            }
            _ => Err(Error::new(Code::NotReachable, "You have no run with that id. `terminal_run` returns one.")),
        }
    }

    /// The run once it is over, or as it stands after `wait`.
    pub(crate) async fn wait_for_run(&self, actor: &Actor, id: &RunId, wait: Duration) -> Result<RunDetails> {
        let live = self.live_run(id);
        self.check_run(actor, id, Access::Read).await?;
        let Some(live) = live else { return self.store.run_details(id).await };
        // Either way the answer is the run as it then stands, if the wire is still there.
        let _ = tokio::time::timeout(wait, live.settle()).await;
        if live.handle.outcome().status.is_over() {
            live.recorded.cancelled().await;
        }
        if *actor != Actor::Human {
            self.access(actor, live.started.terminal.as_str(), &[Kind::Terminal], Access::Read)?;
        }
        live.details().await
    }

    /// Starts to stop a run. One that is already over is left as it is.
    pub(crate) async fn cancel_run(&self, actor: &Actor, id: &RunId) -> Result<()> {
        self.check_run(actor, id, Access::Write).await?;
        if let Some(live) = self.live_run(id) {
            self.spawn_until_closed(async move { live.pty.terminal.cancel(&live.handle).await });
        }
        Ok(())
    }

    pub(crate) async fn runs_list(&self, RunQuery { limit, before }: RunQuery) -> Result<Vec<Run>> {
        if let Some(id) = &before {
            self.check_run(&Actor::Human, id, Access::Read).await?;
        }
        let mut runs = self.store.runs(limit.unwrap_or(DEFAULT_LISTED).min(MAX_LISTED), before.as_ref()).await?;
        for run in runs.iter_mut().filter(|run| self.live_run(&run.id).is_some_and(|live| live.prompt().is_some())) {
            run.status = RunStatus::NeedsInput;
        }
        Ok(runs)
    }

    pub(crate) async fn runs_get(&self, RunRef { id }: RunRef) -> Result<RunDetails> {
        self.wait_for_run(&Actor::Human, &id, Duration::ZERO).await
    }

    pub(crate) async fn runs_cancel(&self, RunRef { id }: RunRef) -> Result<Empty> {
        self.cancel_run(&Actor::Human, &id).await.map(|()| Empty {})
    }
}
