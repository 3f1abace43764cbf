//! Follows an integrated shell, local or remote, through its marks, and hands it agents' commands.

use std::time::{Duration, Instant};

use patchbay_model::{Error, Result};
use tokio::sync::oneshot;

use super::line::{Line, Obstacle};
use super::{Delivery, RunHandle, RunRequest, echo};
use crate::mirror::Mirror;
use crate::os::Backend;
use crate::screen::{CommandId, Screen};
use crate::shell::{Dialect, Mailbox, Mark, MarkReader, TRIGGER};

/// More output than this during an offer is not the line editor's, and is not held back.
const MAX_HELD_OUTPUT: usize = 64 * 1024;
/// PowerShell's editor starts by asking where the cursor is, and takes any key sent before then for the answer. So it is
/// left alone until it has asked, or for this long, and then for a moment more.
const UNTIL_EDITOR_ASKS: Duration = Duration::from_secs(2);
const AFTER_EDITOR_ASKED: Duration = Duration::from_millis(20);

pub struct SharedShell {
    pub dialect: Dialect,
    delivery: Delivery,
    marks: MarkReader,
    pub line: Line,
    offer: Option<Offer>,
    run: Option<Running>,
    /// Whether the command that is running was an agent's, and began before this start of the app.
    has_lost_run: bool,
    /// The command on the screen that has not ended yet.
    marked: Option<CommandId>,
    /// The lines that the human's command has taken so far.
    command_lines: usize,
    editor_starts_until: Instant,
    /// How this prompt ended, when the human first typed at it.
    prompt_end: Option<String>,
    pub unsupported: Option<String>,
    pub cwd: Option<String>,
    pub last_exit_code: Option<i32>,
}

/// The few milliseconds between the trigger and the shell's answer.
struct Offer {
    run: RunHandle,
    answer: oneshot::Sender<bool>,
    /// Whether the editor has said that it is submitting Patchbay's line.
    is_claimed: bool,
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
    pub fn new(dialect: Dialect, delivery: Delivery, marks: MarkReader) -> Self {
        Self {
            dialect,
            delivery,
            marks,
            line: Line::default(),
            offer: None,
            run: None,
            has_lost_run: false,
            marked: None,
            command_lines: 1,
            editor_starts_until: Instant::now(),
            prompt_end: None,
            unsupported: None,
            cwd: None,
            last_exit_code: None,
        }
    }

    pub fn mailbox(&self) -> Option<&Mailbox> {
        self.delivery.mailbox()
    }

    fn is_remote(&self) -> bool {
        self.mailbox().is_none()
    }

    pub fn run(&self) -> Option<&RunHandle> {
        self.run.as_ref().map(|run| &run.handle)
    }

    /// The run whose command has the terminal now.
    pub fn begun_run(&self) -> Option<&RunHandle> {
        self.run.as_ref().filter(|run| run.has_begun).map(|run| &run.handle)
    }

    /// Whether a command of the human's has the terminal.
    pub fn is_humans(&self) -> bool {
        self.line.is_running() && self.run.is_none() && self.offer.is_none()
    }

    pub fn obstacle(&self, screen: &Screen, backend: &dyn Backend) -> Option<Obstacle> {
        if self.offer.is_some() || self.run.is_some() {
            return Some(Obstacle::Running);
        }
        if self.has_lost_run {
            return Some(Obstacle::LostRun);
        }
        let now = Instant::now();
        self.line.obstacle(now).or_else(|| {
            let is_away = !self.is_remote() && backend.foreground_group().is_some_and(|group| group != backend.pid());
            if is_away || screen.is_full_screen() {
                return Some(Obstacle::Running);
            }
            // Text before the cursor may be a recalled command or an open menu, which even asking would disturb.
            if let Some(end) = &self.prompt_end
                && let line = screen.emulator.cursor_line()
                && !(line.is_empty() || line.ends_with(end))
            {
                return Some(Obstacle::Text);
            }
            // The marks may be a moment behind the shell. The terminal's own state is not.
            let is_unsettled = now < self.editor_starts_until || !backend.is_raw() || backend.has_unread_input();
            is_unsettled.then_some(Obstacle::Typing { until: self.editor_starts_until })
        })
    }

