//! The canvas as [JSON Canvas](https://jsoncanvas.org/spec/1.0/). What that has no word for goes under a `patchbay` key.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::api::Layout;
use crate::{
    Canvas, Change, Color, Connection, ConnectionId, Error, Geometry, Group, GroupId, Guardrail, MonitorSettings,
    NewNode, Node, NodeId, NodeSettings, Result, limits,
};

const COLORS: [Color; 6] = [Color::Red, Color::Orange, Color::Yellow, Color::Green, Color::Cyan, Color::Purple];

#[derive(Deserialize)]
struct File {
    nodes: Option<Vec<Value>>,
    edges: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    #[serde(flatten)]
    geometry: Geometry,
    #[serde(flatten)]
    content: Content,
    color: Option<String>,
    #[serde(default)]
    patchbay: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content {
    Text { text: String },
    File { file: String },
    Link { url: String },
    Group { label: Option<String> },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edge {
    from_node: String,
    to_node: String,
    #[serde(default)]
    patchbay: Carried,
}

/// An unknown field is refused, so that a misspelt guardrail cannot leave a wire without one.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Carried {
    env: Option<String>,
    guardrail: Option<Guardrail>,
}

impl Canvas {
    pub fn to_json_canvas(&self) -> Value {
        let group =
            |group: &Group| placed(group.id.as_str(), group.geometry, json!({"type": "group", "label": group.label}));
        let nodes: Vec<_> = self.groups.iter().map(group).chain(self.nodes.iter().map(item)).collect();
        json!({"nodes": nodes, "edges": self.connections.iter().map(edge).collect::<Vec<_>>()})
    }
}

fn placed(id: &str, Geometry { x, y, width, height }: Geometry, mut item: Value) -> Value {
    item["id"] = json!(id);
    for (name, value) in [("x", x), ("y", y), ("width", width), ("height", height)] {
        item[name] = json!(value.round() as i64);
    }
    item
}

fn item(node: &Node) -> Value {
    let (mut item, mut own) = match &node.settings {
        NodeSettings::File { path }
        | NodeSettings::Specification { path }
        | NodeSettings::Monitor(MonitorSettings { path, .. }) => {
            (json!({"type": "file", "file": path}), json!({"kind": node.kind()}))
        }
        NodeSettings::Note { text, color } => {
            let mut item = json!({"type": "text", "text": text});
            if let Some(index) = COLORS.iter().position(|it| Some(it) == color.as_ref()) {
                item["color"] = json!((index + 1).to_string());
            }
            (item, json!({}))
        }
        settings => (json!({"type": "text", "text": format!("{}: {}", node.kind(), node.label)}), json!(settings)),
    };
    own["label"] = json!(node.label);
    item["patchbay"] = own;
    placed(node.id.as_str(), node.geometry, item)
}

fn edge(Connection { id, a, b, env, guardrail, .. }: &Connection) -> Value {
    let mut edge = json!({"id": id, "fromNode": a, "toNode": b, "toEnd": "none"});
    for (name, value) in
        [("env", json!(env)), ("guardrail", json!(guardrail))].into_iter().filter(|(_, it)| !it.is_null())
    {
        (edge["label"], edge["patchbay"][name]) = (value.clone(), value);
    }
    edge
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::invalid(format!("{error}.")))
}

impl Layout {
    /// Whatever cannot be had is left out with its reason, and the rest is sure to fit together. `vet` may adjust
    /// a node's settings, or refuse them.
    pub fn read(text: &str, vet: impl Fn(&NodeId, &mut NodeSettings) -> Result<()>) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| Error::invalid(format!("This is not JSON Canvas: {cause}."));
        let (items, edges) = match serde_json::from_str(text).map_err(|error| unreadable(&error))? {
            File { nodes: None, edges: None } => return Err(unreadable(&"it has neither `nodes` nor `edges`")),
            File { nodes, edges } => (nodes.unwrap_or_default(), edges.unwrap_or_default()),
        };
        limits::check_count("nodes on a canvas", items.len(), limits::CANVAS_NODES)?;
        limits::check_count("edges in a file", edges.len(), 2 * limits::CANVAS_NODES)?;

        let (mut layout, mut trial, mut ids) =
            (Self { changes: Vec::new(), skipped: Vec::new() }, Canvas::default(), HashMap::new());
        let mut add =
            |what: String, change: Result<Change>| match change.and_then(|it| trial.apply(it.clone()).map(|()| it)) {
                Ok(change) => {
                    layout.changes.push(change);
                    true
                }
                Err(error) => {
                    layout.skipped.push(format!("{what}: {error}"));
                    false
                }
            };
        for (number, item) in (1..).zip(items) {
            let (item, id) = (parse::<Item>(item), NodeId::generate());
            let theirs =
                item.as_ref().ok().filter(|it| !matches!(it.content, Content::Group { .. })).map(|it| it.id.clone());
            if add(format!("Node {number}"), item.and_then(|item| item.change(&id, &vet))) {
                ids.extend(theirs.map(|theirs| (theirs, id)));
            }
        }
        for (number, edge) in (1..).zip(edges) {
            let end = |id: &String| {
                ids.get(id).cloned().ok_or_else(|| Error::invalid("One of its ends is a group, or is not there."))
            };
            let connect = |Edge { from_node, to_node, patchbay: Carried { env, guardrail } }| {
                Ok(Change::Connect {
                    id: Some(ConnectionId::generate()),
                    a: end(&from_node)?,
                    b: end(&to_node)?,
                    env,
                    guardrail,
                })
            };
            add(format!("Edge {number}"), parse(edge).and_then(connect));
        }
        Ok(layout)
    }
}

impl Item {
    fn change(self, id: &NodeId, vet: impl Fn(&NodeId, &mut NodeSettings) -> Result<()>) -> Result<Change> {
        let Self { geometry, content, color, patchbay: mut own, .. } = self;
        let label = own.remove("label").and_then(|label| label.as_str().map(str::to_owned));
        let color = color.and_then(|color| COLORS.get(color.parse::<usize>().ok()?.checked_sub(1)?).copied());
        let mut settings = match content {
            Content::Group { label } => {
                let label = label.filter(|label| !label.trim().is_empty()).unwrap_or_else(|| "Group".to_owned());
                return Ok(Change::PutGroup(Group { id: GroupId::generate(), label, geometry }));
            }
            Content::File { file } => {
                own.entry("kind").or_insert(json!("file"));
                own.insert("path".to_owned(), json!(file));
                parse(own.into())?
            }
            Content::Text { .. } if own.contains_key("kind") => parse(own.into())?,
            Content::Text { text } | Content::Link { url: text } => NodeSettings::Note { text, color },
        };
        if let NodeSettings::Schedule(schedule) = &mut settings {
            // Every id is new, so it would name no agent here.
            (schedule.paused, schedule.runs_as) = (true, None);
        }
        settings.check()?;
        vet(id, &mut settings)?;
        let Geometry { x, y, width, height } = geometry;
        let (x, y, width, height) = (Some(x), Some(y), Some(width), Some(height));
        Ok(Change::AddNode(NewNode { id: Some(id.clone()), label, x, y, width, height, settings }))
    }
}
