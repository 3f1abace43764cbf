//! A File: a path on disk, and the search that helps to choose one.

use std::path::{Path, PathBuf};

use patchbay_model::api::FileQuery;
use patchbay_model::{Actor, Error, Kind, NodeId, Result};

use crate::access::Access;
use crate::{Engine, blocking};

const SUGGESTIONS: usize = 50;
/// A search gives up after this many entries, so that a home folder opened as a workspace stays responsive.
const MAX_VISITED: usize = 100_000;

impl Engine {
    /// The file need not exist yet, but it must be able to.
    pub(super) fn check_document_path(&self, path: &str) -> Result<()> {
        let path = self.resolve(path);
        match path.exists() && !path.is_file() {
            true => Err(Error::invalid(format!("{} is a folder or a device, not a file.", path.display()))),
            false => Ok(()),
        }
    }

    /// Where a File or a Specification is.
    pub fn path_of(&self, node: &NodeId) -> Result<PathBuf> {
        let node = self.access(&Actor::Human, node.as_str(), &[Kind::File, Kind::Specification], Access::Read)?;
        Ok(self.resolve(node.settings.document_path().unwrap_or_default()))
    }

    pub(crate) async fn files_find(&self, FileQuery { query }: FileQuery) -> Result<Vec<String>> {
        let root = self.root.clone();
        blocking(move || Ok(find(&root, &query.to_lowercase()))).await
    }
}

/// Files that git does not ignore and whose path has every word of `query`, shortest first.
fn find(root: &Path, query: &str) -> Vec<String> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    let mut paths: Vec<_> = (walk.build().take(MAX_VISITED).flatten())
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned()))
        .filter(|path| {
            let path = path.to_lowercase();
            query.split_whitespace().all(|word| path.contains(word))
        })
        .collect();
    paths.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    paths.truncate(SUGGESTIONS);
    paths
}
