//! A terminal's text: read now, followed as it comes, or kept for the next start.

use std::time::Duration;

use patchbay_model::api::PtyView;
use patchbay_model::{Error, Result};
use regex::Regex;
use tokio::time::{Instant, sleep, timeout_at};

use crate::screen::plain_text;
use crate::session::Process;
use crate::{Size, Terminal};

const TAIL_LINES: usize = 100;
/// A follower looks this often at most, so that it gets lines rather than single characters.
const FOLLOW_PACE: Duration = Duration::from_millis(20);

/// A position in a terminal's output.
pub type Cursor = u64;

pub struct Followed {
    pub text: String,
    pub cursor: Cursor,
    pub matched: bool,
    /// Whether output after the given cursor was too old to be kept.
    pub missed: bool,
}

/// A terminal's text with its colours, and where its shell was.
pub struct History {
    pub size: Size,
    pub cwd: String,
    pub text: String,
}

impl Terminal {
    /// Plain text with soft wraps joined, and the cursor from which to follow what comes next.
    pub fn read(&self, view: PtyView, lines: Option<usize>) -> (String, Cursor) {
        let screen = &mut self.session().screen;
        let text = match view {
            PtyView::Screen => screen.emulator.screen_lines(),
            PtyView::Tail => screen.emulator.last_lines(lines.unwrap_or(TAIL_LINES)),
            PtyView::Full => screen.emulator.last_lines(lines.unwrap_or(usize::MAX)),
        };
        (text[text.len().saturating_sub(lines.unwrap_or(usize::MAX))..].join("\n"), screen.stream.end())
    }

    /// What was printed after `since`. Waits up to `wait` for it to match `until`, or else for any text at all.
    pub async fn follow(&self, since: Cursor, until: Option<&Regex>, wait: Duration) -> Result<Followed> {
        let deadline = Instant::now() + wait;
        let mut changes = self.changes();
        loop {
            changes.mark_unchanged();
            let (output, cursor, missed, is_over) = {
                let session = self.session();
                let stream = &session.screen.stream;
                let is_over = session.is_closed || matches!(session.process, Process::Exited { .. });
                (stream.since(since), stream.end(), !stream.holds(since), is_over)
            };
            if since > cursor {
                return Err(Error::invalid("That cursor is not from this terminal. Read without `since` to get one."));
            }
            let text = plain_text(&output);
            let matched = until.map_or(!text.is_empty(), |pattern| pattern.is_match(&text));
            if matched || is_over || Instant::now() >= deadline {
                return Ok(Followed { text, cursor, matched, missed });
            }
            if timeout_at(deadline, changes.changed()).await.is_ok() {
                sleep(FOLLOW_PACE).await;
            }
        }
    }

    /// What to keep of the terminal for the next start of the app, unless nothing was printed after `since`.
    pub fn history(&self, since: Cursor) -> Option<(History, Cursor)> {
        let mut session = self.session();
        let (cursor, size) = (session.screen.stream.end(), session.screen.emulator.size());
        (cursor != since)
            .then(|| (History { size, cwd: session.cwd(), text: session.screen.emulator.history() }, cursor))
    }

    /// Shows an earlier history. Call it before `start`.
    pub fn restore(&self, History { size, cwd, text }: History) {
        self.update(|session| {
            session.screen.resize(size);
            session.screen.show(text.as_bytes());
            session.directory = cwd.into();
        });
    }
}
