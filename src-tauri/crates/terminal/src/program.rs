//! A running program: routes its output and the human's keys through its shell and any guest, and says what it is doing.

use std::time::{Duration, Instant};

use patchbay_model::api::{InputKind, Integration, PtyColors};
use patchbay_model::{Code, Error, Result};

use crate::mirror::Mirror;
use crate::os::{self, Backend, Pid, Waiting, processes};
use crate::screen::{Framer, Piece, Screen};
use crate::sharing::prompts::{self, Signs};
use crate::sharing::{Guest, RunHandle, SentKeys, SharedShell, Typing, is_report};
use crate::shell::{DIRECTORY_VARIABLE, Dialect};
use crate::tui::Tui;

/// How long a program must have been silent before it counts as stopped at a prompt.
const QUIET: Duration = Duration::from_millis(250);

pub struct Program {
    pub name: String,
    pub backend: Box<dyn Backend>,
    pub shell: Option<SharedShell>,
    pub guest: Option<Guest>,
    pub tui: Option<Tui>,
    /// For a durable terminal.
    pub mirror: Option<Mirror>,
    pub typing: Typing,
    /// The last output or input. It also tells one prompt from the next.
    pub active_at: Instant,
    pub framer: Framer,
    sent_keys: SentKeys,
}

impl Program {
    pub fn new(name: String, backend: Box<dyn Backend>, shell: Option<SharedShell>, tui: Option<Tui>) -> Self {
        let (framer, sent_keys, active_at) = (Framer::default(), SentKeys::default(), Instant::now());
        Self {
            name,
            backend,
            shell,
            guest: None,
            tui,
            mirror: None,
            typing: Typing::default(),
            active_at,
            framer,
            sent_keys,
        }
    }

    /// Takes in what the program printed.
    pub fn feed(&mut self, output: &[u8], screen: &mut Screen, colors: PtyColors) {
        self.active_at = Instant::now();
        let mut framer = std::mem::take(&mut self.framer);
        framer.feed(output, &mut |piece| match piece {
            Piece::Display(_) if self.mirror.as_ref().is_some_and(|mirror| mirror.is_muted) => {}
            Piece::Display(bytes) => {
                let masked = self.typing.printed(bytes);
                self.show(masked.as_deref().unwrap_or(bytes), screen);
            }
            Piece::Osc(osc) => self.read_osc(osc, screen),
            Piece::Query(query) => {
                let answer = screen.emulator.answer(query, colors);
                if !answer.is_empty() {
                    // tmux has answered already. A program that asks without ever reading gets no more answers.
                    if self.mirror.is_none() {
                        let _ = self.backend.write(answer.into_bytes());
                    }
                    self.shell.iter_mut().for_each(SharedShell::query_answered);
                }
            }
        });
        self.framer = framer;
        self.keep_notes(screen);
    }

    fn show(&mut self, bytes: &[u8], screen: &mut Screen) {
        match (&mut self.guest, &mut self.shell) {
            (Some(guest), _) => guest.show(bytes, screen),
            (None, Some(shell)) => shell.show(bytes, screen),
            (None, None) => screen.show(bytes),
        }
    }

    pub fn read_osc(&mut self, osc: &[u8], screen: &mut Screen) {
        self.mirror.iter_mut().for_each(|mirror| mirror.read_osc(osc));
        let backend = &*self.backend;
        if let Some(answer) = self.tui.as_mut().and_then(|tui| tui.read_osc(osc)) {
            // A program that asks without ever reading gets no more answers.
            let _ = backend.write(answer.to_vec());
        }
        let Some(shell) = &mut self.shell else { return };
        if !shell.read_osc(osc, screen, backend) {
            return self.guest.iter_mut().for_each(|guest| guest.read_osc(osc, screen, backend));
        }
        self.typing.program_ended();
        if let Some(guest) = self.guest.take() {
            guest.end(screen, backend);
        }
        if let Some(mailbox) = shell.mailbox().filter(|_| !self.sent_keys.is_empty()) {
            let keys = std::mem::take(&mut self.sent_keys).humans_among_last(mailbox.take_discarded());
            if let Err(error) = shell.human_typed(keys, backend) {
                tracing::warn!(%error, "the human's unread keys could not be given back");
            }
        }
    }

