//! Follows an agent's own interface: what it reports, and what the human has typed into it.
//!
//! This belongs to one process, so nothing that a replaced one says late can reach it.

mod composer;

use std::time::{Duration, Instant};

use composer::Composer;
use patchbay_model::{Activity, Habits};

use crate::screen::Screen;

/// OSC 7501's question, which a terminal that reads the reports repeats.
const SUPPORTED: &[u8] = b"\x1b]7501;?\x1b\\";
/// After a key, a program has this long to show what it did with it.
const SETTLING: Duration = Duration::from_millis(1500);
/// A turn that goes on for this long after Esc or Ctrl-C was not stopped by it: the key closed a menu, say.
const STOPPING: Duration = Duration::from_secs(8);
const KEPT_BYTES: usize = 4096;

pub struct Tui {
    pub habits: Habits,
    /// What an earlier process left at the bottom of the screen.
    pub line_at_start: String,
    activity: Option<Activity>,
    is_in_turn: bool,
    turns: u64,
    prompts: u64,
    interrupted_at: Option<Instant>,
    /// Whether its last report was `idle`, rather than the end of a turn.
    is_resting: bool,
    title: String,
    resume: String,
    composer: Composer,
    typed_at: Option<Instant>,
    /// The human's keys, from the pasting of a message to its Enter.
    pub held_keys: Option<Vec<Vec<u8>>>,
}

/// An interface at one moment.
#[derive(Clone, Debug)]
pub struct TuiStatus {
    /// Rises with each process.
    pub generation: u64,
    /// `None` until it says.
    pub activity: Option<Activity>,
    /// How many turns it has begun. One can begin and end between two looks.
    pub turns: u64,
    /// How many times the human has pressed Enter on something that they typed.
    pub prompts: u64,
    /// Whether the human stopped the latest turn.
    pub was_interrupted: bool,
    pub has_draft: bool,
    /// Whether it has yet to show any text.
    pub is_blank: bool,
    pub still_for: Duration,
    pub title: String,
    /// The body of its last OSC 7577 report that named a command.
    pub resume: String,
}

impl Tui {
    pub fn new(habits: Habits) -> Self {
        Self {
            habits,
            line_at_start: String::new(),
            activity: None,
            is_in_turn: false,
            turns: 0,
            prompts: 0,
            interrupted_at: None,
            is_resting: false,
            title: String::new(),
            resume: String::new(),
            composer: Composer::default(),
            typed_at: None,
            held_keys: None,
        }
    }

    /// Returns the answer, if it is a question.
    pub fn read_osc(&mut self, osc: &[u8]) -> Option<&'static [u8]> {
        match str::from_utf8(osc).ok()?.split_once(';')? {
            ("7501", body) if body.starts_with('?') => return Some(SUPPORTED),
            // A record with an id is about a part of the work.
            ("7501", body) if field(body, "id").is_none() => self.read_state(field(body, "state")?),
            ("7577", body) if field(body, "argv").is_some() && body.len() <= KEPT_BYTES => {
                body.clone_into(&mut self.resume)
            }
            ("0" | "2", title) if title.len() <= KEPT_BYTES => {
                title.clone_into(&mut self.title);
                self.enter(Some(self.habits.title?(title)?));
            }
            _ => {}
        }
        None
    }

    fn read_state(&mut self, state: &str) {
        let activity = match state {
            "idle" | "done" => Some(Activity::Idle),
            "working" => Some(Activity::Working),
            "blocked" => Some(Activity::Blocked),
            "error" => Some(Activity::Failed),
            "clear" => None,
            _ => return,
        };
        // A turn can be over before the program next draws, and so before it has told of its start.
        if std::mem::replace(&mut self.is_resting, state == "idle") && state == "done" {
            self.enter(Some(Activity::Working));
        }
        self.enter(activity);
    }

    fn enter(&mut self, activity: Option<Activity>) {
        self.activity = activity;
        if activity == Some(Activity::Working) && !self.is_in_turn {
            (self.turns, self.interrupted_at) = (self.turns + 1, None);
            self.composer.turn_began();
        }
        if self.is_in_turn {
            self.interrupted_at.take_if(|at| at.elapsed() >= STOPPING);
        }
        self.is_in_turn =
            activity == Some(Activity::Working) || (self.is_in_turn && activity == Some(Activity::Blocked));
    }

    pub fn human_typed(&mut self, keys: &[u8], screen: &Screen) {
        let keys = &composer::without_pointer(keys)[..];
        if keys.is_empty() {
            return;
        }
        self.typed_at = Some(Instant::now());
        if self.is_in_turn && matches!(keys, b"\x1b" | b"\x03") {
            self.interrupted_at = self.typed_at;
            if self.habits.shows_empty_composer.is_some() {
                self.composer.lose_track();
            }
        }
        // The keys are a dialog's, not the composer's.
        if self.activity != Some(Activity::Blocked) {
            self.prompts += self.composer.typed(keys, || screen.emulator.screen_lines());
        }
    }

    pub fn has_draft(&self, screen: &Screen) -> bool {
        if self.composer.is_surely_empty() {
            return false;
        }
        let lines = screen.emulator.screen_lines();
        let shows_empty = self.habits.shows_empty_composer.is_some_and(|shows| shows(&lines));
        !(self.is_settled() && (shows_empty || self.composer.looks_as_when_empty(&lines)))
    }

    /// Whether the human's last key has had its effect.
    pub fn is_settled(&self) -> bool {
        self.typed_at.is_none_or(|at| at.elapsed() >= SETTLING)
    }

    pub fn forget_draft(&mut self) {
        self.composer = Composer::default();
    }

    /// A message may have been left in the composer.
    pub fn lose_track(&mut self) {
        self.composer.lose_track();
    }

    pub fn activity(&self) -> Option<Activity> {
        self.activity
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    pub fn status(&self, generation: u64, still_for: Duration, screen: &Screen) -> TuiStatus {
        TuiStatus {
            generation,
            activity: self.activity,
            turns: self.turns,
            prompts: self.prompts,
            was_interrupted: self.interrupted_at.is_some(),
            has_draft: self.has_draft(screen),
            is_blank: screen.emulator.last_line() == self.line_at_start,
            still_for,
            title: self.title.clone(),
            resume: self.resume.clone(),
        }
    }
}

fn field<'a>(body: &'a str, name: &str) -> Option<&'a str> {
    body.split(':').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_inside_a_turn_and_a_report_about_a_part_begin_no_turn() {
        let mut tui = Tui::new(Habits::default());
        let reports = ["state=working", "state=blocked:kind=permission", "state=working", "id=sub:state=done"];
        for report in reports.into_iter().chain(["state=newer", "app=x"]) {
            tui.read_osc(format!("7501;{report}").as_bytes());
        }
        assert_eq!((tui.activity, tui.turns), (Some(Activity::Working), 1));
    }

    #[test]
    fn a_turn_that_goes_on_long_after_ctrl_c_was_not_stopped_by_it() {
        for (ago, was_stopped) in [(Duration::ZERO, true), (STOPPING, false)] {
            let mut tui = Tui::new(Habits::default());
            tui.read_osc(b"7501;state=working");
            tui.interrupted_at = Some(Instant::now() - ago);
            tui.read_osc(b"7501;state=done");
            assert_eq!(tui.interrupted_at.is_some(), was_stopped);
        }
    }
}
