//! Queues agents for the line, starts their commands and stops them.

use std::time::Duration;

use patchbay_model::api::{InputKind, Integration};
use patchbay_model::{Actor, Code, Error, Result, RunId, limits};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout, timeout_at};

use super::{Obstacle, RunHandle, RunRequest, SharedShell};
use crate::Terminal;
use crate::os::{Pid, leftovers, processes};
use crate::program::Program;
use crate::session::Session;
use crate::shell::Dialect;

/// The editor answers in a few milliseconds, or a round trip. This long, and something else has read the trigger.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// Some obstacles pass without any output, so a waiter also looks this often.
const RECHECK: Duration = Duration::from_millis(100);
/// Even a caller that will not wait is given the time that a shell needs to draw its prompt after the last run.
const SHORTEST_WAIT: Duration = Duration::from_millis(250);
const UNTIL_PROMPT: Duration = Duration::from_millis(150);
const SOON: Duration = Duration::from_millis(2);
/// How long an interrupted command has before it is killed, and how long cancelling goes on in all.
const KILL_AFTER: Duration = Duration::from_secs(2);
const CANCEL_TIMEOUT: Duration = Duration::from_secs(10);

enum Attempt {
    Offered(RunHandle, oneshot::Receiver<bool>),
    Blocked(Obstacle),
    Moved,
}

/// How far the stopping of a run has come.
#[derive(Default)]
struct Stopping {
    /// Whether a shell that shares its group with the command has been interrupted ahead of it.
    has_told_shell: bool,
    /// The last process group that was interrupted.
    interrupted: Option<Pid>,
}

/// Where an agent's command would run.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub cwd: String,
    /// The ssh destination, if it is on another machine.
    pub host: Option<String>,
    pub is_bash_like: bool,
}

pub(crate) struct Queued {
    run: RunId,
    pub actor: Actor,
    /// Every run passes through the queue, and one that starts at once must not be shown as waiting for the human.
    pub is_held_up: bool,
}

/// A place in the queue, given up when dropped.
pub struct Ticket(Terminal, RunRequest);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.update(|session| session.queue.retain(|it| it.run != self.1.id));
    }
}

impl Terminal {
    /// Fails if the agent's commands could never run here.
    pub fn place(&self, actor: &Actor) -> Result<Place> {
        let mut session = self.session();
        session.process.running()?;
        session.program().map_or(Ok(None), |program| program.obstacle_for(actor, &session))?;
        Ok(session.place(actor))
    }

    /// Whether the command could end the shell, and so runs apart from it.
    pub fn runs_apart(&self, command: &str) -> bool {
        self.session().program().and_then(Program::active_shell).is_some_and(|shell| shell.dialect.runs_apart(command))
    }

    pub fn join_queue(&self, request: RunRequest) -> Ticket {
        let queued = Queued { run: request.id.clone(), actor: request.actor.clone(), is_held_up: false };
        self.update(|session| session.queue.push_back(queued));
        Ticket(self.clone(), request)
    }

    /// Starts a command as soon as the line is free, first come first served. After an error it will never run, nor after
    /// `None`, which says that the shell is no longer at `place` or that `is_current` was false.
    ///
    /// `is_current` is asked throughout the wait and last just before the hand-over, since permission can be withdrawn.
    /// `offered` is told each time that the shell is offered the command.
    /// The future must be driven to its end: it is what releases the human's keys if the shell never answers.
    pub async fn run(
        &self,
        Ticket(_, request): &Ticket,
        place: &Place,
        wait: Duration,
        is_current: impl Fn() -> Result<bool>,
        mut offered: impl FnMut(),
    ) -> Result<Option<RunHandle>> {
        let start = Instant::now();
        let (deadline, mut changes, mut is_held_up) = (start + wait.max(SHORTEST_WAIT), self.changes(), false);
        loop {
            if !is_current()? {
                return Ok(None);
            }
            changes.mark_unchanged();
            let attempt = self.session().attempt(request, place)?;
            match attempt {
                Attempt::Moved => return Ok(None),
                Attempt::Offered(run, answer) => {
                    offered();
                    if self.is_taken(answer).await {
                        return Ok(Some(run));
                    }
                }
                Attempt::Blocked(obstacle) if Instant::now() >= deadline => {
                    return Err(Error::new(Code::Busy, self.session().explain(obstacle)));
                }
                Attempt::Blocked(obstacle) => {
                    let now = Instant::now();
                    if !is_held_up && (now >= start + SHORTEST_WAIT || matches!(obstacle, Obstacle::Typing { .. })) {
                        is_held_up = true;
                        self.update(|session| {
                            session.queue.iter_mut().for_each(|it| it.is_held_up |= it.run == request.id)
                        });
                    }
                    let wake = match obstacle {
                        Obstacle::Typing { until } => Instant::from_std(until).max(now + SOON),
                        _ => now + RECHECK,
                    };
                    // Either way it is time to look again.
                    let _ = timeout_at(wake.min(deadline), changes.changed()).await;
                }
            }
        }
    }

