//! One window's view of a terminal: a snapshot, then the stream, at the pace that the window can take.
//!
//! A window parses far more slowly than the core. So one that takes previews is never fed a flood: it is shown the screen
//! alone as often as it has drawn the last, and gets the history once when the flood is over.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use unicode_width::UnicodeWidthChar;

use crate::Terminal;
use crate::screen::{Extent, Screen};

const DATA: u8 = 0;
const SNAPSHOT: u8 = 1;
const PREVIEW: u8 = 2;

/// Output after a quiet spell is sent at once; a flood is sent this often.
const BATCH: Duration = Duration::from_millis(4);
/// For this long after a key nothing is batched, since it may be the echo or the prompt after Ctrl-C.
const ANSWER: Duration = Duration::from_millis(20);
const MAX_UNACKNOWLEDGED: usize = 256 * 1024;
/// A backlog of this many bytes starts previews, and one of that many keeps them going.
const FLOOD_STARTS: u64 = 256 * 1024;
const FLOOD_LASTS: u64 = 64 * 1024;
/// A window rests after a preview for three times as long as drawing it took, up to this, unless the flood stops for that.
const LONGEST_REST: Duration = Duration::from_millis(250);
const LULL: Duration = Duration::from_millis(10);
/// The history follows a preview once the output has paused this long, or has been no flood for that long.
const PAUSE: Duration = Duration::from_millis(200);
const CALM: Duration = Duration::from_secs(1);
/// A history of so few rows is not worth leaving out.
const SHORT_HISTORY: usize = 200;

/// Yields frames: `0` and terminal bytes, or `1`, columns and rows (16 bits each, big-endian) and a snapshot. If it takes
/// previews there is also `2`, a snapshot with no history, which a `1` follows if it wants the history.
pub struct Viewer {
    terminal: Terminal,
    changes: watch::Receiver<()>,
    keys: watch::Receiver<Option<Instant>>,
    acks: Acks,
    progress: Progress,
    sent_at: Instant,
}

/// How far the window has been brought.
#[derive(Default)]
struct Progress {
    takes_previews: bool,
    wants_history: bool,
    /// The screen's epoch and the stream's end at the last frame, and that frame's kind.
    sent: Option<(u64, u64, u8)>,
    /// While the window has no history: when it is due, and how far new output can put that off.
    owed: Option<(Instant, Instant)>,
}

/// Takes the window's word on how many bytes it has drawn.
#[derive(Clone, Default)]
pub struct Acks(Arc<watch::Sender<usize>>);

impl Acks {
    pub fn acknowledge(&self, bytes: usize) {
        self.0.send_modify(|outstanding| *outstanding = outstanding.saturating_sub(bytes));
    }
}

impl Viewer {
    pub(crate) fn new(terminal: Terminal, keys: watch::Receiver<Option<Instant>>) -> Self {
        let (changes, progress) = (terminal.changes(), Progress::default());
        Self { changes, keys, terminal, acks: Acks::default(), progress, sent_at: Instant::now() }
    }

    pub fn with_previews(mut self, wants_history: bool) -> Self {
        (self.progress.takes_previews, self.progress.wants_history) = (true, wants_history);
        self
    }

    pub fn acks(&self) -> Acks {
        self.acks.clone()
    }

    /// The next frame, or `None` once the terminal is closed. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        let is_previewing = matches!(self.progress.sent, Some((.., PREVIEW)));
        // Previews must not queue up, since only the newest is worth drawing.
        let window = if is_previewing { 1 } else { MAX_UNACKNOWLEDGED };
        self.acks.0.subscribe().wait_for(|outstanding| *outstanding < window).await.ok()?;
        if is_previewing {
            self.rest(Instant::now() + LONGEST_REST.min(3 * self.sent_at.elapsed())).await;
        }
        loop {
            if self.progress.sent.is_some() {
                self.wait_unless_typing(self.sent_at + BATCH).await;
            }
            self.changes.mark_unchanged();
            let frame = {
                let mut session = self.terminal.session();
                if session.is_closed {
                    return None;
                }
                self.progress.catch_up(&mut session.screen, Instant::now())
            };
            if let Some(frame) = frame {
                self.acks.0.send_modify(|outstanding| *outstanding += frame.len());
                self.sent_at = Instant::now();
                return Some(frame);
            }
            match self.progress.owed {
                Some((due, _)) => timeout_at(due, self.changes.changed()).await.unwrap_or(Ok(())).ok()?,
                None => self.changes.changed().await.ok()?,
            }
        }
    }

    /// Waits for as long as output keeps coming, up to `end`.
    async fn rest(&mut self, end: Instant) {
        while Instant::now() < end && self.changes.has_changed().unwrap_or(false) {
            self.changes.mark_unchanged();
            if !self.wait_unless_typing(end.min(Instant::now() + LULL)).await {
                return;
            }
        }
    }

    /// False if a key cut the wait short.
    async fn wait_unless_typing(&mut self, end: Instant) -> bool {
        let is_answer = self.keys.borrow_and_update().is_some_and(|typed| typed.elapsed() < ANSWER);
        !is_answer && (end <= Instant::now() || timeout_at(end, self.keys.changed()).await.is_err())
    }
}

impl Progress {
    fn catch_up(&mut self, screen: &mut Screen, now: Instant) -> Option<Vec<u8>> {
        let is_due = self.owed.is_some_and(|(due, _)| due <= now);
        let frame = match self.backlog(screen) {
            None if self.is_flooded(screen)
                || self.takes_previews && screen.emulator.history_rows() > SHORT_HISTORY =>
            {
                self.owed = self.wants_history.then_some((now + PAUSE, now + CALM));
                snapshot(screen, PREVIEW, Extent::Screen)
            }
            Some(bytes) if !is_due && bytes.is_empty() => return None,
            Some(bytes) if !is_due => {
                self.owed = self.owed.map(|(_, latest)| (latest.min(now + PAUSE), latest));
                [&[DATA], &bytes[..]].concat()
            }
            _ => {
                self.owed = None;
                snapshot(screen, SNAPSHOT, Extent::Whole)
            }
        };
        self.sent = Some((screen.epoch, screen.stream.end(), frame[0]));
        Some(frame)
    }

    fn is_flooded(&self, screen: &Screen) -> bool {
        let flood =
            if self.owed.is_some() || matches!(self.sent, Some((.., PREVIEW))) { FLOOD_LASTS } else { FLOOD_STARTS };
        self.takes_previews && self.sent.is_some_and(|(_, position, _)| screen.stream.end() - position > flood)
    }

    /// The output since the last frame, if sending that is the way to bring the window up to date.
    fn backlog(&self, screen: &Screen) -> Option<Vec<u8>> {
        let (epoch, position, kind) = self.sent?;
        let can_stream = epoch == screen.epoch && screen.stream.holds(position) && !self.is_flooded(screen);
        can_stream.then(|| screen.stream.since(position)).filter(|bytes| kind == DATA || !starts_with_accent(bytes))
    }
}

fn snapshot(screen: &mut Screen, kind: u8, extent: Extent) -> Vec<u8> {
    let (size, snapshot) = (screen.emulator.size(), screen.emulator.snapshot(extent));
    [&[kind][..], &size.cols.to_be_bytes(), &size.rows.to_be_bytes(), snapshot.as_bytes()].concat()
}

/// xterm.js joins a character of no width only to one that it printed just before, which a snapshot's last never is.
fn starts_with_accent(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(&bytes[..bytes.len().min(4)]).chars().next().and_then(UnicodeWidthChar::width) == Some(0)
}
