//! One command that an agent started: its output so far, and how it ended.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use patchbay_model::api::{ActiveRun, InputKind, RunStatus};
use patchbay_model::{Actor, RunId, limits};
use tokio::sync::watch;

use crate::screen::{Stream, plain_text};

const HALF: usize = limits::RUN_OUTPUT_BYTES / 2;
const SUMMARY_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct RunRequest {
    pub id: RunId,
    pub actor: Actor,
    pub actor_label: String,
    pub command: String,
    /// A line that starts the command. The shell is given it in the command's place, and it is never shown.
    pub launcher: Option<String>,
    /// Whether it runs in a subshell whatever it is, so that it leaves the shell as it was.
    pub is_apart: bool,
    /// An absolute path to run it in, and so apart, in place of where the shell is.
    pub directory: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub status: RunStatus,
    pub exit_code: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunOutput {
    pub text: String,
    /// Whether the middle was dropped, or some may have been missed.
    pub truncated: bool,
}

#[derive(Clone)]
pub struct RunHandle(Arc<Run>);

struct Run {
    request: RunRequest,
    /// The first and the last of what was printed.
    output: Mutex<(Vec<u8>, Stream)>,
    has_gap: AtomicBool,
    is_cancelled: AtomicBool,
    outcome: watch::Sender<Outcome>,
}

impl RunHandle {
    pub fn new(request: RunRequest) -> Self {
        let output = Mutex::new((Vec::new(), Stream::new(HALF)));
        let outcome = watch::Sender::new(Outcome { status: RunStatus::Running, exit_code: None });
        let (has_gap, is_cancelled) = Default::default();
        Self(Arc::new(Run { request, output, has_gap, is_cancelled, outcome }))
    }

    pub fn request(&self) -> &RunRequest {
        &self.0.request
    }

    pub fn outcome(&self) -> Outcome {
        *self.0.outcome.borrow()
    }

    pub async fn finished(&self) -> Outcome {
        // The sender lives in `self`, so the wait cannot fail.
        let _ = self.0.outcome.subscribe().wait_for(|outcome| outcome.status.is_over()).await;
        self.outcome()
    }

    /// Everything printed while it ran, as plain text. This takes time in proportion to the output.
    pub fn output(&self) -> RunOutput {
        let (head, tail, truncated) = {
            let (head, tail) = &*self.0.output.lock();
            (head.clone(), tail.since(0), !tail.holds(0))
        };
        let gap: &[u8] =
            if truncated { b"\x1b[m\n[output omitted: a run keeps its first and last 8 MiB]\n" } else { b"" };
        let truncated = truncated || self.0.has_gap.load(Ordering::SeqCst);
        RunOutput { text: plain_text(&[&head, gap, &tail].concat()), truncated }
    }

    /// About the last `bytes` of that, which is quick however much there is.
    pub fn latest(&self, bytes: usize) -> String {
        let last = {
            let (head, tail) = &*self.0.output.lock();
            let from_tail = tail.since(tail.end().saturating_sub(bytes as u64));
            [&head[head.len().saturating_sub(bytes.saturating_sub(from_tail.len()))..], &from_tail].concat()
        };
        // What was cut may start in the middle of a character or a sequence.
        let start = memchr::memchr(b'\n', &last).filter(|end| last.len() >= bytes && end + 1 < last.len());
        plain_text(&last[start.map_or(0, |end| end + 1)..])
    }

    /// How many bytes it has printed, kept or not.
    pub fn printed(&self) -> u64 {
        let (head, tail) = &*self.0.output.lock();
        head.len() as u64 + tail.end()
    }

    pub(crate) fn summary(&self, needs: Option<InputKind>) -> ActiveRun {
        let RunRequest { id, actor, actor_label, command, .. } = self.request();
        let command = command.chars().take(SUMMARY_CHARS).collect();
        ActiveRun {
            id: id.clone(),
            actor: actor.clone(),
            actor_label: actor_label.clone(),
            command,
            needs,
            deadline: None,
        }
    }

    pub fn capture(&self, bytes: &[u8]) {
        let (head, tail) = &mut *self.0.output.lock();
        let (first, rest) = bytes.split_at(bytes.len().min(HALF - head.len()));
        head.extend_from_slice(first);
        tail.push(rest);
    }

    /// What it printed just now may have reached tmux alone.
    pub(crate) fn note_gap(&self) {
        self.0.has_gap.store(true, Ordering::SeqCst);
        self.capture(b"\x1b[m\n[output may be missing here: read the terminal for it]\n");
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    pub fn mark_cancelled(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
    }

    /// Without a code, the end was never seen.
    pub fn finish(&self, exit_code: Option<i32>) {
        let status = match exit_code {
            None => RunStatus::Lost,
            Some(_) if self.is_cancelled() => RunStatus::Cancelled,
            Some(_) => RunStatus::Exited,
        };
        self.0.outcome.send_replace(Outcome { status, exit_code });
    }
}
