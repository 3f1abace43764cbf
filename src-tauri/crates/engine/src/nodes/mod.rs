//! What is particular to each kind of node: one module a kind.

mod agent;
mod file;
mod note;
mod specification;
mod terminal;

pub(crate) use agent::Agents;
use patchbay_model::{Driver, Error, Node, NodeSettings, Result};
use patchbay_terminal::Launch;
pub(crate) use specification::SpecEdit;

use crate::Engine;
use crate::environment::check_interpreter;

impl Engine {
    /// Refuses settings that cannot work on this machine, before anything is stored.
    pub(crate) fn check_node(&self, node: &Node) -> Result<()> {
        match &node.settings {
            NodeSettings::Terminal(_) | NodeSettings::Agent(_) => self.launch(node).map(drop),
            NodeSettings::File { path } | NodeSettings::Specification { path } => self.check_document_path(path),
            NodeSettings::Schedule { paused: false, .. } => {
                Err(Error::unsupported("This version keeps Schedules but does not run them, so one must stay paused."))
            }
            NodeSettings::Note { .. } | NodeSettings::Schedule { .. } | NodeSettings::Monitor { .. } => Ok(()),
        }
    }

    /// Waits for the login shell's `PATH`, if the node's program may need it.
    pub(crate) async fn prepare_launch(&self, node: &Node) {
        let needs_it = match &node.settings {
            NodeSettings::Terminal(it) => {
                it.shell.iter().any(|shell| self.environment.find(shell, &self.root).is_none())
            }
            NodeSettings::Agent(agent) => agent.driver != Driver::External,
            _ => false,
        };
        if needs_it {
            self.environment.load_login_path().await;
        }
    }

    /// How to start the node's process, if it has one.
    pub(crate) fn launch(&self, node: &Node) -> Result<Option<Launch>> {
        self.check_confinement(node)?;
        let launch = match &node.settings {
            NodeSettings::Terminal(settings) => Some(self.terminal_launch(settings)?),
            NodeSettings::Agent(settings) => self.agent_launch(&node.id, settings)?,
            _ => None,
        };
        launch.iter().try_for_each(|launch| check_interpreter(&launch.program)).map(|()| launch)
    }
}
