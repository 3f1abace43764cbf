//! Follows an integrated shell through its marks, and hands it agents' commands.

use std::time::Instant;

use patchbay_model::api::Integration;
use patchbay_model::{Error, Result};
use tokio::sync::oneshot;

use super::line::{Line, Obstacle};
use super::{RunHandle, echo};
use crate::os::{Backend, processes};
use crate::screen::Screen;
use crate::shell::{DIRECTORY_VARIABLE, Mailbox, Mark, MarkReader, TRIGGER};

/// More output than this during an offer is not the line editor's, and is not held back.
const MAX_HELD_OUTPUT: usize = 64 * 1024;

pub struct SharedShell {
    mailbox: Mailbox,
    marks: MarkReader,
    line: Line,
    offer: Option<Offer>,
    run: Option<Running>,
    pub unsupported: Option<String>,
    pub cwd: Option<String>,
    pub last_exit_code: Option<i32>,
}

/// The few milliseconds between the trigger and the shell's answer.
struct Offer {
    run: RunHandle,
    is_taken: oneshot::Sender<bool>,
    /// The human's keys, which would otherwise join the line being submitted.
    keys: Vec<Vec<u8>>,
    /// What the editor printed, until it is known whether to show it. `None` once something else printed too.
    output: Option<Vec<u8>>,
}

struct Running {
    handle: RunHandle,
    has_begun: bool,
}

impl SharedShell {
    pub fn new(mailbox: Mailbox, marks: MarkReader) -> Self {
        let line = Line::default();
        Self { mailbox, marks, line, offer: None, run: None, unsupported: None, cwd: None, last_exit_code: None }
    }

    pub fn run(&self) -> Option<&RunHandle> {
        self.run.as_ref().map(|run| &run.handle)
    }

    /// The run whose command has the terminal now.
    pub fn begun_run(&self) -> Option<&RunHandle> {
        self.run.as_ref().filter(|run| run.has_begun).map(|run| &run.handle)
    }

    pub fn is_running(&self) -> bool {
        self.line.is_running()
    }

    pub fn integration(&self, backend: &dyn Backend) -> Integration {
        let is_away = self.line.is_starting() || self.line.is_running();
        if self.unsupported.is_some() {
            Integration::None
        } else if is_away && processes::was_started_with(backend.pid(), DIRECTORY_VARIABLE) == Some(false) {
            Integration::Lost
        } else if self.line.is_starting() {
            Integration::Starting
        } else {
            Integration::Ready
        }
    }

    pub fn obstacle(&self, screen: &Screen, backend: &dyn Backend) -> Option<Obstacle> {
        if self.offer.is_some() || self.run.is_some() {
            return Some(Obstacle::Running);
        }
        let now = Instant::now();
        self.line.obstacle(now).or_else(|| {
            if screen.is_full_screen() || backend.foreground_group().is_some_and(|group| group != backend.pid()) {
                return Some(Obstacle::Running);
            }
            // The marks may be a moment behind the shell. The terminal's own state is not.
            (!backend.is_raw() || backend.has_unread_input()).then_some(Obstacle::Typing { until: now })
        })
    }

    /// Offers the command to the line editor. The answer says whether it was taken.
    pub fn offer(&mut self, run: RunHandle, backend: &dyn Backend) -> Result<oneshot::Receiver<bool>> {
        self.mailbox.offer(&run.request().command).map_err(|error| Error::internal("hand over the command", error))?;
        backend.write(TRIGGER.to_vec()).inspect_err(|_| {
            self.mailbox.withdraw();
        })?;
        let (is_taken, answer) = oneshot::channel();
        self.offer = Some(Offer { run, is_taken, keys: Vec::new(), output: Some(Vec::new()) });
        Ok(answer)
    }

    /// Gives up on an answer. If the shell has claimed the command after all, it counts as started.
    pub fn give_up(&mut self, screen: &mut Screen, backend: &dyn Backend) {
        if self.offer.is_some() {
            let is_taken = !self.mailbox.withdraw();
            self.line.unanswered();
            self.settle_offer(is_taken, screen, backend);
        }
    }

    pub fn human_typed(&mut self, keys: Vec<u8>, backend: &dyn Backend) -> Result<()> {
        match &mut self.offer {
            Some(offer) => offer.keys.push(keys),
            None => {
                self.line.human_typed(&keys, Instant::now());
                backend.write(keys)?;
            }
        }
        Ok(())
    }

    pub fn show(&mut self, bytes: &[u8], screen: &mut Screen) {
        if let Some(Offer { output: slot, .. }) = &mut self.offer
            && let Some(held) = slot
        {
            held.extend_from_slice(bytes);
            // The editor ends one line. Any more came from a background job, and must not be lost with it.
            if held.len() > MAX_HELD_OUTPUT || memchr::memchr_iter(b'\n', held).count() > 1 {
                screen.show(held);
                *slot = None;
            }
            return;
        }
        if let Some(run) = self.begun_run() {
            run.capture(bytes);
        }
        screen.show(bytes);
    }

    pub fn read_osc(&mut self, osc: &[u8], screen: &mut Screen, backend: &dyn Backend) {
        let Some(mark) = self.marks.read(osc) else { return };
        match mark {
            Mark::Command | Mark::Begin => {
                if self.offer.is_some() {
                    // An unclaimed offer means that this is the human's line, typed ahead.
                    let is_taken = !self.mailbox.withdraw();
                    self.settle_offer(is_taken, screen, backend);
                }
                self.line.command_started();
                if let Some(run) = &mut self.run {
                    run.has_begun |= mark == Mark::Begin;
                }
            }
            Mark::Declined if self.offer.is_some() => {
                self.mailbox.withdraw();
                self.line.declined();
                self.settle_offer(false, screen, backend);
            }
            Mark::Declined => {}
            Mark::End { code } => self.end_run(Some(code)),
            Mark::Prompt { code, cwd } => {
                if self.line.is_running() {
                    self.last_exit_code = Some(code);
                    self.end_run(Some(code));
                }
                self.cwd = Some(cwd);
                self.line.prompt_started();
                if screen.is_full_screen() {
                    screen.leave_full_screen();
                }
            }
            Mark::Ready => self.line.prompt_ready(Instant::now()),
            Mark::More => self.line.more_wanted(),
            Mark::Unsupported { reason } => self.unsupported = Some(reason),
        }
    }

    /// Ends the run, if there is one. Without a code it is lost.
    pub fn end_run(&mut self, code: Option<i32>) {
        if let Some(run) = self.run.take() {
            self.last_exit_code = code;
            run.handle.finish(code);
        }
    }

    fn settle_offer(&mut self, is_taken: bool, screen: &mut Screen, backend: &dyn Backend) {
        let Some(offer) = self.offer.take() else { return };
        match offer.output {
            Some(held) if is_taken => screen.show(&echo::modes_only(&held)),
            Some(held) => screen.show(&held),
            None if is_taken => screen.start_line(),
            None => {}
        }
        if is_taken {
            let request = offer.run.request();
            screen.show(echo::of(&request.actor_label, &request.command).as_bytes());
            self.line.accepted();
            self.run = Some(Running { handle: offer.run, has_begun: false });
        }
        for keys in offer.keys {
            if let Err(error) = self.human_typed(keys, backend) {
                tracing::warn!(%error, "held keys could not be delivered");
            }
        }
        // The asker may be gone; the run goes on regardless.
        let _ = offer.is_taken.send(is_taken);
    }
}

impl Drop for SharedShell {
    fn drop(&mut self) {
        self.end_run(None);
    }
}
