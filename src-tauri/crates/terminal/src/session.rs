//! Everything about one terminal that changes, behind one lock: its screen, and the process that draws on it.

use std::collections::VecDeque;
use std::path::PathBuf;

use patchbay_model::api::{ActiveRun, Integration, PtyProcess, PtyStatus};
use patchbay_model::{Actor, Code, Error, NodeId, Result, RunId};

use crate::os::{Backend, Pid, processes};
use crate::screen::{Framer, Piece, Screen};
use crate::sharing::{RunHandle, SharedShell};

const STATUS_CHARS: usize = 200;

pub struct Session {
    pub screen: Screen,
    pub process: Process,
    /// Rises with each process, so that the threads of an old one can tell that they are no longer wanted.
    pub generation: u64,
    /// The directory when the process was last seen.
    pub directory: PathBuf,
    pub queue: VecDeque<(RunId, Actor)>,
    pub is_closed: bool,
}

pub enum Process {
    Running(Box<Program>),
    /// What it left in the background may live on, under its `pid` as a session id.
    Exited {
        code: i32,
        pid: Pid,
    },
    NotStarted {
        reason: String,
    },
}

pub struct Program {
    pub name: String,
    pub backend: Box<dyn Backend>,
    pub framer: Framer,
    pub shell: Option<SharedShell>,
}

impl Process {
    pub fn not_started() -> Self {
        Self::NotStarted { reason: "It is starting.".to_owned() }
    }

    pub fn running(&mut self) -> Result<&mut Program> {
        let state = match self {
            Self::Running(program) => return Ok(program),
            Self::Exited { code, .. } => format!("It exited with code {code}, and the human can restart it."),
            Self::NotStarted { reason } => reason.clone(),
        };
        Err(Error::new(Code::Conflict, format!("The terminal's program is not running. {state}")))
    }

    pub fn pid(&self) -> Option<Pid> {
        match self {
            Self::Running(program) => Some(program.backend.pid()),
            Self::Exited { pid, .. } => Some(*pid),
            Self::NotStarted { .. } => None,
        }
    }
}

impl Session {
    fn program(&self) -> Option<&Program> {
        match &self.process {
            Process::Running(program) => Some(program),
            _ => None,
        }
    }

    fn shell(&self) -> Option<&SharedShell> {
        self.program()?.shell.as_ref()
    }

    /// Takes in what the program printed.
    pub fn feed(&mut self, output: &[u8]) {
        let Process::Running(program) = &mut self.process else { return };
        let (screen, Program { backend, framer, shell, .. }) = (&mut self.screen, &mut **program);
        framer.feed(output, &mut |piece| match (piece, shell.as_mut()) {
            (Piece::Display(bytes), Some(shell)) => shell.show(bytes, screen),
            (Piece::Display(bytes), None) => screen.show(bytes),
            (Piece::Osc(osc), Some(shell)) => shell.read_osc(osc, screen, &**backend),
            (Piece::Osc(_), None) => {}
            (Piece::Query(query), _) => {
                let answer = screen.emulator.answer(query);
                if !answer.is_empty() {
                    // A program that asks without ever reading gets no more answers.
                    let _ = backend.write(answer.into_bytes());
                }
            }
        });
    }

    pub fn human_typed(&mut self, keys: Vec<u8>) -> Result<()> {
        let program = self.process.running()?;
        match &mut program.shell {
            Some(shell) => shell.human_typed(keys, &*program.backend),
            None => program.backend.write(keys),
        }
    }

    pub fn give_up_offer(&mut self) {
        if let Process::Running(program) = &mut self.process
            && let Some(shell) = &mut program.shell
        {
            shell.give_up(&mut self.screen, &*program.backend);
        }
    }

    /// Lets go of the process, and returns it so that the caller can end it. A run in flight is lost.
    pub fn replace_process(&mut self, next: Process) -> Process {
        self.give_up_offer();
        self.directory = self.cwd().into();
        self.generation += 1;
        std::mem::replace(&mut self.process, next)
    }

    /// The process group to signal in order to stop `run`, and whether that is the shell's own.
    pub fn group_of(&self, run: &RunId) -> Option<(Pid, bool)> {
        self.shell()?.begun_run().filter(|active| active.request().id == *run)?;
        let backend = &self.program()?.backend;
        backend.foreground_group().map(|group| (group, group == backend.pid()))
    }

    pub fn active_run(&self) -> Option<ActiveRun> {
        self.shell()?.run().map(RunHandle::summary)
    }

    pub fn cwd(&self) -> String {
        // A prompt's word is preferred because it keeps the symbolic links that the user came through.
        let at_prompt = self.shell().filter(|shell| !shell.is_running()).and_then(|shell| shell.cwd.clone());
        at_prompt.unwrap_or_else(|| {
            let now = self.program().and_then(|program| processes::directory(program.backend.pid()));
            let last = || self.shell().and_then(|shell| shell.cwd.as_ref()).map(PathBuf::from);
            now.or_else(last).as_ref().unwrap_or(&self.directory).to_string_lossy().into_owned()
        })
    }

    pub fn foreground(&self) -> Option<String> {
        if let Some(run) = self.active_run() {
            return Some(run.command);
        }
        let program = self.program()?;
        let command = match program.backend.foreground_group().filter(|group| *group != program.backend.pid()) {
            // A pipeline's first process may already be gone.
            Some(group) => processes::command_line(group).unwrap_or_else(|| "a pipeline".to_owned()),
            None => self.shell().filter(|shell| shell.is_running()).map(|_| program.name.clone())?,
        };
        Some(command.chars().take(STATUS_CHARS).collect())
    }

    pub fn status(&self, node: NodeId) -> PtyStatus {
        let size = self.screen.emulator.size();
        let integration = self.program().and_then(|it| Some(it.shell.as_ref()?.integration(&*it.backend)));
        PtyStatus {
            node,
            process: match &self.process {
                Process::Running(_) => PtyProcess::Running,
                Process::Exited { code, .. } => PtyProcess::Exited { code: *code },
                Process::NotStarted { reason } => PtyProcess::Failed { message: reason.clone() },
            },
            integration: integration.unwrap_or(Integration::None),
            cwd: self.cwd(),
            foreground: self.foreground(),
            last_exit_code: self.shell().and_then(|shell| shell.last_exit_code),
            run: self.active_run(),
            waiting: self.queue.iter().map(|(_, actor)| actor.clone()).collect(),
            stale_variables: Vec::new(),
            last_line: self.screen.emulator.last_line().chars().take(STATUS_CHARS).collect(),
            cols: size.cols,
            rows: size.rows,
        }
    }
}
