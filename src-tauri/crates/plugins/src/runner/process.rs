//! Runs one process within limits on its time and output, and ends whatever it leaves.

use std::collections::BTreeSet;
use std::future::pending;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::FailureCause;
use patchbay_terminal::detached::{self, Lifeline};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::time::timeout;

use super::{Invocation, Outcome, failure};

const MAX_OUTPUT_BYTES: usize = 1024 * 1024;
pub(super) const STDERR_BYTES: usize = 4096;
/// How long what a plugin left in the background may go on printing.
const LAST_OUTPUT: Duration = Duration::from_secs(1);
/// How long to read a pipe whose writers have been ended, in case one has escaped.
const LAST_ERRORS: Duration = Duration::from_millis(200);

pub(super) struct Processes {
    /// Starts the mark of each.
    mark: String,
    count: AtomicU64,
    watched: Mutex<Watched>,
}

#[derive(Default)]
struct Watched {
    leaders: BTreeSet<u32>,
    lifeline: Option<Lifeline>,
}

/// A started process and its descendants, which are ended if this is dropped.
struct Tree(Option<Leader>);

struct Leader {
    child: Child,
    id: u32,
    mark: String,
    processes: Arc<Processes>,
}

enum End {
    Exited { status: ExitStatus, output_is_held: bool },
    TooLarge,
}

impl Default for Processes {
    fn default() -> Self {
        let mark = format!("plugins-{}/", uuid::Uuid::new_v4().simple());
        Self { mark, count: AtomicU64::new(0), watched: Mutex::default() }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        let (Some(lifeline), mark) = (self.watched.get_mut().lifeline.take(), self.mark.clone()) else { return };
        // If Patchbay exits first, the lifeline does the same.
        std::thread::spawn(move || {
            detached::end(None, &mark);
            lifeline.dismiss()
        });
    }
}

impl Processes {
    /// What it printed, if it succeeded.
    pub async fn run(self: &Arc<Self>, what: Invocation, input: Option<Vec<u8>>, limit: Duration) -> Outcome<Vec<u8>> {
        let mut command = what.command();
        command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mark = format!("{}{}/", self.mark, self.count.fetch_add(1, Ordering::Relaxed));
        detached::detach(command.as_std_mut(), &mark, false);
        // The lifeline is there first, so that there is no moment at which a crash would leave the process behind.
        self.watch(|_| true);
        let mut child = command.spawn().map_err(|error| what.refused(&error))?;
        let (stdin, mut stdout, mut stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        // It has an id until it is waited for.
        let id = child.id().ok_or_else(|| what.refused(&std::io::ErrorKind::NotFound.into()))?;
        self.watch(|leaders| leaders.insert(id));
        let mut tree = Tree(None);
        let leader = tree.0.insert(Leader { child, id, mark, processes: self.clone() });

        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let feed = async {
            if let Some((mut stdin, input)) = stdin.zip(input) {
                // If it does not read, its exit code says why.
                let _ = stdin.write_all(&input).await;
            }
        };
        let attend = async {
            tokio::join!(feed, read_tail(&mut stderr, &mut errors));
            pending().await
        };
        let end = tokio::select! {
            end = finish(&mut leader.child, &mut stdout, &mut output, limit) => end,
            end = attend => end,
        };
        let (cause, message) = match end {
            Some(End::Exited { status, output_is_held }) if status.success() => {
                // Looking through every process is too dear for each run, so that needs a sign of something left.
                if output_is_held || detached::has_survivors(id) {
                    tree.end().await;
                } else {
                    tree.release();
                }
                return Ok(output);
            }
            Some(End::Exited { status, .. }) => (FailureCause::Crash, describe(status)),
            Some(End::TooLarge) => (FailureCause::TooLarge, "It printed more than 1 MiB, and was stopped.".into()),
            None => (FailureCause::Timeout, format!("It timed out after {} s, and was stopped.", limit.as_secs_f32())),
        };
        tree.end().await;
        // Either way, what has been read is all there is.
        let _ = timeout(LAST_ERRORS, read_tail(&mut stderr, &mut errors)).await;
        Err(failure(cause, message, readable(&errors)))
    }

    fn watch(&self, change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
        let watched = &mut *self.watched.lock();
        change(&mut watched.leaders);
        let lifeline = watched.lifeline.take().map_or_else(|| Lifeline::start(&self.mark), Ok);
        match lifeline.and_then(|mut it| it.watch(watched.leaders.iter().copied()).map(|()| it)) {
            Ok(lifeline) => watched.lifeline = Some(lifeline),
            Err(error) => tracing::warn!(%error, "plugins' processes would outlive a crash"),
        }
    }
}

impl Tree {
    async fn end(mut self) {
        if let Some(leader) = self.0.take() {
            // It cannot fail, short of a panic, which is logged.
            let _ = tokio::task::spawn_blocking(move || leader.end()).await;
        }
    }

    fn release(mut self) {
        if let Some(Leader { id, processes, .. }) = self.0.take() {
            processes.watch(|leaders| leaders.remove(&id));
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if let Some(leader) = self.0.take() {
            std::thread::spawn(move || leader.end());
        }
    }
}

impl Leader {
    fn end(self) {
        // Once it has been waited for and its group has gone, the id may be another's.
        let is_ours = self.child.id().is_some() || detached::has_survivors(self.id);
        detached::end(is_ours.then_some(self.id), &self.mark);
        self.processes.watch(|leaders| leaders.remove(&self.id));
    }
}

/// Waits for the process and its output. `None` is a timeout.
async fn finish(
    child: &mut Child,
    stdout: &mut Option<impl AsyncRead + Unpin>,
    output: &mut Vec<u8>,
    limit: Duration,
) -> Option<End> {
    let exit = async {
        tokio::select! {
            status = child.wait() => status.ok(),
            false = read_output(stdout, output) => None,
        }
    };
    let Some(status) = timeout(limit, exit).await.ok()? else { return Some(End::TooLarge) };
    if !status.success() {
        return Some(End::Exited { status, output_is_held: false });
    }
    Some(match timeout(LAST_OUTPUT, read_output(stdout, output)).await {
        Ok(false) => End::TooLarge,
        read => End::Exited { status, output_is_held: read.is_err() },
    })
}

/// Whether it all fitted.
async fn read_output(pipe: &mut Option<impl AsyncRead + Unpin>, output: &mut Vec<u8>) -> bool {
    let Some(pipe) = pipe else { return true };
    output.reserve(4096);
    while output.len() <= MAX_OUTPUT_BYTES && matches!(pipe.read_buf(output).await, Ok(1..)) {}
    output.len() <= MAX_OUTPUT_BYTES
}

async fn read_tail(pipe: &mut Option<impl AsyncRead + Unpin>, tail: &mut Vec<u8>) {
    let Some(pipe) = pipe else { return };
    tail.reserve(16 * STDERR_BYTES);
    while let Ok(1..) = pipe.read_buf(tail).await {
        tail.drain(..tail.len().saturating_sub(STDERR_BYTES));
    }
}

/// The end of an output, which may start within a character.
pub(super) fn readable(tail: &[u8]) -> String {
    String::from_utf8_lossy(tail).trim_start_matches(char::REPLACEMENT_CHARACTER).trim().to_owned()
}

pub(super) fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("It exited with code {code}."),
        None => format!("It was ended by {status}."),
    }
}
