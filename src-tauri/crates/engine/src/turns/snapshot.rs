//! A tree at one moment. Git only lists its files, so no filter, hook or index has a part in it.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use patchbay_model::api::LeftOutReason;
use patchbay_model::{Error, Result, limits};
use tokio_util::sync::CancellationToken;

use super::objects::{MAX_FILE_BYTES, Objects, Version};
use crate::documents::changed_at;
use crate::git::Git;
use crate::trees;

const MAX_FILES: usize = 200_000;
const MAX_TREE_BYTES: u64 = 512 << 20;
/// After this, the ignore files are read without git.
const LISTING_TIME: Duration = Duration::from_secs(15);

pub(super) struct Snapshot {
    pub began: SystemTime,
    /// From the root, with `/`. Ignored files are here too, unless their folder holds nothing else.
    pub files: BTreeMap<OsString, Entry>,
    pub folders: HashSet<OsString>,
}

pub(super) struct Entry {
    pub stamp: Stamp,
    pub kept: Result<Version, LeftOutReason>,
    /// Whether it differs from the snapshot before.
    pub is_news: bool,
    /// Whether a further write would be sure to change the stamp.
    is_settled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    pub changed: Option<SystemTime>,
    pub born: Option<SystemTime>,
    pub inode: u64,
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(file);
        #[cfg(not(unix))]
        let inode = 0;
        let (modified, born) = (file.modified().ok(), file.created().ok());
        Self { bytes: file.len(), modified, changed: changed_at(file), born, inode }
    }
}

impl Snapshot {
    pub fn versions(&self) -> impl Iterator<Item = (&OsString, &Version)> {
        self.files.iter().filter_map(|(name, entry)| Some((name, entry.kept.as_ref().ok()?)))
    }
}

/// What it takes to make a snapshot.
pub(super) struct Scan {
    pub root: PathBuf,
    pub git: Git,
    pub is_in_repository: bool,
    pub objects: Objects,
    /// Patchbay's own folders and the other worktrees, which may lie inside the tree.
    pub skipped: Vec<PathBuf>,
    /// Files that have not changed since this one are not read.
    pub latest: Option<Arc<Snapshot>>,
    /// What this one has is kept even if it has come to be ignored.
    pub before: Option<Arc<Snapshot>>,
    pub closing: CancellationToken,
}

impl Scan {
    /// Blocks.
    pub fn take(self) -> Result<Snapshot> {
        let root = self.root.display();
        if dirs::home_dir().is_some_and(|home| patchbay_guard::canonical(&home).starts_with(&self.root)) {
            return Err(Error::unsupported(format!("{root} holds your home folder. Open a project's folder instead.")));
        }
        fs::read_dir(&self.root).map_err(|error| Error::internal(format_args!("read {root}"), error))?;
        let mut snapshot = Snapshot { began: SystemTime::now(), files: BTreeMap::new(), folders: HashSet::new() };
        let mut wanted = self.find_files(&mut snapshot)?;
        // If there is no room for all, source code comes before media.
        wanted.sort_by_key(|(_, found)| found.len());
        let mut total = 0;
        for (name, found) in wanted {
            if self.closing.is_cancelled() {
                return Err(Error::internal("take a snapshot", "Patchbay was closed."));
            }
            total += found.len();
            let stamp = Stamp::of(&found);
            let known = self.latest.as_ref().and_then(|latest| latest.files.get(&name));
            let kept = match known {
                _ if found.len() > MAX_FILE_BYTES as u64 => Err(LeftOutReason::TooLarge),
                _ if total > MAX_TREE_BYTES => Err(LeftOutReason::NoRoom),
                Some(known) if known.is_settled && known.stamp == stamp && known.kept.is_ok() => known.kept.clone(),
                _ => match trees::read_exactly(&self.root.join(&name), MAX_FILE_BYTES) {
                    Ok((bytes, mode)) => Ok(self.objects.put(&bytes, mode)?),
                    Err(_) => Err(LeftOutReason::Unreadable),
                },
            };
            let is_news = known.is_none_or(|known| known.kept != kept);
            let is_settled = trees::settled_stamp(&found, snapshot.began).is_some();
            snapshot.files.insert(name, Entry { stamp, kept, is_news, is_settled });
        }
        Ok(snapshot)
    }

    /// Notes folders and ignored files, and returns the other files. It follows no link.
    fn find_files(&self, snapshot: &mut Snapshot) -> Result<Vec<(OsString, Metadata)>> {
        let mut listed = Listed::default();
        self.list(OsStr::new(""), self.is_in_repository, &mut listed)?;
        self.before.iter().flat_map(|before| before.versions()).for_each(|(name, _)| listed.add(name.clone()));
        let (mut wanted, mut folders) = (Vec::new(), vec![OsString::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let Some(found) = entry.metadata().ok().filter(|_| entry.file_name() != ".git") else { continue };
                let name = inside(&folder, &entry.file_name());
                if found.is_dir() {
                    snapshot.folders.insert(name.clone());
                    // Git lists another repository as one name.
                    if listed.names.contains(&name) && entry.path().join(".git").exists() {
                        self.list(&name, true, &mut listed)?;
                    }
                    if listed.folders.contains(&name) && !self.skipped.contains(&entry.path()) {
                        folders.push(name);
                    }
                } else if !found.is_file() && !found.is_symlink() {
                    continue;
                } else if listed.names.contains(&name) {
                    wanted.push((name, found));
                } else {
                    let (stamp, kept) = (Stamp::of(&found), Err(LeftOutReason::Ignored));
                    snapshot.files.insert(name, Entry { stamp, kept, is_news: false, is_settled: false });
                }
            }
        }
        Ok(wanted)
    }

    /// Adds what is tracked in a folder, or ignored by nothing.
    fn list(&self, prefix: &OsStr, asks_git: bool, listed: &mut Listed) -> Result<()> {
        let folder = self.root.join(prefix);
        let listing = async {
            let all = self.git.call(&folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
            tokio::time::timeout(LISTING_TIME, all.bytes()).await.ok()?.ok()
        };
        let listing = asks_git.then(|| tokio::runtime::Handle::current().block_on(listing)).flatten();
        let names = listing.map_or_else(|| trees::walk(&folder, MAX_FILES), |listing| trees::split(&listing));
        let what = format!("files in {} that nothing ignores", self.root.display());
        limits::check_count(&what, listed.names.len() + names.len(), MAX_FILES)?;
        names.iter().for_each(|name| listed.add(inside(prefix, name)));
        Ok(())
    }
}

#[derive(Default)]
struct Listed {
    names: HashSet<OsString>,
    /// All those on the way to a name.
    folders: HashSet<OsString>,
}

impl Listed {
    fn add(&mut self, name: OsString) {
        for folder in folders_of(&name) {
            if self.folders.contains(folder) {
                break;
            }
            self.folders.insert(folder.to_owned());
        }
        self.names.insert(name);
    }
}

/// Innermost first.
pub(super) fn folders_of(name: &OsStr) -> impl Iterator<Item = &OsStr> {
    Path::new(name).ancestors().skip(1).map(Path::as_os_str).filter(|folder| !folder.is_empty())
}

fn inside(folder: &OsStr, name: &OsStr) -> OsString {
    if folder.is_empty() { name.to_owned() } else { [folder, name].join(OsStr::new("/")) }
}
