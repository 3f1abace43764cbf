//! Undo and redo. The steps last until the workspace closes.

use std::sync::Arc;

use parking_lot::Mutex;
use patchbay_model::api::{Batch, Empty, History, StepPreview};
use patchbay_model::{Canvas, Change, Code, Error, NodeId, Result, Step};
use patchbay_store::Steps;

use super::Editing;
use crate::Engine;

const KEPT_STEPS: usize = 200;

/// It changes only while the caller is the one editing.
#[derive(Default)]
pub(crate) struct Past(Mutex<Stacks>);

#[derive(Default)]
struct Stacks {
    undo: Vec<Entry>,
    redo: Vec<Entry>,
    /// The gesture that the last batch named.
    gesture: Option<String>,
    last_number: u32,
}

#[derive(Clone)]
struct Entry {
    /// The store keeps what the step removed under this.
    number: u32,
    step: Arc<Step>,
    removed_nodes: bool,
}

#[derive(Clone, Copy)]
enum Direction {
    Undo,
    Redo,
}

impl Stacks {
    fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    /// The stack to take from, and the one to add to.
    fn towards(&mut self, direction: Direction) -> (&mut Vec<Entry>, &mut Vec<Entry>) {
        match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        }
    }
}

impl Entry {
    fn between(number: u32, before: &Canvas, after: &Canvas) -> Self {
        let removed_nodes = !before.diff(after).removed_nodes.is_empty();
        Self { number, step: Step::between(before, after).into(), removed_nodes }
    }
}

impl Engine {
    pub(crate) async fn canvas_apply(self: &Arc<Self>, Batch { changes, gesture }: Batch) -> Result<Canvas> {
        let editing = self.begin_editing().await?;
        if let Some(after) = self.checked(&self.canvas(), changes).await? {
            self.trust_chosen_plugins(&after).await?;
            self.take_step(&editing, after, gesture, &[]).await?;
        }
        Ok(Arc::unwrap_or_clone(self.canvas()))
    }

    /// Applies a batch that adds the agent `heir`, which has the rules of `maker` from its first moment.
    pub(crate) async fn add_heir(self: &Arc<Self>, changes: Vec<Change>, heir: &NodeId, maker: &NodeId) -> Result<()> {
        let editing = self.begin_editing().await?;
        let Some(after) = self.checked(&self.canvas(), changes).await? else { return Ok(()) };
        self.take_step(&editing, after, None, &[(heir.clone(), maker.clone())]).await
    }

    /// Commits a checked canvas as one step to undo. Each of `heirs` is a new agent, and the one whose rules it gets.
    pub(super) async fn take_step(
        self: &Arc<Self>,
        editing: &Editing<'_>,
        after: Canvas,
        gesture: Option<String>,
        heirs: &[(NodeId, NodeId)],
    ) -> Result<()> {
        let before = self.canvas();
        let (continued, number) = {
            let mut past = self.past.0.lock();
            let continued = past.undo.last().filter(|_| gesture.is_some() && past.gesture == gesture).cloned();
            (continued.clone(), continued.map_or_else(|| past.next_number(), |entry| entry.number))
        };
        let start = continued.as_ref().map(|entry| entry.step.taken_back(&before));
        let entry = Entry::between(number, start.as_ref().unwrap_or(&before), &after);
        self.commit(editing, after, Steps { made: Some(number), taken_back: None, heirs }).await?;

        let mut forgotten = Vec::new();
        {
            let past = &mut *self.past.0.lock();
            past.undo.pop_if(|_| continued.is_some());
            past.undo.push(entry);
            past.gesture = gesture;
            forgotten.append(&mut past.redo);
            forgotten.extend(past.undo.drain(..past.undo.len().saturating_sub(KEPT_STEPS)));
        }
        self.forget(forgotten).await;
        Ok(())
    }

    async fn forget(&self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            if entry.removed_nodes
                && let Err(error) = self.store.forget_step(entry.number).await
            {
                tracing::warn!(%error);
            }
        }
    }

    pub(crate) async fn canvas_history(&self, _: Empty) -> Result<History> {
        let _editing = self.begin_editing().await?;
        let (past, canvas) = (self.past.0.lock(), self.canvas());
        let preview =
            |stack: &[Entry]| -> Option<StepPreview> { stack.last().map(|entry| entry.step.preview(&canvas)) };
        Ok(History { undo: preview(&past.undo), redo: preview(&past.redo) })
    }

    pub(crate) async fn canvas_undo(self: &Arc<Self>, _: Empty) -> Result<Canvas> {
        self.take_back(Direction::Undo, "There is nothing to undo.").await
    }

    pub(crate) async fn canvas_redo(self: &Arc<Self>, _: Empty) -> Result<Canvas> {
        self.take_back(Direction::Redo, "There is nothing to redo.").await
    }

    /// A node that can no longer start comes back all the same, and says why, as it would when the workspace opens.
    async fn take_back(self: &Arc<Self>, direction: Direction, nothing: &str) -> Result<Canvas> {
        let editing = self.begin_editing().await?;
        let entry = self.past.0.lock().towards(direction).0.last().cloned();
        let entry = entry.ok_or_else(|| Error::new(Code::Conflict, nothing))?;
        let (before, number) = (self.canvas(), self.past.0.lock().next_number());
        let after = entry.step.taken_back(&before);
        let opposite = Entry::between(number, &before, &after);
        self.commit(&editing, after, Steps { made: Some(number), taken_back: Some(entry.number), heirs: &[] }).await?;
        {
            let mut past = self.past.0.lock();
            past.gesture = None;
            let (from, to) = past.towards(direction);
            from.pop();
            to.push(opposite);
        }
        self.forget([entry]).await;
        Ok(Arc::unwrap_or_clone(self.canvas()))
    }
}
