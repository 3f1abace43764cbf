//! A node: its label, its box and its kind.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentSettings, Driver, MonitorSettings, NodeId, NodeSettings, Role};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Node {
    pub id: NodeId,
    pub label: String,
    #[serde(flatten)]
    pub geometry: Geometry,
    #[serde(flatten)]
    pub settings: NodeSettings,
}

impl Node {
    pub fn agent(&self) -> Option<&AgentSettings> {
        match &self.settings {
            NodeSettings::Agent(agent) => Some(agent),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kind {
        self.settings.kind()
    }

    /// Whether its settings ask for a sandbox. Its process may be from before they did.
    pub fn is_confined(&self) -> bool {
        match &self.settings {
            NodeSettings::Terminal(terminal) => terminal.confined,
            NodeSettings::Agent(agent) => agent.confined,
            _ => false,
        }
    }

    pub fn is_durable(&self) -> bool {
        matches!(&self.settings, NodeSettings::Terminal(terminal) if terminal.durable)
    }

    /// Whether changing it into `new` replaces its process at once.
    pub fn restarts_as(&self, new: &Self) -> bool {
        self.worktree() != new.worktree() || self.is_durable() != new.is_durable()
    }

    /// The path of the worktree that it works in, if that is not the workspace.
    pub fn worktree(&self) -> Option<&str> {
        match &self.settings {
            NodeSettings::Terminal(terminal) => terminal.worktree.as_deref(),
            NodeSettings::Agent(agent) => agent.worktree.as_deref(),
            _ => None,
        }
    }

    pub fn is_reviewer(&self) -> bool {
        matches!(&self.settings, NodeSettings::Agent(agent) if agent.role == Some(Role::Reviewer))
    }

    pub fn is_builtin(&self) -> bool {
        self.agent().is_some_and(|agent| agent.driver == Driver::Builtin)
    }

    /// Whether its conversations are stored here, and shown as a chat.
    pub fn is_chat(&self) -> bool {
        self.agent().is_some_and(|agent| matches!(agent.driver, Driver::Builtin | Driver::Acp | Driver::PiRpc))
    }

    /// Whether it is a chat with another's agent, which runs as a process of its own.
    pub fn has_program(&self) -> bool {
        self.is_chat() && !self.is_builtin()
    }

    pub fn monitor(&self) -> Option<&MonitorSettings> {
        if let NodeSettings::Monitor(monitor) = &self.settings { Some(monitor) } else { None }
    }

    pub fn is_external(&self) -> bool {
        matches!(&self.settings, NodeSettings::Agent(agent) if agent.driver == Driver::External)
    }
}

/// Names the node in a message: `Terminal "Build"`.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} \"{}\"", self.kind(), self.label)
    }
}

/// A node's box on the canvas, in CSS pixels at 100% zoom.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Geometry {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Terminal,
    Agent,
    File,
    Specification,
    Note,
    Schedule,
    Monitor,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
