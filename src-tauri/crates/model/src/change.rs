//! Edits to the canvas, applied as one batch or not at all.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    Canvas, Connection, ConnectionId, Error, Geometry, Group, GroupId, Guardrail, Kind, Node, NodeId, NodeSettings,
    Pair, Result, id, layout, limits, variable,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    AddNode(NewNode),
    UpdateNode(NodeUpdate),
    /// Removes the node and its wires. A file on disk is never touched.
    RemoveNode {
        id: NodeId,
    },
    Connect {
        #[ts(optional)]
        id: Option<ConnectionId>,
        a: NodeId,
        b: NodeId,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        env: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        guardrail: Option<Guardrail>,
    },
    SetGuardrail {
        id: ConnectionId,
        /// Must be given, so that a forgotten field cannot lift a guardrail.
        #[serde(deserialize_with = "Option::deserialize")]
        guardrail: Option<Guardrail>,
    },
    /// Renames the variable of a wire.
    SetEnv {
        id: ConnectionId,
        env: String,
    },
    Disconnect {
        id: ConnectionId,
    },
    /// Adds a group, or replaces the one with this id.
    PutGroup(Group),
    /// The nodes in it stay.
    RemoveGroup {
        id: GroupId,
    },
}

/// A node to add. Without `x` and `y` it is put in a free place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewNode {
    pub id: Option<NodeId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(flatten)]
    pub settings: NodeSettings,
}

impl From<NodeSettings> for NewNode {
    fn from(settings: NodeSettings) -> Self {
        Self { id: None, label: None, x: None, y: None, width: None, height: None, settings }
    }
}

/// What changes in a node. Any setting of its kind may be given too, and `null` restores a setting's default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NodeUpdate {
    pub id: NodeId,
    pub label: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(flatten)]
    #[ts(skip)]
    pub settings: Map<String, Value>,
}

impl NodeUpdate {
    pub fn setting(id: NodeId, name: &str, value: impl Into<Value>) -> Self {
        let settings = Map::from_iter([(name.to_owned(), value.into())]);
        Self { id, label: None, x: None, y: None, width: None, height: None, settings }
    }
}

