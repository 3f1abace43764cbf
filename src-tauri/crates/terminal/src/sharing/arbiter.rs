//! Queues agents for the line, starts their commands and stops them.

use std::time::Duration;

use patchbay_model::api::Integration;
use patchbay_model::{Code, Error, Result, RunId, limits};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout, timeout_at};

use super::{Obstacle, RunHandle, RunRequest};
use crate::Terminal;
use crate::os::processes::{self, Stop};
use crate::session::Session;

/// The editor answers in a few milliseconds. This long, and something else has read the trigger.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);
/// Some obstacles pass without any output, so a waiter also looks this often.
const RECHECK: Duration = Duration::from_millis(100);
const SOON: Duration = Duration::from_millis(2);
/// How long an interrupted command has before it is killed, and how long cancelling goes on in all.
const KILL_AFTER: Duration = Duration::from_secs(2);
const CANCEL_TIMEOUT: Duration = Duration::from_secs(10);

enum Attempt {
    Offered(RunHandle, oneshot::Receiver<bool>),
    Blocked(Obstacle),
}

/// A place in the queue, given up when dropped.
struct Ticket<'a>(&'a Terminal, &'a RunId);

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.update(|session| session.queue.retain(|(id, _)| id != self.1));
    }
}

impl Terminal {
    /// Starts a command as soon as the line is free, first come first served. After an error it will never run.
    ///
    /// `may_run` is asked throughout the wait and last just before the hand-over, since permission can be withdrawn.
    /// The future must be driven to its end: it is what releases the human's keys if the shell never answers.
    pub async fn run(
        &self,
        request: RunRequest,
        wait: Duration,
        may_run: impl Fn() -> Result<()>,
    ) -> Result<RunHandle> {
        check_command(&request.command)?;
        let deadline = Instant::now() + wait;
        let mut changes = self.changes();
        self.update(|session| session.queue.push_back((request.id.clone(), request.actor.clone())));
        let _ticket = Ticket(self, &request.id);
        loop {
            may_run()?;
            changes.mark_unchanged();
            let attempt = self.session().attempt(&request)?;
            match attempt {
                Attempt::Offered(run, answer) => {
                    if self.is_taken(answer).await {
                        return Ok(run);
                    }
                }
                Attempt::Blocked(obstacle) if Instant::now() >= deadline => {
                    return Err(Error::new(Code::Busy, self.session().explain(obstacle)));
                }
                Attempt::Blocked(obstacle) => {
                    let now = Instant::now();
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

    /// Interrupts a run, and kills it if it will not stop. Nothing is signalled once the run is over.
    ///
    /// A signal is used rather than Ctrl-C, which would also discard what the human has typed ahead.
    pub async fn cancel(&self, run: &RunHandle) {
        let start = Instant::now();
        let mut interrupted = None;
        while start.elapsed() < CANCEL_TIMEOUT {
            if let Some((group, is_shell)) = self.session().group_of(&run.request().id) {
                run.mark_cancelled();
                let is_late = start.elapsed() >= KILL_AFTER;
                if is_late && !is_shell {
                    processes::signal_group(group, Stop::Kill);
                } else if interrupted.replace(group) != Some(group) || is_late {
                    processes::signal_group(group, Stop::Interrupt);
                }
            }
            if timeout(RECHECK / 2, run.finished()).await.is_ok() {
                return;
            }
        }
    }
}

fn check_command(command: &str) -> Result<()> {
    limits::check_bytes("The command", command.len(), limits::COMMAND_BYTES)?;
    if command.trim().is_empty() {
        return Err(Error::invalid("The command is empty."));
    }
    if command.contains('\0') {
        return Err(Error::invalid("The command contains a NUL character, which no shell can take."));
    }
    Ok(())
}

impl Session {
    fn attempt(&mut self, request: &RunRequest) -> Result<Attempt> {
        let cwd = self.cwd();
        let is_first = self.queue.front().is_some_and(|(id, _)| *id == request.id);
        let program = self.process.running()?;
        let (backend, name) = (&*program.backend, &program.name);
        let no_runs = |reason: &str| {
            Error::unsupported(format!("This terminal can be read but takes no commands from agents: {reason}."))
        };
        let shell =
            program.shell.as_mut().ok_or_else(|| no_runs(&format!("Patchbay has no integration for {name}")))?;
        if let Some(reason) = &shell.unsupported {
            return Err(no_runs(reason));
        }
        if shell.integration(backend) == Integration::Lost {
            return Err(no_runs("its shell was replaced, so integration is lost until the human restarts it"));
        }
        if let Some(obstacle) = shell.obstacle(&self.screen, backend).or((!is_first).then_some(Obstacle::Running)) {
            return Ok(Attempt::Blocked(obstacle));
        }
        let run = RunHandle::new(request.clone(), cwd);
        Ok(Attempt::Offered(run.clone(), shell.offer(run, backend)?))
    }

    fn explain(&self, obstacle: Obstacle) -> String {
        let reason = match (obstacle, self.active_run(), self.foreground()) {
            (Obstacle::Running, Some(run), _) => format!("{} is running `{}`", run.actor_label, run.command),
            (Obstacle::Running, None, Some(command)) => format!("the human is running `{command}`"),
            (Obstacle::Running, ..) => "another command has the line".to_owned(),
            (Obstacle::Starting, ..) => "the shell has not shown its first prompt".to_owned(),
            (Obstacle::Unfinished, ..) => "the human is in the middle of a command of several lines".to_owned(),
            (Obstacle::Text, ..) => "the human has typed on the line".to_owned(),
            (Obstacle::Editing | Obstacle::Typing { .. }, ..) => "the human is using the line".to_owned(),
            (Obstacle::Unanswered, ..) => "the shell did not answer, and is not asked again at this prompt".to_owned(),
        };
        format!("The terminal is busy: {reason}. Your command was not run, and will not run later.")
    }
}
