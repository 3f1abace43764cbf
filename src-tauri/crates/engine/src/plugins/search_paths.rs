//! Keeps a plugin from finding its interpreter, programs or modules where agents work.

use std::env::{join_paths, split_paths};
use std::path::PathBuf;

use patchbay_guard::{canonical, links_on};
use patchbay_plugins::runner::Variables;

use crate::Engine;
use crate::workspace::holds_home;

/// Each is a list of folders from which code is loaded.
const SEARCHED: [&str; 7] =
    ["PATH", "PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];

impl Engine {
    /// Blocks. A shell with a project's virtual environment active would otherwise give every plugin its `python3`.
    pub(super) fn plugin_variables(&self) -> Variables {
        let (mut variables, mut trees) = (self.tool_variables(), self.known_trees());
        // The user's own programs are there.
        trees.retain(|tree| !holds_home(tree));
        let is_outside = |folder: &PathBuf| {
            let mut way = links_on(folder).into_iter().chain([canonical(folder)]);
            folder.is_absolute() && !way.any(|path| trees.iter().any(|tree| path.starts_with(tree)))
        };
        variables.retain(|name, value| {
            if !SEARCHED.iter().any(|searched| name.eq_ignore_ascii_case(searched)) {
                return true;
            }
            *value = join_paths(split_paths(value).filter(is_outside)).unwrap_or_default();
            // An empty list may mean the current folder.
            !value.is_empty()
        });
        variables
    }
}
