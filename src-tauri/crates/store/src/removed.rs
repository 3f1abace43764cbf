//! Keeps what belonged to a removed node, so that undoing brings it back. The tables are temporary, like the steps.

use patchbay_model::{NodeId, Result};
use sqlx::{AssertSqlSafe, SqliteConnection, query};

use crate::Store;

/// Each table, and its columns. The first names the node.
const BELONGINGS: [(&str, &str); 11] = [
    ("conversations", "node, driver, folder, id, is_fork"),
    (
        "messages",
        "recipient, position, id, sender, sender_label, origin, text, status, reason, is_approved, sent_at, steers",
    ),
    ("message_files", "node, message, files"),
    ("rules", "agent, position, permission, pattern, action"),
    ("spec_outputs", "node, position, actor, kind, text, detail, at"),
    ("schedule_attempts", "node, position, due, count, state, at, run, exit_code, reason, is_trouble"),
    ("terminal_histories", "node, cols, rows, cwd, text"),
    ("drafts", "node, version, content"),
    ("chat_drafts", "node, text, files"),
    ("note_replacements", "node, actor, at, text, has_more_input"),
    ("alerts", "node, path, agents, original"),
];

/// The steps that a change to the canvas belongs to, by number.
#[derive(Clone, Copy, Default)]
pub struct Steps<'a> {
    /// What it removes is kept for this one.
    pub made: Option<u32>,
    /// What this one removed comes back.
    pub taken_back: Option<u32>,
    /// Each new agent, and the one whose rules it starts with.
    pub heirs: &'a [(NodeId, NodeId)],
}

pub(crate) async fn create_tables(database: &mut SqliteConnection) -> sqlx::Result<()> {
    for (table, columns) in BELONGINGS {
        let create = format!("CREATE TEMP TABLE IF NOT EXISTS removed_{table} (step, {columns})");
        query(AssertSqlSafe(create)).execute(&mut *database).await?;
    }
    Ok(())
}

pub(crate) async fn keep(database: &mut SqliteConnection, step: u32, nodes: &[NodeId]) -> sqlx::Result<()> {
    let nodes = serde_json::json!(nodes).to_string();
    for (table, columns) in BELONGINGS {
        let node = columns.split(',').next().unwrap_or_default();
        let keep = format!(
            "INSERT INTO removed_{table} SELECT ?, {columns} FROM {table} WHERE {node} IN (SELECT value FROM json_each(?))"
        );
        query(AssertSqlSafe(keep)).bind(step).bind(&nodes).execute(&mut *database).await?;
    }
    Ok(())
}

pub(crate) async fn bring_back(database: &mut SqliteConnection, step: u32) -> sqlx::Result<()> {
    for (table, columns) in BELONGINGS {
        let node = columns.split(',').next().unwrap_or_default();
        // One gesture may have both added a node and removed it.
        let restore = format!(
            "REPLACE INTO {table} ({columns})
             SELECT {columns} FROM removed_{table} WHERE step = ? AND {node} IN (SELECT id FROM nodes)"
        );
        query(AssertSqlSafe(restore)).bind(step).execute(&mut *database).await?;
    }
    Ok(())
}

impl Store {
    /// For a step that can no longer be taken back.
    pub async fn forget_step(&self, step: u32) -> Result<()> {
        for (table, _) in BELONGINGS {
            let forget = query(AssertSqlSafe(format!("DELETE FROM removed_{table} WHERE step = ?"))).bind(step);
            self.attempt("drop an old step", forget.execute(&self.pool)).await?;
        }
        Ok(())
    }
}
