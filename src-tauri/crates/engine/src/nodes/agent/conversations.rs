//! Remembers each CLI's conversation, so that a restart resumes it and a new node can fork it.

use std::sync::Arc;
use std::time::Duration;

use patchbay_agent::Said;
use patchbay_model::api::{AgentState, AgentStatus, Empty, NewSession, NodeRef, NoticeKind, PtyProcess};
use patchbay_model::{Actor, Change, Code, Error, Kind, NewNode, Node, NodeId, Result};
use patchbay_store::SavedConversation;
use tokio::time::Instant;

use super::status::notice;
use crate::access::Access;
use crate::ptys::Pty;
use crate::{Engine, blocking};

/// Within one state, the conversation is asked for no more often than this.
const PACE: Duration = Duration::from_secs(1);
const BESIDE: f64 = 48.0;

/// Follows one agent's conversations.
#[derive(Default)]
pub(super) struct Keeper {
    looked: Option<(AgentState, Instant)>,
}

impl Keeper {
    pub async fn look(&mut self, engine: &Arc<Engine>, pty: &Arc<Pty>, status: &AgentStatus) {
        if self.looked.is_some_and(|(state, at)| state == status.state && at.elapsed() < PACE) {
            return;
        }
        self.looked = Some((status.state, Instant::now()));
        engine.keep_conversation(pty).await;
        if status.state == AgentState::Exited
            && let Err(error) = engine.start_afresh_if_lost(pty).await
        {
            tracing::warn!(node = %status.node, %error);
        }
    }
}

impl Engine {
    pub(super) fn can_fork(&self, node: &Node) -> bool {
        match node.agent().and_then(|it| patchbay_agent::cli(it.driver)) {
            Some(cli) => cli.can_fork(),
            None => self.chat_status(node).can.clone,
        }
    }

    /// A CLI that no longer has the conversation fails at once.
    async fn start_afresh_if_lost(self: &Arc<Self>, pty: &Arc<Pty>) -> Result<()> {
        let id = &pty.node;
        let is_resumed = pty.hosted().is_some_and(|it| it.is_resumed);
        let has_failed = matches!(pty.terminal.status(id.clone()).process, PtyProcess::Exited { code: 1..128 });
        if is_resumed && has_failed && !self.agents.with(id, |it| it.followed.has_come_up) {
            // The saved one stays until the new one has a turn, in case something else was wrong.
            self.restart(pty.clone(), false).await?;
            self.tell_human(id, notice(NoticeKind::NotResumed));
        }
        Ok(())
    }

    /// Saves which conversation the terminal's CLI is in, if it runs one.
    pub(crate) async fn keep_conversation(&self, pty: &Pty) {
        if let Err(error) = self.save_conversation(pty).await {
            tracing::warn!(node = %pty.node, %error);
        }
    }

    async fn save_conversation(&self, pty: &Pty) -> Result<()> {
        let id = &pty.node;
        let Some(hosted) = pty.hosted() else { return Ok(()) };
        // A CLI keeps a conversation only once it has had a prompt.
        let Some((cli, tui)) = hosted.cli.zip(pty.terminal.tui().filter(|tui| tui.turns > 0)) else { return Ok(()) };
        let said = Said { title: tui.title, resume: tui.resume };
        let folder = hosted.folder.clone();
        let heard = blocking(move || Ok(hosted.witness.conversation(cli, &said))).await?;
        let Some(heard) = heard else { return Ok(()) };
        let conversation = Some(SavedConversation { driver: cli.driver, folder, id: heard, is_fork: false });
        let _keeping = self.agents.conversing.lock().await;
        let is_current = pty.terminal.tui().is_some_and(|now| now.generation == tui.generation);
        if is_current && self.store.conversation(id).await? != conversation {
            self.store.set_conversation(id, conversation.as_ref()).await?;
            self.agents.set_has_conversation(id, true);
        }
        Ok(())
    }

    /// What the node's next process should return to.
    pub(crate) async fn conversation_of(&self, id: &NodeId) -> Result<Option<SavedConversation>> {
        let Some(driver) = self.canvas().node(id)?.agent().map(|it| it.driver) else { return Ok(None) };
        if let Some(original) = self.agents.with(id, |it| it.fork_of.take()) {
            self.store.set_conversation(id, Some(&original)).await?;
        }
        let saved = self.store.conversation(id).await?.filter(|saved| saved.driver == driver);
        self.agents.with(id, |it| it.has_conversation = saved.is_some());
        Ok(saved)
    }

    /// Restarts the agent in a new conversation. The CLI still has the old one.
    pub(crate) async fn agents_reset(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        let agent = self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Write)?;
        if agent.is_chat() {
            self.messages_abort(NodeRef { node: node.clone() }).await?;
            return self.sessions_create(NewSession { node, plan: None }).await.map(|_| Empty {});
        }
        let pty = self.pty(&agent).await?;
        let _keeping = self.agents.conversing.lock().await;
        self.restart(pty, false).await?;
        self.store.set_conversation(&node, None).await?;
        self.agents.set_has_conversation(&node, false);
        Ok(Empty {})
    }

    /// Adds a node with a copy of the conversation, and the same settings, rules and wires.
    pub(crate) async fn agents_fork(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<NodeId> {
        let original = self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Write)?;
        if !self.can_fork(&original) {
            return Err(Error::unsupported(format!("The program of {original} cannot fork a conversation.")));
        }
        if let Ok(pty) = self.known_pty(&original) {
            self.keep_conversation(&pty).await;
        }
        let none =
            || Error::new(Code::Conflict, format!("{original} has no conversation yet. Give it a prompt first."));
        let conversation = self.conversation_of(&node).await?.ok_or_else(none)?;

        let (id, canvas, at) = (NodeId::generate(), self.canvas(), original.geometry);
        let is_taken = |x: f64| {
            let mut others = canvas.nodes.iter().map(|it| it.geometry);
            others.any(|it| {
                it.x < x + at.width && x < it.x + it.width && it.y < at.y + at.height && at.y < it.y + it.height
            })
        };
        let x = Some(at.x + at.width + BESIDE).filter(|x| !is_taken(*x));
        let labels = (1..).map(|n| match n {
            1 => format!("{:.180} fork", original.label),
            n => format!("{:.180} fork {n}", original.label),
        });
        let fork = NewNode {
            id: Some(id.clone()),
            label: labels.take(canvas.nodes.len() + 1).find(|label| canvas.nodes.iter().all(|it| it.label != *label)),
            x,
            y: x.map(|_| at.y),
            width: Some(at.width),
            height: Some(at.height),
            settings: original.settings.clone(),
        };
        let wires = canvas.wires_of(&node).filter(|(_, other)| other.kind() != Kind::Schedule);
        let wires = wires.map(|(wire, other)| Change::Connect {
            id: None,
            a: id.clone(),
            b: other.id.clone(),
            env: None,
            guardrail: wire.guardrail,
        });
        let changes = [Change::AddNode(fork)].into_iter().chain(wires).collect();
        if original.is_chat() {
            self.check_ability(&node, "fork a conversation", |can| can.clone)?;
            self.add_heir(changes, &id, &node).await?;
            self.inherit_cap(&id, &node).await?;
            return self.branch(&conversation.id.as_str().into(), None, Some(&id)).await.map(|_| id);
        }
        self.agents.with(&id, |it| it.fork_of = Some(SavedConversation { is_fork: true, ..conversation }));
        self.add_heir(changes, &id, &node).await.inspect_err(|_| self.agents.forget(&id))?;
        Ok(id)
    }
}
