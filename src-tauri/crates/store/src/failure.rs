//! Says why data could not be read or written, and what the user can do about it.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use patchbay_model::{Error, without_value};

use crate::backups;

// SQLite's primary result codes.
const READ_ONLY: u32 = 8;
const IO_ERROR: u32 = 10;
const CORRUPT: u32 = 11;
const FULL: u32 = 13;
const CANNOT_OPEN: u32 = 14;
const NOT_A_DATABASE: u32 = 26;

/// More than SQLite's shared index needs, so that a disk with no room for that counts as full.
const PROBE_BYTES: usize = 64 * 1024;

/// For a file or folder of Patchbay's data. `doing` completes "Could not …".
pub fn storage_failure(doing: impl Display, path: &Path, error: &io::Error) -> Error {
    let path = path.display();
    let cause = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            format!("the disk that holds {path} is full. What was saved before is safe. Free some space and try again.")
        }
        ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied => format!(
            "{path} is read-only, or another user's. Make it and its folder writable, \
             or set PATCHBAY_HOME to a folder that is."
        ),
        _ => format!("{path}: {error}"),
    };
    Error::internal(doing, cause)
}

pub(crate) fn of_query(doing: &str, database: &Path, error: &sqlx::Error) -> Error {
    let cause = match error {
        sqlx::Error::Database(cause) => cause,
        // SQLite's own check looks at the pages, and not at what the records say.
        sqlx::Error::ColumnDecode { source, .. } => {
            let sign = format!("a record makes no sense to this version: {}", without_value(&source.to_string()));
            return damaged(doing, database, sign);
        }
        _ => return Error::internal(doing, error),
    };
    let cause = match cause.code().and_then(|code| code.parse::<u32>().ok()).map(|code| code & 0xff) {
        Some(CORRUPT | NOT_A_DATABASE) => return damaged(doing, database, cause.message()),
        Some(FULL) => ErrorKind::StorageFull.into(),
        Some(READ_ONLY) => ErrorKind::PermissionDenied.into(),
        // SQLite does not pass on what the system said, so the system is asked again.
        Some(IO_ERROR | CANNOT_OPEN) => try_writing(database).err().unwrap_or(io::Error::other(cause.message())),
        // As after a salvage that could not find everything.
        _ if cause.message().starts_with("no such table") => return damaged(doing, database, cause.message()),
        _ => return Error::internal(doing, error),
    };
    storage_failure(doing, database, &cause)
}

fn try_writing(database: &Path) -> io::Result<()> {
    let probe = database.with_extension("probe");
    let written = fs::write(&probe, vec![0; PROBE_BYTES]);
    // It may not have been made.
    let _ = fs::remove_file(probe);
    written
}

pub(crate) fn damaged(doing: &str, database: &Path, sign: impl Display) -> Error {
    let next = match backups::to_restore(database) {
        Some(backup) => format!("copy the backup {} to its place", backup.display()),
        None => "put a copy of your own in its place, or open the workspace again for an empty canvas".to_owned(),
    };
    let advice = format!("With Patchbay closed, move it and its -wal and -shm files elsewhere, then {next}.");
    Error::internal(doing, format_args!("{} is damaged ({sign}), and was left as it is. {advice}", database.display()))
}

/// `writer` is the Patchbay that can open it.
pub(crate) fn foreign(doing: &str, database: &Path, writer: &str, remedy: &str) -> Error {
    let backup = backups::to_restore(database);
    let or = backup.map(|it| format!(", or go back to the backup {}", it.display())).unwrap_or_default();
    Error::internal(
        doing,
        format_args!("{writer} wrote {}, which was left as it is. {remedy}{or}.", database.display()),
    )
}
