//! The human's grants, and what becomes of an agent that finds a Terminal busy.

use patchbay_model::api::{Empty, EndLeftovers, Grant};
use patchbay_model::{Actor, Error, Kind, Node, NodeId, Reach, Result};

use super::Pty;
use crate::access::Access;
use crate::{Engine, blocking};

impl Engine {
    fn may_drive(&self, agent: &Actor, terminal: &NodeId) -> Result<Node> {
        self.access(agent, terminal.as_str(), &[Kind::Terminal], Access::Write)
    }

    /// The other Terminals in which the agent could run a command now.
    fn free_terminals(&self, agent: &Actor, except: &NodeId) -> Vec<Node> {
        let (Actor::Node(id), canvas) = (agent, self.canvas()) else { return Vec::new() };
        let reach = Reach::of(&canvas, id);
        let terminals = reach.nodes().filter(|node| node.kind() == Kind::Terminal && node.id != *except);
        terminals
            .filter_map(|node| self.may_drive(agent, &node.id).ok())
            .filter(|it| self.is_free_for(agent, it))
            .collect()
    }

    pub(crate) fn is_free_for(&self, agent: &Actor, terminal: &Node) -> bool {
        self.known_pty(terminal).is_ok_and(|pty| !pty.begun.is_cancelled() || pty.terminal.is_free_for(agent))
    }

    pub(super) fn wants_another_terminal(&self, agent: &Actor, pty: &Pty) -> bool {
        self.may_drive(agent, &pty.node).is_ok()
            && !pty.terminal.is_free_for(agent)
            && self.free_terminals(agent, &pty.node).is_empty()
    }

    /// Adds to a `busy` where else the agent could go. With nowhere, the human is offered another Terminal for it.
    pub(crate) fn turn_away(&self, agent: &Actor, pty: &Pty, busy: Error) -> Error {
        let free: Vec<_> =
            self.free_terminals(agent, &pty.node).iter().map(|it| format!("{it} (id {})", it.id)).collect();
        if !free.is_empty() {
            return Error::new(busy.code, format!("{busy} Free now: {}.", free.join(", ")));
        }
        let mut turned_away = pty.turned_away.lock();
        if !turned_away.contains(agent) {
            turned_away.push(agent.clone());
        }
        pty.refresh.notify_one();
        Error::new(busy.code, format!("{busy} No other Terminal in reach is free; the human is offered to add one."))
    }

    /// A grant ends with the agent's right to write, and does not come back with it.
    pub(crate) fn end_lapsed_grants(&self) {
        for pty in self.ptys.all() {
            pty.terminal.retain_grants(|agent| self.may_drive(&Actor::Node(agent.clone()), &pty.node).is_ok());
        }
    }

    pub(crate) async fn pty_grant(&self, Grant { node, agent, pid }: Grant) -> Result<Empty> {
        let pty = self.humans_pty(&node).await?;
        let grantee = self.access(&Actor::Human, agent.as_str(), &[Kind::Agent], Access::Read)?;
        self.may_drive(&Actor::Node(agent.clone()), &node)
            .map_err(|_| Error::invalid(format!("{grantee} needs a wire to this Terminal that is not read-only.")))?;
        pty.terminal.grant(agent.clone(), pid).await?;
        self.end_lapsed_grants();
        tracing::info!(%node, %agent, "granted");
        Ok(Empty {})
    }

    pub(crate) async fn pty_revoke(&self, Grant { node, agent, .. }: Grant) -> Result<Empty> {
        let pty = self.humans_pty(&node).await?;
        pty.terminal.retain_grants(|granted| *granted != agent);
        pty.refresh.notify_one();
        Ok(Empty {})
    }

    pub(crate) async fn pty_end_leftovers(&self, EndLeftovers { node, pid }: EndLeftovers) -> Result<Empty> {
        let pty = self.humans_pty(&node).await?;
        blocking(move || pty.terminal.end_leftovers(pid).map(|()| Empty {})).await
    }
}
