//! Makes a set of changes on disk, all or none.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use patchbay_model::{Code, Error, Result};

use super::delta::Change;
use super::objects::{self, Objects, missing_folders};
use crate::changes::shown;
use crate::documents::{at, open_exact, write_file};

pub(super) struct Writer<'a> {
    pub root: &'a Path,
    pub objects: &'a Objects,
    /// Whether a sandbox holds this very file, and would lose sight of it if it were replaced.
    pub is_bound: &'a dyn Fn(&Path) -> bool,
}

impl Writer<'_> {
    pub fn apply(&self, changes: &[Change]) -> Result<()> {
        // A file may make way for a folder, or a folder for a file.
        let mut ordered: Vec<_> = changes.iter().collect();
        ordered.sort_by_key(|change| change.after.is_some());
        for (index, change) in ordered.iter().enumerate() {
            let Err(error) = self.make(change) else { continue };
            let stuck = ordered[..index].iter().rev().filter(|made| self.make(&made.inverse()).is_err());
            let outcome = match stuck.map(|made| shown(&made.name)).collect::<Vec<_>>().join(", ") {
                stuck if stuck.is_empty() => "Nothing was changed.".to_owned(),
                stuck => format!("These had been written, and could not be put back: {stuck}."),
            };
            let message = format!("Could not write {}: {error}. {outcome}", shown(&change.name));
            return Err(Error::new(Code::Conflict, message));
        }
        Ok(())
    }

    fn make(&self, change: &Change) -> io::Result<()> {
        let path = self.root.join(&change.name);
        let check = || match objects::read(&path)?.map(|(bytes, mode)| objects::version(&bytes, mode)) == change.before
        {
            true => Ok(()),
            false => Err(io::Error::other("it has just been changed")),
        };
        let Some(version) = &change.after else {
            check()?;
            at(&path, |path| fs::remove_file(path))?;
            // A folder that still holds something stays.
            let _ =
                path.ancestors().skip(1).take(change.own_folders).try_for_each(|it| at(it, |it| fs::remove_dir(it)));
            return Ok(());
        };
        let bytes = self.objects.get(version)?;
        if let Some(mode) = version.mode.filter(|_| (self.is_bound)(&path) && path.is_file() && !path.is_symlink()) {
            check()?;
            write_file(&path, &bytes, true)?;
            return set_mode(&open_exact(&path, false)?, mode);
        }
        let missing: Vec<_> = path.ancestors().skip(1).take(missing_folders(&path)).collect();
        missing.iter().rev().try_for_each(|folder| at(folder, |folder| fs::create_dir(folder)))?;
        at(&path, |place| {
            let new = prepare(place.parent().ok_or(ErrorKind::InvalidInput)?, &bytes, version.mode)?;
            check()?;
            if place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                remove_empty(place)?;
            }
            new.persist(place).map_err(|error| error.error)
        })
    }
}

/// The whole new file, under a temporary name.
fn prepare(folder: &Path, bytes: &[u8], mode: Option<u32>) -> io::Result<tempfile::TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".patchbay-");
    let Some(mode) = mode else {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_file as symlink;
        return Ok(builder.make_in(folder, |link| symlink(crate::trees::os_name(bytes), link))?.into_temp_path());
    };
    let mut new = builder.tempfile_in(folder)?;
    new.write_all(bytes)?;
    set_mode(new.as_file(), mode)?;
    new.as_file().sync_all()?;
    Ok(new.into_temp_path())
}

fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode);
    #[cfg(not(unix))]
    permissions.set_readonly(mode & 0o200 == 0);
    file.set_permissions(permissions)
}

/// Fails if there is a file anywhere inside.
fn remove_empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_empty(&entry.path())?;
        }
    }
    fs::remove_dir(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changes_at_the_last_moment_is_kept_and_all_else_is_put_back() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let root = &dunce::canonicalize(folder.path())?.join("tree");
        let objects = &Objects(folder.path().join("copies"));
        fs::create_dir(root)?;
        let change = |name: &str, after: Option<&str>, own_folders| -> io::Result<Change> {
            let before = objects::read(&root.join(name))?.and_then(|(bytes, mode)| objects.put(&bytes, mode).ok());
            let after = after.and_then(|text| objects.put(text.as_bytes(), Some(0o644)).ok());
            Ok(Change { name: name.into(), before, after, own_folders })
        };
        let names = ["edited", "deleted", "raced"];
        names.iter().try_for_each(|name| fs::write(root.join(name), name))?;
        let changes = [
            change("edited", Some("1"), 0)?,
            change("deleted", None, 0)?,
            change("new/file", Some("2"), 1)?,
            change("raced", Some("3"), 0)?,
        ];
        fs::write(root.join("raced"), "later")?;

        let failure = Writer { root, objects, is_bound: &|_| false }.apply(&changes).err().map(|error| error.message);
        assert_eq!(failure.as_deref(), Some("Could not write raced: it has just been changed. Nothing was changed."));
        assert_eq!(
            names.map(|name| fs::read_to_string(root.join(name)).unwrap_or_default()),
            ["edited", "deleted", "later"]
        );
        assert_eq!(fs::read_dir(root)?.count(), 3);
        Ok(())
    }
}
