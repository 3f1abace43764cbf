//! What the human has begun to write to an agent, kept over a restart.

use patchbay_model::api::{ChatDraft, ChatDraftChange, Empty, NodeRef};
use patchbay_model::{Result, limits};

use crate::Engine;
use crate::messages::check_attachments;

impl Engine {
    pub(crate) async fn chats_get_draft(&self, NodeRef { node }: NodeRef) -> Result<ChatDraft> {
        self.store.chat_draft(&self.chat_node(&node)?.id).await
    }

    /// A draft may be longer than a message, so that a long paste is not lost while it is cut down.
    pub(crate) async fn chats_set_draft(
        &self,
        ChatDraftChange { node, text, files }: ChatDraftChange,
    ) -> Result<Empty> {
        limits::check_bytes("The draft", text.as_ref().map_or(0, String::len), limits::NOTE_BYTES)?;
        check_attachments(files.as_deref().unwrap_or_default())?;
        let node = self.chat_node(&node)?.id;
        self.store.set_chat_draft(&node, text.as_deref(), files.as_deref()).await.map(|()| Empty {})
    }
}
