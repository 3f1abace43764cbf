//! What processes share about a plugin: a lock for its runs, and how the last one went.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use patchbay_model::api::{PluginFailure, PluginOutput, PluginReading, Timestamp};
use serde::{Deserialize, Serialize};

use crate::folder::{create_private, replace};
use crate::output::number_in;

const HISTORY: usize = 120;
/// A wait for a file's lock cannot be called off, so it is tried for instead.
const TRY_AGAIN: Duration = Duration::from_millis(25);

/// Only a cache: one that cannot be read counts as none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// Rises with each run, whatever the clock does.
    pub runs: u64,
    /// Of the files and settings that the last run had.
    pub version: String,
    pub began: Timestamp,
    pub ended: Timestamp,
    pub reading: PluginReading,
}

impl Record {
    pub fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(file).ok()?).ok()
    }

    pub fn write(&self, file: &Path) -> io::Result<()> {
        replace(file, &serde_json::to_vec(self)?, false)
    }

    /// A failure leaves the last good result beside it.
    pub fn followed_by(&self, version: String, began: Timestamp, outcome: Result<PluginOutput, PluginFailure>) -> Self {
        let (ended, mut history) = (chrono::Utc::now(), self.reading.history.clone());
        let reading = match outcome {
            Ok(output) => {
                let number = output.titles.first().and_then(|title| number_in(&title.text));
                history.extend(number.filter(|number| number.is_finite()));
                history.drain(..history.len().saturating_sub(HISTORY));
                PluginReading { output: Some(output), at: Some(ended), history, ..Default::default() }
            }
            Err(failure) => PluginReading { failure: Some(failure), ..self.reading.clone() },
        };
        Self { runs: self.runs + 1, version, began, ended, reading }
    }
}

/// Held for a run. The system lets go of it if the process dies.
pub(super) struct Lock(File);

impl Lock {
    pub async fn take(file: &Path) -> io::Result<Self> {
        create_private(file.parent().unwrap_or(file))?;
        let file = File::options().create(true).truncate(false).write(true).open(file)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(TRY_AGAIN).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not do while a child that is being started has the descriptor too.
        let _ = self.0.unlock();
    }
}
