//! Processes that have no terminal: each leads a session of its own, and none outlives Patchbay.

use std::io;
use std::process::{Command, ExitStatus};

use sysinfo::{ProcessesToUpdate, System, UpdateKind};

pub use super::pty::start_apart;
use super::{Pid, processes};
use crate::Launch;
use crate::shell::RUN_VARIABLE;

/// Has the process start out of reach of Patchbay's own terminal, with a `mark` that its descendants inherit.
/// With `joins_output`, its stderr is its stdout where the system allows, so that the two keep their order.
pub fn detach(command: &mut Command, mark: &str, joins_output: bool) {
    command.env(RUN_VARIABLE, mark);
    system::detach(command, joins_output);
}

/// What a terminal's processes can be found by once Patchbay has gone.
#[derive(Clone, PartialEq, Eq)]
pub struct Traces {
    /// Of its session.
    pub leader: Pid,
    /// Starts the mark of its runs.
    pub tag: String,
}

/// Lets the lifeline with this `mark` know a terminal's program. With `is_agent`, its daemons are marked too.
pub fn claim(launch: &mut Launch, mark: &str, is_agent: bool) {
    launch.env.insert("PATCHBAY_OWNER".into(), mark.into());
    launch.env.extend(is_agent.then(|| (RUN_VARIABLE.into(), format!("agents-{mark}").into())));
}

/// As shells report it: a death by signal is 128 plus the signal.
pub fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

/// Ends the leader's tree, and whatever has left it but has a mark that starts with `mark`. Blocks until they are gone.
pub fn end(leader: Option<Pid>, mark: &str) {
    let mut system = System::new();
    let what = processes::bare().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, what);
    let entry = format!("{RUN_VARIABLE}={mark}");
    let marked = system
        .processes()
        .values()
        .filter(|process| process.environ().iter().any(|it| it.as_encoded_bytes().starts_with(entry.as_bytes())));
    processes::end_trees(marked.map(|process| process.pid().as_u32()).chain(leader));
}

pub use system::{Lifeline, has_survivors};

#[cfg(unix)]
mod system {
    use std::io::Write;
    use std::os::fd::BorrowedFd;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Stdio};

    use nix::unistd::{dup2_stderr, setsid};

    use super::*;

    const WATCH: &str = include_str!("lifeline.sh");

    #[allow(unsafe_code)]
    pub(super) fn detach(command: &mut Command, joins_output: bool) {
        // SAFETY: both calls are async-signal-safe, and descriptor 1 has just been set up.
        unsafe {
            command.pre_exec(move || {
                setsid()?;
                if joins_output {
                    dup2_stderr(BorrowedFd::borrow_raw(1))?;
                }
                Ok(())
            });
        }
    }

    /// Whether anything is left in the group of a leader that has exited. Until nothing is, its id is not given out again.
    pub fn has_survivors(leader: Pid) -> bool {
        nix::sys::signal::killpg(nix::unistd::Pid::from_raw(leader.cast_signed()), None).is_ok()
    }

    /// A small shell that waits on a pipe from Patchbay, and kills what is left if that closes without warning.
    pub struct Lifeline(Child);

    impl Lifeline {
        pub fn start(mark: &str) -> io::Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCH, "patchbay-lifeline", mark]);
            shell.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin").current_dir("/");
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().map(Self)
        }

        pub fn watch(&mut self, leaders: impl Iterator<Item = Pid>) -> io::Result<()> {
            self.tell("groups", leaders)
        }

        pub fn watch_terminals(&mut self, terminals: &[Traces]) -> io::Result<()> {
            self.tell("tags", terminals.iter().map(|it| &it.tag))?;
            self.tell("sessions", terminals.iter().map(|it| it.leader))
        }

        fn tell(&mut self, name: &str, list: impl Iterator<Item = impl std::fmt::Display>) -> io::Result<()> {
            let line = list.fold(name.to_owned(), |line, item| format!("{line} {item}")) + "\n";
            self.0.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(line.as_bytes()))
        }

        /// For when nothing is left.
        pub fn dismiss(mut self) -> io::Result<()> {
            self.0.kill().and_then(|()| self.0.wait()).map(drop)
        }
    }
}

/// Windows has neither sessions nor a shell to rely on. A tree is found by its parents and its mark.
#[cfg(not(unix))]
mod system {
    use super::*;

    pub(super) fn detach(command: &mut Command, _: bool) {
        const NEW_PROCESS_GROUP: u32 = 0x200;
        const NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, NEW_PROCESS_GROUP | NO_WINDOW);
    }

    pub fn has_survivors(_: Pid) -> bool {
        false
    }

    pub struct Lifeline;

    impl Lifeline {
        pub fn start(_: &str) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn watch(&mut self, _: impl Iterator<Item = Pid>) -> io::Result<()> {
            Ok(())
        }

        pub fn watch_terminals(&mut self, _: &[Traces]) -> io::Result<()> {
            Ok(())
        }

        pub fn dismiss(self) -> io::Result<()> {
            Ok(())
        }
    }
}
