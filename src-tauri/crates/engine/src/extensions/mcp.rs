//! The running MCP servers. Each starts when its tools are first wanted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use patchbay_extensions::definitions::{McpDefinition, Transport, Variables};
use patchbay_extensions::mcp::{Remote, Server, Way};
use patchbay_extensions::names;
use patchbay_model::api::{Empty, ExtensionKind, ExtensionRef, ExtensionStatus, ExtensionTool, McpServer};
use patchbay_model::{Code, Error, EventBody, Result};
use serde_json::json;

use super::definitions::Defined;
use super::launching::Role;
use super::{Current, Plugged, Target};
use crate::Engine;

/// A server that takes longer joins a later request.
const START_WAIT: Duration = Duration::from_secs(10);
/// What stands for a server's resources in `read_only`.
const RESOURCES: &str = "resources";

#[derive(Default)]
pub(super) struct Servers(Mutex<Vec<Running>>);

#[derive(Clone)]
pub(super) struct Running {
    name: String,
    tree: PathBuf,
    is_workspaces: bool,
    definition: Arc<McpDefinition>,
    server: Arc<Server>,
}

impl Running {
    fn is_of(&self, defined: &Defined<McpDefinition>, is_trusted: bool) -> bool {
        (&self.name, self.is_workspaces) == (&defined.name, defined.is_workspaces)
            && defined.usable(is_trusted) == Some(&self.definition)
    }

    pub fn tools(&self) -> Vec<Plugged> {
        let (catalogue, read_only) = (self.server.catalogue(), &self.definition.read_only);
        let tools = catalogue.tools.iter().map(|it| Plugged {
            tool: ExtensionTool {
                name: names::of_tool(&self.name, &it.name),
                description: it.description.clone(),
                schema: it.schema.clone(),
                read_only: read_only.covers(&it.name),
            },
            target: Target::Mcp(self.server.clone(), it.name.clone()),
        });
        let resources = catalogue.has_resources.then(|| Plugged {
            tool: ExtensionTool {
                name: names::of_resources(&self.name),
                description: format!("Reads a resource of the server {}, or without `uri` lists them.", self.name),
                schema: json!({"type": "object", "properties": {"uri": {"type": "string"}}}),
                read_only: read_only.covers(RESOURCES),
            },
            target: Target::Resources(self.server.clone()),
        });
        let mut all: Vec<_> = tools.chain(resources).collect();
        // The same order each time keeps the provider's cache of the prompt.
        all.sort_by(|a, b| a.tool.name.cmp(&b.tool.name));
        all.dedup_by(|a, b| a.tool.name == b.tool.name);
        all
    }
}

pub(super) async fn settle(servers: &[Running]) {
    join_all(servers.iter().map(|it| it.server.settle(START_WAIT))).await;
}

impl Engine {
    pub(super) fn mcp_servers(self: &Arc<Self>, current: &Current, tree: &Path, except: &[String]) -> Vec<Running> {
        let mut running = self.extensions.mcp.0.lock();
        let find_or_start = |defined: &Defined<McpDefinition>| {
            let definition = defined.usable(current.is_trusted)?;
            let is_for_tree = definition.transport.names_tree()
                || (defined.is_workspaces && matches!(definition.transport, Transport::Stdio(_)));
            let tree = if is_for_tree { tree } else { &self.root };
            if let Some(found) = running.iter().find(|it| it.tree == tree && it.is_of(defined, current.is_trusted)) {
                return Some(found.clone());
            }
            let way = self.way_to(definition, defined.is_workspaces, tree);
            running.push(Running {
                name: defined.name.clone(),
                tree: tree.to_owned(),
                is_workspaces: defined.is_workspaces,
                definition: definition.clone(),
                server: Arc::new(Server::start(way, definition.timeout, self.host(ExtensionKind::Mcp, &defined.name))),
            });
            running.last().cloned()
        };
        current.definitions.mcp.iter().filter(|it| !except.contains(&it.name)).filter_map(find_or_start).collect()
    }

    fn way_to(self: &Arc<Self>, definition: &McpDefinition, is_workspaces: bool, tree: &Path) -> Way {
        let endpoint = match &definition.transport {
            Transport::Stdio(program) => {
                return Way::Stdio(self.spawner(
                    program,
                    if is_workspaces { Role::Workspaces } else { Role::UsersServer },
                    tree,
                ));
            }
            Transport::Http(endpoint) => endpoint.clone(),
        };
        let (engine, tree) = (self.clone(), tree.to_owned());
        Way::Http(Box::new(move || {
            let (engine, endpoint, tree) = (engine.clone(), endpoint.clone(), tree.clone());
            Box::pin(async move {
                let endpoint = Variables { environment: &engine.variables_for_extensions().await, tree: &tree }
                    .endpoint(&endpoint)?;
                Remote::new(&endpoint.url, &endpoint.headers, patchbay_providers::http::client_for)
            })
        }))
    }

    pub(super) fn end_unwanted_mcp_servers(&self, Current { definitions, is_trusted }: &Current) {
        let mut running = self.extensions.mcp.0.lock();
        let is_unwanted = |it: &mut Running| {
            !definitions.mcp.iter().any(|defined| it.is_of(defined, *is_trusted)) || !self.has_tree(&it.tree)
        };
        for Running { name, server, .. } in running.extract_if(.., is_unwanted) {
            server.stop();
            let defined = definitions.mcp.iter().find(|it| it.name == name);
            let status = defined.map_or(ExtensionStatus::Disabled, |it| it.state(*is_trusted).status);
            self.events.publish(EventBody::Extension { kind: ExtensionKind::Mcp, name, status });
        }
    }

    /// Starts the servers that may run, since only they know their tools.
    pub(crate) async fn mcp_list(self: &Arc<Self>, _: Empty) -> Result<Vec<McpServer>> {
        let current = self.current_extensions();
        settle(&self.mcp_servers(&current, &self.root, &[])).await;
        let (running, withheld_from) = (self.extensions.mcp.0.lock().clone(), self.agents_without_servers());
        let mut all = Vec::new();
        for defined in &current.definitions.mcp {
            let (state, before) = (defined.state(current.is_trusted), all.len());
            all.extend(running.iter().filter(|it| it.is_of(defined, current.is_trusted)).map(|it| McpServer {
                state: self.with_health(state.clone(), &it.tree, it.server.health()),
                tools: it.tools().into_iter().map(|it| it.tool).collect(),
                withheld_from: withheld_from.clone(),
            }));
            if all.len() == before {
                all.push(McpServer { state, tools: Vec::new(), withheld_from: withheld_from.clone() });
            }
        }
        Ok(all)
    }

    pub(crate) async fn mcp_reconnect(self: &Arc<Self>, ExtensionRef { name }: ExtensionRef) -> Result<Vec<McpServer>> {
        let current = self.current_extensions();
        let defined = current.definitions.mcp.iter().find(|it| it.name == name);
        let state = defined
            .ok_or_else(|| Error::not_found(format!("There is no MCP server \"{name}\".")))?
            .state(current.is_trusted);
        match state.status {
            ExtensionStatus::Untrusted => {
                return Err(Error::new(Code::Denied, format!("The workspace defines \"{name}\". Trust it first.")));
            }
            ExtensionStatus::Disabled => return Err(Error::invalid(format!("\"{name}\" has `enabled = false`."))),
            _ => state.problem.map_or(Ok(()), |problem| Err(Error::invalid(problem).within(&name)))?,
        }
        self.extensions.mcp.0.lock().extract_if(.., |it| it.name == name).for_each(|it| it.server.stop());
        self.mcp_list(Empty {}).await
    }
}
