//! Opens a database. Nothing is written to it until it is known to be sound, and if it is old, to have a backup.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use patchbay_model::{Error, Result};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, SqliteConnection, SqlitePool, query_as, query_scalar};

use crate::failure::{self, storage_failure};
use crate::{Store, backups, removed};

pub(crate) static MIGRATIONS: Migrator = sqlx::migrate!();

const DOING: &str = "open the workspace";
const READER_WAIT: Duration = Duration::from_secs(120);
/// Reading all of a larger file would hold up every start, so that is done only after a crash and before a migration.
const ALWAYS_CHECKED_BYTES: u64 = 128 * 1024 * 1024;
const SMALLEST_PAGE: u64 = 512;

pub(crate) async fn open(path: &Path, synchronous: SqliteSynchronous) -> Result<Store> {
    prepare(path).await?;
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
    let pool = pool.connect_with(options).await.map_err(|error| failure::of_query(DOING, path, &error))?;
    let Err(error) = migrate(&pool).await else { return Ok(Store { path: path.to_owned(), pool, readers }) };
    let error = match error {
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
            failure::of_query(DOING, path, &error)
        }
        error => Error::internal(format_args!("upgrade {}", path.display()), error),
    };
    pool.close().await;
    Err(error)
}

/// In one transaction, so that after a failure or a crash the version that wrote the database can still open it.
async fn migrate(pool: &SqlitePool) -> Result<(), MigrateError> {
    let mut transaction = pool.begin().await?;
    // The future of `run` is not `Send` when it is given a connection.
    MIGRATIONS.run_direct(None, &mut *transaction, false).await?;
    Ok(transaction.commit().await?)
}

async fn prepare(path: &Path) -> Result<()> {
    let size_of = |suffix: &str| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        Path::new(&name).metadata().map_or(0, |file| file.len())
    };
    let (size, has_log, has_journal) = (size_of(""), size_of("-wal") > 0, size_of("-journal") > 0);
    // SQLite would take these for a new database, and delete the log.
    if size == 0 && (has_log || (path.exists() && !backups::list(path).is_empty())) {
        return Err(failure::damaged(DOING, path, if path.exists() { "it is empty" } else { "only its -wal is left" }));
    }
    if size == 0 {
        return Ok(());
    }
    // SQLite would open it for reading only, without a word.
    File::options().write(true).open(path).map_err(|error| storage_failure(DOING, path, &error))?;

    // A connection that can write moves the log into the file when it closes. Only a journal needs one, to be undone.
    let is_whole = !has_log && !has_journal;
    let options = SqliteConnectOptions::new().filename(path).read_only(!has_journal).immutable(is_whole);
    let connected = SqliteConnection::connect_with(&options).await;
    let mut connection = connected.map_err(|error| failure::of_query(DOING, path, &error))?;
    let outcome = examine(&mut connection, path, size, is_whole).await;
    // It has written nothing that closing could lose.
    let _ = connection.close().await;
    outcome
}

/// `is_whole` if the file holds everything, as it does after a clean exit.
async fn examine(connection: &mut SqliteConnection, path: &Path, size: u64, is_whole: bool) -> Result<()> {
    let failed = |error| failure::of_query(DOING, path, &error);
    let applied = applied_migrations(connection).await.map_err(failed)?;
    for (version, checksum) in &applied {
        match MIGRATIONS.iter().find(|known| known.version == *version) {
            None => return Err(failure::foreign(DOING, path, "a newer Patchbay", "Upgrade Patchbay to open it")),
            Some(known) if *known.checksum != **checksum => {
                return Err(failure::foreign(DOING, path, "a modified Patchbay", "Open it with that build"));
            }
            Some(_) => {}
        }
    }
    if is_whole && !size.is_multiple_of(SMALLEST_PAGE) {
        return Err(failure::damaged(DOING, path, "it is cut short"));
    }
    // Migrating it would add tables to another program's database, or make again some that it has.
    let has_gap = applied.iter().zip(MIGRATIONS.iter()).any(|((version, _), known)| *version != known.version);
    if has_gap || (applied.is_empty() && has_tables(connection).await.map_err(failed)?) {
        return Err(failure::damaged(DOING, path, "it does not say which version wrote it"));
    }
    let is_old = applied.len() < MIGRATIONS.iter().count();
    if is_old || !is_whole || size <= ALWAYS_CHECKED_BYTES {
        let report: String = query_scalar("PRAGMA quick_check(1)").fetch_one(&mut *connection).await.map_err(failed)?;
        if report != "ok" {
            return Err(failure::damaged(DOING, path, report.lines().last().unwrap_or_default()));
        }
    }
    match applied.last() {
        Some((version, _)) if is_old => backups::make(connection, path, *version).await,
        _ => Ok(()),
    }
}

async fn has_tables(connection: &mut SqliteConnection) -> sqlx::Result<bool> {
    let any = "SELECT count(*) > 0 FROM sqlite_schema WHERE tbl_name != '_sqlx_migrations'";
    query_scalar(any).fetch_one(connection).await
}

/// Each one's version and checksum, in order.
async fn applied_migrations(connection: &mut SqliteConnection) -> sqlx::Result<Vec<(i64, Vec<u8>)>> {
    let has_table = query_scalar("SELECT count(*) > 0 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    match has_table.fetch_one(&mut *connection).await? {
        true => query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version").fetch_all(connection).await,
        false => Ok(Vec::new()),
    }
}
