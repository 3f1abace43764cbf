//! The handle to a terminal: starting and ending its process, and typing into it.

mod durable;
mod keyboard;
mod leftovers;
mod prompting;
mod text;

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

pub use keyboard::Keyboard;
use parking_lot::{Mutex, MutexGuard};
use patchbay_model::api::{PtyColors, PtyStatus};
use patchbay_model::{Error, Habits, NodeId, Result};
pub use prompting::Prompted;
pub use text::{Cursor, Followed, History};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::os::tmux::Durable;
use crate::os::{self, processes};
use crate::program::Program;
use crate::screen::Screen;
use crate::session::{Process, Session};
use crate::sharing::{Delivery, SharedShell};
use crate::tui::Tui;
use crate::{Size, Viewer, shell};

const READ_BYTES: usize = 64 * 1024;
/// How long after a process exits its last output may take, when something else still holds the terminal open.
const DRAIN: Duration = Duration::from_millis(200);

/// What to start.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// The whole environment; nothing is inherited.
    pub env: BTreeMap<OsString, OsString>,
    /// For a shell that agents may share: an empty private folder for its integration's files.
    pub share_through: Option<PathBuf>,
    /// Names in `env` that a shell's start-up files may not override.
    pub pinned: Vec<String>,
    pub wrapper: Option<Wrapper>,
    /// For a shell that is to outlive the app. It has no wrapper, and is shared through this folder.
    pub durable: Option<Durable>,
    /// For an agent's program.
    pub habits: Option<Habits>,
}

/// What the program is started through, such as a sandbox.
#[derive(Clone, Debug)]
pub struct Wrapper {
    /// It is followed by the program and its arguments.
    pub command: Vec<OsString>,
    /// Whether the program is started as a descendant, which takes the terminal for itself.
    pub forks: bool,
    /// Called on the thread that starts the command. That thread outlives it, and starts nothing else.
    pub prepare_thread: fn(),
}

impl Launch {
    pub fn new(program: PathBuf, args: Vec<OsString>, cwd: PathBuf, env: BTreeMap<OsString, OsString>) -> Self {
        Self {
            program,
            args,
            cwd,
            env,
            share_through: None,
            pinned: Vec::new(),
            wrapper: None,
            durable: None,
            habits: None,
        }
    }
}

/// A screen and its history, which outlive any one process. Clones are the same terminal.
#[derive(Clone)]
pub struct Terminal(Arc<Shared>);

struct Shared {
    session: Mutex<Session>,
    changes: watch::Sender<()>,
    keyboard: Keyboard,
    /// When the human last typed here.
    keys: watch::Sender<Option<Instant>>,
}

