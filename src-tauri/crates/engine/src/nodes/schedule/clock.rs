//! The wall clock that Schedules go by.

use std::path::PathBuf;
use std::time::Duration;

use chrono::Utc;
use patchbay_model::api::Timestamp;

/// A timer stands still while the machine sleeps, and knows nothing of the clock being set, so none runs for longer.
const LONGEST_NAP: Duration = Duration::from_secs(5);
const TEST_NAP: Duration = Duration::from_millis(20);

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

    /// Returns at `instant`, or as soon after it as the machine is awake.
    pub async fn reach(&self, instant: Timestamp) {
        while let Some(left) = (instant - self.now()).to_std().ok().filter(|left| !left.is_zero()) {
            tokio::time::sleep(left.min(if self.0.is_some() { TEST_NAP } else { LONGEST_NAP })).await;
        }
    }
}