    pub fn human_typed(&mut self, mut keys: Vec<u8>, screen: &Screen) -> Result<()> {
        if let Some(tui) = &mut self.tui {
            if let Some(held) = &mut tui.held_keys {
                held.push(keys);
                return Ok(());
            }
            tui.human_typed(&keys, screen);
        }
        let mut secret = 0;
        if !is_report(&keys) {
            self.typing.drop_orphaned(&mut keys);
            self.watch_for_secret(screen);
            secret = self.typing.typed(&keys, !self.backend.hides_input());
            self.active_at = Instant::now();
            self.shells().for_each(|(shell, _)| shell.note_prompt(screen));
        }
        if !self.sent_keys.is_empty() {
            self.sent_keys.disposable_sent(&keys[..secret]);
            self.sent_keys.human_sent(&keys[secret..]);
        }
        // Ctrl-Z. The shell would go on with the rest of the agent's command, and report that as its result.
        if let Some(run) = self.shell.as_ref().and_then(SharedShell::begun_run)
            && keys.contains(&0x1a)
            && !self.backend.is_raw()
        {
            run.mark_cancelled();
            self.abandon_list();
        }
        let sent = match (&mut self.guest, &mut self.shell) {
            (Some(guest), Some(shell)) => {
                // Whatever the guest does not read reaches the local prompt.
                shell.line.human_typed(&keys, self.active_at);
                guest.human_typed(keys, &*self.backend)
            }
            (_, Some(shell)) => shell.human_typed(keys, &*self.backend),
            (_, None) => self.backend.write(keys),
        };
        if screen.is_full_screen() {
            self.shells().for_each(|(shell, _)| shell.line.keys_were_read());
        }
        self.keep_notes(screen);
        sent
    }

    /// If the next key starts a secret, sees to it that none of it is left for the shell's prompt to show.
    fn watch_for_secret(&mut self, screen: &Screen) {
        let is_in_command = self.active_shell().is_some_and(|shell| shell.line.is_running());
        if !is_in_command || !self.typing.may_start_secret() || screen.is_full_screen() {
            return;
        }
        // A shell also turns echo off for a moment on its way to a prompt, so that alone is not enough.
        let is_hidden = || self.backend.hides_input() && self.waiting() != Waiting::No;
        if prompts::asks_for_secret(&self.question(screen)) || is_hidden() {
            self.typing.start_secret();
            if let Err(error) = self.arrange_discard() {
                tracing::warn!(%error);
            }
        }
    }

    /// Has the shell empty the terminal's input before its next prompt.
    fn arrange_discard(&mut self) -> Result<()> {
        if let Some(mailbox) = self.shell.as_ref().and_then(SharedShell::mailbox).filter(|_| self.sent_keys.is_empty())
        {
            mailbox
                .request_discard()
                .map_err(|error| Error::internal("arrange for unread keys to be dropped", error))?;
            self.sent_keys.disposable_sent(b"");
        }
        Ok(())
    }

    /// Has the local shell drop the rest of the command that it is running.
    pub fn abandon_list(&self) {
        let own = self.backend.pid();
        if let Some(shell) = self.shell.as_ref().filter(|_| self.backend.foreground_group() != Some(own)) {
            processes::abandon_list(own, shell.dialect == Dialect::Bash);
        }
    }

    /// The remote shell, if there is one, and the local one.
    fn shells(&mut self) -> impl Iterator<Item = (&mut SharedShell, &dyn Backend)> {
        let remote = self.guest.as_mut().and_then(|guest| guest.remote.as_mut());
        remote.into_iter().chain(&mut self.shell).zip(std::iter::repeat(&*self.backend as &dyn Backend))
    }

