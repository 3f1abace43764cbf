//! Finds files by their names, and a file that has been moved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher};
use parking_lot::Mutex;
use patchbay_model::Result;
use patchbay_model::api::{FileQuery, NodeRef};

use super::{relative, walk};
use crate::{Engine, blocking};

const SUGGESTIONS: usize = 50;
/// A walk gives up after this many entries, so that a home folder opened as a workspace stays responsive.
const MAX_VISITED: usize = 500_000;
/// A list of names is used for this many times as long as it took to make. A small tree's is then always fresh.
const REUSE: u32 = 20;

#[derive(Default)]
pub(super) struct Cache(Mutex<Option<Listing>>);

struct Listing {
    tree: PathBuf,
    paths: Arc<Vec<String>>,
    stale_at: Instant,
}

fn list(root: &Path) -> Vec<String> {
    let files = walk(root, root)
        .build()
        .take(MAX_VISITED)
        .flatten()
        .filter(|it| it.file_type().is_some_and(|kind| !kind.is_dir()));
    let mut paths: Vec<_> = files.filter_map(|entry| relative(entry.path(), root)).collect();
    paths.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    paths
}

impl Engine {
    /// Shortest first.
    fn file_names(&self, tree: PathBuf) -> Arc<Vec<String>> {
        let (mut cache, start) = (self.files.names.0.lock(), Instant::now());
        cache.take_if(|it| it.stale_at <= start || it.tree != tree);
        let listing = cache.get_or_insert_with(|| {
            let paths = list(&tree).into();
            Listing { tree, paths, stale_at: Instant::now() + start.elapsed() * REUSE }
        });
        listing.paths.clone()
    }

    pub(crate) async fn files_find(
        self: &Arc<Self>,
        FileQuery { query, fuzzy, node }: FileQuery,
    ) -> Result<Vec<String>> {
        let node = node.map(|id| self.canvas().node(&id).cloned()).transpose()?;
        let (engine, tree) = (self.clone(), node.map_or_else(|| self.root.clone(), |it| self.tree_of(&it)));
        blocking(move || {
            if fuzzy == Some(true) {
                let (names, mut matcher) = (engine.file_names(tree), Matcher::new(Config::DEFAULT.match_paths()));
                let pattern = Pattern::new(&query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
                let best = pattern.match_list(names.iter(), &mut matcher).into_iter().take(SUGGESTIONS);
                return Ok(best.map(|(path, _)| path.clone()).collect());
            }
            let query = query.to_lowercase();
            let has_all = |path: String| query.split_whitespace().all(|word| path.contains(word));
            Ok(list(&tree).into_iter().filter(|path| has_all(path.to_lowercase())).take(SUGGESTIONS).collect())
        })
        .await
    }

    /// Moving a file keeps its length and time, so those that have them come first, and then those with its name.
    pub(crate) async fn documents_find_moved(&self, NodeRef { node }: NodeRef) -> Result<Vec<String>> {
        let (gone, last_seen, root) = (self.path_of(&node)?, self.watcher.last_seen(&node), self.root.clone());
        blocking(move || {
            let rank = |path: String| {
                let file = root.join(&path);
                let is_same = last_seen.is_some() && crate::documents::length_and_time(&file) == last_seen;
                let is_namesake = file.file_name() == gone.file_name();
                ((is_same || is_namesake) && file != gone).then_some((!is_same, !is_namesake, path))
            };
            let mut found: Vec<_> = list(&root).into_iter().filter_map(rank).collect();
            found.sort();
            Ok(found.into_iter().take(5).map(|(.., path)| path).collect())
        })
        .await
    }
}
