//! A terminal whose process is kept by tmux: starting it, finding it again, following it and leaving it.

use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use patchbay_model::{Error, Result};

use super::prepare;
use crate::mirror::{self, Mirror};
use crate::os::processes;
use crate::os::tmux::{Capture, Connection, Durable, Event, Events};
use crate::program::Program;
use crate::screen::{Extent, Screen};
use crate::session::{Process, Session};
use crate::sharing::{Delivery, SharedShell};
use crate::{Launch, Terminal, shell};

/// Holds the terminal's tag, and the name of its program.
const IDENTITY: &str = "identity";

impl Terminal {
    pub(super) fn start_durable(&self, durable: Durable, mut launch: Launch) -> Result<()> {
        let mirror = Mirror::new();
        let (size, history, colors, prologue, tag) = self.update(|session| {
            session.durable = Some(durable.clone());
            session.directory = launch.cwd.clone();
            let screen = &mut session.screen;
            if screen.stream.end() > 0 {
                screen.divide("restarted");
            }
            // tmux gets the earlier text too: it is to give it back one day, and it tells programs where the cursor is.
            let prologue = mirror.for_tmux_alone(&screen.emulator.snapshot(Extent::Whole));
            (screen.emulator.size(), screen.history_lines, session.colors, prologue, session.tag.clone())
        });
        let (name, shell) = prepare(&mut launch)?;
        let keep_marks = shell.as_ref().and_then(SharedShell::mailbox).map_or(Ok(()), shell::Mailbox::keep_marks);
        (keep_marks.and_then(|()| fs::write(durable.folder.join(IDENTITY), format!("{tag} {name}"))))
            .map_err(|error| Error::internal(format_args!("write in {}", durable.folder.display()), error))?;
        let Connection { backend, events } = durable.start(&launch, size, history, colors, &prologue)?;
        let mut program = Program::new(name, backend, shell, None);
        program.mirror = Some(mirror);
        self.update(|session| {
            program.backend.resize(session.screen.emulator.size())?;
            self.install(session, program, events)
        })
    }

    /// Makes a process from an earlier start of the app this terminal's own, to re-attach or to stop.
    pub fn adopt(&self, durable: Durable) {
        self.session().durable = Some(durable);
    }

    /// Connects to a process that was adopted or could not be reached, and shows its screen.
    /// False if there is no such process, as after a reboot.
    pub fn reattach(&self, tmux: Option<PathBuf>) -> Result<bool> {
        let durable = {
            let Session { durable, process, .. } = &mut *self.session();
            durable.iter_mut().for_each(|durable| durable.tmux.clone_from(&tmux));
            durable.clone().filter(|_| matches!(process, Process::Starting | Process::Failed { .. }))
        };
        let Some(durable) = durable.filter(Durable::is_alive) else { return Ok(false) };
        self.take_up(&durable).map(|()| true).map_err(unreached).inspect_err(|error| self.fail(error))
    }

    fn take_up(&self, durable: &Durable) -> Result<()> {
        let (Connection { backend, events }, capture) = durable.attach()?;
        let (tag, name, shell) = recall(&durable.folder)
            .map_err(|error| Error::internal(format_args!("read {}", durable.folder.display()), error))?;
        let mut program = Program::new(name, backend, shell, None);
        program.mirror = Some(Mirror::new());
        let generation = self.update(|session| {
            (session.tag, session.leftovers) = (tag, Some(Vec::new()));
            program.catch_up(&capture, &mut session.screen);
            self.install(session, program, events).map(|()| session.generation)
        })?;
        if capture.state.is_dead() {
            self.take_capture(&capture, generation);
        }
        Ok(())
    }

    fn install(&self, session: &mut Session, program: Program, events: Events) -> Result<()> {
        program.backend.set_colors(session.colors);
        session.replace_process(Process::Running(Box::new(program)));
        let (terminal, generation) = (self.clone(), session.generation);
        let follow = move || terminal.follow_tmux(events, generation);
        (thread::Builder::new().name("tmux-read".into()).spawn(follow).map(drop))
            .map_err(|error| Error::internal("start a thread for the terminal", error))
    }

