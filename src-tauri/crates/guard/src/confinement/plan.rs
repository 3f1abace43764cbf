//! What a sandbox may do to each path. The deepest entry on a path decides.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    Hide,
    /// An empty folder that only this sandbox sees.
    Temporary,
    /// Another file or folder, which is writable, stands in for it.
    Instead(PathBuf),
}

/// Its entries are in the order of their paths, so a folder comes before what is in it.
#[derive(Debug, Default)]
pub struct Plan(BTreeMap<PathBuf, Access>);

impl Plan {
    pub fn set(&mut self, path: impl Into<PathBuf>, access: Access) {
        self.0.insert(path.into(), access);
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// The entry that decides. Without one, the path can be read.
    pub fn entry(&self, path: &Path) -> Option<(&PathBuf, &Access)> {
        path.ancestors().find_map(|it| self.0.get_key_value(it))
    }

    pub fn access(&self, path: &Path) -> &Access {
        self.entry(path).map_or(&Access::Read, |(_, access)| access)
    }

    pub fn shows(&self, path: &Path) -> bool {
        matches!(self.access(path), Access::Read | Access::Write)
    }

    /// Makes a path read-only if it is writable. It never reveals one, so a planted link gains nothing.
    pub fn protect(&mut self, path: &Path) {
        let path = crate::canonical(path);
        if *self.access(&path) == Access::Write && !self.has(&path) && path.exists() {
            self.set(path, Access::Read);
        }
    }

    /// All but those that only repeat the folder above. A needless mount would keep files from being renamed across it.
    pub fn entries(&self) -> impl Iterator<Item = (&Path, &Access)> {
        let is_needed = |(path, access): &(&PathBuf, &Access)| {
            **access == Access::Temporary || path.parent().is_none_or(|parent| self.access(parent) != *access)
        };
        self.0.iter().filter(is_needed).map(|(path, access)| (path.as_path(), access))
    }

    /// The writable folders above what is protected. Renaming one would free the protected path for another file.
    pub fn pins(&self) -> BTreeSet<&Path> {
        let protected = self.entries().filter(|(_, access)| **access != Access::Write);
        let above = protected.flat_map(|(path, _)| path.ancestors().skip(1));
        above.filter(|folder| *self.access(folder) == Access::Write).collect()
    }
}

/// Only a regular file is opened: a pipe would wait for a writer.
pub fn open(file: &Path) -> Option<same_file::Handle> {
    file.symlink_metadata().ok().filter(|it| it.is_file()).and_then(|_| same_file::Handle::from_path(file).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_entry_decides_and_every_writable_folder_above_a_protected_path_is_pinned() {
        let mut plan = Plan::default();
        plan.set("/shop", Access::Write);
        plan.set("/shop/src", Access::Write);
        plan.set("/shop/a/b/spec.md", Access::Read);
        plan.set("/shopping", Access::Read);
        let access = |path| plan.access(Path::new(path)).clone();
        assert_eq!(
            ["/shop/a/b/x", "/shop/a/b/spec.md", "/shop2"].map(access),
            [Access::Write, Access::Read, Access::Read]
        );
        assert_eq!(plan.entries().map(|(path, _)| path).collect::<Vec<_>>(), ["/shop", "/shop/a/b/spec.md"]);
        assert_eq!(plan.pins(), ["/shop", "/shop/a", "/shop/a/b"].map(Path::new).into());
    }
}
