//! What an agent's batch would make of the canvas.
//!
//! It is worked out on the part in reach alone, so that no refusal can tell of the rest.

mod allowed;
mod inherited;
mod wording;

use std::collections::HashSet;

use allowed::AllowList;
pub use inherited::Sandbox;

use crate::{
    Canvas, Change, Code, Connection, Error, Geometry, Kind, NewNode, Node, NodeId, NodeSettings, NodeUpdate, Reach,
    Result, layout, limits,
};

/// The real path of a place, written from the workspace. `None` if it is outside.
pub type Locate<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A batch that the allow-list has passed, with all that it inherits.
pub struct Proposal<'a> {
    canvas: &'a Canvas,
    pub agent: &'a Node,
    /// What is in reach now.
    pub before: Canvas,
    /// The same after the batch, with every new node whether it is in reach or not.
    pub after: Canvas,
}

impl<'a> Proposal<'a> {
    pub fn new(canvas: &'a Canvas, agent: &'a NodeId, changes: Vec<Change>, locate: Locate) -> Result<Self> {
        let (reach, agent, count) = (Reach::of(canvas, agent), canvas.node(agent)?, changes.len());
        agent.check_can_edit_canvas()?;
        limits::check_count("changes in a batch", count, limits::BATCH_CHANGES)?;
        let (nodes, connections) = (reach.nodes().cloned().collect(), reach.connections().cloned().collect());
        let before = Canvas { nodes, connections, groups: Vec::new() };
        let list = AllowList { agent, sandbox: Sandbox::strictest(before.nodes.iter(), locate), locate };

        let (mut after, mut unplaced) = (before.clone(), HashSet::new());
        for (index, change) in changes.into_iter().enumerate() {
            let applied = list.admit(change).and_then(|mut change| {
                resolve_names(&mut change, &after, &reach)?;
                match &mut change {
                    Change::AddNode(NewNode { id, x: None, y: None, .. }) => {
                        unplaced.insert(id.get_or_insert_with(NodeId::generate).clone());
                    }
                    Change::UpdateNode(update) if update.x.or(update.y).is_some() => drop(unplaced.remove(&update.id)),
                    _ => {}
                }
                after.apply(change)
            });
            applied.map_err(|error| error.in_change(index, count))?;
        }
        let mut proposal = Self { canvas, agent, before, after };
        let processes = proposal.new_nodes().iter().filter(|it| matches!(it.kind(), Kind::Terminal | Kind::Agent));
        limits::check_count("Terminals and Agents in a batch", processes.count(), limits::PROPOSED_PROCESSES)?;
        proposal.inherit_guardrails()?;
        proposal.place(&unplaced)?;
        Ok(proposal)
    }

    /// Nothing is removed and nodes keep their order, so these are the last.
    pub fn new_nodes(&self) -> &[Node] {
        &self.after.nodes[self.before.nodes.len()..]
    }

    pub fn new_wires(&self) -> &[Connection] {
        &self.after.connections[self.before.connections.len()..]
    }

    /// Each node that is renamed, moved or resized, as it is and as it would be.
    pub fn updated_nodes(&self) -> impl Iterator<Item = (&Node, &Node)> {
        self.before.nodes.iter().zip(&self.after.nodes).filter(|(old, new)| old != new)
    }

    /// It avoids nodes that are out of reach too, and every frame that the agent is not in.
    fn place(&mut self, unplaced: &HashSet<NodeId>) -> Result<()> {
        let anchor = self.after.node(&self.agent.id)?.geometry;
        let in_reach: HashSet<_> = self.before.nodes.iter().map(|node| &node.id).collect();
        let others = self.canvas.nodes.iter().filter(|node| !in_reach.contains(&node.id));
        let placed = self.after.nodes.iter().filter(|node| !unplaced.contains(&node.id));
        let frames = self.canvas.groups.iter().map(|it| it.geometry).filter(|it| !layout::contains(it, &anchor));
        let mut room = layout::Room::among(others.chain(placed).map(|node| node.geometry).chain(frames));
        for node in self.after.nodes.iter_mut().filter(|node| unplaced.contains(&node.id)) {
            node.geometry = room.take_beside(&anchor, node.geometry);
        }
        Ok(())
    }

    /// The batch for the whole canvas. Of an id that is in use out of reach, it tells no more than that.
    pub fn changes(&self) -> Result<Vec<Change>> {
        let taken_nodes = self.new_nodes().iter().map(|it| &it.id).filter(|id| self.canvas.node(id).is_ok());
        let taken_wires =
            self.new_wires().iter().map(|it| &it.id).filter(|id| self.canvas.connection_index(id).is_ok());
        if let Some(id) = taken_nodes.map(NodeId::as_str).chain(taken_wires.map(|id| id.as_str())).next() {
            return Err(Error::invalid(format!("The id \"{id}\" is not available. Choose another.")));
        }
        let parts = |Geometry { x, y, width, height }| [x, y, width, height].map(Some);
        let updates = self.updated_nodes().map(|(_, node)| {
            let ([x, y, width, height], label) = (parts(node.geometry), Some(node.label.clone()));
            let (id, settings) = (node.id.clone(), Default::default());
            Change::UpdateNode(NodeUpdate { id, label, x, y, width, height, settings })
        });
        let nodes = self.new_nodes().iter().cloned().map(|Node { id, label, geometry, settings }| {
            let [x, y, width, height] = parts(geometry);
            Change::AddNode(NewNode { id: Some(id), label: Some(label), x, y, width, height, settings })
        });
        let wires = self.new_wires().iter().cloned();
        let wires =
            wires.map(|it| Change::Connect { id: Some(it.id), a: it.a, b: it.b, env: it.env, guardrail: it.guardrail });
        Ok(updates.chain(nodes).chain(wires).collect())
    }
}

/// Turns labels into ids, among what is in reach or new.
fn resolve_names(change: &mut Change, known: &Canvas, reach: &Reach) -> Result<()> {
    let labelled = |name: &NodeId| known.nodes.iter().filter(|it| it.label == name.as_str()).collect::<Vec<_>>();
    let resolve = |name: &mut NodeId| {
        if known.node(name).is_err() {
            *name = match labelled(name)[..] {
                [node] => node.id.clone(),
                [] => reach.find(name.as_str())?.id.clone(),
                _ => return Err(Error::invalid(format!("Several nodes are labelled \"{name}\". Use an id."))),
            };
        }
        Ok(())
    };
    match change {
        Change::UpdateNode(update) => resolve(&mut update.id),
        Change::Connect { a, b, .. } => resolve(a).and_then(|()| resolve(b)),
        // An id is looked up before a label, so it would capture the calls that are meant for that node.
        Change::AddNode(NewNode { id: Some(id), .. }) if known.node(id).is_err() && !labelled(id).is_empty() => {
            Err(Error::invalid(format!("The id \"{id}\" is another node's label. Choose another.")))
        }
        _ => Ok(()),
    }
}

impl Node {
    pub fn check_can_edit_canvas(&self) -> Result<()> {
        match &self.settings {
            NodeSettings::Agent(agent) if agent.can_edit_canvas => Ok(()),
            _ => {
                Err(Error::new(Code::Denied, "The human has not let you edit the canvas. Ask them for what you need."))
            }
        }
    }
}
