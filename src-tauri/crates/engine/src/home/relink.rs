//! Gives a folder that was moved the canvas that it had at its old path.

use std::fs;
use std::path::{Path, PathBuf};

use patchbay_guard::canonical;
use patchbay_model::{Error, Result};
use patchbay_store::Store;

use super::{DATABASE, Home};

impl Home {
    /// A canvas that `to` already had is set aside in the data folder, not deleted.
    pub async fn relink(&self, from: &Path, to: &Path) -> Result<()> {
        let to = crate::resolve_folder(to)?;
        // The old path may by now be a link to the new one.
        let given: PathBuf = std::path::absolute(from).unwrap_or_default().components().collect();
        let known =
            [canonical(&given), given].into_iter().rfind(|it| self.workspace_directory(it).join(DATABASE).exists());
        let from = known.ok_or_else(|| Error::not_found(format!("No canvas is kept for {}.", from.display())))?;
        if from == to {
            return Ok(());
        }
        let (old, new) = (self.claim_workspace(&from)?, self.claim_workspace(&to)?);

        let store = Store::open(&old.database).await?;
        let moved = move_paths(&store, &from, &to).await;
        store.close().await;
        moved?;

        let (source, target) = (self.workspace_directory(&from), self.workspace_directory(&to));
        let aside = target.with_added_extension(chrono::Utc::now().format("replaced-%Y%m%d-%H%M%S%3f").to_string());
        let had_canvas = new.database.exists();
        self.end_durable_processes(&target);
        // Windows cannot rename a folder in which a file is open.
        let _locks = (!cfg!(windows)).then_some((old, new));
        let cleared = if had_canvas { fs::rename(&target, aside) } else { fs::remove_dir_all(&target) };
        cleared.and_then(|()| fs::rename(source, target)).map_err(|error| Error::internal("move the canvas", error))?;
        self.change_recent(Some(&from), &to);
        Ok(())
    }
}

/// Relative paths need nothing.
async fn move_paths(store: &Store, from: &Path, to: &Path) -> Result<()> {
    let before = store.canvas().await?;
    let mut after = before.clone();
    let move_one = |path: &mut String| {
        if let Ok(rest) = Path::new(path).strip_prefix(from) {
            *path = to.join(rest).to_string_lossy().into_owned();
        }
    };
    for node in &mut after.nodes {
        node.settings.paths_mut().into_iter().for_each(move_one);
        node.settings.words_mut().iter_mut().for_each(move_one);
    }
    store.move_paths(&from.to_string_lossy(), &to.to_string_lossy()).await?;
    store.apply(&before.diff(&after), Default::default()).await
}
