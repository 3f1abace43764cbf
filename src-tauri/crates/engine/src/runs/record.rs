//! Writes and lists the record of runs, and deletes what is older than the human wants kept.

use std::sync::Arc;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use patchbay_model::api::{Run, RunDetails, RunFilter, RunQuery, RunStatus};
use patchbay_model::{Actor, EventBody, Result, limits};

use crate::Engine;
use crate::access::Access;

const DEFAULT_LISTED: u32 = 100;
const MAX_LISTED: u32 = 10_000;
const MAX_SEARCH_BYTES: usize = 4096;
const RETRY_EVERY: Duration = Duration::from_secs(1);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);

pub(super) fn check_filter(filter: &RunFilter) -> Result<()> {
    limits::check_bytes("The search", filter.search.as_ref().map_or(0, String::len), MAX_SEARCH_BYTES)
}

impl Engine {
    /// It has happened whatever the database says, so a failure here does not fail the agent's call.
    pub(super) async fn record(&self, run: Run) {
        match self.store.put_run(&run).await {
            Ok(()) => self.events.publish(EventBody::Run { run: run.into() }),
            Err(error) => tracing::error!(run = %run.id, %error),
        }
    }

    pub(crate) async fn runs_list(&self, RunQuery { limit, before, filter }: RunQuery) -> Result<Vec<Run>> {
        check_filter(&filter)?;
        if let Some(id) = &before {
            self.check_run(&Actor::Human, id, Access::Read).await?;
        }
        let mut runs =
            self.store.runs(limit.unwrap_or(DEFAULT_LISTED).min(MAX_LISTED), before.as_ref(), &filter).await?;
        for run in runs.iter_mut().filter(|run| !run.status.is_over()) {
            let Some(live) = self.live_run(&run.id) else { continue };
            run.deadline = live.limits.deadline();
            if live.prompt().is_some() {
                run.status = RunStatus::NeedsInput;
            }
        }
        Ok(runs)
    }

    /// Stores a result once the disk has room for it. False if the engine closes before that.
    pub(super) async fn keep_trying_to_record(&self, details: &RunDetails) -> bool {
        // Its start may not have been stored either.
        let started = Run { status: RunStatus::Running, ended_at: None, ..details.run.clone() };
        loop {
            let is_last = self.closing.run_until_cancelled(tokio::time::sleep(RETRY_EVERY)).await.is_none();
            let is_stored = self.store.put_run(&started).await.is_ok() && self.store.finish_run(details).await.is_ok();
            if is_stored || is_last {
                return is_stored;
            }
        }
    }

    pub(crate) async fn prune_runs(&self) -> Result<()> {
        let days = Some(self.settings.get().keep_runs_days).filter(|days| *days > 0);
        match days.and_then(|days| Utc::now().checked_sub_signed(TimeDelta::try_days(days.into())?)) {
            Some(oldest) => self.store.delete_runs_before(oldest).await,
            None => Ok(()),
        }
    }

    pub(crate) async fn keep_pruning_runs(self: Arc<Self>) {
        loop {
            if let Err(error) = self.prune_runs().await {
                tracing::warn!(%error);
            }
            tokio::time::sleep(PRUNE_EVERY).await;
        }
    }
}
