//! The graph of nodes and wires, and the difference between two states of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Connection, ConnectionId, Error, Group, GroupId, Node, NodeId, Result};

/// Nodes and wires, each in the order of their creation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Canvas {
    pub nodes: Vec<Node>,
    pub connections: Vec<Connection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Group>>", optional)]
    pub groups: Vec<Group>,
}

/// What a batch changed. Applying it twice does no harm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct CanvasDiff {
    /// Added or changed.
    pub nodes: Vec<Node>,
    /// Added or changed.
    pub connections: Vec<Connection>,
    pub removed_nodes: Vec<NodeId>,
    pub removed_connections: Vec<ConnectionId>,
    /// Added or changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Group>>", optional)]
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<GroupId>>", optional)]
    pub removed_groups: Vec<GroupId>,
}

impl Canvas {
    pub fn node(&self, id: &NodeId) -> Result<&Node> {
        self.node_index(id).map(|index| &self.nodes[index])
    }

    pub(crate) fn node_index(&self, id: &NodeId) -> Result<usize> {
        let index = self.nodes.iter().position(|node| node.id == *id);
        index.ok_or_else(|| Error::not_found(format!("There is no node with the id \"{id}\".")))
    }

    pub(crate) fn connection_index(&self, id: &ConnectionId) -> Result<usize> {
        let index = self.connections.iter().position(|wire| wire.id == *id);
        index.ok_or_else(|| Error::not_found(format!("There is no connection with the id \"{id}\".")))
    }

    /// Each wire of a node, with the node at its far end.
    pub fn wires_of<'a>(&'a self, id: &'a NodeId) -> impl Iterator<Item = (&'a Connection, &'a Node)> {
        self.connections.iter().filter_map(|wire| Some((wire, self.node(wire.other(id)?).ok()?)))
    }

    /// A Terminal's variables: each name with its document's path as it was given.
    pub fn variables_of<'a>(&'a self, terminal: &'a NodeId) -> BTreeMap<&'a str, &'a str> {
        self.wires_of(terminal)
            .filter_map(|(wire, node)| Some((wire.env.as_deref()?, node.settings.document_path()?)))
            .collect()
    }

    /// What turns this canvas into `next`.
    pub fn diff(&self, next: &Self) -> CanvasDiff {
        let (nodes, removed_nodes) = diff_by(&self.nodes, &next.nodes, |node| &node.id);
        let (connections, removed_connections) = diff_by(&self.connections, &next.connections, |wire| &wire.id);
        let (groups, removed_groups) = diff_by(&self.groups, &next.groups, |group| &group.id);
        CanvasDiff { nodes, connections, removed_nodes, removed_connections, groups, removed_groups }
    }
}

fn diff_by<T, Id>(before: &[T], after: &[T], id: fn(&T) -> &Id) -> (Vec<T>, Vec<Id>)
where
    T: Clone + PartialEq,
    Id: Clone + Eq + Hash,
{
    let old: HashMap<_, _> = before.iter().map(|item| (id(item), item)).collect();
    let kept: HashSet<_> = after.iter().map(id).collect();
    (
        after.iter().filter(|item| old.get(id(item)) != Some(item)).cloned().collect(),
        before.iter().map(id).filter(|id| !kept.contains(id)).cloned().collect(),
    )
}
