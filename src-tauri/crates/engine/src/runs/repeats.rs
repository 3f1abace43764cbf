//! Notices an agent that keeps running one failing command without changing anything.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use patchbay_model::NodeId;
use patchbay_model::api::Run;

/// The call after this many failures asks.
const FAILURES: usize = 2;
/// A file's time comes from a clock that can be this far behind.
const FILE_CLOCK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(crate) struct Repeats(Mutex<HashMap<NodeId, Streak>>);

struct Streak {
    terminal: NodeId,
    command: String,
    /// Where the last of them ran.
    cwd: String,
    /// When each of the last failures ended.
    ends: Vec<SystemTime>,
}

impl Repeats {
    pub fn note(&self, agent: &NodeId, run: &Run) {
        let mut streaks = self.0.lock();
        let streak = streaks.remove(agent).filter(|it| (&it.terminal, &it.command) == (&run.terminal, &run.command));
        if run.exit_code.is_some_and(|code| code != 0) {
            let last = streak.and_then(|streak| streak.ends.last().copied());
            let ends = last.into_iter().chain([SystemTime::now()]).collect();
            let Run { terminal, command, cwd, .. } = run.clone();
            streaks.insert(agent.clone(), Streak { terminal, command, cwd, ends });
        }
    }

    /// When the failures began that this call would continue, if there have been enough. `cwd` is one that it names.
    pub fn failing_since(
        &self,
        agent: &NodeId,
        terminal: &NodeId,
        command: &str,
        cwd: Option<&Path>,
    ) -> Option<SystemTime> {
        let streaks = self.0.lock();
        let streak = streaks.get(agent).filter(|it| it.terminal == *terminal && it.command == command)?;
        (streak.ends.len() >= FAILURES && cwd.is_none_or(|cwd| cwd == Path::new(&streak.cwd))).then(|| streak.ends[0])
    }
}

/// Whether anything that git would see has changed. A folder's time tells of a deletion.
pub fn has_changed(root: &Path, since: SystemTime) -> bool {
    let mut times =
        crate::files::walk(root, root).build().flatten().filter_map(|entry| entry.metadata().ok()?.modified().ok());
    // A time in the future would count as a change for ever.
    times.any(|time| time + FILE_CLOCK >= since && time <= SystemTime::now())
}
