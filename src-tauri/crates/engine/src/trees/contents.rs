//! The tracked and unignored files of a working tree, each with a hash of what it holds.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use patchbay_model::{Error, Result, limits};
use sha2::{Digest, Sha256};

use super::listing::{Stamp, name_in, settled_stamp, split, walk};
use crate::blocking;
use crate::documents::{open_exact, version_of};
use crate::git::Git;

const MAX_FILES: usize = 1_000_000;
/// A larger file counts by its length and time, and is not read.
const MAX_READ_BYTES: u64 = 256 << 20;
const MAX_THREADS: usize = 8;
const NAMED_DIFFERENCES: usize = 10;

pub(crate) struct Contents {
    root: PathBuf,
    /// In the order of their names.
    files: Vec<File>,
}

struct File {
    /// From the root, with `/`.
    name: OsString,
    /// `None` if a further write might leave it the same.
    stamp: Option<Stamp>,
    /// Of its name, its kind and its contents.
    hash: [u8; 32],
}

enum Found {
    File(File),
    /// A submodule, or another repository inside this one.
    Folder(OsString),
}

impl Contents {
    /// Only the files that have changed since `earlier` are read.
    pub(super) async fn read(git: &Git, root: &Path, earlier: Option<Arc<Self>>) -> Result<Self> {
        if !root.is_dir() {
            return Err(Error::not_found(format!("The working tree {} no longer exists.", root.display())));
        }
        let (mut files, mut folders) = (Vec::new(), vec![OsString::new()]);
        while let Some(prefix) = folders.pop() {
            let folder = root.join(&prefix);
            let listing = match folder.join(".git").exists() {
                true => {
                    git.bytes(&folder, &[], &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).await
                }
                false => None,
            };
            let (root, earlier, known) = (root.to_owned(), earlier.clone(), files.len());
            let found = blocking(move || {
                let mut names = listing.map_or_else(|| walk(&folder, MAX_FILES), |listing| split(&listing));
                let what = format!("files in {} that nothing ignores", root.display());
                limits::check_count(&what, known + names.len(), MAX_FILES)?;
                if !prefix.is_empty() {
                    names.iter_mut().for_each(|name| *name = [&*prefix, name].join(OsStr::new("/")));
                }
                Ok(look_at_all(&root, names, earlier.as_deref()))
            });
            for found in found.await? {
                match found {
                    Found::File(file) => files.push(file),
                    Found::Folder(name) => folders.push(name),
                }
            }
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        // Git lists a file once for each side of a conflict.
        files.dedup_by(|a, b| a.name == b.name);
        Ok(Self { root: root.to_owned(), files })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn file(&self, name: &OsStr) -> Option<&File> {
        self.files.binary_search_by(|file| file.name.as_os_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    fn all_but(&self, spec: &Path) -> impl Iterator<Item = &File> {
        let left_out = name_in(&self.root, spec);
        self.files.iter().filter(move |file| left_out.as_ref() != Some(&file.name))
    }

    /// The same for the same names, contents and executable bits, wherever the tree is and whatever git has staged.
    pub fn fingerprint(&self, spec: &Path) -> String {
        version_of(self.all_but(spec).map(|file| file.hash).collect::<Vec<_>>().as_flattened())
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.files.iter().map(|file| file.hash).eq(other.files.iter().map(|file| file.hash))
    }

    /// The first few files that were added, changed or removed.
    pub fn differences(&self, other: &Self, spec: &Path) -> Vec<String> {
        let changed = self.all_but(spec).filter(|file| other.file(&file.name).is_none_or(|it| it.hash != file.hash));
        let added = other.all_but(spec).filter(|file| self.file(&file.name).is_none());
        changed.chain(added).take(NAMED_DIFFERENCES).map(|file| file.name.to_string_lossy().into_owned()).collect()
    }

    /// From the root. One may come more than once.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| Path::new(&file.name).parent())
    }
}

fn look_at_all(root: &Path, mut names: Vec<OsString>, earlier: Option<&Contents>) -> Vec<Found> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let (share, now) = (names.len().div_ceil(threads).max(1000), SystemTime::now());
    std::thread::scope(|scope| {
        let look = |names: &mut [OsString]| -> Vec<_> {
            names.iter_mut().filter_map(|name| look_at(root, std::mem::take(name), earlier, now)).collect()
        };
        let threads: Vec<_> = names.chunks_mut(share).map(|names| scope.spawn(move || look(names))).collect();
        threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

/// `None` for a tracked file that has been deleted, and for a pipe, a socket or a device.
fn look_at(root: &Path, name: OsString, earlier: Option<&Contents>, now: SystemTime) -> Option<Found> {
    let path = root.join(&name);
    let found = fs::symlink_metadata(&path).ok()?;
    if found.is_dir() {
        return Some(Found::Folder(name));
    }
    if !found.is_file() && !found.is_symlink() {
        return None;
    }
    let stamp = settled_stamp(&found, now);
    let known = earlier.and_then(|earlier| earlier.file(&name)).filter(|file| stamp.is_some() && file.stamp == stamp);
    let hash = known.map_or_else(|| hash(&path, &name, &found), |file| file.hash);
    Some(Found::File(File { name, stamp, hash }))
}

fn hash(path: &Path, name: &OsStr, found: &Metadata) -> [u8; 32] {
    #[cfg(unix)]
    let is_executable = std::os::unix::fs::MetadataExt::mode(found) & 0o100 != 0;
    #[cfg(not(unix))]
    let is_executable = false;
    let kind = [0, found.is_symlink().into(), (is_executable && found.is_file()).into()];
    let named = Sha256::new().chain_update(name.as_encoded_bytes()).chain_update(kind);
    let read = || -> io::Result<Sha256> {
        let mut hasher = named.clone();
        if found.is_symlink() {
            return Ok(hasher.chain_update(fs::read_link(path)?.as_os_str().as_encoded_bytes()));
        }
        let (mut file, mut buffer) = (open_exact(path, false)?.take(MAX_READ_BYTES), [0; 32 * 1024]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(hasher),
                count => hasher.update(&buffer[..count]),
            }
        }
    };
    let contents = (found.len() <= MAX_READ_BYTES).then(read).and_then(Result::ok);
    contents
        .unwrap_or_else(|| named.chain_update(format!("{} {:?}", found.len(), found.modified().ok())))
        .finalize()
        .into()
}
