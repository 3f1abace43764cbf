//! Applies a batch: check it, store it, publish it, then bring processes and watches in line with it.

mod history;
mod layouts;
mod proposals;

use std::sync::Arc;

pub(crate) use history::Past;
use patchbay_model::api::Empty;
use patchbay_model::{Canvas, CanvasDiff, Change, Code, Error, Kind, Node, Result};
use patchbay_store::Steps;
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

    pub(crate) async fn begin_editing(&self) -> Result<Editing<'_>> {
        let editing = self.editing.lock().await;
        match self.closing.is_cancelled() {
            true => Err(Error::new(Code::Conflict, "The workspace is closing, so nothing was changed.")),
            false => Ok(editing),
        }
    }

    /// For a change that is not the human's to undo on the canvas, such as typing in a Note.
    pub(crate) async fn apply(self: &Arc<Self>, editing: &Editing<'_>, changes: Vec<Change>) -> Result<()> {
        match self.checked(&self.canvas(), changes).await? {
            Some(after) => self.commit(editing, after, Steps::default()).await,
            None => Ok(()),
        }
    }

    /// The canvas after the changes, if they can work on this machine. `None` if they change nothing.
    async fn checked(&self, before: &Canvas, changes: Vec<Change>) -> Result<Option<Canvas>> {
        let mut after = before.with_changes(changes)?;
        crate::nodes::save_zones(before, &mut after);
        let diff = before.diff(&after);
        for node in &diff.nodes {
            // A node whose program has since been uninstalled can still be moved and renamed.
            if !before.node(&node.id).is_ok_and(|old| old.settings == node.settings) {
                self.prepare_launch(node).await;
                self.check_node(node).map_err(|error| error.within(node))?;
            }
        }
        Ok((diff != CanvasDiff::default()).then_some(after))
    }

    pub(crate) async fn commit(self: &Arc<Self>, editing: &Editing<'_>, after: Canvas, steps: Steps<'_>) -> Result<()> {
        let before = self.canvas();
        let diff = before.diff(&after);
        let is_redirected = |node: &&Node| {
            let is_changed = |old: &Node| {
                old.settings != node.settings && self.terminal_directory(old) != self.terminal_directory(node)
            };
            before.node(&node.id).is_ok_and(is_changed)
        };
        let redirected: Vec<_> = diff.nodes.iter().filter(is_redirected).collect();
        for node in diff.removed_nodes.iter().filter_map(|id| before.node(id).ok()) {
            self.save_last_words(node).await;
        }
        self.store.apply(&diff, steps).await?;
        self.publish_canvas(after);
        for node in redirected {
            // Otherwise the next start of the app would return to where the shell was, not to its new `cwd`.
            if let Err(error) = self.store.forget_directory(&node.id).await {
                tracing::warn!(node = %node.id, %error);
            }
        }
        if steps.taken_back.is_some()
            && let Err(error) = self.load_alerts().await
        {
            tracing::error!(%error);
        }
        self.realise(&diff);
        if steps.taken_back.is_some()
            && let Err(error) = self.resume_messages(|agent| before.node(agent).is_err()).await
        {
            tracing::error!(%error);
        }
        let reset =
            diff.nodes.iter().filter(|node| !before.node(&node.id).is_ok_and(|old| old.settings == node.settings));
        let reset: Vec<_> = reset.map(Node::kind).collect();
        let is_rewired =
            !(diff.connections.is_empty() && diff.removed_connections.is_empty() && diff.removed_nodes.is_empty());
        if (is_rewired || reset.contains(&Kind::Schedule))
            && let Err(error) = self.realise_schedules(editing, &before).await
        {
            tracing::error!(%error);
        }
        let had_monitor = diff.removed_nodes.iter().any(|id| before.node(id).is_ok_and(|it| it.monitor().is_some()));
        if had_monitor || reset.contains(&Kind::Monitor) {
            self.look_at_plugins().await;
        }
        self.look_at_guarded_files(editing).await;
        if reset.contains(&Kind::Specification) || reset.contains(&Kind::Agent) {
            self.look_at_specs(None).await;
        }
        self.follow_into_trees(&before, &diff.nodes).await;
        self.start_ptys(&diff.nodes).await;
        self.refresh_enforcement();
        Ok(())
    }

    /// Makes and ends what `diff` calls for. The canvas already holds all of it, so a new shell gets its variables.
    pub(crate) fn realise(self: &Arc<Self>, diff: &CanvasDiff) {
        for id in &diff.removed_nodes {
            self.agents.forget(id);
            self.forget_verification(id);
            self.close_pty(id);
            self.end_children_of(id);
        }
        self.abort_lapsed_turns();
        self.end_lapsed_grants();
        self.end_lapsed_approvals();
        for node in &diff.nodes {
            self.ensure_pty(node);
        }
        self.follow_programs();
        self.follow_agents();
        self.watcher.refresh();
        self.refresh_pty_statuses();
    }
}
