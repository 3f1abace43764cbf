//! The one way in which a plugin is run: for its timer, by hand, at start-up or after a click.

mod clicks;
mod record;
mod slot;
mod timers;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use chrono::Utc;
pub use clicks::{Click, ClickCommand};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use patchbay_model::api::{FailureCause, PluginFailure, PluginOutput, PluginReading, Timestamp};
use patchbay_model::{Code, Error, Result};
use record::{Lock, Record};
use slot::Slot;
use tokio::sync::{Semaphore, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
pub use watch::Watch;

use crate::folder::{Folders, Script, in_real_folder, key_of};
use crate::output;
use crate::runner::{Job, Runner, Variables};
use crate::values::{Passwords, Settings, Values};

const AT_ONCE: usize = 10;
const BACKLOG: usize = 1024;

/// What a plugin runs in.
pub struct Surroundings {
    pub environment: Variables,
    pub is_dark: bool,
}

/// A plugin that may run.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Without a disabled marker.
    pub path: PathBuf,
    pub file: PathBuf,
    /// If it needs trust, the digest that its files must have.
    pub trusted: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// A run of this plugin has begun or ended, here or in another process.
    Reading(PathBuf),
    /// A timer has found that its plugin may no longer run.
    Refused,
}

#[derive(Clone, Copy)]
enum Reason {
    Asked { at: Instant, menu_open: bool },
    Due { stale: u64 },
}

#[derive(Clone)]
pub struct Service(Arc<Inner>);

