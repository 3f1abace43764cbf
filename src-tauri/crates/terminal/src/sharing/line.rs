//! Decides, from the shell's marks and the human's keys, when it is safe to send the trigger key.
//!
//! Keys cannot prove that the line is empty; only the line editor knows, and it has the last word. They show when even
//! asking would do harm: the trigger would end a search, complete a key sequence, or reach a program about to start.

use std::time::{Duration, Instant};

/// How long the human must have paused.
const PAUSE: Duration = Duration::from_millis(250);
/// How long a prompt must have stood when a whole line was typed ahead, which the shell may be about to run.
const TYPED_AHEAD_PAUSE: Duration = Duration::from_millis(750);

const ESC: u8 = 0x1b;

/// Whether the bytes are a viewer's report of its focus, rather than a key.
pub fn is_report(keys: &[u8]) -> bool {
    matches!(keys, b"\x1b[I" | b"\x1b[O")
}

/// Why the line is not free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Starting,
    Running,
    /// The human is in a command on the remote host, which may be another shell.
    Suspended,
    Unfinished,
    Text,
    Editing,
    /// Nothing but time is in the way.
    Typing {
        until: Instant,
    },
    Unanswered,
    /// The prompt is about to appear.
    Drawing,
    /// A tmux client is attached by hand, and its keys cannot be seen or held.
    Visited,
    /// An agent's command from before this start of the app has not ended.
    LostRun,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Ready,
    /// The human pressed Enter, and the shell has not yet said what came of it.
    Submitted,
    More,
    Running,
    Prompting,
}

/// What the human's keys since the prompt say about the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Editor {
    #[default]
    Untouched,
    /// There is text on the line.
    Text,
    /// The line may be empty again.
    Unknown,
    /// The last key waits for another.
    Prefix,
    /// A search or vi's command mode may be open. Only Ctrl-C or a new prompt shows that it is over.
    Modal,
    Unanswered,
}

#[derive(Default)]
pub struct Line {
    phase: Phase,
    editor: Editor,
    /// The last key, or the last prompt if keys may still have been waiting for it.
    active_at: Option<Instant>,
    has_typed_ahead: bool,
    has_entered_ahead: bool,
}

impl Line {
    pub fn is_starting(&self) -> bool {
        self.phase == Phase::Starting
    }

    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    pub fn is_untouched(&self) -> bool {
        (self.phase, self.editor) == (Phase::Ready, Editor::Untouched)
    }

    /// Whether a search or a key sequence may be open.
    pub fn is_editing(&self) -> bool {
        matches!(self.editor, Editor::Prefix | Editor::Modal)
    }

    /// Anything may have been typed where it could not be seen.
    pub fn missed_keys(&mut self, is_editing: bool, now: Instant) {
        if self.editor != Editor::Unanswered {
            self.editor = if is_editing { Editor::Modal } else { Editor::Unknown };
        }
        self.has_typed_ahead |= self.phase != Phase::Ready;
        (self.active_at, self.has_entered_ahead) = (Some(now), true);
    }

    pub fn human_typed(&mut self, keys: &[u8], now: Instant) {
        if keys.is_empty() || is_report(keys) {
            return;
        }
        self.active_at = Some(now);
        // An Enter inside a bracketed paste is text.
        let is_paste = keys.starts_with(b"\x1b[200~") && keys.ends_with(b"\x1b[201~");
        for (index, key) in keys.iter().enumerate() {
            let is_enter = matches!(key, b'\r' | b'\n') && !is_paste;
            // Ctrl-C abandons whatever the editor was doing. Some shells show no new prompt for it, nor for a
            // line that Enter could not submit and that Ctrl-U then erased.
            if matches!((key, self.phase), (0x03, Phase::Ready | Phase::Submitted) | (0x15, Phase::Submitted)) {
                (self.phase, self.editor) = (Phase::Ready, Editor::Unknown);
                continue;
            }
            // While a command runs, Ctrl-S and Ctrl-Q only pause its output.
            if matches!((key, self.phase), (0x11 | 0x13, Phase::Running)) {
                continue;
            }
            if self.phase != Phase::Ready {
                self.has_typed_ahead = true;
                self.has_entered_ahead |= is_enter;
                if is_enter || matches!(key, 0x03 | 0x04) {
                    self.editor = Editor::Unknown;
                    continue;
                }
            } else if is_enter && self.editor != Editor::Prefix {
                (self.phase, self.editor) = (Phase::Submitted, Editor::Untouched);
                continue;
            }
            self.editor = self.editor.after(*key, keys.get(index + 1).copied());
        }
    }

    /// A full-screen program is reading the keys, so its Esc is not the editor's.
    pub fn keys_were_read(&mut self) {
        if self.phase == Phase::Running {
            self.editor = Editor::Unknown;
        }
    }

    pub fn command_started(&mut self) {
        self.phase = Phase::Running;
    }

    pub fn more_wanted(&mut self) {
        self.phase = Phase::More;
    }

    pub fn prompt_started(&mut self) {
        if self.phase != Phase::Starting {
            self.phase = Phase::Prompting;
        }
    }

