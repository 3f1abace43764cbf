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

/// Keeps Windows from opening a console window for a program that the desktop app starts.
#[cfg_attr(unix, allow(unused_variables))]
pub fn hide_console(command: &mut Command) {
    #[cfg(windows)]
    system::detach(command, false);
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

/// Windows has no sessions. A tree is found by its parents and its mark, and a job ends it if Patchbay dies.
#[cfg(windows)]
mod system {
    use std::collections::HashSet;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

    use super::*;
    use crate::os::job::Job;

    pub(super) fn detach(command: &mut Command, _: bool) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    }

    /// Nothing keeps an ended leader's id from being given out again, so what is left must be found by its mark.
    pub fn has_survivors(_: Pid) -> bool {
        false
    }

    pub struct Lifeline {
        job: Job,
        watched: HashSet<Pid>,
    }

    impl Lifeline {
        pub fn start(_: &str) -> io::Result<Self> {
            Ok(Self { job: Job::new()?, watched: HashSet::new() })
        }

        /// Never fails: the caller would drop the lifeline, which would end every other process.
        pub fn watch(&mut self, leaders: impl Iterator<Item = Pid>) -> io::Result<()> {
            let leaders: HashSet<_> = leaders.collect();
            for leader in leaders.difference(&self.watched) {
                if let Err(error) = self.job.add(*leader) {
                    tracing::debug!(leader, %error, "a process has ended already, or would outlive a crash");
                }
            }
            self.watched = leaders;
            Ok(())
        }

        /// Each terminal has a job of its own.
        pub fn watch_terminals(&mut self, _: &[Traces]) -> io::Result<()> {
            Ok(())
        }

        /// For when nothing is left.
        pub fn dismiss(self) -> io::Result<()> {
            Ok(())
        }
    }
}
