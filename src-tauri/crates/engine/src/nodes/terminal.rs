//! A Terminal: the user's shell, with the variables of its wires.

use std::collections::BTreeMap;
use std::path::PathBuf;

use patchbay_model::{Error, Node, NodeId, NodeSettings, Result, TerminalSettings};
use patchbay_terminal::Launch;

use crate::Engine;

impl Engine {
    pub(super) fn terminal_launch(&self, node: &Node, settings: &TerminalSettings) -> Result<Launch> {
        let program = match &settings.shell {
            Some(shell) => self.environment.find(shell, &self.root).ok_or_else(|| {
                Error::invalid(format!("The shell `{shell}` was not found. Install it, or give a program's full path."))
            }),
            None => (self.environment.default_shell(&self.root))
                .ok_or_else(|| Error::invalid("No shell was found. Set SHELL, or give the Terminal a `shell`.")),
        }?;
        let cwd = self.directory_of(node, settings);
        if !cwd.is_dir() && node.worktree().is_none() {
            return Err(Error::invalid(format!(
                "The shell cannot start in {}: there is no such folder.",
                cwd.display()
            )));
        }
        Ok(Launch::new(program, Vec::new(), cwd, self.environment.variables()))
    }

    fn directory_of(&self, node: &Node, settings: &TerminalSettings) -> PathBuf {
        settings.cwd.as_ref().map_or_else(|| self.tree_of(node), |cwd| self.directory_in_tree(node, self.resolve(cwd)))
    }

    /// Where a Terminal's settings say to start.
    pub(crate) fn terminal_directory(&self, node: &Node) -> Option<PathBuf> {
        let NodeSettings::Terminal(settings) = &node.settings else { return None };
        Some(self.directory_of(node, settings))
    }

    /// The variables that the Terminal's wires call for now.
    pub(crate) fn wired_variables(&self, terminal: &NodeId) -> BTreeMap<String, PathBuf> {
        let canvas = self.canvas();
        canvas.variables_of(terminal).into_iter().map(|(name, path)| (name.to_owned(), self.resolve(path))).collect()
    }
}
