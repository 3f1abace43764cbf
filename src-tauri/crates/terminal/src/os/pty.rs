//! A program on a pseudo-terminal.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;

use patchbay_model::{Code, Error, Result, limits};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{Backend, Pid, Spawned};
use crate::{Launch, Size};

/// What a program is told of its terminal.
pub(super) const IDENTITY: [(&str, &str); 3] =
    [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("TERM_PROGRAM", "Patchbay")];

struct Pty {
    #[cfg(unix)]
    master: Box<dyn MasterPty + Send>,
    #[cfg(windows)]
    master: super::console::Console,
    pid: Pid,
    /// The leader of the terminal's session, once there is one. Behind a wrapper that forks, it is not `pid`.
    leader: OnceLock<Pid>,
    input: mpsc::Sender<Vec<u8>>,
    /// Bytes that the writer has yet to write.
    queued: Arc<AtomicUsize>,
}

pub fn spawn(launch: &Launch, size: Size) -> Result<Spawned> {
    let program = launch.program.display();
    let failed = |cause: &dyn std::fmt::Display| Error::internal(format_args!("start {program}"), cause);
    let pair = native_pty_system().openpty(pty_size(size)).map_err(|error| failed(&error))?;

    let wrapped = launch.wrapper.iter().flat_map(|wrapper| wrapper.command.iter().cloned());
    let words = wrapped.chain([launch.program.clone().into()]).chain(launch.args.iter().cloned());
    let words: Vec<_> = words.collect();
    #[cfg(windows)]
    let super::batch::Start { words, variable } =
        super::batch::start(words, launch.env.get(std::ffi::OsStr::new("PATH"))).map_err(|error| failed(&error))?;
    let mut command = CommandBuilder::from_argv(words);
    let forks = launch.wrapper.as_ref().is_some_and(|wrapper| wrapper.forks);
    command.set_controlling_tty(!forks);
    command.cwd(&launch.cwd);
    command.env_clear();
    launch.env.iter().for_each(|(name, value)| command.env(name, value));
    #[cfg(windows)]
    variable.into_iter().for_each(|(name, value)| command.env(name, value));
    command.env("PWD", &launch.cwd);
    IDENTITY.iter().for_each(|(name, value)| command.env(name, value));

    let output = pair.master.try_clone_reader().map_err(|error| failed(&error))?;
    let writer = writer(&*pair.master).map_err(|error| failed(&error))?;
    let (input, inbox) = mpsc::channel();
    let queued = Arc::new(AtomicUsize::new(0));
    let written = queued.clone();
    thread::Builder::new()
        .name("pty-write".into())
        .spawn(move || write_all(writer, &inbox, &written))
        .map_err(|error| failed(&error))?;

    let (slave, (has_ended, end)) = (pair.slave, mpsc::channel::<()>());
    let start = move || slave.spawn_command(command).map_err(|error| error.to_string());
    let child = match &launch.wrapper {
        Some(wrapper) => start_apart(wrapper.prepare_thread, start, end),
        None => start(),
    };
    let child = child.map_err(|error| failed(&error))?;
    let pid = child.process_id().ok_or_else(|| failed(&"it has no process id"))?;
    let leader = if forks { OnceLock::new() } else { pid.into() };
    let wait = move || {
        let _has_ended = has_ended;
        exit_code(child)
    };
    let master = pair.master;
    #[cfg(windows)]
    let master = super::console::Console::new(master, pid);
    let backend = Box::new(Pty { master, pid, leader, input, queued });
    Ok(Spawned { backend, output, wait: Box::new(wait) })
}

/// Starts a process on a thread of its own, which lasts until `end`: a sandbox dies with the thread that started it.
pub fn start_apart<T: Send + 'static>(
    prepare: fn(),
    start: impl FnOnce() -> Result<T, String> + Send + 'static,
    end: mpsc::Receiver<()>,
) -> Result<T, String> {
    let (started, outcome) = mpsc::channel();
    let parent = move || {
        prepare();
        if started.send(start()).is_ok() {
            let _ = end.recv();
        }
    };
    thread::Builder::new().name("pty-parent".into()).spawn(parent).map_err(|error| error.to_string())?;
    outcome.recv().map_err(|error| error.to_string())?
}

/// The library's own writer types a newline when it is dropped, which would submit a half-typed line.
#[cfg(unix)]
fn writer(master: &dyn MasterPty) -> std::io::Result<Box<dyn Write + Send>> {
    let fd = tty::descriptor(master).ok_or(std::io::ErrorKind::Unsupported)?;
    Ok(Box::new(std::fs::File::from(fd.try_clone_to_owned()?)))
}

#[cfg(not(unix))]
fn writer(master: &dyn MasterPty) -> std::io::Result<Box<dyn Write + Send>> {
    master.take_writer().map_err(std::io::Error::other)
}

