//! The names of a tree's files, and reading one exactly as it is.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::documents::{changed_at, open_exact};
use crate::files;

/// Two writes this close together can leave a file with the same time, by whether its file system keeps fractions.
const CLOCK_STEP: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(2));

/// The length, and the times of modification and of change.
pub(super) type Stamp = (u64, SystemTime, SystemTime);

pub(super) fn name_in(folder: &Path, path: &Path) -> Option<OsString> {
    Some(path.strip_prefix(folder).ok()?.iter().collect::<Vec<_>>().join(OsStr::new("/")))
}

/// Without git, the folder's own ignore files decide. It stops once it is past `limit`.
pub(crate) fn walk(folder: &Path, limit: usize) -> Vec<OsString> {
    let all = files::walk_alone(folder).build().flatten();
    let files = all.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    files.filter_map(|entry| name_in(folder, entry.path())).take(limit + 1).collect()
}

pub(crate) fn os_name(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).to_owned();
    #[cfg(not(unix))]
    OsString::from(String::from_utf8_lossy(bytes).into_owned())
}

/// The names that `git ls-files -z` printed.
pub(crate) fn split(listing: &[u8]) -> Vec<OsString> {
    let names = listing.split(|byte| *byte == 0).map(|bytes| bytes.strip_suffix(b"/").unwrap_or(bytes));
    // An index can be made to hold any name.
    let stays_inside =
        |bytes: &&[u8]| !bytes.split(|byte| *byte == b'/').any(|part| matches!(part, b"" | b"." | b".."));
    names.filter(stays_inside).map(os_name).collect()
}

/// Whether a file's time is earlier than `now` by more than its clock could be off.
pub(crate) fn is_well_before(time: SystemTime, now: SystemTime) -> bool {
    let has_fractions = time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() != 0);
    now.duration_since(time).is_ok_and(|age| age > if has_fractions { CLOCK_STEP.0 } else { CLOCK_STEP.1 })
}

/// `None` if a further write might leave it the same.
pub(crate) fn settled_stamp(file: &Metadata, now: SystemTime) -> Option<Stamp> {
    Some((file.len(), file.modified().ok()?, changed_at(file).filter(|changed| is_well_before(*changed, now))?))
}

/// A file's bytes and permissions, or where a symbolic link points and none.
pub(crate) fn read_exactly(path: &Path, limit: usize) -> io::Result<(Vec<u8>, Option<u32>)> {
    if path.is_symlink() {
        return Ok((fs::read_link(path)?.into_os_string().into_encoded_bytes(), None));
    }
    let file = open_exact(path, false)?;
    let (found, mut bytes) = (file.metadata()?, Vec::new());
    if !found.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(ErrorKind::FileTooLarge.into());
    }
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(&found) & 0o777;
    #[cfg(not(unix))]
    let mode = if found.permissions().readonly() { 0o444 } else { 0o644 };
    Ok((bytes, Some(mode)))
}