    async fn is_taken(&self, mut answer: oneshot::Receiver<bool>) -> bool {
        if let Ok(is_taken) = timeout(ANSWER_TIMEOUT, &mut answer).await {
            return is_taken.unwrap_or(false);
        }
        self.update(Session::give_up_offer);
        answer.await.unwrap_or(false)
    }

    /// Whether the agent's command could start now, or as soon as the human has paused.
    pub fn is_free_for(&self, actor: &Actor) -> bool {
        let session = self.session();
        let obstacle = session.program().map(|program| program.obstacle_for(actor, &session));
        session.queue.is_empty()
            && matches!(obstacle, Some(Ok(None | Some(Obstacle::Typing { .. } | Obstacle::Drawing))))
    }

    /// The prompt that the run has stopped at and, unless the human is still typing at it, since when.
    pub fn input_wanted(&self, run: &RunHandle) -> Option<(InputKind, Option<std::time::Instant>)> {
        let session = self.session();
        let program = session.program().filter(|program| program.is_running(run) && !run.is_cancelled())?;
        Some((program.input_wanted(&session.screen)?, program.is_quiet().then_some(program.active_at)))
    }

    /// Interrupts a run, and kills it if it will not stop. Nothing is signalled once the run is over.
    ///
    /// A signal is used rather than Ctrl-C, which would also discard what the human has typed ahead.
    pub async fn cancel(&self, run: &RunHandle) {
        let start = Instant::now();
        let (mut stopping, mut grace_from) = (Stopping::default(), start);
        while start.elapsed() < CANCEL_TIMEOUT {
            if let Some(program) = self.session().program().filter(|program| program.is_running(run)) {
                run.mark_cancelled();
                let was_spared = stopping.has_told_shell && stopping.interrupted.is_none();
                program.stop_run(&mut stopping, grace_from.elapsed() >= KILL_AFTER);
                // Waiting for the shell does not use up the program's time.
                if was_spared && stopping.interrupted.is_some() {
                    grace_from = Instant::now();
                }
            }
            if timeout(RECHECK / 2, run.finished()).await.is_ok() {
                return;
            }
        }
    }
}

pub fn check_command(command: &str) -> Result<()> {
    limits::check_bytes("The command", command.len(), limits::COMMAND_BYTES)?;
    if command.trim().is_empty() {
        return Err(Error::invalid("The command is empty."));
    }
    if command.contains('\0') {
        return Err(Error::invalid("The command contains a NUL character, which no shell can take."));
    }
    Ok(())
}

impl Program {
    fn is_running(&self, run: &RunHandle) -> bool {
        self.active_shell().and_then(SharedShell::begun_run).is_some_and(|it| it.request().id == run.request().id)
    }

    /// Takes the next step to stop the run.
    fn stop_run(&self, Stopping { has_told_shell, interrupted }: &mut Stopping, is_late: bool) {
        let group = self.backend.foreground_group().filter(|_| self.remote().is_none());
        let target = group.unwrap_or(self.backend.pid());
        // PowerShell acts on an interrupt through other threads, and goes on to the next statement if the program ends
        // first. So it is interrupted alone, and the program once those threads have done their work.
        let is_powershell = self.shell.as_ref().is_some_and(|shell| shell.dialect == Dialect::PowerShell);
        if is_powershell && group == Some(self.backend.pid()) && interrupted.is_none() {
            if !std::mem::replace(has_told_shell, true) {
                return processes::abandon_list(target, false);
            }
            if !is_late && processes::has_busy_thread(target) {
                return;
            }
        }
        let is_first = interrupted.replace(target) != Some(target);
        match group {
            Some(group) if is_first => {
                self.abandon_list();
                processes::interrupt_group(group);
            }
            Some(group) if is_late => {
                processes::kill_group(group, self.backend.pid());
                processes::interrupt_group(group);
            }
            // Only the key can reach another machine. If it cannot be sent, the run is about to be lost anyway.
            None if is_first => drop(self.backend.write(b"\x03".to_vec())),
            None if is_late && cfg!(windows) => {
                self.run().into_iter().for_each(|run| crate::os::leftovers::kill_run(&run.request().id, target));
            }
            _ => {}
        }
    }

