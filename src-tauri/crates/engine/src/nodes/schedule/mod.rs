//! A Schedule: a clock and a payload for one target.

mod attempts;
mod clock;
mod firing;
mod prompts;
mod timing;

use std::sync::Arc;

use patchbay_model::api::{
    Attempt, AttemptQuery, Empty, NodeRef, ScheduleApproval, SchedulePreview, ScheduleStatus, Timestamp,
};
use patchbay_model::{
    Actor, Canvas, Change, Code, Error, EventBody, Kind, Node, NodeId, NodeSettings, NodeUpdate, Result,
    ScheduleSettings, limits,
};
use timing::Timing;
use tokio::sync::Notify;

use crate::Engine;
use crate::access::Access;

const DEFAULT_PREVIEWED: usize = 5;
const MAX_PREVIEWED: usize = 1000;
const DEFAULT_LISTED: u32 = 100;

#[derive(Default)]
pub(crate) struct Schedules {
    clock: clock::Clock,
    changed: Notify,
    attempts: attempts::Attempts,
    /// Held from reading a status to sending it, so that the last one sent is the newest.
    publishing: tokio::sync::Mutex<()>,
}

fn timing_of(schedule: &ScheduleSettings) -> Result<Option<Timing>> {
    Timing::parse(schedule.cron.as_deref(), schedule.at.as_deref(), schedule.zone.as_deref())
}

fn check_payload(schedule: &ScheduleSettings) -> Result<()> {
    match schedule.payload.trim() {
        "" => Err(Error::invalid("There is nothing to run yet. Give it a command or a prompt.")),
        payload => patchbay_terminal::check_command(payload),
    }
}

/// Gives a zone to each changed Schedule that has a time and none, so that it does not move when the machine does.
pub(crate) fn save_zones(before: &Canvas, after: &mut Canvas) {
    for node in after.nodes.iter_mut() {
        if let NodeSettings::Schedule(it @ ScheduleSettings { zone: None, .. }) = &mut node.settings
            && (it.cron.is_some() || it.at.is_some())
            && before.node(&node.id).ok().and_then(Node::schedule) != Some(it)
        {
            it.zone = Some(timing::machine_zone());
        }
    }
}

impl Engine {
    /// A paused one may be incomplete.
    pub(super) fn check_schedule(&self, schedule: &ScheduleSettings) -> Result<()> {
        if schedule.paused { timing_of(schedule).map(drop) } else { self.first_occurrence(schedule).map(drop) }
    }

    fn first_occurrence(&self, schedule: &ScheduleSettings) -> Result<Timestamp> {
        check_payload(schedule)?;
        let timing =
            timing_of(schedule)?.ok_or_else(|| Error::invalid("It has no time yet. Say when it should run."))?;
        let never = if schedule.at.is_some() {
            "Its time has passed. Choose a later one."
        } else {
            "No date matches its `cron`."
        };
        timing.after(self.schedules.clock.now()).next().ok_or_else(|| Error::invalid(never))
    }

    /// With `shown`, only if that is its payload.
    fn humans_schedule(&self, id: &NodeId, shown: Option<&str>) -> Result<(Node, ScheduleSettings)> {
        let node = self.access(&Actor::Human, id.as_str(), &[Kind::Schedule], Access::Write)?;
        let schedule = node.schedule().filter(|it| shown.is_none_or(|shown| shown == it.payload)).cloned();
        let changed = || Error::new(Code::Conflict, format!("The payload of {node} has changed, so nothing was done."));
        schedule.ok_or_else(changed).map(|schedule| (node.clone(), schedule))
    }

