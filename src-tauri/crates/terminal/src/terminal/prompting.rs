//! Gives an agent's own interface a prompt as a human would: paste it, see it, press Enter, and see the turn begin.

use std::time::Duration;

use patchbay_model::Activity;
use tokio::time::{Instant, sleep};

use super::Terminal;
use crate::program::Program;
use crate::screen::Screen;
use crate::tui::{Tui, TuiStatus};

/// Sooner than this after a paste, Gemini CLI takes Enter for a part of it.
const BEFORE_ENTER: Duration = Duration::from_millis(150);
const LOOK_AGAIN: Duration = Duration::from_millis(50);
const TO_SHOW: Duration = Duration::from_secs(15);
/// The longest that the human's keys wait.
const HOLDING_KEYS: Duration = Duration::from_secs(1);
const ENTER_AGAIN: Duration = Duration::from_secs(3);
const TO_BEGIN: Duration = Duration::from_secs(20);
/// How many letters at either end of the text are looked for on the screen.
const RECOGNISED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompted {
    /// Nothing was sent: it is not idle, or the human is writing.
    NotNow,
    Began,
    /// The text never showed, so Enter was not pressed.
    NotShown,
    NotBegun,
    /// The program does not report its turns.
    Typed,
}

impl Terminal {
    /// `None` unless an agent's program is running.
    pub fn tui(&self) -> Option<TuiStatus> {
        let session = self.session();
        let program = session.program()?;
        Some(program.tui.as_ref()?.status(session.generation, program.active_at.elapsed(), &session.screen))
    }

    /// Takes the human's word that the composer is empty.
    pub fn forget_draft(&self) {
        self.update(|session| session.process.running().ok().and_then(|it| it.tui.as_mut().map(Tui::forget_draft)));
    }

    pub fn takes_prompt(&self) -> bool {
        let session = self.session();
        session.program().is_some_and(|program| is_free(program, &session.screen))
    }

    /// Acts on the process of that generation, if it is still running.
    fn with_program<T>(&self, generation: u64, act: impl FnOnce(&mut Program, &Screen) -> Option<T>) -> Option<T> {
        let session = &mut *self.session();
        act(session.process.running().ok().filter(|_| session.generation == generation)?, &session.screen)
    }

    /// `text` must have no control characters but line feeds and tabs.
    pub async fn prompt(&self, generation: u64, text: &str) -> Prompted {
        let paste = |program: &mut Program, screen: &Screen| {
            is_free(program, screen).then_some(())?;
            let keys = match screen.emulator.takes_pastes() {
                true => format!("\x1b[200~{text}\x1b[201~"),
                false => text.replace(['\n', '\t'], " "),
            };
            program.backend.write(keys.into_bytes()).ok()?;
            let tui = program.tui.as_mut()?;
            tui.forget_draft();
            tui.held_keys = Some(Vec::new());
            Some((tui.turns(), tui.activity().is_some(), sightings(text, screen)))
        };
        let Some((turns, reports, before)) = self.with_program(generation, paste) else { return Prompted::NotNow };
        let is_entered = self.enter_once_shown(generation, text, before).await;
        let prompts = self.tui().map(|tui| tui.prompts);
        self.with_program(generation, |program, screen| {
            let tui = program.tui.as_mut()?;
            if !is_entered {
                tui.lose_track();
            }
            tui.held_keys.take()?.into_iter().try_for_each(|keys| program.human_typed(keys, screen).ok())
        });
        match (is_entered, reports) {
            (false, _) => Prompted::NotShown,
            (true, false) => Prompted::Typed,
            (true, true) => {
                // A slash command may have opened a menu, in which a second Enter would choose.
                let may_repeat = !text.trim_start().starts_with('/');
                self.see_turn_begin(generation, turns, prompts, may_repeat).await
            }
        }
    }

    async fn enter_once_shown(&self, generation: u64, text: &str, before: [usize; 3]) -> bool {
        let pasted_at = Instant::now();
        loop {
            let is_shown = self.with_program(generation, |program, screen| {
                let tui = program.tui.as_ref()?;
                let is_human_waiting = tui.held_keys.as_ref().is_some_and(|keys| !keys.is_empty());
                let is_seen = sightings(text, screen).iter().zip(before).any(|(now, before)| *now > before);
                let is_shown = is_seen || !tui.habits.shows_pastes;
                (is_shown || pasted_at.elapsed() < if is_human_waiting { HOLDING_KEYS } else { TO_SHOW })
                    .then_some(is_shown)
            });
            match is_shown {
                None => return false,
                Some(true) => break,
                Some(false) => sleep(LOOK_AGAIN).await,
            }
        }
        sleep(BEFORE_ENTER).await;
        let enter = |program: &mut Program, _: &Screen| {
            // Enter would answer the question.
            program.tui.as_ref().filter(|tui| tui.activity() != Some(Activity::Blocked))?;
            program.backend.write(b"\r".to_vec()).ok()
        };
        self.with_program(generation, enter).is_some()
    }

    async fn see_turn_begin(
        &self,
        generation: u64,
        turns: u64,
        prompts: Option<u64>,
        mut may_repeat: bool,
    ) -> Prompted {
        let entered_at = Instant::now();
        while entered_at.elapsed() < TO_BEGIN {
            match self.tui().filter(|tui| tui.generation == generation) {
                Some(tui) if tui.turns > turns => return Prompted::Began,
                Some(tui) if Some(tui.prompts) == prompts => {}
                _ => return Prompted::NotBegun,
            }
            if may_repeat && entered_at.elapsed() >= ENTER_AGAIN {
                may_repeat = false;
                // A busy program may have read the first with the paste. On an empty composer this one does nothing.
                self.with_program(generation, |program, screen| {
                    is_free(program, screen).then(|| program.backend.write(b"\r".to_vec()))
                });
            }
            sleep(LOOK_AGAIN).await;
        }
        self.with_program(generation, |program, _| program.tui.as_mut().map(Tui::lose_track));
        Prompted::NotBegun
    }
}

fn is_free(program: &Program, screen: &Screen) -> bool {
    program.tui.as_ref().is_some_and(|tui| {
        let is_idle = !matches!(tui.activity(), Some(Activity::Working | Activity::Blocked));
        is_idle && tui.is_settled() && !tui.has_draft(screen)
    })
}

/// How often the screen has the text's start, its end, and the word that stands in for a long paste.
fn sightings(text: &str, screen: &Screen) -> [usize; 3] {
    // Borders and wrapping come between the letters. A text that has none, such as `?`, goes by its signs.
    let has_letters = text.contains(char::is_alphanumeric);
    let counts = |c: &char| if has_letters { c.is_alphanumeric() } else { !c.is_whitespace() };
    let letters = |text: &str| -> Vec<char> { text.chars().filter(counts).flat_map(char::to_lowercase).collect() };
    let (shown, text) = (letters(&screen.emulator.screen_lines().concat()), letters(text));
    let length = text.len().min(RECOGNISED);
    [&text[..length], &text[text.len() - length..], &letters("paste")]
        .map(|part| shown.windows(part.len().max(1)).filter(|window| *window == part).count())
}
