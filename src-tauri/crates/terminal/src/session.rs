//! Everything about one terminal that changes, behind one lock: its screen, and the process that draws on it.

use std::collections::VecDeque;
use std::path::PathBuf;

use patchbay_model::api::{ActiveRun, DurableStatus, Integration, Leftover, PtyColors, PtyProcess, PtyStatus};
use patchbay_model::{Code, Error, NodeId, Result};

use crate::os::tmux::Durable;
use crate::os::{Pid, processes};
use crate::program::Program;
use crate::screen::Screen;
use crate::sharing::{Queued, SharedShell};

const STATUS_CHARS: usize = 200;

pub struct Session {
    pub screen: Screen,
    pub process: Process,
    /// Where the process is kept, if it is to outlive the app.
    pub durable: Option<Durable>,
    /// Rises with each process, so that the threads of an old one can tell that they are no longer wanted.
    pub generation: u64,
    /// The directory when the process was last seen.
    pub directory: PathBuf,
    pub queue: VecDeque<Queued>,
    pub colors: PtyColors,
    /// Unique to this terminal. It tags the processes of its runs.
    pub tag: String,
    /// As last looked for. `None` until there has been a run.
    pub leftovers: Option<Vec<Leftover>>,
    pub is_closed: bool,
}

pub enum Process {
    Running(Box<Program>),
    /// What it left in the background may live on, under its `pid` as a session id.
    Exited {
        code: i32,
        pid: Pid,
    },
    Starting,
    Failed {
        reason: String,
    },
}

impl Process {
    pub fn running(&mut self) -> Result<&mut Program> {
        let state = match self {
            Self::Running(program) => return Ok(program),
            Self::Exited { code, .. } => format!("It exited with code {code}, and the human can restart it."),
            Self::Starting => "It is starting.".to_owned(),
            Self::Failed { reason } => reason.clone(),
        };
        Err(Error::new(Code::Conflict, format!("The terminal's program is not running. {state}")))
    }

    pub fn pid(&self) -> Option<Pid> {
        match self {
            Self::Running(program) => Some(program.backend.pid()),
            Self::Exited { pid, .. } => Some(*pid),
            Self::Starting | Self::Failed { .. } => None,
        }
    }
}

impl Session {
    pub fn program(&self) -> Option<&Program> {
        match &self.process {
            Process::Running(program) => Some(program),
            _ => None,
        }
    }

    fn shell(&self) -> Option<&SharedShell> {
        self.program()?.shell.as_ref()
    }

    pub fn give_up_offer(&mut self) {
        if let Ok(program) = self.process.running() {
            program.give_up_offer(&mut self.screen);
        }
    }

    /// Lets go of the process, and returns it so that the caller can end it. A run in flight is lost.
    pub fn replace_process(&mut self, next: Process) -> Process {
        self.give_up_offer();
        self.directory = self.cwd().into();
        self.generation += 1;
        std::mem::replace(&mut self.process, next)
    }

    pub fn active_run(&self) -> Option<ActiveRun> {
        let program = self.program()?;
        program.run().map(|run| run.summary(program.input_wanted(&self.screen)))
    }

    /// The local shell's directory.
    pub fn cwd(&self) -> String {
        // A prompt's word is preferred: it keeps the links that the user came through, and PowerShell has no other.
        self.shell().and_then(|shell| shell.cwd.clone()).unwrap_or_else(|| {
            let now = self.program().and_then(|program| processes::directory(program.backend.pid()));
            now.as_ref().unwrap_or(&self.directory).to_string_lossy().into_owned()
        })
    }

    pub fn foreground(&self) -> Option<String> {
        let program = self.program()?;
        if let Some(run) = program.run() {
            return Some(run.summary(None).command);
        }
        // What replaced the shell is the human's program like any other, whatever the shell left in its group.
        let leader = match program.integration() {
            Integration::Lost => program.backend.foreground_group().or(Some(program.backend.pid())),
            _ => program.foreground(),
        };
        let named = leader.and_then(|group| {
            // A pipeline's first process may already be gone.
            let next = || processes::members(group).into_iter().find_map(processes::name_and_arguments);
            processes::name_and_arguments(group).or_else(next)
        });
        let command = match named {
            Some((name, arguments)) => [vec![name], arguments].concat().join(" "),
            // The shell is busy with a builtin or a loop, or is between two programs.
            None if self.shell()?.line.is_running() => program.name.clone(),
            None => return None,
        };
        Some(command.chars().take(STATUS_CHARS).collect())
    }

    pub fn status(&self, node: NodeId) -> PtyStatus {
        let (size, program) = (self.screen.emulator.size(), self.program());
        let guest = program.and_then(|program| {
            let foreground = program.foreground();
            let invited = program.guest.as_ref().filter(|guest| processes::exists(guest.pid));
            invited.map(|guest| guest.describe(foreground)).or_else(|| Some(program.candidate()?.describe(foreground)))
        });
        PtyStatus {
            node,
            process: match &self.process {
                Process::Running(_) => PtyProcess::Running,
                Process::Exited { code, .. } => PtyProcess::Exited { code: *code },
                Process::Starting => PtyProcess::Starting,
                Process::Failed { reason } => PtyProcess::Failed { message: reason.clone() },
            },
            program: program.map(|program| program.name.clone()).unwrap_or_default(),
            integration: program.map_or(Integration::None, Program::integration),
            cwd: self.cwd(),
            foreground: self.foreground(),
            last_exit_code: program.and_then(|program| program.active_shell()?.last_exit_code),
            run: self.active_run(),
            waiting: self.queue.iter().filter(|it| it.is_held_up).map(|it| it.actor.clone()).collect(),
            turned_away: Vec::new(),
            guest,
            leftovers: self.leftovers.clone().unwrap_or_default(),
            stale_variables: Vec::new(),
            sandbox: None,
            stale_sandbox: false,
            durable: self.durable.as_ref().zip(program).map(|(durable, program)| DurableStatus {
                attach: durable.attach_command(),
                socket: durable.socket().to_string_lossy().into_owned(),
                is_attached_by_hand: program.is_visited(),
            }),
            last_line: self.screen.emulator.last_line().chars().take(STATUS_CHARS).collect(),
            cols: size.cols,
            rows: size.rows,
        }
    }
}
