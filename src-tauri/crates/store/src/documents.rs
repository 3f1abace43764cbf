//! Text that would otherwise be lost: unsaved edits, unsent prompts, and what an agent replaced in a Note.

use patchbay_model::api::{Attachment, ChatDraft, Draft, Replacement};
use patchbay_model::{NodeId, Result};
use sqlx::{Row, query, query_as};

use crate::Store;
use crate::columns::{from_json, parsed, text};

impl Store {
    pub async fn drafted_nodes(&self) -> Result<Vec<NodeId>> {
        let nodes = query("SELECT node FROM drafts").try_map(|row| parsed(&row, "node"));
        self.attempt("list the unsaved texts", nodes.fetch_all(&self.pool)).await
    }

    pub async fn draft(&self, node: &NodeId) -> Result<Option<Draft>> {
        let row = query_as("SELECT content, version FROM drafts WHERE node = ?").bind(node.as_str());
        let row = self.attempt("load the unsaved text", row.fetch_optional(&self.pool)).await?;
        Ok(row.map(|(content, version)| Draft { content, version }))
    }

    pub async fn set_draft(&self, node: &NodeId, draft: Option<Draft>) -> Result<()> {
        let change = match draft {
            Some(it) => query("REPLACE INTO drafts VALUES (?3, ?1, ?2)").bind(it.version).bind(it.content),
            None => query("DELETE FROM drafts WHERE node = ?"),
        };
        self.attempt("keep the unsaved text", change.bind(node.as_str()).execute(&self.pool)).await.map(drop)
    }

    pub async fn chat_draft(&self, node: &NodeId) -> Result<ChatDraft> {
        let find = query("SELECT text, files FROM chat_drafts WHERE node = ?").bind(node.as_str());
        let find = find.try_map(|row| Ok(ChatDraft { text: row.try_get("text")?, files: from_json(&row, "files")? }));
        self.attempt("load the draft", find.fetch_optional(&self.pool)).await.map(Option::unwrap_or_default)
    }

    /// What is `None` stays as it is.
    pub async fn set_chat_draft(&self, node: &NodeId, text: Option<&str>, files: Option<&[Attachment]>) -> Result<()> {
        let save = query(
            "INSERT INTO chat_drafts VALUES (?1, coalesce(?2, ''), coalesce(?3, '[]'))
             ON CONFLICT DO UPDATE SET text = coalesce(?2, text), files = coalesce(?3, files)",
        );
        let save = save.bind(node.as_str()).bind(text).bind(files.map(|files| serde_json::json!(files).to_string()));
        self.attempt("keep the draft", save.execute(&self.pool)).await.map(drop)
    }

    pub async fn replacement(&self, node: &NodeId) -> Result<Option<Replacement>> {
        let found = query("SELECT * FROM note_replacements WHERE node = ?").bind(node.as_str()).try_map(|row| {
            Ok(Replacement { actor: parsed(&row, "actor")?, at: parsed(&row, "at")?, text: row.try_get("text")? })
        });
        self.attempt("load the Note's earlier text", found.fetch_optional(&self.pool)).await
    }

    /// An earlier one that has not been dismissed stays. If the human has written since, this text is kept below it.
    pub async fn add_replacement(&self, node: &NodeId, replacement: &Replacement) -> Result<()> {
        let add = query(
            "INSERT INTO note_replacements VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE
             SET text = text || char(10, 10) || '---' || char(10, 10) || excluded.text, has_more_input = 0 WHERE has_more_input",
        );
        let add = add.bind(node.as_str());
        let add = add.bind(text(&replacement.actor)).bind(text(replacement.at)).bind(&replacement.text);
        self.attempt("keep the Note's earlier text", add.execute(&self.pool)).await.map(drop)
    }

    pub async fn note_human_input(&self, node: &NodeId) -> Result<()> {
        let mark = query("UPDATE note_replacements SET has_more_input = 1 WHERE node = ?").bind(node.as_str());
        self.attempt("save the Note", mark.execute(&self.pool)).await.map(drop)
    }

    pub async fn remove_replacement(&self, node: &NodeId) -> Result<()> {
        let remove = query("DELETE FROM note_replacements WHERE node = ?").bind(node.as_str());
        self.attempt("drop the Note's earlier text", remove.execute(&self.pool)).await.map(drop)
    }
}
