//! How far each Schedule has got, and its attempts.

use patchbay_model::api::{Attempt, AttemptState, Timestamp};
use patchbay_model::{NodeId, Result};
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_scalar};

use crate::Store;
use crate::columns::{parsed, text};

const KEPT_ATTEMPTS: u32 = 1000;

impl Store {
    /// The instant up to which the occurrences of this `timing` have been dealt with.
    pub async fn schedule_cursor(&self, node: &NodeId, timing: &str) -> Result<Option<Timestamp>> {
        let cursor = query("SELECT through FROM schedule_cursors WHERE node = ? AND timing = ?");
        let cursor = cursor.bind(node.as_str()).bind(timing).try_map(|row| parsed(&row, "through"));
        self.attempt("load the Schedule's progress", cursor.fetch_optional(&self.pool)).await
    }

    pub async fn set_schedule_cursor(&self, node: &NodeId, timing: &str, through: Timestamp) -> Result<()> {
        let set = query("REPLACE INTO schedule_cursors VALUES (?, ?, ?)").bind(node.as_str()).bind(timing);
        self.attempt("save the Schedule's progress", set.bind(text(through)).execute(&self.pool)).await.map(drop)
    }

    pub async fn keep_schedule_cursors(&self, running: &[&NodeId]) -> Result<()> {
        let remove = query("DELETE FROM schedule_cursors WHERE node NOT IN (SELECT value FROM json_each(?))");
        self.attempt("pause the Schedule", remove.bind(json!(running).to_string()).execute(&self.pool)).await.map(drop)
    }

    /// Records an attempt and moves the cursor `through` it, both or neither, so no occurrence is claimed twice.
    /// Returns its id, unless that occurrence already has a record.
    pub async fn add_attempt(&self, node: &NodeId, new: &Attempt, through: Option<Timestamp>) -> Result<Option<u32>> {
        self.attempt("record the Schedule's attempt", async {
            let (mut transaction, node) = (self.pool.begin().await?, node.as_str());
            let advance = query("UPDATE schedule_cursors SET through = coalesce(?, through) WHERE node = ?");
            advance.bind(text(through)).bind(node).execute(&mut *transaction).await?;
            let add = query_scalar(
                "INSERT INTO schedule_attempts (node, due, count, state, at, is_trouble) VALUES (?, ?, ?, ?, ?, ?)
                 ON CONFLICT DO NOTHING RETURNING position",
            );
            let add = add.bind(node).bind(text(new.due)).bind(new.count).bind(text(new.state)).bind(text(new.at));
            let id = add.bind(new.state == AttemptState::Missed).fetch_optional(&mut *transaction).await?;
            let prune = query(
                "DELETE FROM schedule_attempts WHERE state NOT IN ('waiting', 'running', 'needs_attention') AND position IN (
                     SELECT position FROM schedule_attempts WHERE node = ?1 ORDER BY position DESC LIMIT -1 OFFSET ?2)
                 AND position IS NOT (SELECT max(position) FROM schedule_attempts WHERE node = ?1 AND is_trouble)",
            );
            prune.bind(node).bind(KEPT_ATTEMPTS).execute(&mut *transaction).await?;
            transaction.commit().await.map(|()| id)
        })
        .await
    }

    pub async fn update_attempt(&self, node: &NodeId, now: &Attempt, is_trouble: bool) -> Result<()> {
        self.attempt("record the Schedule's attempt", async {
            let mut transaction = self.pool.begin().await?;
            query("UPDATE schedule_attempts SET (state, run, exit_code, reason, is_trouble) = (?, ?, ?, ?, ?) WHERE position = ?")
                .bind(text(now.state))
                .bind(text(&now.run))
                .bind(now.exit_code)
                .bind(&now.reason)
                .bind(is_trouble)
                .bind(now.id)
                .execute(&mut *transaction)
                .await?;
            if now.state == AttemptState::Completed {
                let mend = query("UPDATE schedule_attempts SET is_trouble = 0 WHERE node = ? AND position < ? AND state != 'missed'");
                mend.bind(node.as_str()).bind(now.id).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// Ends the attempts that are not over and that nothing follows any more.
    pub async fn interrupt_attempts(&self, followed: &[u32], reason: &str) -> Result<()> {
        let interrupt = query(
            "UPDATE schedule_attempts SET state = 'interrupted', reason = ?, is_trouble = 1
             WHERE state IN ('waiting', 'running', 'needs_attention') AND position NOT IN (SELECT value FROM json_each(?))",
        );
        let interrupt = interrupt.bind(reason).bind(json!(followed).to_string());
        self.attempt("update the Schedules' history", interrupt.execute(&self.pool)).await.map(drop)
    }

    pub async fn dismiss_attempts(&self, node: &NodeId) -> Result<()> {
        let dismiss = query("UPDATE schedule_attempts SET is_trouble = 0 WHERE node = ?").bind(node.as_str());
        self.attempt("update the Schedule's history", dismiss.execute(&self.pool)).await.map(drop)
    }

    /// The newest that is not over.
    pub async fn attempt_under_way(&self, node: &NodeId) -> Result<Option<Attempt>> {
        let newest = query(
            "SELECT * FROM schedule_attempts WHERE node = ? AND state IN ('waiting', 'running', 'needs_attention')
             ORDER BY position DESC LIMIT 1",
        );
        self.attempt("load the Schedule's history", newest.bind(node.as_str()).try_map(read).fetch_optional(&self.pool))
            .await
    }

    /// Newest first.
    pub async fn attempts(&self, node: &NodeId, only_trouble: bool, limit: u32) -> Result<Vec<Attempt>> {
        let all =
            query("SELECT * FROM schedule_attempts WHERE node = ? AND is_trouble >= ? ORDER BY position DESC LIMIT ?");
        let all = all.bind(node.as_str()).bind(only_trouble).bind(limit).try_map(read);
        self.attempt("load the Schedule's history", all.fetch_all(&self.pool)).await
    }
}

fn read(row: SqliteRow) -> sqlx::Result<Attempt> {
    Ok(Attempt {
        id: row.try_get("position")?,
        state: parsed(&row, "state")?,
        due: parsed(&row, "due")?,
        count: row.try_get("count")?,
        at: parsed(&row, "at")?,
        run: parsed(&row, "run")?,
        exit_code: row.try_get("exit_code")?,
        reason: row.try_get("reason")?,
    })
}
