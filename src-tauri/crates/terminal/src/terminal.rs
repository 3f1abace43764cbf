//! The handle to a terminal: starting and ending its process, typing into it and reading it.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use patchbay_model::api::{PtyStatus, PtyView};
use patchbay_model::{Error, NodeId, Result};
use regex::Regex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};

use crate::os::{self, processes};
use crate::screen::{Framer, Screen, plain_text};
use crate::session::{Process, Program, Session};
use crate::sharing::SharedShell;
use crate::{Size, Viewer, shell};

const READ_BYTES: usize = 64 * 1024;
const TAIL_LINES: usize = 100;
/// How long after a process exits its last output may take, when something else still holds the terminal open.
const DRAIN: Duration = Duration::from_millis(200);
/// A follower looks this often at most, so that it gets lines rather than single characters.
const FOLLOW_PACE: Duration = Duration::from_millis(20);

/// What to start.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// The whole environment; nothing is inherited.
    pub env: BTreeMap<OsString, OsString>,
    /// For a shell that agents may share: a private folder for its integration's files.
    pub share_through: Option<PathBuf>,
}

/// A position in a terminal's output.
pub type Cursor = u64;

pub struct Followed {
    pub text: String,
    pub cursor: Cursor,
    pub matched: bool,
    /// Whether output after the given cursor was too old to be kept.
    pub missed: bool,
}

/// A screen and its history, which outlive any one process. Clones are the same terminal.
#[derive(Clone)]
pub struct Terminal(Arc<Shared>);

struct Shared {
    session: Mutex<Session>,
    changes: watch::Sender<()>,
}

impl Terminal {
    pub fn new(history_lines: usize) -> Self {
        let session = Session {
            screen: Screen::new(Size::default(), history_lines),
            process: Process::not_started(),
            generation: 0,
            directory: PathBuf::new(),
            queue: VecDeque::new(),
            is_closed: false,
        };
        Self(Arc::new(Shared { session: Mutex::new(session), changes: watch::Sender::new(()) }))
    }

