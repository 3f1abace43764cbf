//! The workspaces that were opened last.

use std::path::{Path, PathBuf};

use patchbay_model::api::RecentWorkspace;

use super::Home;
use crate::documents::replace_file;
use crate::workspace::folder_name;

const FILE: &str = "recent.json";
const KEPT: usize = 12;

impl Home {
    /// Most recent first.
    pub fn recent(&self) -> Vec<RecentWorkspace> {
        let describe = |folder: PathBuf| RecentWorkspace {
            name: folder_name(&folder),
            exists: folder.is_dir(),
            path: folder.to_string_lossy().into_owned(),
        };
        self.recent_folders().into_iter().map(describe).collect()
    }

    pub(crate) fn recent_folders(&self) -> Vec<PathBuf> {
        std::fs::read(self.data_path(FILE)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// Puts `root` first, and drops `gone`. The list is a convenience, so a failure to write it stops nothing.
    pub(crate) fn change_recent(&self, gone: Option<&Path>, root: &Path) {
        let others =
            self.recent_folders().into_iter().filter(|folder| folder != root && Some(folder.as_path()) != gone);
        let folders: Vec<_> = std::iter::once(root.to_owned()).chain(others).take(KEPT).collect();
        let json = serde_json::to_vec_pretty(&folders).map_err(std::io::Error::from);
        if let Err(error) = json.and_then(|json| replace_file(&self.data_path(FILE), &json)) {
            tracing::warn!(%error, "the list of recent workspaces could not be saved");
        }
    }
}