    pub fn prompt_ready(&mut self, now: Instant) {
        self.phase = Phase::Ready;
        // Keys sent while a command ran were read by it, or are on this line now.
        self.editor = match (self.has_typed_ahead, self.editor) {
            (false, _) => Editor::Untouched,
            (true, pending @ (Editor::Modal | Editor::Prefix)) => pending,
            (true, _) => Editor::Unknown,
        };
        if self.has_typed_ahead {
            self.active_at = Some(now);
        }
    }

    /// The editor was asked, so it has read every earlier key.
    fn settle(&mut self) {
        (self.active_at, self.has_typed_ahead, self.has_entered_ahead) = (None, false, false);
    }

    pub fn accepted(&mut self) {
        self.settle();
        (self.phase, self.editor) = (Phase::Running, Editor::Untouched);
    }

    pub fn declined(&mut self) {
        self.settle();
        self.editor = Editor::Text;
    }

    /// Something other than the editor's handler read the trigger, so it is not sent again at this prompt.
    pub fn unanswered(&mut self) {
        self.editor = Editor::Unanswered;
    }

    pub fn obstacle(&self, now: Instant) -> Option<Obstacle> {
        match (self.phase, self.editor) {
            (Phase::Starting, _) => Some(Obstacle::Starting),
            (Phase::Running | Phase::Submitted | Phase::Prompting, _) => Some(Obstacle::Running),
            (Phase::More, _) => Some(Obstacle::Unfinished),
            (_, Editor::Text) => Some(Obstacle::Text),
            (_, Editor::Prefix | Editor::Modal) => Some(Obstacle::Editing),
            (_, Editor::Unanswered) => Some(Obstacle::Unanswered),
            (_, Editor::Untouched | Editor::Unknown) => {
                let until = self.active_at? + if self.has_entered_ahead { TYPED_AHEAD_PAUSE } else { PAUSE };
                (now < until).then_some(Obstacle::Typing { until })
            }
        }
    }
}

impl Editor {
    fn after(self, key: u8, next: Option<u8>) -> Self {
        const fn control(letter: u8) -> u8 {
            letter & 0x1f
        }
        match (self, key) {
            (Self::Modal | Self::Unanswered, _) => self,
            // Arrows and their kin start with `ESC [` or `ESC O`; Alt-Backspace, Alt-B, Alt-D and Alt-F only edit.
            (_, ESC) if matches!(next, Some(b'[' | b'O' | 0x7f | b'b' | b'd' | b'f')) => Self::Unknown,
            (_, ESC) => Self::Modal,
            _ if b"RST".map(control).contains(&key) => Self::Modal,
            _ if b"XVQ]I".map(control).contains(&key) => Self::Prefix,
            (Self::Untouched | Self::Text, b' '..=b'~' | 0x80..) => Self::Text,
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The obstacle a minute after the human pressed `keys` at a fresh prompt.
    fn after(keys: &[&str]) -> Option<Obstacle> {
        let (mut line, now) = (Line::default(), Instant::now());
        line.prompt_ready(now);
        keys.iter().for_each(|key| line.human_typed(key.as_bytes(), now));
        line.obstacle(now + Duration::from_secs(60))
    }

    #[test]
    fn the_editor_is_asked_only_when_asking_is_harmless() {
        assert_eq!(after(&["git com"]), Some(Obstacle::Text));
        assert_eq!(after(&["ls\r"]), Some(Obstacle::Running));
        for keys in [&["\x1b"][..], &["\x18"], &["\x16"], &["\t"], &["\x12", "a", "\x7f"], &["\x1b", "d"]] {
            assert_eq!(after(keys), Some(Obstacle::Editing), "{keys:?}");
        }
        for keys in [&[][..], &["a", "\x7f"], &["abc", "\x15"], &["\x1b[A", "\x1b[B"], &["\x1b[200~a\rb\x1b[201~"]] {
            assert_eq!(after(keys), None, "{keys:?}");
        }
    }

    #[test]
    fn a_search_that_was_typed_ahead_is_open_at_the_next_prompt() {
        for (is_read, expected) in [(false, Some(Obstacle::Editing)), (true, None)] {
            let (mut line, now) = (Line::default(), Instant::now());
            line.accepted();
            line.human_typed(b"\x12", now);
            is_read.then(|| line.keys_were_read());
            line.prompt_ready(now);
            assert_eq!(line.obstacle(now + Duration::from_secs(60)), expected);
        }
    }

    #[test]
    fn only_the_humans_keys_cost_a_pause() {
        let (mut line, now) = (Line::default(), Instant::now());
        line.prompt_ready(now);
        line.human_typed(b"\x1b[I", now);
        assert_eq!(line.obstacle(now), None);

        line.accepted();
        line.human_typed(b"cat\r", now);
        let later = now + Duration::from_secs(9);
        line.prompt_ready(later);
        assert_eq!(line.obstacle(later), Some(Obstacle::Typing { until: later + TYPED_AHEAD_PAUSE }));
    }
}
