//! What this process knows of one plugin's runs.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use patchbay_model::api::{PluginItem, PluginReading};

use super::record::Record;
use crate::output::find_action;

/// A menu that is open may show a result that has since been replaced.
const RECENT: (usize, Duration) = (16, Duration::from_secs(300));

pub(super) struct Slot {
    pub path: PathBuf,
    /// Where its record is shared.
    pub file: PathBuf,
    /// Held for a run. It has when the last one that came to an end began.
    pub turn: tokio::sync::Mutex<Option<Instant>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    record: Arc<Record>,
    /// Each with the time at which it was replaced, oldest first.
    recent: VecDeque<(Instant, Arc<Record>)>,
    is_running: bool,
}

impl Slot {
    pub fn new(path: PathBuf, file: PathBuf) -> Self {
        let state = State { record: Record::read(&file).unwrap_or_default().into(), ..Default::default() };
        Self { path, file, turn: Default::default(), state: state.into() }
    }

    pub fn record(&self) -> Arc<Record> {
        self.state.lock().record.clone()
    }

    pub fn reading(&self) -> PluginReading {
        let state = self.state.lock();
        PluginReading { running: state.is_running, ..state.record.reading.clone() }
    }

    pub fn set_running(&self, is_running: bool) {
        self.state.lock().is_running = is_running;
    }

    /// Takes up another process's run, and says whether there was one. Blocks.
    pub fn reload(&self) -> bool {
        Record::read(&self.file).is_some_and(|record| self.adopt(record.into()))
    }

    pub fn adopt(&self, record: Arc<Record>) -> bool {
        let mut state = self.state.lock();
        // The count begins again if the file is deleted.
        if record.runs <= state.record.runs && record.ended <= state.record.ended {
            return false;
        }
        let old = std::mem::replace(&mut state.record, record);
        if old.reading.output != state.record.reading.output {
            state.recent.push_back((Instant::now(), old));
        }
        while state.recent.len() > RECENT.0 || state.recent.front().is_some_and(|(at, _)| at.elapsed() > RECENT.1) {
            state.recent.pop_front();
        }
        true
    }

    pub fn find(&self, action: &str) -> Option<PluginItem> {
        let state = self.state.lock();
        let recent = state.recent.iter().rev().filter(|(at, _)| at.elapsed() <= RECENT.1).map(|(_, record)| record);
        let mut records = [&state.record].into_iter().chain(recent);
        records.find_map(|record| find_action(record.reading.output.as_ref()?, action)).cloned()
    }
}
