//! The conversations that Patchbay itself keeps.

use std::collections::HashSet;

use futures_util::TryStreamExt;
use patchbay_model::api::{ChatMessage, ChatPart, Session};
use patchbay_model::{NodeId, Result, SessionId};
use serde_json::json;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Row, Sqlite, query, query_scalar};

use crate::Store;
use crate::columns::{from_json, parsed, text};

const WITH_CURRENT: &str = "SELECT body, EXISTS (
        SELECT 1 FROM conversations WHERE conversations.node = sessions.node AND conversations.id = sessions.id
    ) AS is_current FROM sessions WHERE (?1 IS NULL OR id = ?1) AND (?2 IS NULL OR node = ?2)
    ORDER BY updated_at DESC, rowid DESC";

fn session(row: SqliteRow) -> sqlx::Result<Session> {
    Ok(Session { current: row.try_get("is_current")?, ..from_json(&row, "body")? })
}

/// A copy's body still names the session that it came from.
fn chat_message(row: SqliteRow) -> sqlx::Result<ChatMessage> {
    Ok(ChatMessage { session: parsed(&row, "session")?, ..from_json(&row, "body")? })
}

fn saving(it: &Session) -> Query<'_, Sqlite, SqliteArguments> {
    let save = query(
        "INSERT INTO sessions VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET updated_at = excluded.updated_at, body = excluded.body",
    );
    let save = save.bind(it.id.as_str()).bind(it.node.as_str()).bind(text(&it.parent));
    save.bind(it.updated_at.timestamp_millis()).bind(json!(it).to_string())
}

impl Store {
    pub async fn session(&self, id: &SessionId) -> Result<Option<Session>> {
        let find = query(WITH_CURRENT).bind(id.as_str()).bind(None::<&str>).try_map(session);
        self.attempt("load the conversation", find.fetch_optional(&self.pool)).await
    }

    /// The last changed comes first.
    pub async fn sessions(&self, node: Option<&NodeId>) -> Result<Vec<Session>> {
        let find = query(WITH_CURRENT).bind(None::<&str>).bind(text(node)).try_map(session);
        self.attempt("list the conversations", find.fetch_all(&self.pool)).await
    }

