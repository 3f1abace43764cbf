//! Finds the processes that agents' runs left behind, by a variable that they inherited.

use std::collections::BTreeMap;

use patchbay_model::RunId;
use patchbay_model::api::Leftover;
use sysinfo::{Process, ProcessesToUpdate, System, UpdateKind};

use super::{Pid, processes};
use crate::shell::RUN_VARIABLE;

const COMMAND_CHARS: usize = 200;

/// What a run's processes are tagged with. `terminal` is unique to one terminal.
pub fn tag(terminal: &str, run: &RunId) -> String {
    format!("{terminal}/{run}")
}

/// Kills what a run has started, where there is no process group to find it by.
pub fn kill_run(run: &RunId, shell: Pid) {
    let mut system = System::new();
    let what = processes::bare().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, what);
    let (start, end) = (format!("{RUN_VARIABLE}="), tag("", run));
    for process in system.processes().values().filter(|process| process.pid().as_u32() != shell) {
        if process.environ().iter().filter_map(|it| it.to_str()).any(|it| it.starts_with(&start) && it.ends_with(&end))
        {
            process.kill();
        }
    }
}

/// The live processes with one of this terminal's tags, by id.
pub fn find(terminal: &str, shell: Option<Pid>) -> Vec<Leftover> {
    let mut system = System::new();
    let what = processes::bare().with_environ(UpdateKind::Always).with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, what);
    let prefix = format!("{RUN_VARIABLE}={terminal}/");
    let run_of =
        |process: &Process| process.environ().iter().find_map(|it| it.to_str()?.strip_prefix(&prefix).map(RunId::from));
    let shell = shell.and_then(|shell| system.process(sysinfo::Pid::from_u32(shell)));

    let mut found = BTreeMap::new();
    for process in system.processes().values().filter(|process| processes::is_alive(process)) {
        let Some(run) = run_of(process) else { continue };
        // A subshell, such as a loop in the background, still shows the shell's own variables. Its children tell on it.
        let parents = std::iter::successors(Some(process), |child| system.process(child.parent()?)).skip(1);
        let is_subshell = |it: &&Process| shell.is_some_and(|shell| it.pid() != shell.pid() && it.cmd() == shell.cmd());
        for process in parents.take_while(is_subshell).chain([process]) {
            let command = match is_subshell(&process) {
                true => format!("({})", process.name().to_string_lossy()),
                false => processes::words(process).join(" ").chars().take(COMMAND_CHARS).collect(),
            };
            let pid = process.pid().as_u32();
            found.insert(pid, Leftover { pid, command, run: run.clone() });
        }
    }
    found.into_values().collect()
}
