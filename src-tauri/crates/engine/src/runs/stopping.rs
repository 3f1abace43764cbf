//! Stops one run, an actor's runs, or everything.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use patchbay_model::api::{Empty, RunRef};
use patchbay_model::{Actor, Result, RunId};

use super::live::LiveRun;
use super::{Runner, stopped};
use crate::Engine;
use crate::access::Access;

impl Engine {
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

    pub(super) fn interrupt_run(&self, id: &RunId) {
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

    pub(crate) async fn runs_cancel(&self, RunRef { id }: RunRef) -> Result<Empty> {
        self.cancel_run(&Actor::Human, &id).await.map(|()| Empty {})
    }
}
