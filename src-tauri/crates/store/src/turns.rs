//! The record of agents' turns. The contents of their files are kept beside the database.

use std::collections::BTreeMap;

use patchbay_model::api::{Timestamp, Turn, TurnSummary};
use patchbay_model::{NodeId, Result};
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_scalar};

use crate::Store;
use crate::columns::{from_json, parsed, text};

const KEPT_TURNS: u32 = 50;
const KEPT_BYTES: i64 = 1 << 30;

pub struct SavedTurn {
    /// JSON.
    pub details: String,
    /// The size of each saved copy that it needs, by hash.
    pub objects: BTreeMap<String, u32>,
}

impl SavedTurn {
    fn bytes(&self) -> i64 {
        self.objects.values().copied().map(i64::from).sum()
    }

    fn hashes(&self) -> String {
        json!(self.objects.keys().collect::<Vec<_>>()).to_string()
    }
}

impl Store {
    pub async fn add_turn(&self, node: &NodeId, summary: &TurnSummary, saved: &SavedTurn) -> Result<u32> {
        let add = query(
            "INSERT INTO turns (node, ended_at, summary, bytes, objects, details, undone) VALUES (?, ?, ?, ?, ?, ?, 0)",
        );
        let add = add.bind(node.as_str()).bind(text(summary.ended_at)).bind(json!(summary).to_string());
        let add = add.bind(saved.bytes()).bind(saved.hashes()).bind(&saved.details);
        self.attempt("record the turn", add.execute(&self.pool)).await.map(|added| added.last_insert_rowid() as u32)
    }

    pub async fn update_turn(&self, id: u32, undone: bool, saved: &SavedTurn) -> Result<()> {
        let update = query("UPDATE turns SET (undone, bytes, objects, details) = (?, ?, ?, ?) WHERE position = ?");
        let update = update.bind(undone).bind(saved.bytes()).bind(saved.hashes()).bind(&saved.details).bind(id);
        self.attempt("update the turn", update.execute(&self.pool)).await.map(drop)
    }

    /// Newest first.
    pub async fn turns(&self, node: &NodeId) -> Result<Vec<Turn>> {
        let all =
            query("SELECT position, node, undone, summary FROM turns WHERE node = ? ORDER BY position DESC LIMIT ?");
        let all = all.bind(node.as_str()).bind(KEPT_TURNS).try_map(|row| read(&row));
        self.attempt("list the turns", all.fetch_all(&self.pool)).await
    }

    /// With its details.
    pub async fn turn(&self, id: u32) -> Result<Option<(Turn, String)>> {
        let one = query("SELECT position, node, undone, summary, details FROM turns WHERE position = ?").bind(id);
        let one = one.try_map(|row| Ok((read(&row)?, row.try_get("details")?)));
        self.attempt("load the turn", one.fetch_optional(&self.pool)).await
    }

    /// Drops the turns that are too old, too many or too large, and returns the hashes that the rest need.
    pub async fn prune_turns(&self, oldest: Timestamp) -> Result<Vec<String>> {
        self.attempt("drop old turns", async {
            let prune = query(
                "DELETE FROM turns WHERE ended_at < ? OR position IN (
                     SELECT position FROM (
                         SELECT position, row_number() OVER (PARTITION BY node ORDER BY position DESC) AS place,
                                sum(bytes) OVER (ORDER BY position DESC) - bytes AS newer FROM turns)
                     WHERE place > ? OR newer > ?)",
            );
            prune.bind(text(oldest)).bind(KEPT_TURNS).bind(KEPT_BYTES).execute(&self.pool).await?;
            query_scalar("SELECT DISTINCT value FROM turns, json_each(objects)").fetch_all(&self.readers).await
        })
        .await
    }
}

fn read(row: &SqliteRow) -> sqlx::Result<Turn> {
    Ok(Turn {
        id: row.try_get("position")?,
        node: parsed(row, "node")?,
        undone: row.try_get("undone")?,
        summary: from_json(row, "summary")?,
    })
}
