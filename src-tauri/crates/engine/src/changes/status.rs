//! Reads `git status`, keeping each name as git gave it.

use std::ffi::{OsStr, OsString};
use std::fmt::Write as _;

use patchbay_model::api::{ChangedFile, FileStatus};

use crate::trees::os_name;

pub(super) const ARGUMENTS: [&str; 6] =
    ["status", "--porcelain", "-z", "--renames", "--untracked-files=all", "--ignore-submodules=dirty"];

pub(super) struct Entry {
    pub name: OsString,
    pub from: Option<OsString>,
    pub status: FileStatus,
    pub is_staged: bool,
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &OsStr> {
        [&self.name].into_iter().chain(&self.from).map(OsString::as_os_str)
    }

    pub fn describe(&self) -> ChangedFile {
        ChangedFile { path: shown(&self.name), status: self.status, from: self.from.as_deref().map(shown) }
    }
}

/// A name as text, in which two names that are not UTF-8 stay apart.
pub(crate) fn shown(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// A file that is staged and has changed again has two entries.
pub(super) fn parse(status: &[u8]) -> Vec<Entry> {
    let (mut fields, mut entries) = (status.split(|byte| *byte == 0), Vec::new());
    while let Some(&[index, disk, b' ', ref name @ ..]) = fields.next() {
        let from = [index, disk].iter().any(|code| b"RC".contains(code)).then(|| fields.next()).flatten();
        let mut add = |status, is_staged| {
            let from = from.filter(|_| status == FileStatus::Renamed).map(os_name);
            entries.push(Entry { name: os_name(name), from, status, is_staged });
        };
        match &[index, disk] {
            b"??" => add(FileStatus::Untracked, false),
            b"AA" | b"DD" | [b'U', _] | [_, b'U'] => add(FileStatus::Conflicted, false),
            _ => {
                for (code, is_staged) in [(index, true), (disk, false)] {
                    match code {
                        b' ' => {}
                        b'A' | b'C' => add(FileStatus::Added, is_staged),
                        b'D' => add(FileStatus::Deleted, is_staged),
                        b'R' => add(FileStatus::Renamed, is_staged),
                        _ => add(FileStatus::Modified, is_staged),
                    }
                }
            }
        }
    }
    entries
}
