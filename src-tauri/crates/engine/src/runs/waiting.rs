//! Waits for a run to start, to reach a prompt or to end.

use std::time::Duration;

use patchbay_model::api::{Run, RunDetails, RunRef};
use patchbay_model::{Actor, Code, Error, Result, RunId};
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::access::Access;

impl Engine {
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

    pub(crate) async fn runs_get(&self, RunRef { id }: RunRef) -> Result<RunDetails> {
        self.wait_for_run(&Actor::Human, &id, Duration::ZERO).await
    }
}
