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
        // Git lists on one core, so the files that were there last time are looked at meanwhile.
        let (place, folder) = (root.to_owned(), root.to_owned());
        let again = blocking(move || Ok(look_again(&place, earlier.as_deref())));
        let (again, names) = tokio::join!(again, list(git, folder));
        let (mut again, mut names, mut files, mut folders) = (again?, names?, Vec::new(), Vec::new());
        loop {
            let what = format!("files in {} that nothing ignores", root.display());
            limits::check_count(&what, files.len() + names.len(), MAX_FILES)?;
            let place = root.to_owned();
            let found;
            (found, again) = blocking(move || Ok((look_at_listed(&place, names, &mut again), again))).await?;
            for found in found {
                match found {
                    Found::File(file) => files.push(file),
                    Found::Folder(name) => folders.push(name),
                }
            }
            let Some(prefix) = folders.pop() else { break };
            names = list(git, root.join(&prefix)).await?;
            names.iter_mut().for_each(|name| *name = [&*prefix, name].join(OsStr::new("/")));
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        // Git lists a file once for each side of a conflict.
        files.dedup_by(|a, b| a.name == b.name);
        Ok(Self { root: root.to_owned(), files })
    }

    pub fn root(&self) -> &Path {
        &self.root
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
        let (mut ours, mut theirs) = (self.all_but(spec).peekable(), other.all_but(spec).peekable());
        let (mut changed, mut added) = (Vec::new(), Vec::new());
        while changed.len() < NAMED_DIFFERENCES {
            while let Some(new) = theirs.next_if(|it| ours.peek().is_none_or(|old| it.name < old.name)) {
                added.push(new);
            }
            let Some(old) = ours.next() else { break };
            if theirs.next_if(|it| it.name == old.name).is_none_or(|it| it.hash != old.hash) {
                changed.push(old);
            }
        }
        let named = changed.into_iter().chain(added).take(NAMED_DIFFERENCES);
        named.map(|file| file.name.to_string_lossy().into_owned()).collect()
    }

    /// From the root. One may come more than once.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| Path::new(&file.name).parent())
    }
}

async fn list(git: &Git, folder: PathBuf) -> Result<Vec<OsString>> {
    let listing = match folder.join(".git").exists() {
        true => git.bytes(&folder, &[], &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).await,
        false => None,
    };
    blocking(move || Ok(listing.map_or_else(|| walk(&folder, MAX_FILES), |listing| split(&listing)))).await
}

/// The earlier files that are still files, as they are now and in the order of their names.
fn look_again(root: &Path, earlier: Option<&Contents>) -> Vec<File> {
    let (files, now) = (earlier.map_or(&[][..], |it| &it.files), SystemTime::now());
    on_every_core(files, |file| match look_at(root, file.name.clone(), Some(file), now)? {
        Found::File(file) => Some(file),
        Found::Folder(_) => None,
    })
}

/// Takes from `seen` those that it has.
fn look_at_listed(root: &Path, mut names: Vec<OsString>, seen: &mut Vec<File>) -> Vec<Found> {
    names.sort();
    let (mut found, mut new, mut rest) = (Vec::new(), Vec::new(), std::mem::take(seen).into_iter().peekable());
    for name in names {
        seen.extend(std::iter::from_fn(|| rest.next_if(|file| file.name < name)));
        match rest.next_if(|file| file.name == name) {
            Some(file) => found.push(Found::File(file)),
            None => new.push(name),
        }
    }
    seen.extend(rest);
    let now = SystemTime::now();
    found.extend(on_every_core(&new, |name| look_at(root, name.clone(), None, now)));
    found
}

fn on_every_core<T: Sync, U: Send>(items: &[T], look: impl Fn(&T) -> Option<U> + Sync) -> Vec<U> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let (share, look) = (items.len().div_ceil(threads).max(1000), &look);
    std::thread::scope(|scope| {
        let start = |items| scope.spawn(move || <[T]>::iter(items).filter_map(look).collect::<Vec<_>>());
        let threads: Vec<_> = items.chunks(share).map(start).collect();
        threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

/// `None` for a tracked file that has been deleted, and for a pipe, a socket or a device.
fn look_at(root: &Path, name: OsString, earlier: Option<&File>, now: SystemTime) -> Option<Found> {
    let path = root.join(&name);
    let found = fs::symlink_metadata(&path).ok()?;
    if found.is_dir() {
        return Some(Found::Folder(name));
    }
    if !found.is_file() && !found.is_symlink() {
        return None;
    }
    let stamp = settled_stamp(&found, now);
    let known = earlier.filter(|file| stamp.is_some() && file.stamp == stamp);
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
