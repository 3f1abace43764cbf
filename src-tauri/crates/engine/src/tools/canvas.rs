//! The tool with which an agent adds, wires and arranges nodes.

use patchbay_model::{Change, Error, Node, Reach, Result, limits};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::graph::Graph;

/// Adds, wires and arranges nodes on the canvas, in one batch that applies whole or not at all. Use it to put a Note, a
/// File or a Specification before the human, to get another Terminal, or to propose a Schedule or another Agent. Wire
/// each new node in the same batch, or it stays out of your reach: [{"op":"add_node","id":"plan","kind":"note",
/// "label":"Plan","text":"..."},{"op":"connect","a":"YOUR ID FROM graph","b":"plan"}]. An Agent connects to any kind,
/// and a Terminal to a File, a Specification or a Schedule. A Schedule has one target, and stays paused until the human
/// resumes it. Adding an Agent, a Monitor or a variable waits for the human's approval. You cannot remove anything,
/// change a node's settings, or set guardrails or confinement; what you add inherits your restrictions. Returns `graph`
/// as it then is, and the nodes that were `added`.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    /// Applied in order, so add a node before you wire it. Give each change only the fields that it needs.
    #[schemars(schema_with = "changes")]
    changes: Vec<Value>,
}

/// One flat object for every change, since some providers refuse a union.
fn changes(_: &mut SchemaGenerator) -> Schema {
    let text = |description: &str| json!({"type": "string", "description": description});
    let number = |description: &str| json!({"type": "number", "description": description});
    let one_of =
        |values: &[&str], description: &str| json!({"type": "string", "enum": values, "description": description});
    let kinds = ["note", "file", "specification", "terminal", "schedule", "agent", "monitor"];
    let drivers = ["claude-code", "codex", "opencode", "gemini", "pi", "command", "external"];
    let properties = json!({
        "op": one_of(&["add_node", "connect", "update_node"], "`update_node` changes only a label, a place or a size."),
        "id": text("For add_node, an id of your choice, to wire it by. For update_node, the node's id or label."),
        "kind": one_of(&kinds, "Required for add_node."),
        "label": text("The node's title, on one line."),
        "x": number("The left edge, in pixels. Leave out x and y to put a new node in a free place beside you."),
        "y": number("The top edge. It grows downwards."),
        "width": number("In pixels. Each kind has a default."),
        "height": number("In pixels."),
        "text": text("A new note's Markdown."),
        "path": text("Required for a file, specification or monitor: a path in the workspace. It need not exist yet."),
        "cwd": text("The folder in the workspace where a new terminal starts."),
        "payload": text("Required for a schedule: the command for its Terminal, or the prompt for its Agent."),
        "cron": text("When a schedule fires, in five fields."),
        "at": text("In place of cron, one time, such as 2030-01-31T09:00."),
        "zone": text("A schedule's IANA time zone. The default is the machine's."),
        "driver": one_of(&drivers, "Required for an agent."),
        "instructions": text("A new agent's role: what it is for, and how it should work."),
        "model": text("A new agent's model, as its CLI names it."),
        "command": {"type": "array", "items": {"type": "string"}, "description": "The program and its arguments, for the `command` driver."},
        "a": text("Required for connect: the id or label of a node that is in your reach or new in this batch."),
        "b": text("Required for connect: the other end."),
        "env": text("Only to connect a file or specification to a terminal: the variable that will hold its path."),
    });
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties, "required": ["op"]}})
}

fn read_change(mut change: Value) -> Result<Change> {
    // Some models write null for each field that they do not use. In an update, null would reset a setting.
    if let Some(fields) = change.as_object_mut()
        && fields.get("op").is_some_and(|op| op == "add_node" || op == "connect")
    {
        fields.retain(|_, value| !value.is_null());
    }
    serde_json::from_value(change).map_err(|error| Error::invalid(format!("It is not valid: {error}.")))
}

impl Call {
    pub(super) async fn canvas_edit(&self, Edit { changes }: Edit) -> Result<Value> {
        let count = changes.len();
        limits::check_count("changes in a batch", count, limits::BATCH_CHANGES)?;
        let read = |(index, change)| read_change(change).map_err(|error| error.in_change(index, count));
        let changes = changes.into_iter().enumerate().map(read).collect::<Result<_>>()?;
        let added = self.engine.edit_as_agent(&self.agent, changes, &self.abandoned).await?;

        let (mut graph, canvas) = (self.graph(Graph {}).await?, self.engine.canvas());
        let reach = Reach::of(&canvas, &self.agent);
        let entry = |node: &Node| json!({"id": node.id, "label": node.label, "in_reach": reach.nodes().any(|it| it.id == node.id)});
        graph["added"] = added.iter().map(entry).collect();
        Ok(graph)
    }
}
