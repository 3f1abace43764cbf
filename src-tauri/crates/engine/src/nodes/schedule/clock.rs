//! The wall clock that Schedules go by.

use std::path::PathBuf;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use patchbay_model::api::Timestamp;

/// An occurrence that is noticed later than this was slept through.
pub(super) const GRACE: TimeDelta = TimeDelta::seconds(10);
/// A timer stands still while the machine sleeps, and knows nothing of the clock being set, so none runs for longer.
const LONGEST_NAP: Duration = Duration::from_secs(5);
const TEST_NAP: Duration = Duration::from_millis(20);
const HEARTBEAT: Duration = Duration::from_millis(100);

/// In a debug build, `PATCHBAY_TEST_CLOCK` names a file that holds the time.
pub(super) struct Clock(Option<PathBuf>);

impl Default for Clock {
    fn default() -> Self {
        Self(std::env::var_os("PATCHBAY_TEST_CLOCK").filter(|_| cfg!(debug_assertions)).map(PathBuf::from))
    }
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        let injected = |file| std::fs::read_to_string(file).ok()?.trim().parse().ok();
        self.0.as_ref().and_then(injected).unwrap_or_else(Utc::now)
    }

    /// Returns at `instant` or as soon after it as the machine is awake, or when the clock has been set back before `start`.
    pub async fn reach(&self, instant: Timestamp, start: Timestamp) {
        let nap = if self.0.is_some() { TEST_NAP } else { LONGEST_NAP };
        loop {
            let now = self.now();
            match (instant - now).to_std() {
                Ok(left) if !left.is_zero() && now >= start => tokio::time::sleep(left.min(nap)).await,
                _ => return,
            }
        }
    }
}

/// Returns once the machine has slept, or this process has been held up for as long.
pub(super) async fn waking() {
    loop {
        let before = Utc::now();
        tokio::time::sleep(HEARTBEAT).await;
        if Utc::now() - before > GRACE {
            return;
        }
    }
}