    async fn schedule_status(&self, id: &NodeId) -> Result<ScheduleStatus> {
        let (node, schedule) = self.humans_schedule(id, None)?;
        let next = self.canvas().target_of(&node).and_then(|_| self.first_occurrence(&schedule));
        Ok(ScheduleStatus {
            problem: next.as_ref().err().filter(|_| schedule.paused).map(Error::to_string),
            next: next.ok().filter(|_| !schedule.paused),
            last: self.store.attempts(id, false, 1).await?.pop(),
            under_way: self.store.attempt_under_way(id).await?,
            trouble: self.store.attempts(id, true, 1).await?.pop(),
            node: node.id,
        })
    }

    async fn publish_schedule(&self, id: &NodeId) {
        let _publishing = self.schedules.publishing.lock().await;
        // It may have been removed.
        if let Ok(status) = self.schedule_status(id).await {
            self.events.publish(EventBody::Schedule { status: status.into() });
        }
    }

    pub(crate) async fn schedules_list(&self, _: Empty) -> Result<Vec<ScheduleStatus>> {
        let (canvas, mut statuses) = (self.canvas(), Vec::new());
        for (node, _) in canvas.schedules() {
            match self.schedule_status(&node.id).await {
                Err(error) if error.code == Code::NotFound => {}
                status => statuses.push(status?),
            }
        }
        Ok(statuses)
    }

    pub(crate) async fn schedules_preview(&self, preview: SchedulePreview) -> Result<Vec<Timestamp>> {
        let SchedulePreview { cron, at, zone, after, count } = preview;
        let count = count.unwrap_or(DEFAULT_PREVIEWED);
        limits::check_count("occurrences", count, MAX_PREVIEWED)?;
        let timing = Timing::parse(cron.as_deref(), at.as_deref(), zone.as_deref())?;
        let timing = timing.ok_or_else(|| Error::invalid("Give `cron` or `at`."))?;
        Ok(timing.after(after.unwrap_or_else(|| self.schedules.clock.now())).take(count).collect())
    }

    async fn set_paused(self: &Arc<Self>, node: NodeId, shown: Option<&str>, paused: bool) -> Result<ScheduleStatus> {
        let editing = self.begin_editing().await?;
        self.humans_schedule(&node, shown)?;
        if paused {
            self.withdraw_attempts(&node, attempts::Withdrawal::ByHuman);
        }
        self.apply(&editing, vec![Change::UpdateNode(NodeUpdate::setting(node.clone(), "paused", paused))]).await?;
        self.schedule_status(&node).await
    }

    pub(crate) async fn schedules_resume(self: &Arc<Self>, approval: ScheduleApproval) -> Result<ScheduleStatus> {
        self.set_paused(approval.node, approval.payload.as_deref(), false).await
    }

    pub(crate) async fn schedules_pause(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<ScheduleStatus> {
        self.set_paused(node, None, true).await
    }

    pub(crate) async fn schedules_run(self: &Arc<Self>, approval: ScheduleApproval) -> Result<Attempt> {
        let editing = self.begin_editing().await?;
        let (node, schedule) = self.humans_schedule(&approval.node, approval.payload.as_deref())?;
        self.canvas().target_of(&node).and_then(|_| check_payload(&schedule))?;
        self.store.dismiss_attempts(&node.id).await?;
        let attempt = self.record_attempt(&editing, &node.id, None, None).await?;
        let attempt = attempt.ok_or_else(|| Error::internal("record the attempt", "the database did not take it"))?;
        self.deliver(&editing, &node.id, attempt.clone()).await.map(|()| attempt)
    }

    pub(crate) async fn schedules_history(&self, AttemptQuery { node, limit }: AttemptQuery) -> Result<Vec<Attempt>> {
        self.humans_schedule(&node, None)?;
        self.store.attempts(&node, false, limit.unwrap_or(DEFAULT_LISTED)).await
    }

    pub(crate) async fn schedules_dismiss(&self, NodeRef { node }: NodeRef) -> Result<ScheduleStatus> {
        self.humans_schedule(&node, None)?;
        self.store.dismiss_attempts(&node).await?;
        self.publish_schedule(&node).await;
        self.schedule_status(&node).await
    }
}