    /// Call before each of the human's keys.
    pub fn note_prompt(&mut self, screen: &Screen) {
        if self.line.is_untouched() && self.offer.is_none() && self.prompt_end.is_none() {
            // Only its end, since a clock or a branch may change. A prompt still being drawn has no end yet.
            let line = screen.emulator.cursor_line();
            let end = line.char_indices().nth_back(1).map(|(at, _)| line[at..].to_owned());
            self.prompt_end = end.filter(|end| end.ends_with(' '));
        }
    }

    pub fn query_answered(&mut self) {
        self.leave_editor_alone(AFTER_EDITOR_ASKED);
    }

    fn leave_editor_alone(&mut self, time: Duration) {
        if cfg!(unix) && self.dialect == Dialect::PowerShell {
            self.editor_starts_until = Instant::now() + time;
        }
    }

    /// Offers the command to the line editor. The answer says whether it was taken.
    pub fn offer(&mut self, run: RunHandle, tag: &str, backend: &dyn Backend) -> Result<oneshot::Receiver<bool>> {
        let request = run.request();
        let line = request.launcher.as_ref().unwrap_or(&request.command);
        self.delivery.offer(match &request.directory {
            Some(directory) => self.dialect.offer(tag, &(self.dialect.going_to(directory) + line), true),
            None => self.dialect.offer(tag, line, request.is_apart),
        })?;
        backend.write(TRIGGER.to_vec()).inspect_err(|_| {
            self.delivery.withdraw();
        })?;
        let (answer, answered) = oneshot::channel();
        self.offer = Some(Offer { run, answer, is_claimed: false, keys: Vec::new(), output: Some(Vec::new()) });
        Ok(answered)
    }

