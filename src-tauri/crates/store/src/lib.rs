//! A workspace's SQLite database. Each write is one transaction.

mod agents;
mod alerts;
mod canvas;
mod columns;
mod documents;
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

use std::path::Path;
use std::time::Duration;

pub use agents::SavedConversation;
pub use alerts::SavedAlert;
use patchbay_model::{Error, Result};
pub use programs::ProgramSession;
pub use removed::Steps;
pub use specs::SavedSpec;
use sqlx::SqlitePool;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
pub use terminals::SavedTerminal;
pub use turns::SavedTurn;
pub use worktrees::{SavedWorktree, WorktreeRecipe};

const READER_WAIT: Duration = Duration::from_secs(120);

pub struct Store {
    pool: SqlitePool,
    /// For searching and exporting the record, which must never hold up a write.
    readers: SqlitePool,
}

impl Store {
    /// Opens or creates the database, and brings it up to date.
    pub async fn open(path: &Path) -> Result<Self> {
        // With WAL a commit survives the process being killed; only a power cut can undo the last ones.
        Self::open_with(path, SqliteSynchronous::Normal).await
    }

    /// The same for one that will never be opened again, and so need not wait for the disk.
    pub async fn open_throwaway(path: &Path) -> Result<Self> {
        Self::open_with(path, SqliteSynchronous::Off).await
    }

    async fn open_with(path: &Path, synchronous: SqliteSynchronous) -> Result<Self> {
        let doing = format!("open the database {}", path.display());
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(synchronous);
        let readers = SqlitePoolOptions::new().max_connections(3).acquire_timeout(READER_WAIT);
        let readers = readers.connect_lazy_with(SqliteConnectOptions::new().filename(path).read_only(true));
        // One connection: writers then queue in order, rather than poll for SQLite's lock.
        let pool = SqlitePoolOptions::new().max_connections(1).idle_timeout(None).max_lifetime(None);
        let pool = pool.after_connect(|database, _| Box::pin(removed::create_tables(database)));
        let pool = pool.connect_with(options).await.map_err(|error| Error::internal(&doing, error))?;
        sqlx::migrate!().run(&pool).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => {
                Error::internal(&doing, "a newer Patchbay wrote it. Upgrade to open it.")
            }
            error => Error::internal(&doing, error),
        })?;
        Ok(Self { pool, readers })
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.pool.close().await;
    }
}

/// Runs queries, and says what was being done if one fails. `doing` completes "Could not …".
async fn attempt<T>(doing: &str, queries: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    queries.await.map_err(|error| Error::internal(doing, error))
}
