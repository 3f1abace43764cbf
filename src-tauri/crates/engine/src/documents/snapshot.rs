//! What a file holds at one moment, whatever kind of file it is.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use patchbay_model::limits;

/// Two writes this close together can leave a file with the same time.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
pub(crate) enum Snapshot {
    Missing,
    Bytes(Vec<u8>),
    /// Too large, forbidden, or not a file.
    Unreadable(Stamp),
}

impl Snapshot {
    pub fn of(file: &Path) -> Self {
        let Ok(found) = file.metadata() else { return Self::Missing };
        let is_readable = found.is_file() && found.len() <= limits::EDITABLE_FILE_BYTES as u64;
        let bytes = is_readable.then(|| std::fs::read(file).ok()).flatten();
        bytes.map_or_else(|| Self::Unreadable(Stamp::of(file)), Self::Bytes)
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// A missing file counts as empty.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Missing => Some(String::new()),
            _ => super::Spelling::decode(self.bytes()?).map(|(text, _)| text),
        }
    }
}

/// Differs whenever the contents may.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stamp {
    pub file: PathBuf,
    /// Its length, and when it last changed.
    found: Option<(u64, SystemTime)>,
}

impl Stamp {
    pub fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), found: file.metadata().ok().and_then(|it| Some((it.len(), changed_at(&it)?))) }
    }

    pub fn exists(&self) -> bool {
        self.found.is_some()
    }

    /// Whether a further write would be sure to change it.
    pub fn is_settled(&self) -> bool {
        self.found.is_none_or(|(_, at)| at.elapsed().is_ok_and(|age| age > CLOCK_STEP))
    }
}

/// What a file keeps when it is moved.
pub(crate) fn length_and_time(file: &Path) -> Option<(u64, SystemTime)> {
    file.metadata().ok().and_then(|found| Some((found.len(), found.modified().ok()?)))
}

/// Unlike the time of modification, this cannot be set back.
#[cfg(unix)]
pub(crate) fn changed_at(file: &std::fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    Some(SystemTime::UNIX_EPOCH + Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
pub(crate) fn changed_at(file: &std::fs::Metadata) -> Option<SystemTime> {
    file.modified().ok()
}
