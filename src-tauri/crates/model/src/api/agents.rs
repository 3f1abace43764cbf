//! Agents: what is installed, how one connects, and what it last did.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Driver, NodeId};

/// An agent's MCP endpoint. It is valid until the app quits or the node is removed.
#[derive(Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
    /// The `patchbay` program, for a client that needs stdio. Absent if it is not installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bridge: Option<String>,
}

/// An agent CLI that Patchbay can host.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentCli {
    pub driver: Driver,
    pub name: String,
    pub installed: bool,
    /// A command that installs it.
    pub install: String,
}

/// The last thing an agent asked of its endpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AgentActivity {
    pub node: NodeId,
    pub at: DateTime<Utc>,
    /// Absent if it has only connected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}