    /// Sends an agent's raw keys, having arranged that what is not read never reaches the shell's prompt.
    pub fn agent_typed(&mut self, keys: Vec<u8>) -> Result<()> {
        let ended = || Error::new(Code::Conflict, "The program has ended, so nothing was sent.");
        if self.is_visited() {
            return Err(Error::new(Code::Busy, "The human has attached a tmux client by hand, so nothing was sent."));
        }
        self.arrange_discard()?;
        let mailbox = self.shell.as_ref().and_then(SharedShell::mailbox).ok_or_else(ended)?;
        // Asked after the request: if the program is still there, the shell has yet to look for it.
        let has_terminal = match self.guest.as_ref() {
            Some(guest) => self.foreground() == Some(guest.pid),
            None => self.foreground().is_some() || self.waiting() != Waiting::No,
        };
        if !has_terminal || !mailbox.is_discard_pending() {
            return Err(ended());
        }
        self.sent_keys.disposable_sent(&keys);
        self.active_at = Instant::now();
        self.backend.write(keys)
    }

    /// Gives up on a hand-over to whichever shell it was for.
    pub fn give_up_offer(&mut self, screen: &mut Screen) {
        self.shells().for_each(|(shell, backend)| shell.give_up(screen, backend));
    }

    pub fn remote(&self) -> Option<&SharedShell> {
        self.guest.as_ref()?.remote.as_ref()
    }

    /// The shell that the human's keys are going to.
    pub fn active_shell(&self) -> Option<&SharedShell> {
        self.remote().or(self.shell.as_ref())
    }

    pub fn run(&self) -> Option<&RunHandle> {
        self.active_shell()?.run()
    }

    pub fn integration(&self) -> Integration {
        let Some(shell) = self.shell.as_ref().filter(|shell| shell.unsupported.is_none()) else {
            return Integration::None;
        };
        let is_away = shell.line.is_starting() || shell.line.is_running();
        if is_away && processes::was_started_with(self.backend.pid(), DIRECTORY_VARIABLE) == Some(false) {
            Integration::Lost
        } else if shell.line.is_starting() {
            Integration::Starting
        } else {
            Integration::Ready
        }
    }

    /// The process that has the terminal, if that is not the one that was started.
    pub fn foreground(&self) -> Option<Pid> {
        let (group, own) = (self.backend.foreground_group()?, self.backend.pid());
        if group != own {
            return Some(group);
        }
        // PowerShell has no job control, and runs its commands in its own group.
        self.shell.as_ref().filter(|shell| shell.line.is_running())?;
        processes::members(group).into_iter().find(|pid| *pid != own)
    }

    /// The human's foreground program, as a guest that nobody has been granted.
    pub fn candidate(&self) -> Option<Guest> {
        self.shell.as_ref().filter(|shell| shell.is_humans())?;
        Guest::of(self.foreground()?)
    }

    fn waiting(&self) -> Waiting {
        self.backend.foreground_group().map_or(Waiting::Perhaps, os::waiting_for_input)
    }

    /// The text that the program is waiting behind.
    fn question(&self, screen: &Screen) -> String {
        let line = screen.emulator.cursor_line();
        let above = || screen.emulator.last_line();
        (line.is_empty() && self.typing.has_new_text())
            .then(above)
            .filter(|above| above.ends_with(':') && prompts::asks_for_secret(above))
            .unwrap_or(line)
    }

    pub fn signs(&self, screen: &Screen) -> Signs {
        let (line, is_full_screen) = (self.question(screen), screen.is_full_screen());
        match self.remote() {
            // The local terminal is raw for as long as ssh lasts, and says nothing about the remote one.
            Some(_) => {
                Signs { line, is_full_screen, waiting: Waiting::Perhaps, is_raw: is_full_screen, hides_input: false }
            }
            None => {
                // PowerShell keeps the terminal raw while its own commands run, and is always polling something.
                let is_cmdlet = self.shell.as_ref().is_some_and(|shell| shell.dialect == Dialect::PowerShell)
                    && self.foreground().is_none();
                let (is_raw, hides_input) = (self.backend.is_raw() && !is_cmdlet, self.backend.hides_input());
                Signs { line, is_full_screen, waiting: self.waiting(), is_raw, hides_input }
            }
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.active_at.elapsed() >= QUIET
    }

    /// What the agent's run has stopped for, if it has.
    pub fn input_wanted(&self, screen: &Screen) -> Option<InputKind> {
        self.active_shell()?.begun_run()?;
        // A prompt that the human is answering has not gone away.
        (self.typing.has_draft() || self.is_quiet()).then(|| self.signs(screen).input_wanted())?
    }
}
