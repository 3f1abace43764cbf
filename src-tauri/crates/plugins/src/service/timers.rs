//! Keeps plugins fresh: at their start, at their intervals, and when they or their settings change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use patchbay_model::api::Timestamp;
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::sync::DropGuard;

use super::record::Record;
use super::{News, Reason, Service, Target, Watch};

/// Between two runs, however short the interval. It lets another process have its turn.
const REST: Duration = Duration::from_millis(100);
/// The same after a change, which the plugin may have made itself.
const REST_AFTER_CHANGE: Duration = Duration::from_millis(250);
/// Timers stand still while the machine sleeps, so a long wait looks at the clock this often.
const LONGEST_NAP: Duration = Duration::from_secs(60);
const AFTER_REFUSAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Timers {
    each: HashMap<PathBuf, Timer>,
    /// For the runs of other processes.
    records: Option<Watch>,
}

struct Timer {
    target: Target,
    version: String,
    /// How many runs there had been when it began.
    stale: u64,
    wake: Arc<Notify>,
    _stop: DropGuard,
}

impl Timers {
    pub fn stale(&self, path: &Path) -> Option<u64> {
        self.each.get(path).map(|timer| timer.stale)
    }
}

/// When the next run is due. However many were missed, it is one. `stale` counts the runs from before the timer.
pub(super) fn due(record: &Record, version: &str, interval: Option<Duration>, stale: u64) -> Option<Timestamp> {
    // One from the future is from before the clock was set back.
    if record.version != version || record.runs == stale || record.ended > Utc::now() {
        return Some(Timestamp::UNIX_EPOCH);
    }
    let next = record.began.checked_add_signed(chrono::Duration::from_std(interval?).ok()?)?;
    Some(next.max(record.ended + REST))
}

impl Service {
    /// Keeps these fresh and no others, whose runs are ended. Each comes with its [`crate::values::Summary`]'s version.
    pub fn keep_fresh(&self, wanted: Vec<(Target, String)>) {
        let timers = &mut *self.0.timers.lock();
        timers.each.retain(|_, timer| wanted.iter().any(|(target, _)| *target == timer.target));
        for (target, version) in wanted {
            let timer = timers.each.entry(target.path.clone()).or_insert_with(|| {
                let (wake, stop) = (Arc::new(Notify::new()), self.0.closing.child_token());
                let slot = self.slot(&target.path);
                slot.reload();
                let stale = slot.record().runs;
                let ticking = self.clone().tick(target.clone(), stale, wake.clone());
                self.0.tasks.spawn(stop.clone().run_until_cancelled_owned(ticking));
                Timer { target, version: version.clone(), stale, wake, _stop: stop.drop_guard() }
            });
            if timer.version != version {
                timer.version = version;
                timer.wake.notify_one();
            }
        }
        if timers.each.is_empty() {
            timers.records = None;
        } else if timers.records.is_none() {
            timers.records = Some(self.watch_records());
        }
    }

    fn watch_records(&self) -> Watch {
        let weak = Arc::downgrade(&self.0);
        let mut watch = Watch::new(move |changed| {
            let Some(inner) = weak.upgrade() else { return };
            let slots = Vec::from_iter(inner.slots.lock().values().cloned());
            for slot in slots.iter().filter(|slot| changed.is_none_or(|it| it.file_name() == slot.file.file_name())) {
                if slot.reload() {
                    inner.tell(News::Reading(slot.path.clone()));
                }
            }
        });
        // If it cannot be made, each run says so.
        let _ = crate::folder::create_private(&self.0.records);
        watch.follow([self.0.records.clone()]);
        watch
    }

    async fn tick(self, target: Target, stale: u64, wake: Arc<Notify>) {
        loop {
            let next = self.run(&target, Reason::Due { stale }).await.unwrap_or_else(|_| {
                self.0.tell(News::Refused);
                Some(Utc::now() + AFTER_REFUSAL)
            });
            tokio::select! {
                () = sleep_until(next) => {}
                () = wake.notified() => sleep(REST_AFTER_CHANGE).await,
            }
        }
    }
}

/// By the wall clock, but no longer than it seems at first, in case that is set back.
async fn sleep_until(time: Option<Timestamp>) {
    let Some(time) = time else { return std::future::pending().await };
    let left = || (time - Utc::now()).to_std().unwrap_or_default();
    let mut longest = left().max(REST);
    while !longest.is_zero() {
        let nap = longest.min(LONGEST_NAP);
        sleep(nap).await;
        longest = (longest - nap).min(left());
    }
}
