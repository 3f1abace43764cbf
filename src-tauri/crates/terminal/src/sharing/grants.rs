//! The human's grants, and the raw keys that an agent may send under one or to its own run.

use std::time::Duration;

use patchbay_model::api::InputKind;
use patchbay_model::{Actor, Code, Error, NodeId, Result, RunId};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::guest::leads_elsewhere;
use super::{Guest, prompts};
use crate::Terminal;
use crate::os::Pid;
use crate::program::Program;
use crate::screen::Screen;

const INSTALL_TIMEOUT: Duration = Duration::from_secs(8);
/// A terminal cuts a longer line, and an answer to a prompt needs no more.
const MAX_KEYS: usize = 4 * 1024;

/// A program that is waiting for keys, and the line that it shows.
#[derive(PartialEq)]
pub struct Listener {
    process: Option<Pid>,
    run: Option<RunId>,
    pub prompt: String,
}

fn busy(message: &str) -> Error {
    Error::new(Code::Busy, message)
}

impl Terminal {
    pub fn granted(&self) -> Vec<NodeId> {
        let session = self.session();
        session.program().and_then(|program| program.guest.as_ref()).map(|it| it.granted.clone()).unwrap_or_default()
    }

    /// Lets an agent into the foreground program, if that is still `expected`. Must be driven to its end.
    pub async fn grant(&self, agent: NodeId, expected: Option<Pid>) -> Result<()> {
        let (pid, installed) = self.update(|session| session.process.running()?.invite(expected, &session.screen))?;
        if let Some(mut installed) = installed {
            let outcome = timeout(INSTALL_TIMEOUT, &mut installed).await.ok().and_then(Result::ok);
            let outcome = outcome.unwrap_or_else(|| {
                Err(Error::unsupported("The host did not answer. It must be at the prompt of bash or zsh."))
            });
            self.update(|session| {
                if let Ok(Program { guest: Some(guest), backend, .. }) = session.process.running() {
                    guest.finish_install(outcome.clone(), &mut session.screen, &**backend);
                }
            });
            outcome?;
        }
        self.update(|session| {
            let guest = session.process.running()?.guest.as_mut().filter(|guest| guest.pid == pid);
            let guest = guest.ok_or_else(|| Error::new(Code::Conflict, "That program has ended."))?;
            if !guest.granted.contains(&agent) {
                guest.granted.push(agent);
            }
            Ok(())
        })
    }

    /// Keeps only the grants of agents that `keep` approves.
    pub fn retain_grants(&self, keep: impl Fn(&NodeId) -> bool) {
        if let Ok(Program { guest: Some(guest), .. }) = self.session().process.running() {
            guest.granted.retain(keep);
        }
    }

    /// What the keys would answer. It fails as `send` would, and sends nothing.
    pub fn listener(&self, actor: &Actor, keys: &str) -> Result<Listener> {
        patchbay_model::limits::check_bytes("`data`", keys.len(), MAX_KEYS)?;
        let session = &mut *self.session();
        let program = session.process.running()?;
        program.check_may_send(actor, &session.screen)?;
        let (process, run) = (program.foreground(), program.run().map(|run| run.request().id.clone()));
        Ok(Listener { process, run, prompt: session.screen.emulator.cursor_line() })
    }

    /// Sends an agent's raw keys, if its own run waits for an answer or it holds a grant.
    pub fn send(&self, actor: &Actor, keys: &str) -> Result<()> {
        self.update(|session| {
            let program = session.process.running()?;
            program.check_may_send(actor, &session.screen)?;
            program.agent_typed(keys.as_bytes().to_vec())
        })
    }
}

impl Program {
    /// Makes the foreground program the guest. For ssh, this starts to install the integration.
    fn invite(
        &mut self,
        expected: Option<Pid>,
        screen: &Screen,
    ) -> Result<(Pid, Option<oneshot::Receiver<Result<()>>>)> {
        let candidate = self.candidate().filter(|guest| expected.is_none_or(|pid| pid == guest.pid));
        let candidate = candidate.ok_or_else(|| {
            Error::new(
                Code::Conflict,
                "There is nothing to grant: that program is not in the foreground, or not yours.",
            )
        })?;
        let pid = candidate.pid;
        if self.guest.as_ref().is_some_and(Guest::is_installing) {
            return Err(busy("Another grant is being set up. Try again in a moment."));
        }
        self.guest.take_if(|guest| guest.pid != pid);
        let guest = self.guest.get_or_insert(candidate);
        if guest.is_suspended(Some(pid)) {
            return Err(busy("A grant cannot be given from inside another command. Return to the prompt first."));
        }
        if guest.host.is_none() || guest.remote.is_some() {
            return Ok((pid, None));
        }
        // The set-up line is typed, so it must not join the human's text or answer a question.
        let line = screen.emulator.cursor_line();
        let is_prompt = prompts::is_shell(&line) || (screen.emulator.takes_pastes() && !prompts::is_repl(&line));
        if self.typing.has_draft() || !is_prompt || prompts::asks_for_secret(&line) || screen.is_full_screen() {
            return Err(busy(
                "The remote shell must be at an empty prompt. Clear the line, press Enter and try again.",
            ));
        }
        Ok((pid, Some(guest.install(&*self.backend)?)))
    }

    fn check_may_send(&self, actor: &Actor, screen: &Screen) -> Result<()> {
        let denied = |message: &str| Err(Error::new(Code::Denied, message));
        let guest = self.guest.as_ref().filter(|guest| guest.granted.iter().any(|id| actor.is(id)));
        let is_own_run = self.run().is_some_and(|run| run.request().actor == *actor);
        match guest {
            Some(guest) if guest.host.is_some() => {
                return denied("Over ssh, use `terminal_run`. Raw keys are not sent there: the human answers prompts.");
            }
            Some(guest) if guest.is_suspended(self.foreground()) => {
                return denied("Your grant is suspended: the program has led into another shell or machine.");
            }
            Some(_) => {}
            None if is_own_run && self.input_wanted(screen).is_some() => {
                if prompts::is_shell(&screen.emulator.cursor_line()) || self.foreground().is_some_and(leads_elsewhere) {
                    return denied(
                        "Your run has opened another shell or machine, where keys would be commands that nobody \
                         checked. Call `terminal_cancel`; for a host, ask the human to open ssh and grant it.",
                    );
                }
            }
            None => {
                return denied(
                    "Raw keys are only for a run of yours that is `needs_input`, or a program that the human has \
                     granted you. Use `terminal_run` for commands.",
                );
            }
        }
        if self.signs(screen).input_wanted() == Some(InputKind::Password) {
            return denied("That is a password prompt. The human has been asked to type it; call `terminal_wait`.");
        }
        match self.typing.has_draft() {
            true => Err(busy("The human has typed on this line, so nothing was sent.")),
            false => Ok(()),
        }
    }
}