fn write_all(mut writer: Box<dyn Write + Send>, inbox: &mpsc::Receiver<Vec<u8>>, queued: &AtomicUsize) {
    while let Ok(bytes) = inbox.recv()
        && writer.write_all(&bytes).is_ok()
    {
        queued.fetch_sub(bytes.len(), Ordering::SeqCst);
    }
}

fn exit_code(mut child: Box<dyn Child + Send + Sync>) -> i32 {
    // The library reports every death by signal as 1; shells say 128 plus the signal.
    #[cfg(unix)]
    if let Some(child) = (&mut *child as &mut dyn Child).downcast_mut::<std::process::Child>() {
        return child.wait().map_or(-1, super::detached::exit_code);
    }
    child.wait().map_or(-1, |status| status.exit_code().cast_signed())
}

fn pty_size(size: Size) -> PtySize {
    PtySize { cols: size.cols, rows: size.rows, ..PtySize::default() }
}

impl Backend for Pty {
    fn write(&self, bytes: Vec<u8>) -> Result<()> {
        if self.queued.load(Ordering::SeqCst) > limits::REQUEST_BYTES {
            return Err(Error::new(Code::Busy, "The program is not reading its input, so no more was sent."));
        }
        self.queued.fetch_add(bytes.len(), Ordering::SeqCst);
        self.input.send(bytes).map_err(|_| Error::new(Code::Conflict, "The program has closed its terminal."))
    }

    fn resize(&self, size: Size) -> Result<()> {
        self.master.resize(pty_size(size)).map_err(|error| Error::internal("resize the terminal", error))
    }

    fn pid(&self) -> Pid {
        let found = || tty::session_leader(&*self.master).map(|leader| self.leader.get_or_init(|| leader));
        *self.leader.get().or_else(found).unwrap_or(&self.pid)
    }

    fn foreground_group(&self) -> Option<Pid> {
        tty::foreground_group(&*self.master)
    }

    fn is_raw(&self) -> bool {
        tty::is_raw(&*self.master)
    }

    fn hides_input(&self) -> bool {
        !self.is_raw() && !tty::echoes(&*self.master)
    }

    fn has_unread_input(&self) -> bool {
        self.queued.load(Ordering::SeqCst) > 0 || tty::has_unread_input(&*self.master)
    }
}

#[cfg(unix)]
pub(super) mod tty {
    use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
    use std::path::Path;

    use nix::fcntl::{OFlag, open};
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use nix::sys::stat::Mode;
    use nix::sys::termios::{LocalFlags, tcgetsid};

    use super::{MasterPty, Pid};

    pub fn descriptor(master: &dyn MasterPty) -> Option<BorrowedFd<'_>> {
        // SAFETY: `master` owns the descriptor, and outlives this borrow.
        #[allow(unsafe_code)]
        master.as_raw_fd().map(|fd| unsafe { BorrowedFd::borrow_raw(fd) })
    }

    pub fn session_leader(master: &dyn MasterPty) -> Option<Pid> {
        tcgetsid(descriptor(master)?).ok()?.as_raw().try_into().ok()
    }

    pub fn foreground_group(master: &dyn MasterPty) -> Option<Pid> {
        master.process_group_leader().and_then(|group| group.try_into().ok())
    }

    fn has(master: &dyn MasterPty, flag: LocalFlags) -> bool {
        master.get_termios().is_none_or(|termios| termios.local_flags.bits() & flag.bits() != 0)
    }

    pub fn is_raw(master: &dyn MasterPty) -> bool {
        !has(master, LocalFlags::ICANON)
    }

    pub fn echoes(master: &dyn MasterPty) -> bool {
        has(master, LocalFlags::ECHO)
    }

    pub fn has_unread_input(master: &dyn MasterPty) -> bool {
        master.tty_name().is_some_and(|path| is_readable(&path))
    }

    /// The program's side is opened only for a look: held open, it would hide the program's exit from the reader.
    pub fn open_briefly(tty: &Path) -> Option<OwnedFd> {
        open(tty, OFlag::O_RDONLY | OFlag::O_NOCTTY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC, Mode::empty()).ok()
    }

    pub fn is_readable(tty: &Path) -> bool {
        let Some(tty) = open_briefly(tty) else { return false };
        let mut fds = [PollFd::new(tty.as_fd(), PollFlags::POLLIN)];
        poll(&mut fds, PollTimeout::ZERO).is_ok() && fds[0].revents() == Some(PollFlags::POLLIN)
    }
}

/// A console has no process groups or line modes to look at, so the shell's marks are all there is.
#[cfg(not(unix))]
mod tty {
    use super::{MasterPty, Pid};

    pub fn session_leader(_: &dyn MasterPty) -> Option<Pid> {
        None
    }

    pub fn foreground_group(_: &dyn MasterPty) -> Option<Pid> {
        None
    }

    pub fn is_raw(_: &dyn MasterPty) -> bool {
        true
    }

    pub fn echoes(_: &dyn MasterPty) -> bool {
        true
    }

    pub fn has_unread_input(_: &dyn MasterPty) -> bool {
        false
    }
}
