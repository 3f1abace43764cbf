//! Agents' conversations, and the messages to them.

use patchbay_model::api::{Attachment, Message, MessageQuery, MessageStatus};
use patchbay_model::{Driver, MessageId, NodeId, Result};
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use crate::Store;
use crate::columns::{from_json, parsed, text};

/// For each recipient, beyond those that are pending.
const KEPT_MESSAGES: u32 = 5_000;

#[derive(Clone, Debug, PartialEq)]
pub struct SavedConversation {
    pub driver: Driver,
    pub folder: String,
    pub id: String,
    pub is_fork: bool,
}

fn message(row: SqliteRow) -> sqlx::Result<Message> {
    Ok(Message {
        id: parsed(&row, "id")?,
        from: parsed(&row, "sender")?,
        from_label: row.try_get("sender_label")?,
        origin: parsed(&row, "origin")?,
        to: parsed(&row, "recipient")?,
        text: row.try_get("text")?,
        status: parsed(&row, "status")?,
        reason: row.try_get("reason")?,
        approved: row.try_get("is_approved")?,
        steer: row.try_get("steers")?,
        sent_at: parsed(&row, "sent_at")?,
    })
}

impl Store {
    pub async fn conversation(&self, node: &NodeId) -> Result<Option<SavedConversation>> {
        let find = query("SELECT * FROM conversations WHERE node = ?").bind(node.as_str()).try_map(|row| {
            Ok(SavedConversation {
                driver: parsed(&row, "driver")?,
                folder: row.try_get("folder")?,
                id: row.try_get("id")?,
                is_fork: row.try_get("is_fork")?,
            })
        });
        self.attempt("load the conversation", find.fetch_optional(&self.pool)).await
    }

    /// `None` forgets it.
    pub async fn set_conversation(&self, node: &NodeId, conversation: Option<&SavedConversation>) -> Result<()> {
        let set = match conversation {
            Some(it) => query("REPLACE INTO conversations SELECT id, ?, ?, ?, ? FROM nodes WHERE id = ?")
                .bind(text(it.driver))
                .bind(&it.folder)
                .bind(&it.id)
                .bind(it.is_fork),
            None => query("DELETE FROM conversations WHERE node = ?"),
        };
        self.attempt("save the conversation", set.bind(node.as_str()).execute(&self.pool)).await.map(drop)
    }

    pub async fn add_message(&self, it: &Message, files: &[Attachment]) -> Result<()> {
        let add = query("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
            .bind(it.id.as_str())
            .bind(it.to.as_str())
            .bind(text(&it.from))
            .bind(&it.from_label)
            .bind(text(it.origin))
            .bind(&it.text)
            .bind(text(it.status))
            .bind(&it.reason)
            .bind(it.approved)
            .bind(text(it.sent_at))
            .bind(it.steer);
        self.attempt("save the message", async {
            let mut transaction = self.pool.begin().await?;
            add.execute(&mut *transaction).await?;
            if !files.is_empty() {
                let attach = query("INSERT INTO message_files VALUES (?, ?, ?)").bind(it.to.as_str());
                attach.bind(it.id.as_str()).bind(json!(files).to_string()).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await?;
        let prune = query(
            "DELETE FROM messages WHERE position IN (
                 SELECT position FROM messages WHERE recipient = ? AND status NOT IN ('held', 'queued', 'delivering')
                 ORDER BY position DESC LIMIT -1 OFFSET ?)",
        );
        self.attempt("drop old messages", prune.bind(it.to.as_str()).bind(KEPT_MESSAGES).execute(&self.pool))
            .await
            .map(drop)
    }

    pub async fn message(&self, id: &MessageId) -> Result<Option<Message>> {
        let find = query("SELECT * FROM messages WHERE id = ?").bind(id.as_str()).try_map(message);
        self.attempt("load the message", find.fetch_optional(&self.pool)).await
    }

    pub async fn message_files(&self, id: &MessageId) -> Result<Vec<Attachment>> {
        let find = query("SELECT files FROM message_files WHERE message = ?").bind(id.as_str());
        let find = find.try_map(|row| from_json(&row, "files")).fetch_optional(&self.pool);
        self.attempt("load the message", find).await.map(Option::unwrap_or_default)
    }

    pub async fn drop_message_files(&self, id: &MessageId) -> Result<()> {
        let remove = query("DELETE FROM message_files WHERE message = ?").bind(id.as_str());
        self.attempt("save the message", remove.execute(&self.pool)).await.map(drop)
    }

    pub async fn messages(&self, wanted: &MessageQuery, limit: u32) -> Result<Vec<Message>> {
        let find = query(
            "SELECT * FROM messages WHERE (?1 IS NULL OR ?1 IN (recipient, sender))
             AND (?2 IS NULL OR position < (SELECT position FROM messages WHERE id = ?2))
             AND (?4 IS NOT TRUE OR status IN ('held', 'queued', 'delivering', 'unconfirmed'))
             ORDER BY position DESC LIMIT ?3",
        );
        let find = find.bind(text(&wanted.node)).bind(text(&wanted.before)).bind(limit).bind(wanted.unsettled);
        self.attempt("load the messages", find.try_map(message).fetch_all(&self.pool)).await
    }

    /// Those that are held, queued or being delivered, oldest first.
    pub async fn pending_messages(&self, to: Option<&NodeId>) -> Result<Vec<Message>> {
        let find = query(
            "SELECT * FROM messages WHERE status IN ('held', 'queued', 'delivering') AND (?1 IS NULL OR recipient = ?1)
             ORDER BY position",
        );
        self.attempt("load the messages", find.bind(text(to)).try_map(message).fetch_all(&self.pool)).await
    }

    /// Changes its status only if that is one of `from`, so that of two who would take a message only one does.
    pub async fn move_message(
        &self,
        id: &MessageId,
        from: &[MessageStatus],
        to: MessageStatus,
        reason: Option<&str>,
    ) -> Result<Option<Message>> {
        // Only the human takes a message back into the queue, unless its delivery never began.
        let change = query(
            "UPDATE messages SET status = ?1, reason = ?2,
                 is_approved = is_approved OR (?1 = 'queued' AND status != 'delivering')
             WHERE id = ?3 AND status IN (SELECT value FROM json_each(?4)) RETURNING *",
        );
        let change = change.bind(text(to)).bind(reason).bind(id.as_str()).bind(json!(from).to_string());
        // All rows are read, since the change is committed only once the statement has run to its end.
        Ok(self.attempt("save the message", change.try_map(message).fetch_all(&self.pool)).await?.pop())
    }
}
