//! The workspace's folder, and paths relative to it.

use std::path::{Path, PathBuf};

use patchbay_model::api::{Empty, Viewport, Workspace};
use patchbay_model::{Error, Result};

use crate::Engine;

pub fn resolve_folder(folder: &Path) -> Result<PathBuf> {
    let refuse = |cause: &dyn std::fmt::Display| Error::invalid(format!("Cannot open {}: {cause}.", folder.display()));
    match dunce::canonicalize(folder) {
        Ok(root) if root.is_dir() => Ok(root),
        Ok(_) => Err(refuse(&"it is not a folder")),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(refuse(&"there is no such folder")),
        Err(error) => Err(refuse(&error)),
    }
}

pub(crate) fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

/// Relative to `root` and with `/` if it is inside, and otherwise as it is.
pub(crate) fn short_path(path: &Path, root: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".to_owned(),
        // That would be taken for the home folder.
        Ok(rest) if rest.starts_with("~") => format!("./{}", rest.display()),
        Ok(rest) => rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => path.to_string_lossy().into_owned(),
    }
}

/// A path from a setting, which may start with `~` or be relative to `folder`.
pub(crate) fn path_from(folder: &Path, path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

/// Whether the user's home is this real path, or inside it.
pub(crate) fn holds_home(tree: &Path) -> bool {
    dirs::home_dir().is_some_and(|home| patchbay_guard::canonical(&home).starts_with(tree))
}

impl Engine {
    pub fn name(&self) -> String {
        folder_name(&self.root)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_open_on(&self, folder: &Path) -> bool {
        resolve_folder(folder).is_ok_and(|folder| folder == self.root)
    }

    /// A path from a node's settings, made absolute.
    pub(crate) fn absolute(&self, path: &str) -> PathBuf {
        path_from(&self.root, path)
    }

    /// A path from a node's settings, with every symbolic link followed.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        patchbay_guard::canonical(&self.absolute(path))
    }

    /// A file's copies in worktrees count as that file.
    pub(crate) fn is_same_file(&self, a: &str, b: &str) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        self.counterpart(&a, &self.root) == self.counterpart(&b, &self.root) || crate::documents::are_hard_links(&a, &b)
    }

    pub(crate) async fn workspace_get(&self, _: Empty) -> Result<Workspace> {
        let (name, path) = (self.name(), self.root.to_string_lossy().into_owned());
        Ok(Workspace { name, path, branch: self.git.branch(&self.root).await, viewport: self.store.viewport().await? })
    }

    pub(crate) async fn workspace_set_viewport(&self, viewport: Viewport) -> Result<Empty> {
        if viewport.zoom <= 0.0 {
            return Err(Error::invalid("`zoom` must be above zero."));
        }
        self.store.set_viewport(viewport).await.map(|()| Empty {})
    }
}
