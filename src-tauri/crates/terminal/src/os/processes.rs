//! Looks at, signals and ends the processes of a terminal.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};

use super::Pid;

/// How long a process has, after its hang-up, to save its state.
const GRACE: Duration = Duration::from_millis(1500);

fn bare() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

fn inspect<T>(pid: Pid, what: ProcessRefreshKind, read: impl FnOnce(&Process) -> Option<T>) -> Option<T> {
    let pid = sysinfo::Pid::from_u32(pid);
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, what);
    system.process(pid).and_then(read)
}

pub fn exists(pid: Pid) -> bool {
    inspect(pid, bare(), |_| Some(())).is_some()
}

pub fn command_line(pid: Pid) -> Option<String> {
    inspect(pid, bare().with_cmd(UpdateKind::Always), |process| {
        let words: Vec<_> = process.cmd().iter().map(|word| word.to_string_lossy()).collect();
        (!words.is_empty()).then(|| words.join(" "))
    })
}

pub fn directory(pid: Pid) -> Option<PathBuf> {
    inspect(pid, bare().with_cwd(UpdateKind::Always), |process| process.cwd().map(PathBuf::from))
}

/// Whether the program now running as `pid` was started with the variable, if that can be known.
pub fn was_started_with(pid: Pid, variable: &str) -> Option<bool> {
    let prefix = format!("{variable}=");
    inspect(pid, bare().with_environ(UpdateKind::Always), |process| {
        let entries = process.environ();
        (!entries.is_empty()).then(|| entries.iter().any(|it| it.as_encoded_bytes().starts_with(prefix.as_bytes())))
    })
}

#[derive(Clone, Copy)]
pub enum Stop {
    Interrupt,
    Kill,
}

#[cfg(unix)]
pub fn signal_group(group: Pid, stop: Stop) {
    use nix::sys::signal::{Signal, killpg};
    let signal = match stop {
        Stop::Interrupt => Signal::SIGINT,
        Stop::Kill => Signal::SIGKILL,
    };
    if let Err(error) = killpg(nix::unistd::Pid::from_raw(group.cast_signed()), signal) {
        tracing::debug!(group, %error, "a process group could not be signalled");
    }
}

#[cfg(not(unix))]
pub fn signal_group(group: Pid, _: Stop) {
    end_tree(group);
}

/// Ends `root`, its descendants and whatever else is in its session. Blocks until they are gone.
pub fn end_tree(root: Pid) {
    let mut system = System::new();
    let mut tree = HashSet::from([sysinfo::Pid::from_u32(root)]);
    let deadline = Instant::now() + GRACE;
    for round in 0.. {
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare());
        grow(&mut tree, &system);
        let is_alive = |process: &&Process| !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead);
        let alive: Vec<_> = tree.iter().filter_map(|pid| system.process(*pid)).filter(is_alive).collect();
        let is_late = Instant::now() >= deadline;
        for process in &alive {
            // A stopped process acts on its hang-up only once it continues.
            let hang_up = || process.kill_with(Signal::Hangup).and(process.kill_with(Signal::Continue));
            if is_late || (round == 0 && hang_up().is_none()) {
                process.kill();
            }
        }
        if alive.is_empty() || is_late {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn grow(tree: &mut HashSet<sysinfo::Pid>, system: &System) {
    loop {
        let belongs =
            |process: &Process| [process.parent(), process.session_id()].iter().flatten().any(|it| tree.contains(it));
        let found: Vec<_> = system
            .processes()
            .iter()
            .filter(|(pid, it)| !tree.contains(*pid) && belongs(it))
            .map(|(pid, _)| *pid)
            .collect();
        if found.is_empty() {
            return;
        }
        tree.extend(found);
    }
}
