//! A Note: Markdown kept with the canvas.

use std::sync::Arc;

use patchbay_model::{Actor, Kind, Result};

use crate::Engine;
use crate::documents::{Content, Opened};

impl Engine {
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
