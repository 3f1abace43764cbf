//! The workspace's files, for the explorer and the viewers.

mod bytes;
mod git;
mod names;
mod search;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;

pub(crate) use git::git_change;
use ignore::WalkBuilder;
use patchbay_model::api::{FilePath, Folder};
use patchbay_model::{Error, Result};
pub(crate) use search::text_searcher;

use crate::{Engine, blocking};

#[derive(Default)]
pub(crate) struct Files {
    names: names::Cache,
    /// Rises with each search, which tells the one before to stop.
    searches: AtomicU64,
}

/// Visits what git would see of `folder`, which is `root` or lies below it.
pub(crate) fn walk(root: &Path, folder: &Path) -> WalkBuilder {
    walk_within(root, folder, root.ancestors().any(|above| above.join(".git").exists()))
}

/// The same with no regard for any repository above `root`.
pub(crate) fn walk_alone(root: &Path) -> WalkBuilder {
    walk_within(root, root, false)
}

fn walk_within(root: &Path, folder: &Path, is_repository: bool) -> WalkBuilder {
    // Reading a pipe or a device in its place might never end.
    let has_odd_rules = |folder: &Path| folder.join(".gitignore").metadata().is_ok_and(|found| !found.is_file());
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).ignore(false).git_ignore(!folder.ancestors().any(has_odd_rules));
    // Rules from above a repository, or above a workspace that is none, do not apply.
    walk.require_git(is_repository).parents(is_repository);
    // The walker would open each repository's own list unchecked.
    walk.git_exclude(false);
    let top = if is_repository { root.ancestors().find(|it| it.join(".git").exists()) } else { Some(root) };
    if let Some((top, list)) = top.zip(top.and_then(excludes_of)) {
        walk.current_dir(top).add_ignore(list);
    }
    for above in
        folder.ancestors().skip(1).take_while(|it| !is_repository && it.starts_with(root) && !has_odd_rules(it))
    {
        walk.current_dir(above).add_ignore(above.join(".gitignore"));
    }
    walk.filter_entry(move |entry| {
        entry.file_name() != ".git" && !(entry.file_type().is_some_and(|it| it.is_dir()) && has_odd_rules(entry.path()))
    });
    walk
}

/// A linked worktree shares its repository's list.
fn excludes_of(checkout: &Path) -> Option<PathBuf> {
    let read = |file: PathBuf| file.is_file().then(|| std::fs::read_to_string(file).ok()).flatten();
    let linked =
        read(checkout.join(".git")).and_then(|text| Some(text.strip_prefix("gitdir: ")?.trim_end().to_owned()));
    let own = checkout.join(linked.as_deref().unwrap_or(".git"));
    let common = own.join(read(own.join("commondir")).unwrap_or_default().trim_end());
    Some(common.join("info/exclude")).filter(|list| list.is_file())
}

/// With `/` on every system. A name that is not Unicode could not be sent back, so it has none.
fn relative(path: &Path, root: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

impl Engine {
    pub(crate) async fn files_children(&self, FilePath { path }: FilePath) -> Result<Folder> {
        let (root, folder) = (self.root.clone(), self.resolve(&path));
        blocking(move || {
            std::fs::read_dir(&folder).map_err(|error| bytes::failure(&folder, &error))?;
            let (mut folders, mut files) = (Vec::new(), Vec::new());
            for entry in walk(&root, &folder).max_depth(Some(1)).build().flatten().filter(|entry| entry.depth() == 1) {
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