struct Inner {
    records: PathBuf,
    runner: Runner,
    values: Values,
    surroundings: Box<dyn Fn() -> BoxFuture<'static, Surroundings> + Send + Sync>,
    places: Semaphore,
    slots: Mutex<HashMap<PathBuf, Arc<Slot>>>,
    timers: Mutex<timers::Timers>,
    news: broadcast::Sender<News>,
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Inner {
    fn tell(&self, news: News) {
        // Nobody may be listening.
        let _ = self.news.send(news);
    }
}

/// Shows a plugin as running, however the run ends.
struct Running<'a>(&'a Inner, &'a Slot);

impl Running<'_> {
    fn set(&self, is_running: bool) {
        self.1.set_running(is_running);
        self.0.tell(News::Reading(self.1.path.clone()));
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl Target {
    /// For a plugin that needs no trust.
    pub fn of(script: &Script) -> Self {
        Self { path: script.path.clone(), file: script.file.clone(), trusted: None }
    }
}

impl Service {
    /// It touches nothing until it is used. `surroundings` is asked before each run.
    pub fn new(
        folders: Folders,
        surroundings: impl Fn() -> BoxFuture<'static, Surroundings> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Inner {
            records: folders.data.join("plugin-readings"),
            runner: Runner::new(folders.data.clone(), folders.plugins(), folders.config.clone()),
            values: Values::new(folders),
            surroundings: Box::new(surroundings),
            places: Semaphore::new(AT_ONCE),
            slots: Default::default(),
            timers: Default::default(),
            news: broadcast::Sender::new(BACKLOG),
            tasks: Default::default(),
            closing: Default::default(),
        }))
    }

    pub fn values(&self) -> &Values {
        &self.0.values
    }

    pub fn subscribe(&self) -> broadcast::Receiver<News> {
        self.0.news.subscribe()
    }

    fn slot(&self, path: &Path) -> Arc<Slot> {
        let file = || self.0.records.join(format!("{}.json", key_of(&in_real_folder(path))));
        let mut slots = self.0.slots.lock();
        slots.entry(path.to_owned()).or_insert_with(|| Slot::new(path.to_owned(), file()).into()).clone()
    }

    /// `path` has no disabled marker.
    pub fn reading(&self, path: &Path) -> PluginReading {
        self.slot(path).reading()
    }

    /// Gives the result of a run that began after this call. Calls that wait together share one.
    ///
    /// A run that fails is a result. An error says that the plugin may not run.
    pub fn refresh<'a>(&'a self, target: &'a Target, menu_open: bool) -> BoxFuture<'a, Result<PluginReading>> {
        async move {
            let run = self.0.tasks.track_future(self.run(target, Reason::Asked { at: Instant::now(), menu_open }));
            let closed = || Error::new(Code::Conflict, "Patchbay was closed before the plugin had run.");
            self.0.closing.run_until_cancelled(run).await.ok_or_else(closed)??;
            Ok(self.reading(&target.path))
        }
        .boxed()
    }

    /// Waits until this version of the plugin has a result or a failure, from a run of this timer or since.
    pub fn first_result<'a>(&'a self, path: &'a Path, version: &'a str) -> BoxFuture<'a, ()> {
        async move {
            let (mut news, slot) = (self.subscribe(), self.slot(path));
            let stale = self.0.timers.lock().stale(path);
            let is_fresh = |record: Arc<Record>| record.version == version && Some(record.runs) != stale;
            while !is_fresh(slot.record()) && news.recv().await != Err(broadcast::error::RecvError::Closed) {}
        }
        .boxed()
    }

    /// Deletes all that is kept for a plugin that is gone.
    pub fn forget<'a>(&'a self, path: &'a Path) -> BoxFuture<'a, Result<()>> {
        // It may never have run.
        let _ = std::fs::remove_file(&self.slot(path).file);
        self.0.slots.lock().remove(path);
        self.0.values.forget(path)
    }

    /// Ends every run.
    pub fn close(&self) -> BoxFuture<'_, ()> {
        self.0.closing.cancel();
        self.keep_fresh(Vec::new());
        self.0.tasks.close();
        self.0.tasks.wait().boxed()
    }

    /// Gives the time of the next run, to a timer.
    async fn run(&self, target: &Target, reason: Reason) -> Result<Option<Timestamp>> {
        let slot = self.slot(&target.path);
        let mut last_began = slot.turn.lock().await;
        if matches!(reason, Reason::Asked { at, menu_open: false } if last_began.is_some_and(|began| began > at)) {
            return Ok(None);
        }
        let lock = slot.file.with_extension("lock");
        let lock =
            Lock::take(&lock).await.map_err(|error| Error::internal(format!("lock {}", lock.display()), error))?;
        let shared = slot.clone();
        if blocking(move || Ok(shared.reload())).await? {
            self.0.tell(News::Reading(slot.path.clone()));
        }
        // The files are read after the wait for a place, so that they are as fresh as can be.
        let _place = self.0.places.acquire().await;
        let (script, version) = self.load(target).await?;
        let interval = script.interval();
        let next = |version: &str| match reason {
            Reason::Due { stale } => timers::due(&slot.record(), version, interval, stale),
            Reason::Asked { .. } => Some(Timestamp::UNIX_EPOCH),
        };
        if next(&version).is_none_or(|due| due > Utc::now()) {
            return Ok(next(&version));
        }

        if matches!(reason, Reason::Asked { menu_open: false, .. }) {
            self.0.runner.forget_failed_build(&script.file);
        }
        let (running, began) = (Running(&self.0, &slot), (Instant::now(), Utc::now()));
        running.set(true);
        let outcome = self.output(target, script, matches!(reason, Reason::Asked { menu_open: true, .. })).await;
        let (record, shared) = (Arc::new(slot.record().followed_by(version.clone(), began.1, outcome)), slot.clone());
        slot.adopt(record.clone());
        *last_began = Some(began.0);
        let share = move || {
            let _lock = lock;
            record.write(&shared.file).map_err(|error| Error::internal("share a plugin's result", error))
        };
        if let Err(error) = blocking(share).await {
            tracing::warn!(%error);
        }
        Ok(next(&version))
    }

    /// The plugin as it is now and its version, if it may run.
    async fn load(&self, target: &Target) -> Result<(Script, String)> {
        let (service, Target { file, trusted, .. }) = (self.clone(), target.clone());
        blocking(move || {
            let script = Script::read(&file)?;
            if trusted.is_some_and(|trusted| trusted != script.digest) {
                return Err(Error::new(Code::Denied, "The plugin has changed since it was trusted."));
            }
            let summary = service.0.values.summary(&script)?;
            match summary.missing.is_empty() {
                true => Ok((script, summary.version)),
                false => Err(Error::invalid(format!("The plugin needs settings: {}.", summary.missing.join(", ")))),
            }
        })
        .await
    }

    async fn job(&self, target: &Target, script: Script, menu_open: bool) -> Result<(Job, Passwords)> {
        let Settings { values: settings, passwords } = self.0.values.for_run(&script).await?;
        let Surroundings { environment, is_dark } = (self.0.surroundings)().await;
        let Script { file: path, source, language, host, .. } = script;
        let (storage, is_pinned) = (self.0.values.storage(&target.path), target.trusted.is_some());
        Ok((
            Job { path, source, language, host, settings, storage, environment, is_dark, menu_open, is_pinned },
            passwords,
        ))
    }

    async fn output(&self, target: &Target, script: Script, menu_open: bool) -> Result<PluginOutput, PluginFailure> {
        let failure =
            |cause, Error { message, .. }| PluginFailure { cause, message, stderr: String::new(), at: Utc::now() };
        let job = self.job(target, script, menu_open).await;
        let (job, passwords) = job.map_err(|error| failure(FailureCause::NotStarted, error))?;
        let host = job.host;
        let printed = self.0.runner.run(job).await.map_err(|failure| passwords.hide_in_failure(failure))?;
        let parse = move || {
            let parsed = output::parse(&passwords.hide_in_printed(printed), host);
            let mut output = parsed.map_err(|error| Error::invalid(passwords.redacted(&error.message)))?;
            passwords.hide_in_output(&mut output);
            Ok(output)
        };
        blocking(parse).await.map_err(|error| failure(FailureCause::Unreadable, error))
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::internal("run the plugin", error))?
}