    /// Those in which either side said something that `is_wanted`.
    pub async fn sessions_saying(
        &self,
        node: Option<&NodeId>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<HashSet<SessionId>> {
        let texts = query(
            "SELECT session, part.value ->> 'text' AS text
             FROM sessions JOIN chat_messages ON session = sessions.id, json_each(chat_messages.body, '$.parts') AS part
             WHERE (?1 IS NULL OR node = ?1) AND part.value ->> 'type' = 'text'",
        );
        self.attempt("search the conversations", async {
            let (mut texts, mut found) = (texts.bind(text(node)).fetch(&self.pool), HashSet::new());
            while let Some(row) = texts.try_next().await? {
                if is_wanted(row.try_get("text")?) {
                    found.insert(parsed(&row, "session")?);
                }
            }
            Ok::<_, sqlx::Error>(found)
        })
        .await
    }

    pub async fn save_session(&self, session: &Session) -> Result<()> {
        self.attempt("save the conversation", saving(session).execute(&self.pool)).await.map(drop)
    }

    /// Adds `copy`, with the first `count` messages of `original`.
    pub async fn copy_session(&self, original: &SessionId, count: u32, copy: &Session) -> Result<()> {
        self.attempt("copy the conversation", async {
            let mut transaction = self.pool.begin().await?;
            saving(copy).execute(&mut *transaction).await?;
            for rows in [
                "INSERT INTO chat_messages SELECT ?1, position, is_open, kept_from, body FROM chat_messages
                 WHERE session = ?2 AND position < ?3",
                "INSERT INTO call_outputs SELECT ?1, call, text FROM call_outputs WHERE session = ?2 AND call IN (
                     SELECT part.value ->> 'id' FROM chat_messages, json_each(body, '$.parts') AS part
                     WHERE session = ?2 AND position < ?3)",
            ] {
                let rows = query(rows).bind(copy.id.as_str()).bind(original.as_str()).bind(count);
                rows.execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// Its subagents' conversations go with it.
    pub async fn remove_session(&self, id: &SessionId) -> Result<()> {
        let remove = query("DELETE FROM sessions WHERE id = ?").bind(id.as_str());
        self.attempt("delete the conversation", remove.execute(&self.pool)).await.map(drop)
    }

    pub async fn save_chat_message(&self, it: &ChatMessage) -> Result<()> {
        let kept_from = it.parts.iter().find_map(|part| match part {
            ChatPart::Compaction { kept_from, .. } => Some(*kept_from),
            _ => None,
        });
        let save = query("REPLACE INTO chat_messages VALUES (?, ?, ?, ?, ?)").bind(it.session.as_str()).bind(it.index);
        let save = save.bind(it.ending.is_none()).bind(kept_from).bind(json!(it).to_string());
        self.attempt("save the conversation", save.execute(&self.pool)).await.map(drop)
    }

    /// The last `limit` of those from `from` and before `before`, oldest first.
    pub async fn chat_messages(&self, id: &SessionId, from: u32, before: u32, limit: u32) -> Result<Vec<ChatMessage>> {
        let find = query(
            "SELECT session, body FROM chat_messages WHERE session = ? AND position >= ? AND position < ?
             ORDER BY position DESC LIMIT ?",
        );
        let find = find.bind(id.as_str()).bind(from).bind(before).bind(limit).try_map(chat_message);
        let mut messages = self.attempt("load the conversation", find.fetch_all(&self.pool)).await?;
        messages.reverse();
        Ok(messages)
    }

    /// How many messages have their ending.
    pub async fn chat_length(&self, id: &SessionId) -> Result<u32> {
        let find = "SELECT coalesce(max(position) + 1, 0) FROM chat_messages WHERE session = ? AND NOT is_open";
        self.attempt("load the conversation", query_scalar(find).bind(id.as_str()).fetch_one(&self.pool)).await
    }

    /// The first message that no summary stands in for.
    pub async fn chat_kept_from(&self, id: &SessionId) -> Result<u32> {
        let find = query_scalar("SELECT coalesce(max(kept_from), 0) FROM chat_messages WHERE session = ?");
        self.attempt("load the conversation", find.bind(id.as_str()).fetch_one(&self.pool)).await
    }

    pub async fn open_chat_messages(&self) -> Result<Vec<ChatMessage>> {
        let find = query("SELECT session, body FROM chat_messages WHERE is_open").try_map(chat_message);
        self.attempt("load the conversations", find.fetch_all(&self.pool)).await
    }

    pub async fn call_ids(&self, id: &SessionId) -> Result<Vec<String>> {
        let find = query_scalar(
            "SELECT part.value ->> 'id' FROM chat_messages, json_each(body, '$.parts') AS part
             WHERE session = ? AND part.value ->> 'type' = 'tool_call'",
        );
        self.attempt("load the conversation", find.bind(id.as_str()).fetch_all(&self.pool)).await
    }

    pub async fn save_call_output(&self, id: &SessionId, call: &str, output: &str) -> Result<()> {
        let save = query("REPLACE INTO call_outputs VALUES (?, ?, ?)").bind(id.as_str()).bind(call).bind(output);
        self.attempt("save the output", save.execute(&self.pool)).await.map(drop)
    }

    /// All of it, whether the model was given it whole or cut.
    pub async fn call_output(&self, id: &SessionId, call: &str) -> Result<Option<String>> {
        let find = query_scalar(
            "SELECT text FROM call_outputs WHERE session = ?1 AND call = ?2 UNION ALL
             SELECT part.value ->> 'output' FROM chat_messages, json_each(body, '$.parts') AS part
             WHERE session = ?1 AND part.value ->> 'id' = ?2 LIMIT 1",
        );
        self.attempt("load the output", find.bind(id.as_str()).bind(call).fetch_optional(&self.pool)).await
    }
}
