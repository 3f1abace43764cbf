//! Stops a run that goes on for too long or prints too much.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use parking_lot::Mutex;
use patchbay_model::api::{Empty, RunLimit, RunRef, Settings};
use patchbay_model::{Code, Error, EventBody, Result};
use tokio::time::{Instant, sleep_until, timeout};

use super::LiveRun;
use crate::Engine;

const RECHECK: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub(super) struct Limits(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// It is kept by the clock that stands still while the machine sleeps.
    deadline: Option<(Instant, DateTime<Utc>)>,
    /// The caller's own, which it enforces itself.
    timeout: Option<(Instant, DateTime<Utc>)>,
    bytes: Option<u64>,
    reached: Option<RunLimit>,
}

impl Limits {
    pub fn starting_now(settings: &Settings, timeout: Option<Duration>) -> Self {
        let after = |time: Duration| {
            Instant::now().checked_add(time).zip(Utc::now().checked_add_signed(TimeDelta::from_std(time).ok()?))
        };
        let seconds = Some(settings.run_seconds).filter(|seconds| *seconds > 0);
        let (deadline, timeout) =
            (seconds.and_then(|it| after(Duration::from_secs(it.into()))), timeout.and_then(after));
        let bytes = Some(u64::from(settings.run_output_mib) << 20).filter(|bytes| *bytes > 0);
        Self(Arc::new(Mutex::new(State { deadline, timeout, bytes, reached: None })))
    }

    pub fn deadline(&self) -> Option<DateTime<Utc>> {
        let state = self.0.lock();
        state.deadline.into_iter().chain(state.timeout).map(|(_, at)| at).min()
    }

    /// Ends at the timeout, unless the human has lifted it by then.
    pub async fn timed_out(&self) {
        let timeout = || self.0.lock().timeout;
        while let Some((at, _)) = timeout() {
            if Instant::now() >= at {
                return;
            }
            sleep_until(at).await;
        }
        std::future::pending().await
    }

    pub fn drop_timeout(&self) {
        self.0.lock().timeout = None;
    }

    pub fn reached(&self) -> Option<RunLimit> {
        self.0.lock().reached
    }

    fn are_lifted(&self) -> bool {
        matches!(*self.0.lock(), State { deadline: None, bytes: None, .. })
    }

    fn check(&self, printed: u64) -> Option<RunLimit> {
        let state = &mut *self.0.lock();
        let is_late = state.deadline.is_some_and(|(at, _)| Instant::now() >= at);
        let is_long = state.bytes.is_some_and(|most| printed > most);
        state.reached = is_late.then_some(RunLimit::Time).or(is_long.then_some(RunLimit::Output));
        state.reached
    }
}

impl Engine {
    /// Returns when the run has ended, has been told to, or has no limits left.
    pub(super) async fn keep_within_limits(&self, live: &LiveRun) {
        while !live.limits.are_lifted() && timeout(RECHECK, live.handle.finished()).await.is_err() {
            if live.limits.check(live.handle.printed()).is_some() {
                return self.interrupt_run(&live.started.id);
            }
        }
    }

    pub(crate) async fn runs_lift_limits(&self, RunRef { id }: RunRef) -> Result<Empty> {
        let over =
            || Error::new(Code::Conflict, format!("The run \"{id}\" is not running, so it has no limits to lift."));
        let runs = self.runs.live.lock();
        let live = runs.get(&id).ok_or_else(over)?;
        match &mut *live.limits.0.lock() {
            State { reached: Some(_), .. } => return Err(over()),
            state => *state = State::default(),
        }
        self.events.publish(EventBody::Run { run: live.started.clone().into() });
        live.runner.refresh_status();
        Ok(Empty {})
    }
}
