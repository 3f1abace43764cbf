//! The log: a file a day in the data directory.

use std::io::{self, Write};
use std::sync::Mutex;

use patchbay_guard::Redactor;
use patchbay_model::{Error, Result};
use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::{Home, create_private};
use crate::redaction;

const DAYS_KEPT: usize = 7;

/// Each entry comes as one write, so no secret is split between two.
struct Redacted<W>(W, Redactor);

impl<W: Write> Write for Redacted<W> {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.0.write_all(self.1.redact(&String::from_utf8_lossy(entry)).as_bytes()).map(|()| entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Home {
    /// Sends this process's log, and its panics, to `logs`. `PATCHBAY_LOG` sets the level.
    ///
    /// Patchbay goes on without a log: whatever keeps it from being written is better told by what else it breaks.
    pub fn start_logging(&self) {
        if let Err(error) = self.log_to_files() {
            // There is nowhere else to say it.
            let _ = writeln!(io::stderr(), "patchbay: going on without a log. {error}");
        }
    }

    fn log_to_files(&self) -> Result<()> {
        let directory = self.data_path("logs");
        let doing = format!("write logs to {}", directory.display());
        create_private(&directory).map_err(|error| Error::internal(&doing, error))?;
        let files = Builder::new().rotation(Rotation::DAILY).filename_prefix("patchbay").filename_suffix("log");
        let files = files.max_log_files(DAYS_KEPT).build(&directory).map_err(|error| Error::internal(&doing, error))?;

        let level = std::env::var("PATCHBAY_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
        // Libraries stay quiet at any level, because their chatter includes requests, and so tokens.
        let filter = Targets::new().with_default(Level::ERROR).with_target("patchbay", level);
        // Its errors quote what a provider answered, which may be the key.
        let filter = filter.with_target("genai", LevelFilter::OFF);
        tracing_subscriber::registry()
            .with(
                tracing_subscriber::fmt::layer()
                    .with_ansi(false)
                    .log_internal_errors(false)
                    .with_writer(Mutex::new(Redacted(files, redaction::of_environment())))
                    .with_filter(filter),
            )
            .try_init()
            .map_err(|error| Error::internal(&doing, error))?;

        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!(%panic);
            report(panic);
        }));
        Ok(())
    }
}
