//! Works out each terminal's status, and publishes it when it changes.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use patchbay_model::EventBody;
use patchbay_model::api::{PtyProcess, PtyStatus};
use tokio::time::{Instant, sleep};

use super::Pty;
use crate::{Engine, blocking};

/// A status is published at most this often.
const PACE: Duration = Duration::from_millis(100);
/// A command can stop at a prompt or start another without printing anything, so a busy terminal is looked at anyway:
/// soon after a change, and then half as often each time. An agent's run may need the human, so it is not left as long.
const SOON: Duration = Duration::from_millis(200);
const LATEST_FOR_RUN: Duration = Duration::from_secs(1);
const LATEST: Duration = Duration::from_secs(15);
/// Looking for leftovers reads the whole process table.
const LEFTOVERS_PACE: Duration = Duration::from_secs(3);

impl Engine {
    pub(crate) fn refresh_pty_statuses(&self) {
        self.ptys.all().iter().for_each(|pty| pty.refresh.notify_one());
    }

    /// The variables on which the running shell and its wires disagree.
    pub(crate) fn stale_variables(&self, pty: &Pty) -> Vec<String> {
        let Some(started) = pty.started() else { return Vec::new() };
        let wired = self.wired_variables(&pty.node);
        let names: BTreeSet<_> = wired.keys().chain(started.variables.keys()).collect();
        names.into_iter().filter(|name| wired.get(*name) != started.variables.get(*name)).cloned().collect()
    }

    pub(crate) fn pty_status(&self, pty: &Pty) -> PtyStatus {
        let mut status = pty.terminal.status(pty.node.clone());
        if status.process == PtyProcess::Running {
            status.stale_variables = self.stale_variables(pty);
            let canvas = self.canvas();
            if let Some((node, started)) = canvas.node(&pty.node).ok().zip(pty.started()) {
                (status.sandbox, status.stale_sandbox) = self.sandbox_status(&canvas, node, started.sandbox.as_ref());
            }
        }
        status.run.iter_mut().for_each(|run| run.deadline = self.deadline_of(&run.id));
        let mut turned_away = pty.turned_away.lock();
        turned_away.retain(|agent| self.wants_another_terminal(agent, pty));
        status.turned_away = turned_away.clone();
        status
    }

    pub(super) async fn publish_statuses(self: Arc<Self>, pty: Arc<Pty>) {
        let mut changes = pty.terminal.changes();
        let (mut published, mut searched, mut delay) = (None::<PtyStatus>, Instant::now(), SOON);
        loop {
            changes.mark_unchanged();
            if pty.terminal.is_closed() {
                return;
            }
            let has_leftovers = published.as_ref().is_some_and(|status| !status.leftovers.is_empty());
            let search = pty.has_finished_run.swap(false, Ordering::SeqCst)
                || (has_leftovers && searched.elapsed() >= LEFTOVERS_PACE);
            if search {
                searched = Instant::now();
            }
            let (engine, this) = (self.clone(), pty.clone());
            let look = blocking(move || {
                if search {
                    this.terminal.find_leftovers();
                }
                Ok(engine.pty_status(&this))
            });
            let Ok(status) = look.await else { return };

            let is_new = published.as_ref() != Some(&status);
            let is_busy = status.foreground.is_some() || !status.leftovers.is_empty();
            let latest = match (&status.run, &status.leftovers[..]) {
                (Some(_), _) => LATEST_FOR_RUN,
                (None, [_, ..]) => LEFTOVERS_PACE,
                (None, []) => LATEST,
            };
            delay = if is_new { SOON } else { latest.min(2 * delay) };
            if published.as_ref().is_some_and(|old| old.process != status.process) {
                // Whether an agent is running decides who may have changed a guarded file, or a criterion.
                self.guarded_files_may_have_changed();
                self.specs_may_have_changed();
            }
            if is_new {
                self.events.publish(EventBody::Pty { status: status.clone().into() });
                published = Some(status);
            }
            sleep(PACE).await;
            tokio::select! {
                _ = changes.changed() => delay = SOON,
                () = pty.refresh.notified() => {}
                () = sleep(delay), if is_busy => {}
            }
        }
    }
}
