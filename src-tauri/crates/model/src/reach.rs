//! What one agent can reach, and what its guardrails forbid.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::{Canvas, Code, Connection, Error, Guardrail, Kind, Node, NodeId, Result};

/// An agent's connected component at one moment. A Schedule reaches its target alone.
pub struct Reach<'a> {
    canvas: &'a Canvas,
    agent: &'a NodeId,
    is_reviewer: bool,
    members: HashSet<&'a NodeId>,
}

impl<'a> Reach<'a> {
    pub fn of(canvas: &'a Canvas, agent: &'a NodeId) -> Self {
        let actor = canvas.node(agent).ok();
        let is_schedule = actor.is_some_and(|node| node.kind() == Kind::Schedule);
        let (mut neighbours, mut members) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for wire in canvas.connections.iter().filter(|wire| !is_schedule || wire.other(agent).is_some()) {
            neighbours.entry(&wire.a).or_default().push(&wire.b);
            neighbours.entry(&wire.b).or_default().push(&wire.a);
        }
        let mut frontier = vec![agent];
        while let Some(id) = frontier.pop() {
            if members.insert(id) {
                frontier.extend(neighbours.remove(id).unwrap_or_default());
            }
        }
        Self { canvas, agent, is_reviewer: actor.is_some_and(Node::is_reviewer), members }
    }

    /// The nodes in reach, the agent among them.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.canvas.nodes.iter().filter(|node| self.members.contains(&node.id))
    }

    pub fn connections(&self) -> impl Iterator<Item = &'a Connection> {
        self.canvas.connections.iter().filter(|wire| self.members.contains(&wire.a))
    }

    pub fn is_unwired(&self) -> bool {
        self.members.len() == 1
    }

    /// Finds a node by id, or by a label that is unique within reach.
    ///
    /// The refusal depends on nothing outside reach, so it cannot reveal that a node exists.
    pub fn find(&self, name: &str) -> Result<&'a Node> {
        if let Some(node) = self.nodes().find(|node| node.id.as_str() == name) {
            return Ok(node);
        }
        match self.nodes().filter(|node| node.label == name).collect::<Vec<_>>()[..] {
            [node] => Ok(node),
            [] if self.is_unwired() => Err(Error::new(
                Code::NotReachable,
                "You reach nothing: this agent has no wires. Ask the human to wire it to what you need.",
            )),
            [] => Err(Error::new(
                Code::NotReachable,
                "No node with that id or label is within your reach. Call `graph` to see what is, or ask the human \
                 for a wire.",
            )),
            ref several => {
                let ids: Vec<_> = several.iter().map(|node| node.id.as_str()).collect();
                Err(Error::invalid(format!("Several nodes are labelled \"{name}\". Use an id: {}.", ids.join(", "))))
            }
        }
    }

    /// The guardrail that stops this agent from changing `target`.
    ///
    /// A guardrail on a document follows the file rather than the node; `same_file` says whether two paths are one file.
    pub fn guardrail_on(&self, target: &Node, same_file: impl Fn(&str, &str) -> bool) -> Option<Guardrail> {
        let by_role = match target.kind() {
            Kind::Terminal => Some(Guardrail::TerminalReadOnly),
            Kind::File => Some(Guardrail::FileReadOnly),
            Kind::Specification => Some(Guardrail::SpecificationReadOnly),
            _ => None,
        };
        if self.is_reviewer && by_role.is_some() {
            return by_role;
        }
        self.canvas.wires_of(self.agent).find_map(|(wire, guarded)| {
            let guardrail = wire.guardrail.filter(|guardrail| *guardrail != Guardrail::MessagesHeld)?;
            let paths = guarded.settings.document_path().zip(target.settings.document_path());
            (guarded.id == target.id || paths.is_some_and(|(a, b)| same_file(a, b))).then_some(guardrail)
        })
    }

    /// The Files and Specifications that are read-only for this agent.
    pub fn guarded_documents(&self) -> Vec<&'a Node> {
        let is_document = |node: &&Node| node.settings.document_path().is_some();
        if self.is_reviewer {
            return self.nodes().filter(is_document).collect();
        }
        let guarded = self.canvas.wires_of(self.agent).filter(|(wire, _)| wire.guardrail.is_some());
        guarded.map(|(_, node)| node).filter(is_document).collect()
    }

    /// The Terminals in which this agent may run commands.
    pub fn driven_terminals(&self) -> impl Iterator<Item = &'a Node> {
        self.nodes().filter(|node| node.kind() == Kind::Terminal && self.guardrail_on(node, |_, _| false).is_none())
    }

    /// Whether a guardrail keeps this agent from a Terminal, and it has none in which it may run commands.
    pub fn only_watches(&self) -> bool {
        self.canvas.wires_of(self.agent).any(|(wire, _)| wire.guardrail == Some(Guardrail::TerminalReadOnly))
            && self.driven_terminals().next().is_none()
    }

    /// Whether the human must approve each message between this agent and the other.
    pub fn holds_messages_to(&self, other: &NodeId) -> bool {
        let mut wires = self.canvas.wires_of(self.agent);
        wires.any(|(wire, node)| node.id == *other && wire.guardrail == Some(Guardrail::MessagesHeld))
    }

    /// Each other node in reach, nearest first, with the wires of a shortest way to it.
    pub fn routes(&self) -> Vec<(&'a Node, Vec<&'a Connection>)> {
        let (mut routes, mut seen) = (Vec::new(), HashSet::from([self.agent]));
        let mut frontier = VecDeque::from([(self.agent, Vec::new())]);
        while let Some((id, way)) = frontier.pop_front() {
            for (wire, node) in self.canvas.wires_of(id).filter(|(_, node)| seen.insert(&node.id)) {
                let way = [&way[..], &[wire]].concat();
                frontier.push_back((&node.id, way.clone()));
                routes.push((node, way));
            }
        }
        routes
    }

    /// The other agents that this one could message without the human seeing it first.
    pub fn messaged_agents(&self) -> impl Iterator<Item = &'a Node> {
        let held = self.canvas.wires_of(self.agent).filter(|(wire, _)| wire.guardrail == Some(Guardrail::MessagesHeld));
        let skipped: HashSet<_> = held.map(|(_, node)| &node.id).chain([self.agent]).collect();
        self.nodes().filter(move |node| node.kind() == Kind::Agent && !skipped.contains(&node.id))
    }
}
