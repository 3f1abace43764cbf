//! Looks at, signals and ends the processes of a terminal.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, RefreshKind, Signal, System, UpdateKind};

use super::Pid;

/// How long a process has, after its hang-up, to save its state.
const GRACE: Duration = Duration::from_millis(1500);

pub(super) fn bare() -> ProcessRefreshKind {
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

pub(super) fn is_alive(process: &Process) -> bool {
    !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

pub(super) fn words(process: &Process) -> Vec<String> {
    process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

/// A program's name, without its folder, and its arguments.
pub fn name_and_arguments(pid: Pid) -> Option<(String, Vec<String>)> {
    let mut words = inspect(pid, bare().with_cmd(UpdateKind::Always), |process| Some(words(process)))?.into_iter();
    Some((Path::new(&words.next()?).file_name()?.to_string_lossy().into_owned(), words.collect()))
}

/// The processes of a group, in the order of their ids.
#[cfg(unix)]
pub fn members(group: Pid) -> Vec<Pid> {
    use nix::unistd::getpgid;
    let all: Vec<Pid> = match std::fs::read_dir("/proc") {
        Ok(entries) => entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect(),
        Err(_) => everything().processes().keys().map(|pid| pid.as_u32()).collect(),
    };
    let mut members: Vec<_> =
        all.into_iter().filter(|pid| getpgid(Some(unix_pid(*pid))) == Ok(unix_pid(group))).collect();
    members.sort_unstable();
    members
}

#[cfg(not(unix))]
pub fn members(_: Pid) -> Vec<Pid> {
    Vec::new()
}

fn everything() -> System {
    System::new_with_specifics(RefreshKind::nothing().with_processes(bare()))
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let (system, parent) = (everything(), Some(sysinfo::Pid::from_u32(parent)));
    system.processes().values().filter(|it| it.parent() == parent).map(|it| it.pid().as_u32()).collect()
}

/// The names of a process and its descendants.
pub fn tree_names(root: Pid) -> Vec<String> {
    let (system, root) = (everything(), sysinfo::Pid::from_u32(root));
    let mut tree = HashSet::from([root]);
    grow(&mut tree, &system);
    tree.iter().filter_map(|pid| system.process(*pid)).map(|it| it.name().to_string_lossy().into_owned()).collect()
}

/// Whether any of its threads is running, or waiting for a processor or the disk. Only Linux tells.
pub fn has_busy_thread(pid: Pid) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let mut states = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("stat")).ok());
    states.any(|stat| stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['R', 'D'])))
}

pub fn directory(pid: Pid) -> Option<PathBuf> {
    inspect(pid, bare().with_cwd(UpdateKind::Always), |process| process.cwd().map(PathBuf::from))
}

/// Whether the program now running as `pid` was started with the variable, if that can be known.
pub fn was_started_with(pid: Pid, variable: &str) -> Option<bool> {
    let prefix = format!("{variable}=");
    let read = |pid| inspect(pid, bare().with_environ(UpdateKind::Always), |process| Some(process.environ().to_vec()));
    let entries = read(pid).filter(|entries| !entries.is_empty())?;
    if entries.iter().any(|it| it.as_encoded_bytes().starts_with(prefix.as_bytes())) {
        return Some(true);
    }
    // Between fork and exec a child has this process's variables, and an exec cuts short a reading that is under way.
    let is_settled = read(std::process::id()).as_ref() != Some(&entries) && read(pid)? == entries;
    is_settled.then_some(false)
}

#[cfg(unix)]
fn unix_pid(pid: Pid) -> nix::unistd::Pid {
    nix::unistd::Pid::from_raw(pid.cast_signed())
}

/// Does what Ctrl-C would.
#[cfg(unix)]
pub fn interrupt_group(group: Pid) {
    signal(-group.cast_signed(), nix::sys::signal::Signal::SIGINT);
}

/// Has a shell give up the command list that it is running. With `by_trap`, it first waits for the current program.
#[cfg(unix)]
pub fn abandon_list(shell: Pid, by_trap: bool) {
    use nix::sys::signal::Signal;
    signal(shell.cast_signed(), if by_trap { Signal::SIGURG } else { Signal::SIGINT });
}

#[cfg(unix)]
fn signal(target: i32, signal: nix::sys::signal::Signal) {
    if let Err(error) = nix::sys::signal::kill(nix::unistd::Pid::from_raw(target), signal) {
        tracing::debug!(target, %error, "a process could not be signalled");
    }
}

/// A console has no process groups, so neither of these is reached.
#[cfg(not(unix))]
pub fn interrupt_group(_: Pid) {}

#[cfg(not(unix))]
pub fn abandon_list(_: Pid, _: bool) {}

pub fn kill_group(group: Pid, except: Pid) {
    for pid in members(group).into_iter().filter(|pid| *pid != except) {
        inspect(pid, bare(), |process| Some(process.kill()));
    }
}

/// Ends `roots`, their descendants and whatever else is in a session that one leads. Blocks until they are gone.
pub fn end_trees(roots: impl IntoIterator<Item = Pid>) {
    let mut tree: HashSet<_> = roots.into_iter().map(sysinfo::Pid::from_u32).collect();
    if tree.is_empty() {
        return;
    }
    let mut system = System::new();
    let deadline = Instant::now() + GRACE;
    for round in 0.. {
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare());
        grow(&mut tree, &system);
        let alive: Vec<_> = tree.iter().filter_map(|pid| system.process(*pid)).filter(|it| is_alive(it)).collect();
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

/// A process's parent, and the leader of its session.
fn above(process: &Process, system: &System) -> [Option<sysinfo::Pid>; 2] {
    if cfg!(unix) {
        return [process.parent(), process.session_id()];
    }
    // On Windows a session is a login, and an orphan keeps its parent's id, which may since have gone to another.
    let is_older = |parent: &Process| (1..=process.start_time()).contains(&parent.start_time());
    [process.parent().filter(|parent| system.process(*parent).is_some_and(is_older)), None]
}

fn grow(tree: &mut HashSet<sysinfo::Pid>, system: &System) {
    loop {
        let belongs = |process: &Process| above(process, system).iter().flatten().any(|it| tree.contains(it));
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

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use std::io::Read;
    use std::process::{Command, Stdio};

    use super::*;

    fn answer_for(variables: &[(&str, &str)]) -> Option<bool> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "echo; read line"]).envs(variables.iter().copied());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let answer = was_started_with(child.id(), "WANTED");
        child.wait().unwrap();
        answer
    }

    #[test]
    fn a_child_that_still_has_our_variables_gives_no_answer() {
        assert_eq!(answer_for(&[]), None);
        assert_eq!(answer_for(&[("WANTED", "1")]), Some(true));
        assert_eq!(answer_for(&[("OTHER", "1")]), Some(false));
    }
}
