//! When Schedules fire, and what became of each attempt.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{NodeId, RunId};

pub type Timestamp = DateTime<Utc>;

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SchedulePreview {
    /// Five fields. Give either this or `at`.
    pub cron: Option<String>,
    /// One time: local to the zone, as in `2027-03-01T09:00`, or with an offset of its own.
    pub at: Option<String>,
    /// An IANA name. The machine's by default.
    pub zone: Option<String>,
    /// Now by default.
    pub after: Option<DateTime<Utc>>,
    /// 5 by default.
    pub count: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ScheduleStatus {
    pub node: NodeId,
    /// When it fires next. A paused one has no such time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<DateTime<Utc>>,
    /// Why it cannot be resumed as it is: no wire, no payload, or no time to come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The newest attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<Attempt>,
    /// The newest attempt that is not over, however many have been coalesced since. `schedules_pause` withdraws one that waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under_way: Option<Attempt>,
    /// The newest attempt that the human should see: failed, blocked, missed, at a prompt, or interrupted unasked.
    /// `schedules_dismiss` and `schedules_run` clear it. A later success clears all but a missed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<Attempt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Attempt {
    pub id: u32,
    pub state: AttemptState,
    /// The occurrence, or the first of those that were missed. Run now has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<DateTime<Utc>>,
    /// How many occurrences it stands for. Only `missed` has more than one, and counting stops at 10,000.
    pub count: u32,
    /// When it was recorded.
    pub at: DateTime<Utc>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// Why it was blocked or interrupted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AttemptState {
    /// For the line.
    Waiting,
    Running,
    /// Its run has stopped at a prompt.
    NeedsAttention,
    Completed,
    Failed,
    Interrupted,
    /// The target could not take it.
    Blocked,
    /// The machine slept, or Patchbay was not running.
    Missed,
    /// Another attempt was already waiting.
    Coalesced,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ScheduleApproval {
    pub node: NodeId,
    /// The payload that the human was shown. If the Schedule has another by now, that is a `conflict`.
    pub payload: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AttemptQuery {
    pub node: NodeId,
    /// 100 by default. A Schedule keeps its newest 1,000.
    pub limit: Option<u32>,
}
