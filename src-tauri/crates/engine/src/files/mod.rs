//! The workspace's files, for the explorer and the viewers.

mod bytes;
mod git;
mod names;
mod search;

use std::path::Path;
use std::sync::atomic::AtomicU64;

use ignore::WalkBuilder;
use patchbay_model::api::{FilePath, Folder};
use patchbay_model::{Error, Result};

use crate::{Engine, blocking};

#[derive(Default)]
pub(crate) struct Files {
    names: names::Cache,
    /// Rises with each search, which tells the one before to stop.
    searches: AtomicU64,
}

/// Visits what git would see.
pub(crate) fn walk(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    walk
}

/// With `/` on every system. A name that is not Unicode could not be sent back, so it has none.
fn relative(path: &Path, root: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

impl Engine {
    pub(crate) async fn files_children(&self, FilePath { path }: FilePath) -> Result<Folder> {
        let folder = self.resolve(&path);
        blocking(move || {
            std::fs::read_dir(&folder).map_err(|error| bytes::failure(&folder, &error))?;
            let (mut folders, mut files) = (Vec::new(), Vec::new());
            for entry in walk(&folder).max_depth(Some(1)).build().flatten().filter(|entry| entry.depth() == 1) {
                let is_folder =
                    entry.file_type().is_some_and(|it| it.is_dir() || (it.is_symlink() && entry.path().is_dir()));
                if is_folder { &mut folders } else { &mut files }.extend(entry.file_name().to_str().map(str::to_owned));
            }
            [&mut folders, &mut files]
                .into_iter()
                .for_each(|names| names.sort_by_cached_key(|it| (it.to_lowercase(), it.clone())));
            Ok::<_, Error>(Folder { folders, files })
        })
        .await
    }
}
