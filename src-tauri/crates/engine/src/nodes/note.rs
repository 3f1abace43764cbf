//! A Note: Markdown kept with the canvas.

use std::sync::Arc;

use chrono::Utc;
use patchbay_model::api::Replacement;
use patchbay_model::{Actor, Change, EventBody, Kind, NodeId, NodeUpdate, Result, limits};

use crate::Engine;
use crate::canvas::Editing;
use crate::documents::{Content, Opened};

impl Engine {
    /// If an agent does more than add to the text, the earlier one is kept for the human.
    pub(crate) async fn write_note(
        self: &Arc<Self>,
        editing: &Editing<'_>,
        actor: &Actor,
        node: &NodeId,
        old: &str,
        new: &str,
    ) -> Result<()> {
        let is_replaced = *actor != Actor::Human && !new.starts_with(old);
        if *actor == Actor::Human {
            self.store.note_human_input(node).await?;
        } else if is_replaced {
            limits::check_bytes("The Note", new.len(), limits::NOTE_BYTES)?;
            self.store
                .add_replacement(node, &Replacement { actor: actor.clone(), at: Utc::now(), text: old.to_owned() })
                .await?;
        }
        self.apply(editing, vec![Change::UpdateNode(NodeUpdate::setting(node.clone(), "text", new))]).await?;
        if is_replaced {
            self.events.publish(EventBody::Document { node: node.clone() });
        }
        Ok(())
    }

    /// Adds `text` as a paragraph of its own.
    pub(crate) async fn append_to_note(
        self: &Arc<Self>,
        actor: &Actor,
        name: &str,
        text: &str,
    ) -> Result<(Opened, Content)> {
        self.edit_document(actor, name, &[Kind::Note], |note| {
            let old = &note.existing()?.text;
            let newlines = old.len() - old.trim_end_matches('\n').len();
            let gap = if old.is_empty() { 0 } else { 2_usize.saturating_sub(newlines) };
            Ok(format!("{old}{}{text}", "\n".repeat(gap)))
        })
        .await
    }
}
