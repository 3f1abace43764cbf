//! Decides which MCP servers, language servers and users' tools may run, and keeps the servers.
//!
//! A server outlives a call and serves every agent in its tree, so it has no sandbox and a confined agent never gets
//! it. A user's tool runs once for one agent, in that agent's sandbox.

mod definitions;
mod languages;
mod launching;
mod mcp;
mod trust;
mod user_tools;

use std::path::Path;
use std::sync::Arc;

pub(crate) use definitions::check_definition;
pub(crate) use languages::{Language, Start};
use parking_lot::Mutex;
use patchbay_extensions::definitions::ToolDefinition;
use patchbay_extensions::{Health, Host};
use patchbay_model::api::{ExtensionKind, ExtensionState, ExtensionTool};
use patchbay_model::{EventBody, NodeId};

use self::definitions::Definitions;
use crate::Engine;

#[derive(Default)]
pub(crate) struct Extensions {
    /// As the files were at the last look.
    definitions: Mutex<Option<Arc<Definitions>>>,
    /// The stored digest of what the human has trusted.
    trusted: Mutex<Option<String>>,
    mcp: mcp::Servers,
    languages: languages::Languages,
}

impl Extensions {
    pub fn new(trusted: Option<String>) -> Self {
        Self { trusted: Mutex::new(trusted), ..Self::default() }
    }
}

/// A tool that an agent can be offered.
pub(crate) struct Plugged {
    pub tool: ExtensionTool,
    pub target: Target,
}

pub(crate) enum Target {
    /// With the server's own name for the tool.
    Mcp(Arc<patchbay_extensions::mcp::Server>, String),
    Resources(Arc<patchbay_extensions::mcp::Server>),
    Own {
        definition: Arc<ToolDefinition>,
        is_workspaces: bool,
    },
}

impl Target {
    /// Whether both come of the same definition.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mcp(a, _), Self::Mcp(b, _)) | (Self::Resources(a), Self::Resources(b)) => Arc::ptr_eq(a, b),
            (Self::Own { definition: a, .. }, Self::Own { definition: b, .. }) => a.program == b.program,
            _ => false,
        }
    }
}

/// What is defined, and what of it may run, at one moment.
struct Current {
    definitions: Arc<Definitions>,
    is_trusted: bool,
}

impl Engine {
    /// Also ends the servers that should no longer run.
    fn current_extensions(&self) -> Current {
        let definitions = self.definitions();
        let is_trusted = self.extensions.trusted.lock().as_ref() == Some(&definitions.digest);
        let current = Current { definitions, is_trusted };
        self.end_unwanted_mcp_servers(&current);
        self.end_unwanted_language_servers(&current);
        current
    }

    /// The tools that an agent has in `tree` now. It starts the servers that are not running, and waits for none.
    pub(crate) fn plugged_tools(self: &Arc<Self>, agent: &NodeId, tree: &Path) -> Vec<Plugged> {
        let current = self.current_extensions();
        let mut all = user_tools::plugged(&current);
        all.extend(self.servers_of(agent, &current, tree).iter().flat_map(mcp::Running::tools));
        all
    }

    /// Waits, within bounds, until `plugged_tools` has all that it will.
    pub(crate) async fn settle_extensions(self: &Arc<Self>, agent: &NodeId, tree: &Path) {
        mcp::settle(&self.servers_of(agent, &self.current_extensions(), tree)).await;
    }

    fn servers_of(self: &Arc<Self>, agent: &NodeId, current: &Current, tree: &Path) -> Vec<mcp::Running> {
        let canvas = self.canvas();
        let settings = canvas.node(agent).ok().and_then(|node| node.agent()).filter(|_| self.gets_servers(agent));
        settings.map(|it| self.mcp_servers(current, tree, &it.mcp_off)).unwrap_or_default()
    }

    pub(crate) fn gets_servers(&self, agent: &NodeId) -> bool {
        self.canvas().node(agent).is_ok_and(|node| !node.is_confined())
    }

    fn has_tree(&self, tree: &Path) -> bool {
        tree == self.root || self.all_trees().iter().any(|it| patchbay_guard::canonical(it) == tree)
    }

    fn agents_without_servers(&self) -> Vec<NodeId> {
        let canvas = self.canvas();
        canvas.nodes.iter().filter(|it| it.is_builtin() && it.is_confined()).map(|it| it.id.clone()).collect()
    }

    fn host(self: &Arc<Self>, kind: ExtensionKind, name: &str) -> Host {
        let (engine, name) = (Arc::downgrade(self), name.to_owned());
        let on_change = Arc::new(move |status| {
            if let Some(engine) = engine.upgrade() {
                engine.events.publish(EventBody::Extension { kind, name: name.clone(), status });
            }
        });
        Host { tasks: self.tasks.clone(), closing: self.closing.clone(), on_change }
    }

    /// Adds how a server is doing to what is known from its definition.
    fn with_health(&self, state: ExtensionState, tree: &Path, health: Health) -> ExtensionState {
        let redactor = self.redactor();
        ExtensionState {
            status: health.status,
            problem: health.problem.map(|problem| redactor.redact(&problem).into_owned()),
            stderr: Some(redactor.redact(&health.stderr).into_owned()).filter(|it| !it.is_empty()),
            tree: (tree != self.root).then(|| tree.to_string_lossy().into_owned()),
            ..state
        }
    }
}
