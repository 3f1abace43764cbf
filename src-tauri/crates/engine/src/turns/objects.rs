//! Saved copies of files, each under the hash of its bytes.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use patchbay_model::{Error, Result, limits};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::trees::read_exactly;

pub(super) const MAX_FILE_BYTES: usize = limits::EDITABLE_FILE_BYTES;

/// A file as it once was.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Version {
    pub hash: String,
    pub bytes: u32,
    /// Its permissions. A symbolic link has none, and its bytes are where it points.
    pub mode: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Objects(pub PathBuf);

impl Objects {
    fn path(&self, hash: &str) -> PathBuf {
        let (folder, name) = hash.split_at_checked(2).unwrap_or_default();
        self.0.join(folder).join(name)
    }

    pub fn put(&self, bytes: &[u8], mode: Option<u32>) -> Result<Version> {
        let version = version(bytes, mode);
        let path = self.path(&version.hash);
        let write = || -> io::Result<()> {
            let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
            fs::create_dir_all(folder)?;
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            new.write_all(bytes)?;
            new.persist(&path).map(drop).map_err(|error| error.error)
        };
        // A power cut can leave one short.
        if !path.metadata().is_ok_and(|found| found.len() == bytes.len() as u64) {
            write().map_err(|error| Error::internal(format_args!("save a copy in {}", self.0.display()), error))?;
        }
        Ok(version)
    }

    pub fn get(&self, version: &Version) -> io::Result<Vec<u8>> {
        let bytes = fs::read(self.path(&version.hash)).ok().filter(|bytes| hash(bytes) == version.hash);
        bytes.ok_or_else(|| io::Error::other("its saved copy is missing or damaged"))
    }

    /// Deletes all others.
    pub fn keep_only(&self, hashes: &HashSet<&str>) {
        for folder in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            for file in fs::read_dir(folder.path()).into_iter().flatten().flatten() {
                let hash = format!("{}{}", folder.file_name().display(), file.file_name().display());
                if !hashes.contains(hash.as_str())
                    && let Err(error) = fs::remove_file(file.path())
                {
                    tracing::warn!(%error, "an old copy of a file remains");
                }
            }
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

pub(super) fn version(bytes: &[u8], mode: Option<u32>) -> Version {
    Version { hash: hash(bytes), bytes: bytes.len().try_into().unwrap_or(u32::MAX), mode }
}

/// A file's bytes and mode. `None` if nothing is there, or a folder, or the way to it leads through a link.
pub(super) fn read(path: &Path) -> io::Result<Option<(Vec<u8>, Option<u32>)>> {
    if missing_folders(path) > 0 {
        return Ok(None);
    }
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => Ok(None),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        _ => read_exactly(path, MAX_FILE_BYTES).map(Some),
    }
}

/// How many folders would have to be made to put a file there. A link is no folder.
pub(super) fn missing_folders(path: &Path) -> usize {
    let folders: Vec<_> = path.ancestors().skip(1).collect();
    let is_real = |folder: &Path| folder.symlink_metadata().is_ok_and(|found| found.is_dir());
    folders.iter().rev().skip_while(|folder| is_real(folder)).count()
}
