//! A workspace's SQLite database. Each write is one transaction.

mod agents;
mod alerts;
mod backups;
mod canvas;
mod columns;
mod documents;
mod failure;
mod opening;
mod policy;
mod programs;
mod removed;
mod runs;
mod schedules;
mod sessions;
mod specs;
mod spending;
mod terminals;
mod trust;
mod turns;
mod worktrees;

use std::path::{Path, PathBuf};

pub use agents::SavedConversation;
pub use alerts::SavedAlert;
pub use failure::storage_failure;
use patchbay_model::Result;
pub use programs::ProgramSession;
pub use removed::Steps;
pub use specs::SavedSpec;
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteSynchronous;
pub use terminals::SavedTerminal;
pub use turns::SavedTurn;
pub use worktrees::{SavedWorktree, WorktreeRecipe};

pub struct Store {
    path: PathBuf,
    pool: SqlitePool,
    /// For searching and exporting the record, which must never hold up a write.
    readers: SqlitePool,
}

impl Store {
    /// Opens or creates the database, and brings it up to date. No other process may have it open.
    pub async fn open(path: &Path) -> Result<Self> {
        // With WAL a commit survives the process being killed; only a power cut can undo the last ones.
        opening::open(path, SqliteSynchronous::Normal).await
    }

    /// The same for one that will never be opened again, and so need not wait for the disk.
    pub async fn open_throwaway(path: &Path) -> Result<Self> {
        opening::open(path, SqliteSynchronous::Off).await
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.pool.close().await;
    }

    /// Runs queries, and says what was being done if one fails. `doing` completes "Could not …".
    async fn attempt<T>(&self, doing: &str, queries: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        queries.await.map_err(|error| failure::of_query(doing, &self.path, &error))
    }
}
