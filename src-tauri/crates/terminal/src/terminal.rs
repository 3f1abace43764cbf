//! The handle to a terminal: starting and ending its process, typing into it and reading it.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use patchbay_model::api::{PtyColors, PtyStatus, PtyView};
use patchbay_model::{Error, NodeId, Result};
use regex::Regex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};

use crate::os::{self, leftovers, processes};
use crate::program::Program;
use crate::screen::{Screen, plain_text};
use crate::session::{Process, Session};
use crate::sharing::{Delivery, SharedShell};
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
    /// Names in `env` that a shell's start-up files may not override.
    pub pinned: Vec<String>,
}

impl Launch {
    pub fn new(program: PathBuf, args: Vec<OsString>, cwd: PathBuf, env: BTreeMap<OsString, OsString>) -> Self {
        Self { program, args, cwd, env, share_through: None, pinned: Vec::new() }
    }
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

/// A terminal's text with its colours, and where its shell was.
pub struct History {
    pub size: Size,
    pub cwd: String,
    pub text: String,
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
            colors: PtyColors::default(),
            tag: shell::nonce(),
            leftovers: None,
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
        let name = launch.program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let shell =
            integration.map(|(dialect, mailbox, marks)| SharedShell::new(dialect, Delivery::Local(mailbox), marks));
        session.replace_process(Process::Running(Box::new(Program::new(name, backend, shell))));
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
            let Session { generation: current, process, screen, colors, .. } = &mut *session;
            if let (true, Process::Running(program)) = (*current == generation, process) {
                program.feed(&buffer[..length], screen, *colors);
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
        self.find_leftovers();
        let leftovers = self.update(|session| session.leftovers.take()).into_iter().flatten().map(|it| it.pid);
        processes::end_trees(leftovers.chain(process.pid().filter(is_ours)));
    }

    /// Looks again for what finished runs left behind. Blocks while it reads the process table.
    pub fn find_leftovers(&self) {
        let (tag, shell, active) = {
            let session = self.session();
            let Some(_) = session.leftovers else { return };
            (session.tag.clone(), session.process.pid(), session.program().and_then(Program::run).cloned())
        };
        let mut found = leftovers::find(&tag, shell);
        let mut session = self.session();
        for run in active.iter().chain(session.program().and_then(Program::run)) {
            found.retain(|leftover| leftover.run != run.request().id);
        }
        session.leftovers = Some(found);
    }

    /// Ends one leftover with its descendants, or all of them. Blocks until they are gone.
    pub fn end_leftovers(&self, only: Option<u32>) -> Result<()> {
        self.find_leftovers();
        let all = self.session().leftovers.clone().unwrap_or_default();
        let chosen: Vec<_> = all.iter().map(|it| it.pid).filter(|pid| only.is_none_or(|only| only == *pid)).collect();
        if let (Some(pid), []) = (only, &chosen[..]) {
            return Err(Error::not_found(format!("No run in this terminal has left a process {pid} running.")));
        }
        processes::end_trees(chosen);
        self.find_leftovers();
        self.update(|_| Ok(()))
    }

    /// What to keep of the terminal for the next start of the app, unless nothing was printed after `since`.
    pub fn history(&self, since: Cursor) -> Option<(History, Cursor)> {
        let mut session = self.session();
        let (cursor, size) = (session.screen.stream.end(), session.screen.emulator.size());
        (cursor != since)
            .then(|| (History { size, cwd: session.cwd(), text: session.screen.emulator.history() }, cursor))
    }

    /// Shows an earlier history. Call it before `start`.
    pub fn restore(&self, History { size, cwd, text }: History) {
        self.update(|session| {
            session.screen.resize(size);
            session.screen.show(text.as_bytes());
            session.directory = cwd.into();
        });
    }

    pub fn set_colors(&self, colors: PtyColors) {
        self.session().colors = colors;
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
        self.update(|session| session.process.running()?.human_typed(keys, &session.screen))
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

    /// The status, but for `stale_variables` and `turned_away`, which a terminal cannot know.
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
