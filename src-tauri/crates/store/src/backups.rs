//! The copies of a database that are made before it is migrated.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use patchbay_model::Result;
use sqlx::{SqliteConnection, query};

use crate::failure::{self, storage_failure};
use crate::opening::MIGRATIONS;

const FOLDER: &str = "backups";
const PREFIX: &str = "schema-";
const KEPT: usize = 3;

fn version_of(backup: &Path) -> Option<i64> {
    backup.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(".db")?.parse().ok()
}

/// Newest first. Files that the user has put among them do not count.
pub(crate) fn list(database: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(database.with_file_name(FOLDER)).into_iter().flatten().flatten();
    let mut all: Vec<_> = entries.filter(|it| version_of(&it.path()).is_some()).collect();
    all.sort_by_cached_key(|it| Reverse(it.metadata().and_then(|it| it.modified()).ok()));
    all.iter().map(fs::DirEntry::path).collect()
}

/// The newest that this version can open.
pub(crate) fn to_restore(database: &Path) -> Option<PathBuf> {
    list(database).into_iter().find(|it| version_of(it).is_some_and(|version| MIGRATIONS.version_exists(version)))
}

/// There is one for each version, so a migration that fails again and again pushes out no older backup.
pub(crate) async fn make(connection: &mut SqliteConnection, database: &Path, version: i64) -> Result<()> {
    let doing = "back up the database, so it was not upgraded";
    let folder = database.with_file_name(FOLDER);
    let (partial, backup) = (folder.join("partial"), folder.join(format!("{PREFIX}{version:04}.db")));
    let failed = |error: io::Error| storage_failure(doing, &backup, &error);
    // Emptied, since a crash may have left one.
    fs::create_dir_all(&folder).and_then(|()| File::create(&partial)).map_err(failed)?;
    remove(&folder.join("partial-journal")).map_err(failed)?;

    let copied = query("VACUUM INTO ?").bind(partial.to_string_lossy().into_owned()).execute(connection).await;
    let made = copied.map_err(|error| failure::of_query(doing, database, &error)).and_then(|_| {
        let synced = File::options().write(true).open(&partial).and_then(|file| file.sync_all());
        synced.and_then(|()| fs::rename(&partial, &backup)).map_err(failed)
    });
    // What cannot be removed only takes up room.
    let _ = remove(&partial);
    made?;
    for old in list(database).iter().filter(|it| **it != backup).skip(KEPT - 1) {
        let _ = remove(old);
    }
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
