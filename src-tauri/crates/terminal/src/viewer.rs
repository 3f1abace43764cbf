//! One window's view of a terminal: a snapshot, then the stream, at the pace that the window can take.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use unicode_width::UnicodeWidthChar;

use crate::Terminal;
use crate::screen::Screen;

const DATA: u8 = 0;
const SNAPSHOT: u8 = 1;

/// Output after a quiet spell is sent at once; a flood is sent this often.
const BATCH: Duration = Duration::from_millis(4);
const MAX_UNACKNOWLEDGED: usize = 256 * 1024;

/// Yields frames: `0` and terminal bytes, or `1`, columns and rows (16 bits each, big-endian) and a snapshot.
pub struct Viewer {
    terminal: Terminal,
    changes: watch::Receiver<()>,
    acks: Acks,
    sent: Option<Sent>,
    next_batch: Instant,
}

/// How far the window has been brought.
#[derive(Clone, Copy)]
struct Sent {
    epoch: u64,
    position: u64,
    was_snapshot: bool,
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
    pub(crate) fn new(terminal: Terminal) -> Self {
        Self { changes: terminal.changes(), terminal, acks: Acks::default(), sent: None, next_batch: Instant::now() }
    }

    pub fn acks(&self) -> Acks {
        self.acks.clone()
    }

    /// The next frame, or `None` once the terminal is closed. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        self.acks.0.subscribe().wait_for(|outstanding| *outstanding < MAX_UNACKNOWLEDGED).await.ok()?;
        loop {
            if self.next_batch > Instant::now() {
                sleep_until(self.next_batch).await;
            }
            self.changes.mark_unchanged();
            let frame = {
                let mut session = self.terminal.session();
                if session.is_closed {
                    return None;
                }
                catch_up(&mut session.screen, &mut self.sent)
            };
            if let Some(frame) = frame {
                self.acks.0.send_modify(|outstanding| *outstanding += frame.len());
                self.next_batch = Instant::now() + BATCH;
                return Some(frame);
            }
            self.changes.changed().await.ok()?;
        }
    }
}

fn catch_up(screen: &mut Screen, sent: &mut Option<Sent>) -> Option<Vec<u8>> {
    let (epoch, position) = (screen.epoch, screen.stream.end());
    if let Some(before) = sent.filter(|before| before.epoch == epoch && screen.stream.holds(before.position)) {
        if before.position == position {
            return None;
        }
        let bytes = screen.stream.since(before.position);
        if !(before.was_snapshot && starts_with_accent(&bytes)) {
            *sent = Some(Sent { epoch, position, was_snapshot: false });
            return Some([&[DATA], &bytes[..]].concat());
        }
    }
    *sent = Some(Sent { epoch, position, was_snapshot: true });
    let (size, snapshot) = (screen.emulator.size(), screen.emulator.snapshot());
    Some([&[SNAPSHOT][..], &size.cols.to_be_bytes(), &size.rows.to_be_bytes(), snapshot.as_bytes()].concat())
}

/// xterm.js joins a character of no width only to one that it printed just before, which a snapshot's last never is.
fn starts_with_accent(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(&bytes[..bytes.len().min(4)]).chars().next().and_then(UnicodeWidthChar::width) == Some(0)
}
