//! An Agent: its token, and what is known of it while the app runs.

mod conversations;
mod launch;
mod reach;
mod status;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use launch::{Hosted, keeps_own_shell};
use parking_lot::Mutex;
use patchbay_model::api::{AgentActivity, AgentState, AgentStatus, Allowance, Empty, Endpoint, NodeRef};
use patchbay_model::{Activity, Actor, EventBody, Kind, Node, NodeId, Result};
use patchbay_store::SavedConversation;
use tokio::sync::Notify;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::access::Access;
use crate::documents::Seen;
use crate::{Engine, Secret};

/// Sooner than this, a second Esc is read as part of one sequence.
const BETWEEN_KEYS: Duration = Duration::from_millis(300);

/// What is known of each agent for as long as the app runs. None of it is stored.
#[derive(Default)]
pub(crate) struct Agents {
    known: Mutex<HashMap<NodeId, Agent>>,
    /// Held from reading a status to publishing the next.
    refreshing: Mutex<()>,
    /// Held while a conversation is saved or forgotten.
    conversing: tokio::sync::Mutex<()>,
}

struct Agent {
    token: Secret,
    activity: Option<AgentActivity>,
    seen: Seen,
    /// What the human has allowed for this conversation.
    allowances: Vec<Allowance>,
    status: AgentStatus,
    followed: status::Followed,
    has_conversation: bool,
    /// For a node that is being added as a fork.
    fork_of: Option<SavedConversation>,
    /// Has the task that follows it look again.
    wake: Arc<Notify>,
    /// Ends that task.
    following: Option<DropGuard>,
}

impl Agents {
    fn with<T>(&self, id: &NodeId, use_it: impl FnOnce(&mut Agent) -> T) -> T {
        let new = || Agent {
            token: Secret::generate(),
            activity: None,
            seen: Seen::default(),
            allowances: Vec::new(),
            status: status::starting(id),
            followed: Default::default(),
            has_conversation: false,
            fork_of: None,
            wake: Arc::default(),
            following: None,
        };
        use_it(self.known.lock().entry(id.clone()).or_insert_with(new))
    }

    fn token(&self, id: &NodeId) -> Secret {
        self.with(id, |agent| agent.token.clone())
    }

    pub fn state(&self, id: &NodeId) -> AgentState {
        self.known.lock().get(id).map_or(AgentState::Unknown, |agent| agent.status.state)
    }

    /// `None` if it has reported no turn.
    pub fn turn_began_at(&self, id: &NodeId) -> Option<chrono::DateTime<chrono::Utc>> {
        self.known.lock().get(id)?.followed.turn_began_at
    }

    pub fn wake(&self, id: &NodeId) {
        self.known.lock().get(id).into_iter().for_each(|agent| agent.wake.notify_one());
    }

    pub fn has_connected(&self, id: &NodeId) -> bool {
        self.known.lock().get(id).is_some_and(|agent| agent.activity.is_some())
    }

    pub fn allowances(&self, id: &NodeId) -> Vec<Allowance> {
        self.known.lock().get(id).map(|agent| agent.allowances.clone()).unwrap_or_default()
    }

    pub fn allow(&self, id: &NodeId, allowances: &[Allowance]) {
        self.with(id, |agent| agent.allowances.extend_from_slice(allowances));
    }

    pub fn end_conversation(&self, id: &NodeId) {
        self.known.lock().get_mut(id).into_iter().for_each(|agent| agent.allowances.clear());
    }

    pub fn set_has_conversation(&self, id: &NodeId, has_one: bool) {
        self.with(id, |agent| agent.has_conversation = has_one);
        self.wake(id);
    }

    pub fn forget(&self, id: &NodeId) {
        self.known.lock().remove(id);
    }
}

impl Engine {
    /// The agent that a token belongs to.
    pub fn authenticate_agent(&self, token: &str) -> Option<NodeId> {
        let id =
            self.agents.known.lock().iter().find(|(_, agent)| agent.token.matches(token)).map(|(id, _)| id.clone())?;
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
        if let Some(hosted) = self.canvas().node(id).ok().and_then(|node| self.hosted(node)) {
            hosted.connected_at.get_or_init(Instant::now);
        }
        self.agents.wake(id);
    }

    /// Has each agent followed, and looked at again: any wire may change what its next launch would be.
    pub(crate) fn follow_agents(self: &Arc<Self>) {
        self.wake_couriers();
        for node @ Node { id, .. } in self.canvas().nodes.iter().filter(|node| node.kind() == Kind::Agent) {
            self.agents.with(id, |agent| {
                if agent.following.is_none() && node.is_external() {
                    // It has no start to tell of.
                    agent.status.state = AgentState::Unknown;
                }
                agent.wake.notify_one();
                agent.following.get_or_insert_with(|| {
                    let (removed, following) = (CancellationToken::new(), self.clone().follow_agent(id.clone()));
                    let following = removed.clone().run_until_cancelled_owned(following);
                    self.spawn_until_closed(async { following.await.unwrap_or_default() });
                    removed.drop_guard()
                });
            });
        }
    }

    /// An external agent counts from when it first connects, since nothing tells of its end.
    pub(crate) fn is_running(&self, agent: &Node) -> bool {
        match self.known_pty(agent) {
            Ok(pty) => !pty.terminal.has_ended(),
            // What its tools left running can write between turns.
            Err(_) if agent.is_chat() => {
                self.chats.is_working(&agent.id) || !self.children.sandboxes(Some(&agent.id)).is_empty()
            }
            Err(_) => self.agents.has_connected(&agent.id),
        }
    }

    /// Stops its turn: a hosted CLI's, by pressing its own key for that. Another program gets Esc, if it says that it is in one.
    pub(crate) fn interrupt_turn(&self, node: &Node) {
        self.chats.abort(&node.id);
        let Some((agent, pty)) = node.agent().zip(self.known_pty(node).ok()) else { return };
        let keys = match (patchbay_agent::cli(agent.driver), pty.terminal.tui().and_then(|tui| tui.activity)) {
            (_, Some(Activity::Idle | Activity::Failed)) | (None, None) => return,
            (cli, _) => cli.map_or(&["\x1b"][..], |cli| cli.interrupt),
        };
        self.spawn_until_closed(async move {
            for key in keys {
                // One that is not running has no turn.
                let _ = pty.terminal.input(key.as_bytes().to_vec());
                tokio::time::sleep(BETWEEN_KEYS).await;
            }
        });
    }

    pub(crate) async fn agents_activity(&self, _: Empty) -> Result<Vec<AgentActivity>> {
        Ok(self.agents.known.lock().values().filter_map(|agent| agent.activity.clone()).collect())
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
