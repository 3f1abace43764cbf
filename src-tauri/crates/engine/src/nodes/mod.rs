//! What is particular to each kind of node: one module a kind.

mod agent;
mod file;
mod note;
mod schedule;
mod specification;
mod terminal;

pub(crate) use agent::{Agents, Hosted, keeps_own_shell};
use patchbay_model::{Driver, Node, NodeSettings, Result};
use patchbay_terminal::Launch;
pub(crate) use schedule::{Schedules, save_zones};
pub(crate) use specification::{AtWork, FrontMatter, SpecEdit, Specs, Verify, unclosed};
pub use specification::{Check, Headless};

use crate::Engine;
use crate::environment::check_interpreter;

impl Engine {
    /// Refuses settings that cannot work on this machine, before anything is stored.
    pub(crate) fn check_node(&self, node: &Node) -> Result<()> {
        match &node.settings {
            NodeSettings::Terminal(_) | NodeSettings::Agent(_) => self.launch(node).map(drop),
            NodeSettings::File { path } | NodeSettings::Specification { path } => self.check_document_path(path),
            NodeSettings::Schedule(schedule) => self.check_schedule(schedule),
            NodeSettings::Note { .. } | NodeSettings::Monitor { .. } => Ok(()),
        }
    }

    /// Waits for the login shell's `PATH`, if the node's program may need it.
    pub(crate) async fn prepare_launch(&self, node: &Node) {
        let needs_it = match &node.settings {
            NodeSettings::Terminal(it) => {
                it.shell.iter().any(|shell| self.environment.find(shell, &self.root).is_none())
                    || (it.durable && self.find_tmux().is_none())
            }
            NodeSettings::Agent(agent) => agent.driver != Driver::External,
            _ => false,
        };
        if needs_it {
            self.environment.load_login().await;
        }
    }

    /// How to start the node's process, if it has one.
    pub(crate) fn launch(&self, node: &Node) -> Result<Option<Launch>> {
        self.check_confinement(node)?;
        self.check_durability(node)?;
        let mut launch = match &node.settings {
            NodeSettings::Terminal(settings) => Some(self.terminal_launch(node, settings)?),
            NodeSettings::Agent(settings) => self.agent_launch(node, settings)?,
            _ => None,
        };
        self.enter_worktree(node, launch.as_mut())?;
        launch.iter().try_for_each(|launch| check_interpreter(&launch.program)).map(|()| launch)
    }
}
