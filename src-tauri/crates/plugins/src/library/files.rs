//! Lists the files of a folder that is being installed, and writes new ones.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use patchbay_model::{Code, Error, Result};

use crate::folder::{COMPANIONS, OTHERS_FOLDERS, with_suffix};

const MAX_ENTRIES: usize = 10_000;
pub(super) const MAX_MIB: u64 = 128;

pub(super) struct NewFile {
    pub path: PathBuf,
    pub content: Vec<u8>,
    /// As on Unix.
    pub mode: u32,
}

impl NewFile {
    pub fn text(path: PathBuf, text: &str) -> Self {
        Self { path, content: text.into(), mode: 0o644 }
    }

    /// It is no more open to others than `original` is.
    pub fn like(original: &Path, path: PathBuf, content: Vec<u8>) -> Self {
        Self { path, content, mode: mode_of(original).map_or(0o600, |mode| mode & 0o755 | 0o600) }
    }

    /// Fails if something else has its name.
    pub fn check(&self) -> Result<()> {
        let is_same = || {
            self.path.metadata().is_ok_and(|it| it.is_file() && it.len() == self.content.len() as u64)
                && fs::read(&self.path).is_ok_and(|content| content == self.content)
        };
        if self.path.symlink_metadata().is_err() || is_same() {
            return Ok(());
        }
        let advice = "It was left as it is: remove or rename it first.";
        Err(Error::new(Code::Conflict, format!("A different {} is already there. {advice}", self.path.display())))
    }

    pub fn make_folder(&self) -> Result<&Path> {
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).map_err(|error| Error::internal(format!("make {}", folder.display()), error))?;
        Ok(folder)
    }

    /// It appears whole, so that no half of a plugin is ever run.
    pub fn write(&self) -> Result<()> {
        if self.path.symlink_metadata().is_ok() {
            return self.check();
        }
        let folder = self.make_folder()?;
        let write = || -> io::Result<()> {
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            new.write_all(&self.content)?;
            set_mode(new.as_file(), self.mode)?;
            new.persist_noclobber(&self.path).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(|error| Error::internal(format!("write {}", self.path.display()), error))
    }
}

#[cfg(unix)]
fn mode_of(file: &Path) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(&file.metadata().ok()?))
}

#[cfg(not(unix))]
fn mode_of(_: &Path) -> Option<u32> {
    None
}

#[cfg(unix)]
fn set_mode(file: &fs::File, mode: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(_: &fs::File, _: u32) -> io::Result<()> {
    Ok(())
}

pub(super) fn companions_of(plugin: &Path) -> [PathBuf; 2] {
    COMPANIONS.map(|suffix| with_suffix(plugin, suffix))
}

#[derive(Default)]
pub(super) struct Tree {
    /// Regular files and links to them, sorted.
    pub files: Vec<PathBuf>,
    /// Folders that are hidden, linked, another tool's or too deep, and whatever is no file.
    pub skipped: Vec<PathBuf>,
}

/// What is in `root` and in up to `depth` levels of folders below it.
pub(super) fn walk(root: &Path, depth: usize) -> Result<Tree> {
    let mut tree = Tree::default();
    let (mut waiting, mut count) = (vec![(root.to_owned(), 0)], 0);
    while let Some((folder, level)) = waiting.pop() {
        let unreadable = |error| Error::invalid(format!("{} cannot be read: {error}.", folder.display()));
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            count += 1;
            if count > MAX_ENTRIES {
                let message = format!("It holds more than {MAX_ENTRIES} files. Name the plugin's own file or folder.");
                return Err(Error::new(Code::TooLarge, message));
            }
            let is_open = level < depth && !name.starts_with('.') && !OTHERS_FOLDERS.contains(&name.as_str());
            if is_open && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push((path, level + 1));
            } else if path.is_file() {
                tree.files.push(path);
            } else if name != ".git" {
                tree.skipped.push(path);
            }
        }
    }
    tree.files.sort();
    tree.skipped.sort();
    Ok(tree)
}

pub(super) fn check_size<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let bytes: u64 = files.into_iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
    if bytes > MAX_MIB << 20 {
        return Err(Error::new(Code::TooLarge, format!("There is more than {MAX_MIB} MiB to install.")));
    }
    Ok(())
}

/// A note that names a few of `paths`, if there are any.
pub(super) fn note(saying: &str, root: &Path, paths: &[PathBuf]) -> Option<String> {
    const NAMED: usize = 8;
    let names = paths.iter().take(NAMED).map(|path| path.strip_prefix(root).unwrap_or(path).to_string_lossy());
    let more = if paths.len() > NAMED { format!(" and {} more", paths.len() - NAMED) } else { String::new() };
    (!paths.is_empty()).then(|| format!("{saying}: {}{more}.", names.collect::<Vec<_>>().join(", ")))
}