impl Terminal {
    pub fn new(history_lines: usize, keyboard: Keyboard) -> Self {
        let session = Session {
            screen: Screen::new(Size::default(), history_lines),
            process: Process::Starting,
            durable: None,
            generation: 0,
            directory: PathBuf::new(),
            queue: VecDeque::new(),
            colors: PtyColors::default(),
            tag: shell::nonce(),
            leftovers: None,
            is_closed: false,
        };
        Self(Arc::new(Shared {
            session: Mutex::new(session),
            changes: watch::Sender::new(()),
            keyboard,
            keys: watch::Sender::new(None),
        }))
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
    pub fn start(&self, mut launch: Launch) -> Result<()> {
        let outcome = match launch.durable.take() {
            Some(durable) => self.start_durable(durable, launch).inspect_err(|_| self.stop()),
            None => self.update(|session| self.spawn(session, launch)),
        };
        outcome.inspect_err(|error| self.fail(error))
    }

    /// Records why there is no process.
    pub fn fail(&self, error: &Error) {
        self.update(|session| session.replace_process(Process::Failed { reason: error.message.clone() }));
    }

    fn spawn(&self, session: &mut Session, mut launch: Launch) -> Result<()> {
        let (name, shell) = prepare(&mut launch)?;
        let os::Spawned { backend, output, wait } = os::spawn(&launch, session.screen.emulator.size())?;
        let pid = backend.pid();
        session.replace_process(Process::Running(Box::new(Program::new(
            name,
            backend,
            shell,
            launch.habits.map(Tui::new),
        ))));
        session.directory = launch.cwd;
        if session.screen.stream.end() > 0 {
            session.screen.divide("restarted");
            if let Some(tui) = &mut session.process.running()?.tui {
                tui.line_at_start = session.screen.emulator.last_line();
            }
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
            self.take_output(&buffer[..length], generation);
        }
    }

    fn take_output(&self, output: &[u8], generation: u64) {
        let mut session = self.session();
        // An old process's output is still read, so that it cannot block while it shuts down.
        let Session { generation: current, process, screen, colors, .. } = &mut *session;
        if let (true, Process::Running(program)) = (*current == generation, process) {
            program.feed(output, screen, *colors);
            // During a flood, keys and readers get their turn before the next piece.
            MutexGuard::unlock_fair(session);
            self.0.changes.send_replace(());
            let pause = self.0.keyboard.pause(output.len(), *self.0.keys.borrow(), Instant::now());
            pause.into_iter().for_each(thread::sleep);
        }
    }

    /// Ends the process and everything that it started. Blocks until they are gone.
    pub fn stop(&self) {
        let process = self.update(|session| session.replace_process(Process::Starting));
        // An exited process's id may since have gone to a stranger, unless its session lives on.
        let is_ours = |pid: &_| matches!(process, Process::Running(_)) || !processes::exists(*pid);
        self.find_leftovers();
        let leftovers = self.update(|session| session.leftovers.take()).into_iter().flatten().map(|it| it.pid);
        processes::end_trees(leftovers.chain(process.pid().filter(is_ours)));
        let durable = self.session().durable.take();
        durable.iter().for_each(Durable::end);
    }

    pub fn set_colors(&self, colors: PtyColors) {
        let mut session = self.session();
        session.colors = colors;
        session.program().into_iter().for_each(|program| program.backend.set_colors(colors));
    }

    /// Stops the terminal for good, and ends its viewers. Blocks like `stop`.
    pub fn close(&self) {
        self.session().is_closed = true;
        self.stop();
    }

    /// Whether the process has exited, or could not be started.
    pub fn has_ended(&self) -> bool {
        matches!(self.session().process, Process::Exited { .. } | Process::Failed { .. })
    }

    /// How long its process has had no input or output, if it is running.
    pub fn still_for(&self) -> Option<std::time::Duration> {
        Some(self.session().program()?.active_at.elapsed())
    }

    pub fn is_closed(&self) -> bool {
        self.session().is_closed
    }

    /// The human's keys. They never wait for an agent, beyond the instant in which a command is handed over.
    pub fn input(&self, keys: Vec<u8>) -> Result<()> {
        let sent = self.update(|session| session.process.running()?.human_typed(keys, &session.screen));
        let now = Instant::now();
        self.0.keys.send_replace(Some(now));
        self.0.keyboard.pressed(now);
        sent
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

    /// The local shell's directory.
    pub fn cwd(&self) -> String {
        self.session().cwd()
    }

    /// Waits for as long as the terminal is between one process and the next.
    pub async fn started(&self) {
        self.wait_while(|session| matches!(session.process, Process::Starting) && !session.is_closed).await;
    }

    /// Waits for as long as an integrated shell is still reading its start-up files.
    pub async fn first_prompt(&self) {
        let is_starting = |program: &Program| program.shell.as_ref().is_some_and(|shell| shell.line.is_starting());
        self.wait_while(|session| session.program().is_some_and(is_starting)).await;
    }

    async fn wait_while(&self, holds: impl Fn(&Session) -> bool) {
        let mut changes = self.changes();
        while holds(&self.session()) && changes.changed().await.is_ok() {}
    }

    /// The status, but for what only the canvas can tell.
    pub fn status(&self, node: NodeId) -> PtyStatus {
        self.session().status(node)
    }

    pub fn viewer(&self) -> Viewer {
        Viewer::new(self.clone(), self.0.keys.subscribe())
    }
}

/// Adds any integration to the launch, and gives the program's name and what will follow its shell.
fn prepare(launch: &mut Launch) -> Result<(String, Option<SharedShell>)> {
    let integration = match launch.share_through.take() {
        Some(folder) => shell::integrate(launch, folder),
        None => Ok(None),
    };
    let integration = integration.map_err(|error| Error::internal("prepare the shell's integration", error))?;
    let name = launch.program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let shell = integration.map(|(dialect, mailbox, marks)| SharedShell::new(dialect, Delivery::Local(mailbox), marks));
    Ok((name, shell))
}
