//! The record of runs.

use chrono::{DateTime, Utc};
use futures_util::{Stream, TryStreamExt};
use patchbay_model::api::{Run, RunDetails, RunFilter, RunStatus};
use patchbay_model::{Result, RunId};
use serde_json::json;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Row, Sqlite, query};

use crate::columns::{from_json, parsed, text};
use crate::{Store, failure};

/// What a filter asks, with the parameters that `filtered` binds.
macro_rules! conditions {
    () => {
        r"(?1 IS NULL OR actor = ?1) AND (?2 IS NULL OR terminal = ?2) AND (?3 IS NULL OR verdict = ?3)
          AND (?4 IS NULL OR ?4 = CASE
              WHEN refusal IS NOT NULL THEN 'refused'
              WHEN status IN ('cancelled', 'lost') THEN 'stopped'
              WHEN status != 'exited' THEN 'unfinished'
              WHEN exit_code != 0 THEN 'failed'
              ELSE 'succeeded' END)
          AND (?5 IS NULL OR command LIKE ?5 ESCAPE '\'
              OR (?6 AND EXISTS (SELECT 1 FROM run_outputs AS o WHERE o.run = id AND o.text LIKE ?5 ESCAPE '\')))"
    };
}

impl Store {
    /// Adds a run, or brings one that awaited approval up to date.
    pub async fn put_run(&self, run: &Run) -> Result<()> {
        let put = query(
            "INSERT INTO runs (id, actor, actor_label, terminal, command, keys,
                               cwd, host, status, verdict, approver, refusal, started_at, ended_at, cause)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
             ON CONFLICT (id) DO UPDATE SET (cwd, host, status, verdict, approver, refusal, started_at, ended_at)
                                          = (?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)",
        );
        let put = (put.bind(run.id.as_str()).bind(text(&run.actor)).bind(&run.actor_label).bind(run.terminal.as_str()))
            .bind(&run.command)
            .bind(run.keys)
            .bind(&run.cwd)
            .bind(&run.host)
            .bind(text(run.status))
            .bind(text(run.verdict))
            .bind(text(&run.approver))
            .bind(run.refusal.as_ref().map(|error| json!(error).to_string()))
            .bind(text(run.started_at))
            .bind(text(run.ended_at))
            .bind(run.cause.as_ref().map(|cause| json!(cause).to_string()));
        self.attempt("record the run", put.execute(&self.pool)).await.map(drop)
    }

    pub async fn finish_run(&self, RunDetails { run, output, truncated, .. }: &RunDetails) -> Result<()> {
        self.attempt("record the run's result", async {
            let mut transaction = self.pool.begin().await?;
            query("UPDATE runs SET status = ?, exit_code = ?, stopped_by = ?, ended_at = ? WHERE id = ?")
                .bind(text(run.status))
                .bind(run.exit_code)
                .bind(text(run.stopped_by))
                .bind(text(run.ended_at))
                .bind(run.id.as_str())
                .execute(&mut *transaction)
                .await?;
            query("INSERT INTO run_outputs (run, truncated, text) VALUES (?, ?, ?)")
                .bind(run.id.as_str())
                .bind(truncated)
                .bind(output)
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await
        })
        .await
    }

    /// Marks as lost the runs that were in flight when the app last stopped.
    pub async fn lose_unfinished_runs(&self) -> Result<()> {
        let lose = query("UPDATE runs SET status = ? WHERE ended_at IS NULL").bind(text(RunStatus::Lost));
        self.attempt("update the record of runs", lose.execute(&self.pool)).await.map(drop)
    }

    /// Newest first.
    pub async fn runs(&self, limit: u32, before: Option<&RunId>, filter: &RunFilter) -> Result<Vec<Run>> {
        let runs = filtered(
            concat!(
                "SELECT * FROM runs WHERE position < coalesce((SELECT position FROM runs WHERE id = ?7), 9e18) AND ",
                conditions!(),
                " ORDER BY position DESC LIMIT ?8"
            ),
            filter,
        );
        let runs = runs.bind(text(before)).bind(limit).try_map(|row| run(&row));
        self.attempt("list the runs", runs.fetch_all(&self.readers)).await
    }

    /// Oldest first, one at a time.
    pub fn all_run_details(&self, filter: &RunFilter) -> impl Stream<Item = Result<RunDetails>> + Unpin + '_ {
        let statement =
            concat!("SELECT * FROM runs LEFT JOIN run_outputs ON run = id WHERE ", conditions!(), " ORDER BY position");
        let all = filtered(statement, filter).try_map(details).fetch(&self.readers);
        all.map_err(|error| failure::of_query("read the runs", &self.path, &error))
    }

    /// A few at a time, so that other writes get their turn. Runs that are not over stay.
    pub async fn delete_runs_before(&self, oldest: DateTime<Utc>) -> Result<()> {
        let statement = "DELETE FROM runs WHERE position IN (
            SELECT position FROM runs WHERE started_at < ? AND status IN ('exited', 'cancelled', 'lost') LIMIT 1000)";
        let delete = || self.attempt("delete old runs", query(statement).bind(text(oldest)).execute(&self.pool));
        while delete().await?.rows_affected() > 0 {}
        Ok(())
    }

    pub async fn run(&self, id: &RunId) -> Result<Option<Run>> {
        let found = query("SELECT * FROM runs WHERE id = ?").bind(id.as_str()).try_map(|row| run(&row));
        self.attempt("load the run", found.fetch_optional(&self.pool)).await
    }

    /// A run that is known to exist, with its output.
    pub async fn run_details(&self, id: &RunId) -> Result<RunDetails> {
        let found = query("SELECT * FROM runs LEFT JOIN run_outputs ON run = id WHERE id = ?").bind(id.as_str());
        self.attempt("load the run", found.try_map(details).fetch_one(&self.pool)).await
    }
}

fn filtered(statement: &'static str, filter: &RunFilter) -> Query<'static, Sqlite, SqliteArguments> {
    let literal = |search: &String| search.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
    (query(statement).bind(text(&filter.actor)).bind(text(&filter.terminal)).bind(text(filter.verdict)))
        .bind(text(filter.outcome))
        .bind(filter.search.as_ref().map(|search| format!("%{}%", literal(search))))
        .bind(filter.in_output == Some(true))
}

fn details(row: SqliteRow) -> sqlx::Result<RunDetails> {
    let (output, truncated): (Option<_>, Option<_>) = (row.try_get("text")?, row.try_get("truncated")?);
    Ok(RunDetails {
        run: run(&row)?,
        needs: None,
        output: output.unwrap_or_default(),
        truncated: truncated == Some(true),
    })
}

fn run(row: &SqliteRow) -> sqlx::Result<Run> {
    Ok(Run {
        id: parsed(row, "id")?,
        actor: parsed(row, "actor")?,
        actor_label: row.try_get("actor_label")?,
        terminal: parsed(row, "terminal")?,
        cwd: row.try_get("cwd")?,
        command: row.try_get("command")?,
        keys: row.try_get("keys")?,
        host: row.try_get("host")?,
        status: parsed(row, "status")?,
        exit_code: row.try_get("exit_code")?,
        verdict: parsed(row, "verdict")?,
        approver: parsed(row, "approver")?,
        refusal: from_json(row, "refusal")?,
        cause: from_json(row, "cause")?,
        deadline: None,
        stopped_by: parsed(row, "stopped_by")?,
        started_at: parsed(row, "started_at")?,
        ended_at: parsed(row, "ended_at")?,
    })
}