    pub(crate) fn session(&self) -> MutexGuard<'_, Session> {
        self.0.session.lock()
    }

    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        let result = change(&mut self.session());
        self.0.changes.send_replace(());
        result
    }

    /// Signals whenever the screen or the status may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.0.changes.subscribe()
    }

    /// Starts a process, below the text of any earlier one. Call `stop` first if one is running.
    pub fn start(&self, launch: Launch) -> Result<()> {
        self.update(|session| self.spawn(session, launch)).inspect_err(|error| self.fail(error))
    }

    /// Records why there is no process.
    pub fn fail(&self, error: &Error) {
        self.update(|session| session.replace_process(Process::NotStarted { reason: error.message.clone() }));
    }

    fn spawn(&self, session: &mut Session, mut launch: Launch) -> Result<()> {
        let integration = match launch.share_through.take() {
            Some(scratch) => shell::integrate(&mut launch, &scratch),
            None => Ok(None),
        };
        let integration = integration.map_err(|error| Error::internal("prepare the shell's integration", error))?;
        let os::Spawned { backend, output, wait } = os::spawn(&launch, session.screen.emulator.size())?;
        let pid = backend.pid();
        session.replace_process(Process::Running(Box::new(Program {
            name: launch.program.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            backend,
            framer: Framer::default(),
            shell: integration.map(|(mailbox, marks)| SharedShell::new(mailbox, marks)),
        })));
        session.directory = launch.cwd;
        if session.screen.stream.end() > 0 {
            session.screen.divide("restarted");
        }

        let generation = session.generation;
        let (reader, waiter) = (self.clone(), self.clone());
        let (reading, drained) = mpsc::channel::<()>();
        let read = move || {
            reader.read_output(output, generation);
            drop(reading);
        };
        let wait = move || {
            let code = wait();
            // Both outcomes mean that there is nothing more to wait for.
            let _ = drained.recv_timeout(DRAIN);
            waiter.update(|session| {
                if session.generation == generation {
                    session.replace_process(Process::Exited { code, pid });
                }
            });
        };
        (thread::Builder::new().name("pty-wait".into()).spawn(wait))
            .and_then(|_| thread::Builder::new().name("pty-read".into()).spawn(read))
            .map(drop)
            .map_err(|error| Error::internal("start a thread for the terminal", error))
    }

    fn read_output(&self, mut output: Box<dyn Read + Send>, generation: u64) {
        let mut buffer = vec![0; READ_BYTES];
        loop {
            let length = match output.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return,
                Ok(length) => length,
            };
            let mut session = self.session();
            // An old process's output is still read, so that it cannot block while it shuts down.
            if session.generation == generation {
                session.feed(&buffer[..length]);
                // During a flood, keys and readers get their turn before the next piece.
                MutexGuard::unlock_fair(session);
                self.0.changes.send_replace(());
            }
        }
    }

    /// Ends the process and everything that it started. Blocks until they are gone.
    pub fn stop(&self) {
        let process = self.update(|session| session.replace_process(Process::not_started()));
        // An exited process's id may since have gone to a stranger, unless its session lives on.
        let is_ours = |pid: &_| matches!(process, Process::Running(_)) || !processes::exists(*pid);
        process.pid().filter(is_ours).into_iter().for_each(processes::end_tree);
    }

    /// Stops the terminal for good, and ends its viewers. Blocks like `stop`.
    pub fn close(&self) {
        self.session().is_closed = true;
        self.stop();
    }

    pub fn is_closed(&self) -> bool {
        self.session().is_closed
    }

    /// The human's keys. They never wait for an agent, beyond the instant in which a command is handed over.
    pub fn input(&self, keys: Vec<u8>) -> Result<()> {
        self.update(|session| session.human_typed(keys))
    }

    pub fn resize(&self, size: Size) -> Result<()> {
        self.update(|session| {
            if session.screen.emulator.size() == size {
                return Ok(());
            }
            session.screen.resize(size);
            session.process.running().map_or(Ok(()), |program| program.backend.resize(size))
        })
    }

    /// The status, but for `stale_variables`, which a terminal cannot know.
    pub fn status(&self, node: NodeId) -> PtyStatus {
        self.session().status(node)
    }

    pub fn viewer(&self) -> Viewer {
        Viewer::new(self.clone())
    }

    /// Plain text with soft wraps joined, and the cursor from which to follow what comes next.
    pub fn read(&self, view: PtyView, lines: Option<usize>) -> (String, Cursor) {
        let screen = &mut self.session().screen;
        let text = match view {
            PtyView::Screen => screen.emulator.screen_lines(),
            PtyView::Tail => screen.emulator.last_lines(lines.unwrap_or(TAIL_LINES)),
            PtyView::Full => screen.emulator.last_lines(lines.unwrap_or(usize::MAX)),
        };
        (text[text.len().saturating_sub(lines.unwrap_or(usize::MAX))..].join("\n"), screen.stream.end())
    }

    /// What was printed after `since`. Waits up to `wait` for it to match `until`, or else for any text at all.
    pub async fn follow(&self, since: Cursor, until: Option<&Regex>, wait: Duration) -> Result<Followed> {
        let deadline = Instant::now() + wait;
        let mut changes = self.changes();
        loop {
            changes.mark_unchanged();
            let (output, cursor, missed, is_over) = {
                let session = self.session();
                let stream = &session.screen.stream;
                let is_over = session.is_closed || matches!(session.process, Process::Exited { .. });
                (stream.since(since), stream.end(), !stream.holds(since), is_over)
            };
            if since > cursor {
                return Err(Error::invalid("That cursor is not from this terminal. Read without `since` to get one."));
            }
            let text = plain_text(&output);
            let matched = until.map_or(!text.is_empty(), |pattern| pattern.is_match(&text));
            if matched || is_over || Instant::now() >= deadline {
                return Ok(Followed { text, cursor, matched, missed });
            }
            if timeout_at(deadline, changes.changed()).await.is_ok() {
                sleep(FOLLOW_PACE).await;
            }
        }
    }
}
