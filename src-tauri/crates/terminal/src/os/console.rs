//! A Windows pseudo-console, with the job that holds what runs on it.

use std::ops::Deref;

use portable_pty::MasterPty;

use super::Pid;
use super::job::Job;

pub struct Console(Option<(Box<dyn MasterPty + Send>, Option<Job>)>);

impl Console {
    pub fn new(master: Box<dyn MasterPty + Send>, program: Pid) -> Self {
        let job = Job::new().and_then(|job| job.add(program).map(|()| job));
        let job = job.inspect_err(|error| tracing::warn!(%error, "a terminal's processes would outlive a crash"));
        Self(Some((master, job.ok())))
    }
}

impl Deref for Console {
    type Target = dyn MasterPty + Send;

    fn deref(&self) -> &Self::Target {
        &*self.0.as_ref().expect("only dropping takes it").0
    }
}

impl Drop for Console {
    /// Closing waits for the last output to be read, and the reader may be waiting for a lock that the caller holds.
    fn drop(&mut self) {
        let parts = self.0.take();
        if let Err(error) = std::thread::Builder::new().name("pty-close".into()).spawn(move || drop(parts)) {
            tracing::warn!(%error, "a console was closed without a thread of its own");
        }
    }
}
