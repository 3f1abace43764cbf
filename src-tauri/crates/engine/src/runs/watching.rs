//! Stays with a run from its start to its end, for a caller that has no need to give up early.

use std::time::Duration;

use patchbay_model::api::RunDetails;
use patchbay_model::{Actor, Result, RunId};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::access::Access;

const SHOW_EVERY: Duration = Duration::from_millis(100);
const SHOWN_BYTES: usize = 4096;
/// A shell that ignores every signal must not hold up the turn for ever.
const STOPPING_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Watched {
    pub details: RunDetails,
    pub is_late: bool,
}

impl Engine {
    /// Waits for approval, and then for the end or a prompt. The run is cancelled at its timeout, or at `stop`.
    /// `show` is given the end of the output whenever there is more.
    pub(crate) async fn watch_run(
        &self,
        actor: &Actor,
        id: &RunId,
        stop: &CancellationToken,
        show: impl Fn(&str),
    ) -> Result<Watched> {
        let pending = self.runs.pending.lock().get(id).cloned();
        if let Some(pending) = pending
            && stop.run_until_cancelled(pending.settled.cancelled()).await.is_none()
        {
            pending.withdrawn.cancel();
            pending.settled.cancelled().await;
        }
        let Some(live) = self.live_run(id) else {
            return Ok(Watched { details: self.store.run_details(id).await?, is_late: false });
        };
        let showing = async {
            let mut shown = 0;
            while self.check_place(actor, &live.started, Access::Read).is_ok() {
                let printed = live.handle.printed();
                if std::mem::replace(&mut shown, printed) != printed {
                    show(&live.handle.latest(SHOWN_BYTES));
                }
                sleep(SHOW_EVERY).await;
            }
        };
        let (is_settled, is_late) = tokio::select! {
            biased;
            () = live.settle() => (true, false),
            () = stop.cancelled() => (false, false),
            () = live.limits.timed_out() => (false, !live.handle.outcome().status.is_over()),
            // The wire was cut. As with any agent's run, it goes on for the human to see.
            () = showing => (true, false),
        };
        live.limits.drop_timeout();
        live.runner.refresh_status();
        if !is_settled {
            self.interrupt_run(id);
            let _ = tokio::time::timeout(STOPPING_TIME, live.recorded.cancelled()).await;
        }
        self.check_place(actor, &live.started, Access::Read)?;
        Ok(Watched { details: live.details().await?, is_late })
    }
}
