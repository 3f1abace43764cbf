//! Keeps each Terminal's text and directory for the next start of the app.

use std::sync::Arc;
use std::time::Duration;

use patchbay_model::{Kind, Node, Result};
use patchbay_store::SavedTerminal;
use patchbay_terminal::{Cursor, History, Size};
use tokio::time::{Instant, sleep};

use super::Pty;
use crate::{Engine, blocking};

/// A crash loses this much output, or more when saving is slow.
const PACE: Duration = Duration::from_millis(500);
/// A Terminal that never stops printing spends at most one part in this many of its time being saved.
const COST_SHARE: u32 = 50;

impl Engine {
    pub(super) async fn restore_history(&self, pty: &Pty) -> Result<()> {
        if let Some(SavedTerminal { cols, rows, cwd, text }) = self.store.saved_terminal(&pty.node).await? {
            let (terminal, size) = (pty.terminal.clone(), Size::new(cols, rows)?);
            let restore = move || {
                terminal.restore(History { size, cwd, text });
                Ok(())
            };
            blocking(restore).await?;
        }
        Ok(())
    }

    /// Saves after each change, and once more when the terminal closes.
    pub(super) async fn keep_history(self: Arc<Self>, pty: Arc<Pty>) {
        let (mut changes, mut saved, mut pause) = (pty.terminal.changes(), 0, PACE);
        loop {
            self.closing.run_until_cancelled(sleep(pause)).await;
            changes.mark_unchanged();
            let (is_last, start) = (pty.terminal.is_closed(), Instant::now());
            // A removed node's id may already belong to a new one.
            if is_last && !self.closing.is_cancelled() {
                return;
            }
            match self.save_history(&pty, saved).await {
                Ok(cursor) => saved = cursor,
                Err(error) => {
                    tracing::warn!(node = %pty.node, %error);
                    // There may be room on the disk by then.
                    changes.mark_changed();
                    self.closing.run_until_cancelled(sleep(4 * PACE)).await;
                }
            }
            pause = PACE.max(start.elapsed() * COST_SHARE).min(20 * PACE);
            if is_last || changes.changed().await.is_err() {
                return;
            }
        }
    }

    /// Brings a Terminal's saved text up to date just before it is removed, so that undoing shows all of it.
    pub(crate) async fn save_last_words(&self, node: &Node) {
        let pty = self.known_pty(node).ok().filter(|_| node.kind() == Kind::Terminal);
        if let Some(pty) = pty
            && let Err(error) = self.save_history(&pty, 0).await
        {
            tracing::warn!(node = %node.id, %error);
        }
    }

    async fn save_history(&self, pty: &Pty, saved: Cursor) -> Result<Cursor> {
        let terminal = pty.terminal.clone();
        let Some((History { size, cwd, text }, cursor)) = blocking(move || Ok(terminal.history(saved))).await? else {
            return Ok(saved);
        };
        let cwd = if self.has_new_directory(pty) { String::new() } else { cwd };
        let history = SavedTerminal { cols: size.cols, rows: size.rows, cwd, text };
        self.store.save_terminal(&pty.node, history).await.map(|()| cursor)
    }
}
