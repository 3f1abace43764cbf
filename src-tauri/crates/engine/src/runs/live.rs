//! Follows a run that has started, until its result is in the record.

use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use patchbay_model::api::{InputKind, Run, RunDetails, RunStatus};
use patchbay_model::{Actor, EventBody, Result, RunId};
use patchbay_terminal::{Outcome, RunHandle};
use tokio_util::sync::CancellationToken;

use super::Runner;
use super::limits::Limits;
use crate::nodes::AtWork;
use crate::{Engine, blocking};

/// How often a waiter looks whether the run has stopped at a prompt.
const PROMPT_RECHECK: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct LiveRun {
    pub started: Run,
    pub handle: RunHandle,
    pub runner: Runner,
    pub limits: Limits,
    /// The last prompt that the agent was told of.
    reported: Arc<Mutex<Option<Instant>>>,
    /// Fires once the result is in the record.
    pub recorded: CancellationToken,
}

impl LiveRun {
    pub fn prompt(&self) -> Option<(InputKind, Option<Instant>)> {
        self.runner.pty()?.terminal.input_wanted(&self.handle)
    }

    /// Waits for the end, or for a prompt that has not been reported. So a second wait at one prompt is a real wait.
    pub async fn settle(&self) {
        while tokio::time::timeout(PROMPT_RECHECK, self.recorded.cancelled()).await.is_err() {
            if let Some((_, Some(since))) = self.prompt()
                && self.reported.lock().replace(since) != Some(since)
            {
                return;
            }
        }
    }

    pub async fn details(self) -> Result<RunDetails> {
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
    pub(super) async fn follow_run(
        self: &Arc<Self>,
        started: Run,
        handle: RunHandle,
        runner: Runner,
        at_work: Option<AtWork>,
        timeout: Option<Duration>,
    ) {
        let limits = Limits::starting_now(&self.settings.get(), timeout);
        let live =
            LiveRun { started, handle, runner, limits, reported: Arc::default(), recorded: CancellationToken::new() };
        self.runs.live.lock().insert(live.started.id.clone(), live.clone());
        live.runner.refresh_status();
        self.run_has_begun(&live.started);
        self.record(Run { deadline: live.limits.deadline(), ..live.started.clone() }).await;
        self.tasks.spawn(self.clone().record_result(live, at_work));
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

    pub(super) fn live_run(&self, id: &RunId) -> Option<LiveRun> {
        self.runs.live.lock().get(id).cloned()
    }

    pub(crate) fn deadline_of(&self, id: &RunId) -> Option<DateTime<Utc>> {
        self.live_run(id)?.limits.deadline()
    }

    /// `None` unless it is in progress.
    pub(crate) fn latest_output(&self, id: &RunId, bytes: usize) -> Option<String> {
        self.live_run(id).map(|live| live.handle.latest(bytes))
    }

    pub(crate) fn is_at_prompt(&self, id: &RunId) -> bool {
        self.live_run(id).is_some_and(|live| live.prompt().is_some())
    }
}
