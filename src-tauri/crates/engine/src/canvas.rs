//! Applies a batch: check it, store it, publish it, then bring processes and watches in line with it.

use std::sync::Arc;

use patchbay_model::api::{Batch, Empty};
use patchbay_model::{Canvas, CanvasDiff, Change, Code, Error, Result};
use tokio::sync::MutexGuard;

use crate::Engine;

/// Proof that the caller is the only one editing.
pub(crate) type Editing<'a> = MutexGuard<'a, ()>;

impl Engine {
    pub(crate) async fn canvas_get(&self, _: Empty) -> Result<Canvas> {
        // Some changes, such as a new hard link, come with no event.
        self.refresh_enforcement();
        Ok(Arc::unwrap_or_clone(self.canvas()))
    }

    pub(crate) async fn canvas_apply(self: &Arc<Self>, Batch { changes }: Batch) -> Result<Canvas> {
        self.apply(changes).await.map(Arc::unwrap_or_clone)
    }

    pub(crate) async fn begin_editing(&self) -> Result<Editing<'_>> {
        let editing = self.editing.lock().await;
        match self.closing.is_cancelled() {
            true => Err(Error::new(Code::Conflict, "The workspace is closing, so nothing was changed.")),
            false => Ok(editing),
        }
    }

    pub(crate) async fn apply(self: &Arc<Self>, changes: Vec<Change>) -> Result<Arc<Canvas>> {
        self.apply_while(&self.begin_editing().await?, changes).await
    }

    pub(crate) async fn apply_while(
        self: &Arc<Self>,
        editing: &Editing<'_>,
        changes: Vec<Change>,
    ) -> Result<Arc<Canvas>> {
        let before = self.canvas();
        let after = before.with_changes(changes)?;
        let diff = before.diff(&after);
        if diff == CanvasDiff::default() {
            return Ok(before);
        }
        let mut redirected = Vec::new();
        for node in &diff.nodes {
            let old = before.node(&node.id).ok();
            // A node whose program has since been uninstalled can still be moved and renamed.
            if old.is_none_or(|old| old.settings != node.settings) {
                self.prepare_launch(node).await;
                self.check_node(node).map_err(|error| error.within(node))?;
                redirected.extend(old.filter(|old| self.terminal_directory(old) != self.terminal_directory(node)));
            }
        }
        self.store.apply(&diff).await?;
        self.publish_canvas(after);
        for node in redirected {
            // Otherwise the next start of the app would return to where the shell was, not to its new `cwd`.
            if let Err(error) = self.store.forget_directory(&node.id).await {
                tracing::warn!(node = %node.id, %error);
            }
        }
        self.realise(&diff);
        self.look_at_guarded_files(editing).await;
        self.start_ptys(&diff.nodes).await;
        self.refresh_enforcement();
        Ok(self.canvas())
    }

    /// Makes and ends what `diff` calls for. The canvas already holds all of it, so a new shell gets its variables.
    pub(crate) fn realise(self: &Arc<Self>, diff: &CanvasDiff) {
        for id in &diff.removed_nodes {
            self.agents.forget(id);
            self.close_pty(id);
        }
        self.end_lapsed_grants();
        self.end_lapsed_approvals();
        for node in &diff.nodes {
            self.ensure_pty(node);
        }
        self.watcher.refresh();
        self.refresh_pty_statuses();
    }
}
