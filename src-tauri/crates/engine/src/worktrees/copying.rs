//! Copies the untracked files that a project needs, such as `.env`, into a new worktree.

use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::{fs, io};

use patchbay_guard::canonical;
use patchbay_model::{Error, Result, limits};

use super::repository::Repository;

const MAX_PATTERNS: usize = 100;
const MAX_FILES: usize = 10_000;

impl Repository {
    /// The untracked files that the patterns name, from the top. Git follows no link to find them.
    pub async fn untracked(&self, patterns: &[String]) -> Result<Vec<String>> {
        limits::check_count("entries in `copy`", patterns.len(), MAX_PATTERNS)?;
        let mut files = BTreeSet::new();
        for pattern in patterns {
            let spec = self.spec_of(pattern)?;
            let found = self.call(["ls-files", "--others", "-z", "--", &spec]).text().await?;
            // A repository of its own is listed as a folder.
            let found: Vec<_> = found.split('\0').filter(|file| !file.is_empty() && !file.ends_with('/')).collect();
            if found.is_empty() {
                return Err(Error::invalid(format!(
                    "No untracked file matches `{pattern}`. Take it off the list: tracked files come with the branch."
                )));
            }
            files.extend(found.into_iter().map(str::to_owned));
        }
        limits::check_count("files to copy", files.len(), MAX_FILES)?;
        Ok(files.into_iter().collect())
    }

    fn spec_of(&self, pattern: &str) -> Result<String> {
        if pattern.trim().is_empty() || pattern.contains('\0') {
            return Err(Error::invalid("Each entry in `copy` must be a path or a glob."));
        }
        let outside = || Error::invalid(format!("`{pattern}` is outside the repository, so it cannot be copied."));
        let whole = self.top.join(&self.folder).join(pattern);
        let mut parts = Vec::new();
        for part in
            whole.strip_prefix(&self.top).ok().filter(|_| !pattern.starts_with("~/")).ok_or_else(outside)?.components()
        {
            match part {
                Component::ParentDir => drop(parts.pop().ok_or_else(outside)?),
                _ => parts.push(part.as_os_str().to_string_lossy()),
            }
        }
        Ok(format!(":(glob){}", parts.join("/")))
    }
}

/// Returns those that were copied. What the branch has of its own is left as it is.
pub(super) fn copy_files(from: &Path, to: &Path, files: Vec<String>) -> Result<Vec<String>> {
    let mut copied = Vec::new();
    for file in files {
        let target = to.join(&file);
        // The branch may have a link where the workspace has a folder.
        if target.symlink_metadata().is_err() && canonical(&target) == target {
            copy(&from.join(&file), &target).map_err(|error| Error::internal(format_args!("copy {file}"), error))?;
            copied.push(file);
        }
    }
    Ok(copied)
}

/// A link stays a link, so that one which a sandbox planted shows it nothing new.
fn copy(source: &Path, target: &Path) -> io::Result<()> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    match source.read_link() {
        #[cfg(unix)]
        Ok(link) => std::os::unix::fs::symlink(link, target),
        _ => fs::copy(source, target).map(drop),
    }
}

/// Whether the worktree's copy says nothing that the workspace's does not.
pub(super) fn is_same(original: &Path, copy: &Path) -> bool {
    match original.symlink_metadata().ok().zip(copy.symlink_metadata().ok()) {
        Some((a, b)) if a.is_file() && b.is_file() && a.len() == b.len() => {
            fs::read(original).is_ok_and(|bytes| fs::read(copy).is_ok_and(|other| bytes == other))
        }
        _ => original.read_link().is_ok_and(|link| copy.read_link().is_ok_and(|other| link == other)),
    }
}
