//! Fires each occurrence once, on time, or records that it was missed.

use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use patchbay_model::api::{Attempt, AttemptState, Timestamp};
use patchbay_model::{Canvas, Change, Node, NodeUpdate, Result, ScheduleSettings};

use super::attempts::Withdrawal;
use super::clock::GRACE;
use super::timing_of;
use crate::Engine;
use crate::canvas::Editing;

/// Progress that is further ahead than this was made by a clock that was wrong.
const MAX_LEAD: TimeDelta = TimeDelta::minutes(1);
const MAX_COUNTED: usize = 10_000;
const RETRY: Duration = Duration::from_secs(5);

impl Engine {
    /// What came due while the workspace was closed is missed, however recently.
    pub(crate) async fn start_schedules(self: &Arc<Self>) -> Result<()> {
        self.store.interrupt_attempts(&[], "Patchbay stopped before it ended.").await?;
        self.keep_cursors(&self.canvas()).await?;
        let mut now = self.schedules.clock.now();
        let mut next = self.fire_due(now, false).await?;
        let engine = self.clone();
        self.spawn_until_closed(async move {
            loop {
                tokio::select! {
                    () = engine.schedules.changed.notified() => {}
                    () = engine.schedules.clock.reach(next.unwrap_or_default(), now), if next.is_some() => {}
                }
                next = loop {
                    now = engine.schedules.clock.now();
                    match engine.fire_due(now, true).await {
                        Ok(next) => break next,
                        Err(error) => tracing::error!(%error, "the Schedules will be looked at again"),
                    }
                    tokio::time::sleep(RETRY).await;
                };
            }
        });
        Ok(())
    }

    /// Brings Schedules in line with a new canvas. One that has just been resumed or retimed starts from now.
    pub(crate) async fn realise_schedules(&self, _: &Editing<'_>, before: &Canvas) -> Result<()> {
        let after = self.canvas();
        let described = |canvas: &Canvas| -> Vec<_> {
            let target = |node| canvas.target_of(node).ok().map(|target| target.id.clone());
            canvas.schedules().map(|(node, it)| (node.id.clone(), it.clone(), target(node))).collect()
        };
        let (old, new) = (described(before), described(&after));
        if old == new {
            return Ok(());
        }
        self.withdraw_lapsed_attempts(before, &after).await?;
        self.keep_cursors(&after).await?;
        for (id, schedule, _) in new.iter().filter(|it| !old.contains(it)) {
            if !schedule.paused {
                self.cursor(after.node(id)?, schedule, self.schedules.clock.now()).await?;
            }
            self.publish_schedule(id).await;
        }
        self.schedules.changed.notify_one();
        Ok(())
    }

    async fn keep_cursors(&self, canvas: &Canvas) -> Result<()> {
        let running: Vec<_> = canvas.schedules().filter(|(_, it)| !it.paused).map(|(node, _)| &node.id).collect();
        self.store.keep_schedule_cursors(&running).await
    }

    async fn cursor(&self, node: &Node, schedule: &ScheduleSettings, now: Timestamp) -> Result<Timestamp> {
        let timing = serde_json::json!([schedule.cron, schedule.at, schedule.zone]).to_string();
        match self.store.schedule_cursor(&node.id, &timing).await? {
            Some(through) if through <= now + MAX_LEAD => Ok(through),
            _ => self.store.set_schedule_cursor(&node.id, &timing, now).await.map(|()| now),
        }
    }

    /// Returns when the next occurrence of any Schedule is.
    async fn fire_due(self: &Arc<Self>, now: Timestamp, was_open: bool) -> Result<Option<Timestamp>> {
        let (editing, mut upcoming) = (self.begin_editing().await?, Vec::new());
        let canvas = self.canvas();
        for (node, schedule) in canvas.schedules().filter(|(_, schedule)| !schedule.paused) {
            let (timing, through) = (timing_of(schedule).ok().flatten(), self.cursor(node, schedule, now).await?);
            let after = |instant| timing.iter().flat_map(move |timing| timing.after(instant));
            let due: Vec<_> = after(through).take_while(|it| *it <= now).take(MAX_COUNTED).collect();
            let attempt = match due[..] {
                [] => None,
                [due] if was_open && now - due <= GRACE => {
                    self.record_attempt(&editing, &node.id, Some(due), Some(now)).await?
                }
                [first, ..] => {
                    let missed = Attempt {
                        count: due.len().try_into().unwrap_or(u32::MAX),
                        ..self.new_attempt(AttemptState::Missed, Some(first))
                    };
                    self.withdraw_attempts(&node.id, Withdrawal::BySleep);
                    self.store.add_attempt(&node.id, &missed, Some(now)).await?;
                    Some(missed)
                }
            };
            match after(now.max(through)).next() {
                Some(next) => upcoming.push(next),
                None => self.pause_spent(&editing, node).await?,
            }
            if let Some(attempt) = attempt {
                self.deliver(&editing, &node.id, attempt).await?;
            }
        }
        Ok(upcoming.into_iter().min())
    }

    /// It is not checked as an edit would be, since it may be its zone that is no longer known.
    async fn pause_spent(self: &Arc<Self>, editing: &Editing<'_>, node: &Node) -> Result<()> {
        let pause = Change::UpdateNode(NodeUpdate::setting(node.id.clone(), "paused", true));
        self.commit(editing, self.canvas().with_changes(vec![pause])?, Default::default()).await
    }
}
