//! An Agent: its token, its launch, and what it last did.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_agent::{CLIS, Program, Session};
use patchbay_model::api::{AgentActivity, AgentCli, Allowance, Empty, Endpoint, NodeRef};
use patchbay_model::{Actor, AgentSettings, Error, EventBody, Kind, Node, NodeId, NodeSettings, Result};
use patchbay_terminal::Launch;

use crate::access::Access;
use crate::documents::Seen;
use crate::{Engine, Secret, tools};

/// Sooner than this, a second Esc is read as part of one sequence.
const BETWEEN_KEYS: Duration = Duration::from_millis(300);

/// What is known of each agent for as long as the app runs. None of it is stored.
#[derive(Default)]
pub(crate) struct Agents(Mutex<HashMap<NodeId, Agent>>);

struct Agent {
    token: Secret,
    activity: Option<AgentActivity>,
    seen: Seen,
    /// What the human has allowed for this conversation.
    allowances: Vec<Allowance>,
}

impl Agents {
    fn with<T>(&self, id: &NodeId, use_it: impl FnOnce(&mut Agent) -> T) -> T {
        let new = || Agent { token: Secret::generate(), activity: None, seen: Seen::default(), allowances: Vec::new() };
        use_it(self.0.lock().entry(id.clone()).or_insert_with(new))
    }

    fn token(&self, id: &NodeId) -> Secret {
        self.with(id, |agent| agent.token.clone())
    }

    pub fn has_connected(&self, id: &NodeId) -> bool {
        self.0.lock().get(id).is_some_and(|agent| agent.activity.is_some())
    }

    pub fn allowances(&self, id: &NodeId) -> Vec<Allowance> {
        self.0.lock().get(id).map(|agent| agent.allowances.clone()).unwrap_or_default()
    }

    pub fn allow(&self, id: &NodeId, allowances: &[Allowance]) {
        self.with(id, |agent| agent.allowances.extend_from_slice(allowances));
    }

    pub fn end_conversation(&self, id: &NodeId) {
        self.0.lock().get_mut(id).into_iter().for_each(|agent| agent.allowances.clear());
    }

    pub fn forget(&self, id: &NodeId) {
        self.0.lock().remove(id);
    }
}

impl Engine {
    /// The agent that a token belongs to.
    pub fn authenticate_agent(&self, token: &str) -> Option<NodeId> {
        let id = self.agents.0.lock().iter().find(|(_, agent)| agent.token.matches(token)).map(|(id, _)| id.clone())?;
        self.canvas().node(&id).is_ok_and(|node| node.kind() == Kind::Agent).then_some(id)
    }

    pub(crate) fn seen_by<T>(&self, agent: &NodeId, use_it: impl FnOnce(&mut Seen) -> T) -> T {
        self.agents.with(agent, |agent| use_it(&mut agent.seen))
    }

    /// Notes that an agent connected, or called `tool`.
    pub fn agent_was_active(&self, id: &NodeId, tool: Option<&str>) {
        let activity = AgentActivity { node: id.clone(), at: chrono::Utc::now(), tool: tool.map(str::to_owned) };
        self.agents.with(id, |agent| agent.activity = Some(activity.clone()));
        self.events.publish(EventBody::Agent { activity });
    }

    /// An external agent counts from when it first connects, since nothing tells of its end.
    pub(crate) fn is_running(&self, agent: &Node) -> bool {
        match self.known_pty(agent) {
            Ok(pty) => !pty.terminal.has_ended(),
            Err(_) => self.agents.has_connected(&agent.id),
        }
    }

    /// Presses each hosted CLI's own key for stopping its turn.
    pub(crate) fn interrupt_turns(&self) {
        for node in &self.canvas().nodes {
            let NodeSettings::Agent(agent) = &node.settings else { continue };
            let Some((cli, pty)) = patchbay_agent::cli(agent.driver).zip(self.known_pty(node).ok()) else { continue };
            self.spawn_until_closed(async move {
                for key in cli.interrupt {
                    // One that is not running has no turn.
                    let _ = pty.terminal.input(key.as_bytes().to_vec());
                    tokio::time::sleep(BETWEEN_KEYS).await;
                }
            });
        }
    }

    pub(super) fn agent_launch(&self, id: &NodeId, settings: &AgentSettings) -> Result<Option<Launch>> {
        let Some(Program { name, install }) = patchbay_agent::program(settings)? else { return Ok(None) };
        let program = self.environment.find(name, &self.root).ok_or_else(|| {
            let remedy =
                install.map_or("Install it, or give its full path".into(), |it| format!("Install it with `{it}`"));
            Error::invalid(format!("The program `{name}` was not found on PATH. {remedy}."))
        })?;
        let (token, tools) = (self.agents.token(id), tools::all());
        let reading_tools: Vec<_> = tools.iter().filter(|tool| tool.only_reads).map(|tool| tool.name).collect();
        let session = Session { settings, url: &self.mcp_url, token: token.reveal(), reading_tools: &reading_tools };
        let invocation = patchbay_agent::invocation(&session, self.environment.variables_with_login_path())?;
        let args = invocation.args.into_iter().map(Into::into).collect();
        Ok(Some(Launch::new(program, args, self.root.clone(), invocation.env)))
    }

    pub(crate) async fn agents_clis(&self, _: Empty) -> Result<Vec<AgentCli>> {
        self.environment.load_login_path().await;
        let describe = |cli: &patchbay_agent::Cli| AgentCli {
            driver: cli.driver,
            name: cli.driver.name().to_owned(),
            installed: self.environment.find(cli.program, &self.root).is_some(),
            install: cli.install.to_owned(),
        };
        Ok(CLIS.iter().map(describe).collect())
    }

    pub(crate) async fn agents_activity(&self, _: Empty) -> Result<Vec<AgentActivity>> {
        Ok(self.agents.0.lock().values().filter_map(|agent| agent.activity.clone()).collect())
    }

    pub(crate) async fn agents_endpoint(&self, NodeRef { node }: NodeRef) -> Result<Endpoint> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Read)?;
        let beside = std::env::current_exe().ok().map(|program| program.with_file_name("patchbay"));
        let bridge = beside.into_iter().chain(["patchbay".into()]).find_map(|it| self.environment.find(it, &self.root));
        Ok(Endpoint {
            url: self.mcp_url.clone(),
            token: self.agents.token(&node).reveal().to_owned(),
            bridge: bridge.map(|program| program.to_string_lossy().into_owned()),
        })
    }
}