    /// What stands between the agent and the shell that its command would run in.
    fn obstacle_for(&self, actor: &Actor, session: &Session) -> Result<Option<Obstacle>> {
        let no_runs = |reason: &str| {
            Error::unsupported(format!("This terminal can be read but takes no commands from agents: {reason}."))
        };
        let no_integration = || no_runs(&format!("{} has no integration, unlike bash, zsh, fish and pwsh", self.name));
        let shell = self.shell.as_ref().ok_or_else(no_integration)?;
        if let Some(reason) = &shell.unsupported {
            return Err(no_runs(reason));
        }
        if self.integration() == Integration::Lost {
            return Err(no_runs("its shell was replaced, so integration is lost until the human restarts it"));
        }
        if self.is_visited() {
            return Ok(Some(Obstacle::Visited));
        }
        Ok(match self.guest.as_ref().zip(self.remote()) {
            Some((guest, _)) if !guest.granted.iter().any(|id| actor.is(id)) => Some(Obstacle::Running),
            Some((guest, _)) if guest.is_suspended(self.foreground()) => Some(Obstacle::Suspended),
            Some((_, remote)) => remote.obstacle(&session.screen, &*self.backend),
            None => shell.obstacle(&session.screen, &*self.backend).or_else(|| {
                // The echo in tmux needs to know where the prompt ends, and fish says that it is ready before drawing it.
                let until = self.active_at + UNTIL_PROMPT;
                let is_undrawn = self.mirror.is_some() && session.screen.emulator.is_at_line_start();
                (is_undrawn && std::time::Instant::now() < until).then_some(Obstacle::Drawing)
            }),
        })
    }
}

impl Session {
    fn place(&self, actor: &Actor) -> Place {
        let guest = self.program().and_then(|program| program.guest.as_ref());
        let guest = guest.filter(|guest| guest.remote.is_some() && guest.granted.iter().any(|id| actor.is(id)));
        let shell = guest.and_then(|guest| guest.remote.as_ref()).or(self.program().and_then(|it| it.shell.as_ref()));
        Place {
            cwd: shell.and_then(|shell| shell.cwd.clone()).unwrap_or_else(|| self.cwd()),
            host: guest.and_then(|guest| guest.host.clone()),
            is_bash_like: shell.is_some_and(|shell| matches!(shell.dialect, Dialect::Bash | Dialect::Zsh)),
        }
    }

    fn attempt(&mut self, request: &RunRequest, place: &Place) -> Result<Attempt> {
        self.process.running()?;
        let obstacle = |actor| self.program().map_or(Ok(None), |program| program.obstacle_for(actor, self));
        // An agent that has no grant for this connection does not hold up one that has.
        let mut ahead = self.queue.iter().take_while(|it| it.run != request.id);
        let is_behind = || ahead.any(|it| !matches!(obstacle(&it.actor), Ok(Some(Obstacle::Running))));
        if let Some(obstacle) = obstacle(&request.actor)?.or_else(|| { is_behind }().then_some(Obstacle::Running)) {
            return Ok(Attempt::Blocked(obstacle));
        }
        if self.place(&request.actor) != *place {
            return Ok(Attempt::Moved);
        }
        let tag = leftovers::tag(&self.tag, &request.id);
        self.leftovers.get_or_insert_default();
        let Program { guest, shell, backend, typing, mirror, .. } = self.process.running()?;
        let remote = guest.as_mut().and_then(|guest| guest.remote.as_mut());
        let Some(shell) = remote.or(shell.as_mut()) else { return Ok(Attempt::Blocked(Obstacle::Starting)) };
        let run = RunHandle::new(request.clone());
        // If there is a draft after all, the editor declines.
        typing.forget_draft();
        mirror.iter().try_for_each(|mirror| shell.echo_in_tmux(request, mirror, &self.screen))?;
        Ok(Attempt::Offered(run.clone(), shell.offer(run, &tag, &**backend)?))
    }

    fn explain(&self, obstacle: Obstacle) -> String {
        let reason = match (obstacle, self.active_run(), self.foreground()) {
            (Obstacle::Running, Some(run), _) => format!("{} is running `{}`", run.actor_label, run.command),
            (Obstacle::Running, None, Some(command)) if command.starts_with("ssh ") => {
                format!("the human is running `{command}`, and has not granted you that connection")
            }
            (Obstacle::Suspended, ..) => "your grant is suspended while the human's remote command runs".to_owned(),
            (Obstacle::Running, None, Some(command)) => format!("the human is running `{command}`"),
            (Obstacle::Running, ..) => "another command has the line".to_owned(),
            (Obstacle::Visited, ..) => "the human has attached a tmux client to it by hand".to_owned(),
            (Obstacle::LostRun, _, command) => {
                format!("a run from before Patchbay restarted is still running `{}`", command.unwrap_or_default())
            }
            (Obstacle::Drawing, ..) => "the shell is drawing its prompt".to_owned(),
            (Obstacle::Starting, ..) => "the shell has not shown its first prompt".to_owned(),
            (Obstacle::Unfinished, ..) => "the human is in the middle of a command of several lines".to_owned(),
            (Obstacle::Text, ..) => "the human has typed on the line".to_owned(),
            (Obstacle::Editing | Obstacle::Typing { .. }, ..) => "the human is using the line".to_owned(),
            (Obstacle::Unanswered, ..) => "the shell did not answer, and is not asked again at this prompt".to_owned(),
        };
        format!("The terminal is busy: {reason}. Your command was not run, and will not run later.")
    }
}