    /// Does nothing, and gives `None`, once the process has been replaced.
    fn while_current<T>(&self, generation: u64, change: impl FnOnce(&mut Session) -> Option<T>) -> Option<T> {
        self.update(|session| if session.generation == generation { change(session) } else { None })
    }

    fn follow_tmux(&self, mut events: Events, generation: u64) {
        loop {
            while let Some(event) = events.next() {
                match event {
                    Event::Output(output) => self.take_output(&output, generation),
                    Event::Captured(capture) => self.take_capture(&capture, generation),
                    Event::Visited(state) => {
                        self.while_current(generation, |it| it.process.running().ok().map(|it| it.visited(&state)));
                    }
                }
            }
            let Some(again) = self.reconnect(generation) else { return };
            events = again;
        }
    }

    fn take_capture(&self, capture: &Capture, generation: u64) {
        let ended = self.while_current(generation, |session| {
            let Session { process: Process::Running(program), screen, .. } = session else { return None };
            if !capture.state.is_dead() {
                program.catch_up(capture, screen);
                return None;
            }
            // The screen here has more, such as who ran what, so it stays unless it lacks the last words.
            let mut last = Screen::new(capture.state.size(), 0);
            mirror::draw(&capture.picture(), &mut last);
            if last.emulator.last_line() != screen.emulator.last_line() {
                program.catch_up(capture, screen);
            }
            let (code, pid) = (capture.state.exit_code().unwrap_or(-1), program.backend.pid());
            session.replace_process(Process::Exited { code, pid });
            session.durable.clone()
        });
        ended.iter().for_each(Durable::end);
    }

    /// The client may only have been detached, as by `attach -d`. If not, the terminal fails with the reason.
    fn reconnect(&self, generation: u64) -> Option<Events> {
        let durable = self.while_current(generation, |session| session.durable.clone())?;
        let error = match durable.attach() {
            Ok((Connection { backend, events }, capture)) => {
                self.while_current(generation, |it| it.process.running().ok().map(|it| it.backend = backend))?;
                self.take_capture(&capture, generation);
                return Some(events);
            }
            Err(error) => error,
        };
        let is_alive = durable.is_alive();
        let gone = "The tmux server that kept this Terminal has ended, and its shell with it.";
        let reason = if is_alive { unreached(error).message } else { gone.to_owned() };
        let process = self.while_current(generation, |it| Some(it.replace_process(Process::Failed { reason })))?;
        if !is_alive {
            processes::end_trees(process.pid());
            durable.end();
        }
        None
    }

    /// Closes the terminal as the app ends. A durable process goes on, and any other is stopped.
    pub fn leave(&self) {
        if self.session().durable.is_none() || matches!(self.session().process, Process::Exited { .. }) {
            return self.close();
        }
        self.update(|session| {
            session.is_closed = true;
            session.replace_process(Process::Starting)
        });
    }
}

fn unreached(error: Error) -> Error {
    let advice = "Its shell is still running. Try again, or switch durability off to end it.";
    Error::new(error.code, format!("{}. {advice}", error.message.trim_end_matches('.')))
}

/// The tag, the program's name and the shell of a process that was started with this folder.
fn recall(folder: &Path) -> io::Result<(String, String, Option<SharedShell>)> {
    let identity = fs::read_to_string(folder.join(IDENTITY))?;
    let (tag, name) = identity.split_once(' ').ok_or(io::ErrorKind::InvalidData)?;
    let shell = shell::reopen(name, folder.to_owned())?;
    let shell = shell.map(|(dialect, mailbox, marks)| SharedShell::new(dialect, Delivery::Local(mailbox), marks));
    Ok((tag.to_owned(), name.to_owned(), shell))
}