impl Canvas {
    /// The canvas after all of `changes`, or the first one's refusal.
    pub fn with_changes(&self, changes: Vec<Change>) -> Result<Self> {
        let count = changes.len();
        limits::check_count("changes in a batch", count, limits::BATCH_CHANGES)?;
        check_ids_are_not_reused(&changes)?;
        let (mut next, mut resumed) = (self.clone(), HashSet::new());
        for (index, mut change) in changes.into_iter().enumerate() {
            resumed.extend(change.resumes());
            next.apply(change).map_err(|error| match count {
                1 => error,
                _ => error.in_change(index, count),
            })?;
        }
        limits::check_count("nodes on a canvas", next.nodes.len(), limits::CANVAS_NODES)?;
        limits::check_count("groups on a canvas", next.groups.len(), limits::CANVAS_NODES)?;
        next.check_resumed(&resumed)?;
        next.pause_unapproved(self, &resumed);
        Ok(next)
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<()> {
        match change {
            Change::AddNode(new) => self.add_node(new)?,
            Change::UpdateNode(update) => self.update_node(update)?,
            Change::RemoveNode { id } => {
                self.nodes.remove(self.node_index(&id)?);
                self.connections.retain(|wire| wire.other(&id).is_none());
            }
            Change::Connect { id, a, b, env, guardrail } => {
                self.connect(Connection::new(id.unwrap_or_else(ConnectionId::generate), a, b, env, guardrail))?;
            }
            Change::SetGuardrail { id, guardrail } => self.update_wire(&id, |wire| wire.guardrail = guardrail)?,
            Change::SetEnv { id, env } => self.update_wire(&id, |wire| wire.env = Some(env))?,
            Change::Disconnect { id } => {
                self.connections.remove(self.connection_index(&id)?);
            }
            Change::PutGroup(group) => {
                id::check_chosen(group.id.as_str())
                    .and(check_label(&group.label))
                    .and(layout::check(&group.geometry))?;
                match self.groups.iter_mut().find(|it| it.id == group.id) {
                    Some(old) => *old = group,
                    None => self.groups.push(group),
                }
            }
            Change::RemoveGroup { id } => {
                let index = self.groups.iter().position(|group| group.id == id);
                self.groups
                    .remove(index.ok_or_else(|| Error::not_found(format!("There is no group with the id \"{id}\".")))?);
            }
        }
        Ok(())
    }

    fn add_node(&mut self, new: NewNode) -> Result<()> {
        let id = new.id.unwrap_or_else(NodeId::generate);
        id::check_chosen(id.as_str())?;
        if let Ok(taken) = self.node(&id) {
            return Err(Error::invalid(format!("The id \"{id}\" is already used by {taken}.")));
        }
        let (width, height) = layout::default_size(&new.settings);
        let (width, height) = (new.width.unwrap_or(width), new.height.unwrap_or(height));
        let (x, y) = match (new.x, new.y) {
            (None, None) => layout::free_place(&self.nodes, width),
            (x, y) => (x.unwrap_or_default(), y.unwrap_or_default()),
        };
        let label = new.label.unwrap_or_else(|| self.unused_label(new.settings.default_label()));
        let node = Node { id, label, geometry: Geometry { x, y, width, height }, settings: new.settings };
        check_node(&node)?;
        self.nodes.push(node);
        Ok(())
    }

    /// Agents address nodes by label, so a default one is numbered until it is unique.
    fn unused_label(&self, base: String) -> String {
        let used: HashSet<_> = self.nodes.iter().map(|node| node.label.as_str()).collect();
        if !used.contains(base.as_str()) {
            return base;
        }
        (2..).map(|n| format!("{base} {n}")).find(|label| !used.contains(label.as_str())).unwrap_or(base)
    }

    fn update_node(&mut self, update: NodeUpdate) -> Result<()> {
        let index = self.node_index(&update.id)?;
        let node = &mut self.nodes[index];
        if !update.settings.is_empty() {
            node.settings = patched(&node.settings, update.settings).map_err(|error| error.within(&*node))?;
        }
        if let Some(label) = update.label {
            node.label = label;
        }
        let old = node.geometry;
        node.geometry = Geometry {
            x: update.x.unwrap_or(old.x),
            y: update.y.unwrap_or(old.y),
            width: update.width.unwrap_or(old.width),
            height: update.height.unwrap_or(old.height),
        };
        check_node(node)
    }

    fn connect(&mut self, wire: Connection) -> Result<()> {
        id::check_chosen(wire.id.as_str())?;
        if self.connection_index(&wire.id).is_ok() {
            return Err(Error::invalid(format!("The id \"{}\" is already used by another connection.", wire.id)));
        }
        self.check_wire(&wire)?;
        self.connections.push(wire);
        Ok(())
    }

    fn update_wire(&mut self, id: &ConnectionId, edit: impl FnOnce(&mut Connection)) -> Result<()> {
        let index = self.connection_index(id)?;
        edit(&mut self.connections[index]);
        self.check_wire(&self.connections[index])
    }

    /// Checks a wire against the pair table and against every other wire.
    fn check_wire(&self, wire: &Connection) -> Result<()> {
        let (a, b) = (self.node(&wire.a)?, self.node(&wire.b)?);
        if a.id == b.id {
            return Err(Error::invalid(format!("{a} cannot connect to itself.")));
        }
        let pair = Pair::of(a.kind(), b.kind())?;
        pair.check_guardrail(wire.guardrail)?;
        match (&wire.env, pair.env) {
            (Some(name), true) => variable::check_name(name)?,
            (None, true) => {
                return Err(Error::invalid(format!(
                    "A wire of {pair} needs `env`: the name of the variable that will hold the path."
                )));
            }
            (Some(_), false) => return Err(Error::invalid(format!("A wire of {pair} takes no variable (`env`)."))),
            (None, false) => {}
        }
        for (end, far) in [(a, b), (b, a)] {
            for (other, neighbour) in self.wires_of(&end.id).filter(|(other, _)| other.id != wire.id) {
                if neighbour.id == far.id {
                    return Err(Error::invalid(format!("{a} and {b} are already connected.")));
                }
                if end.kind() == Kind::Schedule {
                    return Err(Error::invalid(format!("{end} already has its one target, {neighbour}.")));
                }
                if let Some(name) = &wire.env
                    && end.kind() == Kind::Terminal
                    && other.env == wire.env
                {
                    return Err(Error::invalid(format!("{end} already uses {name} for {neighbour}.")));
                }
            }
        }
        Ok(())
    }
}

/// A batch is stored as its net effect, in which a replaced node would keep the old one's process, token and rules.
fn check_ids_are_not_reused(changes: &[Change]) -> Result<()> {
    let mut removed = HashSet::new();
    for change in changes {
        match change {
            Change::RemoveNode { id } => drop(removed.insert(id)),
            Change::AddNode(NewNode { id: Some(id), .. }) if removed.contains(id) => {
                return Err(Error::invalid(format!("The node \"{id}\" cannot be removed and added in one batch.")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_node(node: &Node) -> Result<()> {
    node.settings.check()?;
    check_label(&node.label)?;
    layout::check(&node.geometry)
}

fn check_label(label: &str) -> Result<()> {
    // A label is written into terminals, where a control character would be a command.
    if label.trim().is_empty() || label.chars().any(char::is_control) {
        return Err(Error::invalid("A label must be one line of text, and not empty."));
    }
    limits::check_count("characters in a label", label.chars().count(), limits::LABEL_CHARS)
}

fn patched(settings: &NodeSettings, patch: Map<String, Value>) -> Result<NodeSettings> {
    let mut fields: Map<String, Value> = serde_json::to_value(settings)
        .and_then(serde_json::from_value)
        .map_err(|error| Error::internal("read the node's settings", error))?;
    if patch.get("kind").is_some_and(|kind| Some(kind) != fields.get("kind")) {
        return Err(Error::invalid("A node's kind cannot change. Remove the node and add another."));
    }
    fields.extend(patch);
    fields.retain(|_, value| !value.is_null());
    serde_json::from_value(fields.into()).map_err(|error| Error::invalid(error.to_string()))
}