    /// Gives up on an answer. If the shell has the command after all, it counts as started.
    pub fn give_up(&mut self, screen: &mut Screen, backend: &dyn Backend) {
        if self.offer.is_some() {
            self.line.unanswered();
            self.settle_offer(screen, backend);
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
        let is_remote = self.is_remote();
        if let Some(Offer { output: slot, is_claimed, .. }) = &mut self.offer
            && let Some(held) = slot
        {
            // A remote terminal echoes the command as it arrives, encoded.
            if is_remote && *is_claimed {
                return held.extend(echo::modes_only(bytes));
            }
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

    /// Acts on a mark of this shell's. True if it is the start of a prompt.
    pub fn read_osc(&mut self, osc: &[u8], screen: &mut Screen, backend: &dyn Backend) -> bool {
        let Some(mark) = self.marks.read(osc) else { return false };
        let is_claimed = self.offer.as_ref().is_some_and(|offer| offer.is_claimed);
        match mark {
            Mark::Taken => self.claim(screen),
            // A remote shell has yet to fetch the command.
            Mark::Command if is_claimed && self.is_remote() => {}
            Mark::Want => {
                // If this fails the connection is gone, and the offer is given up.
                let _ = self.delivery.answer().map(|answer| backend.write(answer));
            }
            Mark::Command | Mark::Begin => {
                // An unclaimed offer means that this is the human's line, typed ahead.
                self.settle_offer(screen, backend);
                if !self.line.is_running() {
                    self.marked = screen.mark_command("", self.command_lines);
                    self.line.command_started();
                }
                self.has_lost_run = mark == Mark::Begin && self.run.is_none() && !self.is_remote();
                if let Some(run) = self.run.as_mut().filter(|_| mark == Mark::Begin) {
                    run.has_begun = true;
                    self.mailbox().into_iter().for_each(Mailbox::clear);
                }
            }
            Mark::Declined if self.offer.is_some() => {
                self.line.declined();
                self.settle_offer(screen, backend);
            }
            Mark::End { code } => self.end_command(code, screen),
            Mark::Prompt { code, cwd } => {
                if screen.is_full_screen() {
                    screen.leave_full_screen();
                }
                if self.line.is_running() {
                    self.end_command(code, screen);
                }
                (self.cwd, self.command_lines) = (Some(cwd), 1);
                self.line.prompt_started();
                return true;
            }
            Mark::Ready => {
                self.line.prompt_ready(Instant::now());
                self.prompt_end = None;
                self.leave_editor_alone(UNTIL_EDITOR_ASKS);
            }
            Mark::More => {
                self.command_lines += 1;
                self.line.more_wanted();
            }
            Mark::Unsupported { reason } => self.unsupported = Some(reason),
            Mark::Declined | Mark::Hello { .. } => {}
        }
        false
    }

    pub fn serial(&self) -> u64 {
        self.marks.serial()
    }

    /// The marks since the last prompt, from the shell's file, for `read_osc`.
    pub fn missed_marks(&mut self) -> Vec<String> {
        let kept = self.mailbox().map(Mailbox::kept_marks).unwrap_or_default();
        let first = kept.first().and_then(|mark| mark.split(';').next()?.parse::<u64>().ok());
        if first.is_some() && self.line.is_starting() {
            self.line.command_started();
        }
        // A run's own prompt is at most two marks on. A later one has the exit code of another command.
        if first.is_some_and(|first| first > self.serial() + 2) {
            self.run.take().into_iter().for_each(|run| run.handle.finish(None));
        }
        kept.iter().map(|mark| self.marks.as_printed(mark)).collect()
    }

    pub fn screen_replaced(&mut self) {
        (self.marked, self.prompt_end) = (None, None);
    }

    /// Whether its line editor is reading, and is one that asks for bracketed paste.
    pub fn takes_pastes(&self) -> bool {
        !self.line.is_running() && self.unsupported.is_none() && self.dialect != Dialect::PowerShell
    }

    /// Has tmux's copy of the screen show the run as this one will, in place of the line that the shell submits.
    pub fn echo_in_tmux(&self, request: &RunRequest, mirror: &Mirror, screen: &Screen) -> Result<()> {
        let (column, columns) = (screen.emulator.cursor_column(), usize::from(screen.emulator.size().cols));
        let rows = (column + self.dialect.submitted_width()).div_ceil(columns).max(1);
        let echo =
            format!("\x1b[{rows}A\x1b[{}G\x1b[J{}", column + 1, echo::of(&request.actor_label, &request.command));
        (self.mailbox().map_or(Ok(()), |mailbox| mailbox.preface(&mirror.for_tmux_alone(&echo))))
            .map_err(|error| Error::internal("hand over the command", error))
    }

    fn claim(&mut self, screen: &mut Screen) {
        let Some(offer) = &mut self.offer else { return };
        offer.is_claimed = true;
        // What came before may be the prompt itself, still being drawn. Only bash has erased its line by now.
        if self.dialect != Dialect::Bash {
            screen.show(&offer.output.replace(Vec::new()).unwrap_or_default());
        }
    }

    fn end_command(&mut self, code: i32, screen: &mut Screen) {
        (self.last_exit_code, self.has_lost_run) = (Some(code), false);
        if let Some(command) = self.marked.take() {
            screen.mark_end(command, code);
        }
        if let Some(run) = self.run.take() {
            // If it never began, the code is not its own.
            run.handle.finish(run.has_begun.then_some(code));
        }
    }

    /// Ends the offer one way or the other, and lets the human's keys through again.
    fn settle_offer(&mut self, screen: &mut Screen, backend: &dyn Backend) {
        let Some(offer) = self.offer.take() else { return };
        let is_taken = !self.delivery.withdraw();
        match offer.output {
            Some(held) if is_taken => screen.show(&echo::modes_only(&held)),
            Some(held) => screen.show(&held),
            None if is_taken => screen.start_line(),
            None => {}
        }
        if is_taken {
            let request = offer.run.request();
            let echo = echo::of(&request.actor_label, &request.command);
            screen.show(echo.as_bytes());
            self.marked = screen.mark_command(&request.actor_label, echo.lines().count());
            self.line.accepted();
            self.run = Some(Running { handle: offer.run, has_begun: false });
        } else {
            self.mailbox().into_iter().for_each(Mailbox::clear);
        }
        for keys in offer.keys {
            if let Err(error) = self.human_typed(keys, backend) {
                tracing::warn!(%error, "held keys could not be delivered");
            }
        }
        // The asker may be gone; the run goes on regardless.
        let _ = offer.answer.send(is_taken);
    }
}

impl Drop for SharedShell {
    fn drop(&mut self) {
        if let Some(run) = self.run.take() {
            run.handle.finish(None);
        }
    }
}
