//! Working trees: which one a folder belongs to, and a fingerprint of what it holds.

mod contents;
mod listing;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub(crate) use contents::Contents;
pub(crate) use listing::{is_well_before, os_name, read_exactly, settled_stamp, split, walk};
use parking_lot::Mutex;
use patchbay_guard::canonical;
use patchbay_model::Result;
use patchbay_model::api::Tree;

use crate::git::Git;
use crate::workspace::holds_home;

/// How many earlier states of a tree are kept, to say which files have changed since.
const KEPT_STATES: usize = 3;

pub(crate) struct Trees {
    workspace: PathBuf,
    git: Git,
    known: Mutex<HashMap<PathBuf, Arc<Known>>>,
}

#[derive(Default)]
struct Known {
    /// With when the look began.
    latest: tokio::sync::Mutex<Option<(Instant, Arc<Contents>)>>,
    /// Those that evidence was last given for.
    proven: Mutex<Vec<Arc<Contents>>>,
    watch: watch::Watch,
}

impl Trees {
    pub fn new(workspace: PathBuf, git: Git) -> Self {
        Self { workspace, git, known: Mutex::default() }
    }

    fn known(&self, root: &Path) -> Arc<Known> {
        self.known.lock().entry(root.to_owned()).or_default().clone()
    }

    /// The repository that holds `folder`, or else the workspace, or else the folder itself.
    pub async fn root_of(&self, folder: &Path) -> PathBuf {
        let folder = canonical(folder);
        let least = if folder.starts_with(&self.workspace) { &self.workspace } else { &folder };
        let Some(repository) = folder.ancestors().find(|it| it.join(".git").exists()) else { return least.clone() };
        if repository.starts_with(least) {
            return repository.to_owned();
        }
        // One that keeps a home folder's settings, or that ignores this folder, says nothing of the work in it.
        let ignores_it = async || self.git.text(least, &["check-ignore", "--quiet", "--no-index", "."]).await.is_some();
        if holds_home(repository) || ignores_it().await { least.clone() } else { repository.to_owned() }
    }

    /// As the tree is now. Callers that wait together share one look.
    pub async fn contents(&self, root: &Path) -> Result<Arc<Contents>> {
        let (known, asked, git, root) = (self.known(root), Instant::now(), self.git.clone(), root.to_owned());
        // The first look at a large tree is slow, and is not lost if the caller gives up.
        crate::to_end(async move {
            let mut latest = known.latest.lock().await;
            if let Some((_, contents)) = latest.as_ref().filter(|(began, _)| *began > asked) {
                return Ok(contents.clone());
            }
            let (began, earlier) = (Instant::now(), latest.as_ref().map(|(_, contents)| contents.clone()));
            let contents = Arc::new(Contents::read(&git, &root, earlier).await?);
            *latest = Some((began, contents.clone()));
            Ok(contents)
        })
        .await
    }

    /// Names a state of a tree for evidence about the Specification in `spec`, and keeps it to compare with.
    pub async fn describe(&self, contents: &Arc<Contents>, spec: &Path) -> Tree {
        let root = contents.root();
        {
            let known = self.known(root);
            let mut proven = known.proven.lock();
            proven.retain(|kept| !kept.is_same_as(contents));
            proven.insert(0, contents.clone());
            proven.truncate(KEPT_STATES);
        }
        let (branch, commit) = match root.join(".git").exists() {
            true => tokio::join!(self.git.branch(root), self.git.commit(root, "HEAD")),
            false => (None, None),
        };
        Tree {
            path: crate::workspace::short_path(root, &self.workspace),
            fingerprint: contents.fingerprint(spec),
            branch,
            commit,
        }
    }

    /// Some of the files that differ from the state with this fingerprint, if that is still kept.
    pub fn changed_since(&self, fingerprint: &str, now: &Contents, spec: &Path) -> Vec<String> {
        let proven = self.known(now.root()).proven.lock().clone();
        let then = proven.iter().find(|kept| kept.fingerprint(spec) == fingerprint);
        then.map(|then| then.differences(now, spec)).unwrap_or_default()
    }
}
