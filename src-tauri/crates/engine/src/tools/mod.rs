//! What an agent can do: the one table of tools, whatever protocol carries them.
//!
//! A tool's description is the doc comment of its arguments. It is written for a model, and says when to use the tool.

mod canvas;
mod documents;
mod graph;
mod messages;
mod monitors;
pub(crate) mod page;
mod specs;
mod terminal;

use std::sync::Arc;

use futures_util::TryFutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::PtyStatus;
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Reach, Result, parse};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use tokio_util::sync::CancellationToken;

use crate::policy::Question;
use crate::{Engine, to_end};

/// Given to a model once, along with the tools.
pub const INSTRUCTIONS: &str = "You are a node on a Patchbay canvas, which a human is watching. Wires connect you to \
    Terminals, Files, Specifications, Notes, Monitors and other agents; call `graph` to see them, and again when the human says that something \
    was wired. If a Terminal is in reach, run shell commands there with `terminal_run` rather than with a shell tool of \
    your own: it is the human's real shell, so they can see and stop what runs, and it has the variables that they \
    wired in. A read-only node is the human's decision: do not change it by other means.";

#[derive(Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub only_reads: bool,
}

/// One call of one agent.
struct Call {
    engine: Arc<Engine>,
    agent: NodeId,
    /// Fires if the agent stops waiting for the answer.
    abandoned: CancellationToken,
}

impl Call {
    fn actor(&self) -> Actor {
        Actor::Node(self.agent.clone())
    }

    /// Applies the rules that name the tool. Their patterns are matched with the label of the node that it is used on.
    async fn permit(&self, tool: &str, arguments: &Value) -> Result<()> {
        // Keys are judged by their text, and only when they could be sent.
        if tool == "terminal_send" {
            return Ok(());
        }
        let (engine, agent, canvas) = (&self.engine, &self.agent, self.engine.canvas());
        let node = arguments["node"].as_str().map(|name| Reach::of(&canvas, agent).find(name)).transpose()?;
        let judgement = &engine.policy_for(agent, None).await?.judge_tool(tool, node.map_or("", |node| &node.label));
        let question = Question { agent, tool, node: None, text: &arguments.to_string(), run: None, judgement };
        engine.permit(question, &self.abandoned).await.map(drop)
    }

    /// The grant that this agent holds in a Terminal.
    fn grant(&self, status: &PtyStatus) -> Option<Value> {
        let guest = status.guest.as_ref().filter(|guest| guest.granted.contains(&self.agent))?;
        Some(json!({"program": guest.program, "host": guest.host, "suspended": guest.suspended}))
    }
}

macro_rules! tools {
    ($($name:ident($arguments:ty) $effect:ident;)*) => {
        pub fn all() -> Vec<Tool> {
            vec![$(describe::<$arguments>(stringify!($name), stringify!($effect) == "reads")),*]
        }

        pub(crate) fn exists(name: &str) -> bool {
            [$(stringify!($name)),*].contains(&name)
        }

        async fn dispatch(call: Call, name: String, arguments: Value) -> Result<Value> {
            match name.as_str() {
                $(stringify!($name) => {
                    call.engine.agent_was_active(&call.agent, Some(&name));
                    call.engine.check_offered(&call.agent, &name)?;
                    let parsed = parse::<$arguments>(arguments.clone())?;
                    call.permit(&name, &arguments).await?;
                    let _in_call = call.engine.agent_calls_tool(&call.agent, stringify!($effect) == "writes").await;
                    call.$name(parsed).await
                })*
                _ => Err(Error::unsupported(format!("There is no tool `{name}`."))),
            }
        }
    };
}

tools! {
    graph(graph::Graph) reads;
    terminal_read(terminal::Read) reads;
    terminal_run(terminal::Run) writes;
    terminal_wait(terminal::Wait) reads;
    terminal_send(terminal::Send) writes;
    terminal_cancel(terminal::Cancel) writes;
    file_read(documents::FileRead) reads;
    file_write(documents::FileWrite) writes;
    note_read(documents::NoteRead) reads;
    note_append(documents::NoteAppend) writes;
    note_replace(documents::NoteReplace) writes;
    spec_read(specs::Read) reads;
    spec_update(specs::Update) writes;
    spec_verify(specs::Prove) writes;
    monitor_read(monitors::Read) reads;
    canvas_edit(canvas::Edit) writes;
    message_send(messages::Send) writes;
    message_fetch(messages::Fetch) writes;
    notify(messages::Notify) writes;
}

impl Engine {
    /// The tools that this agent may call now.
    pub fn tools_for(&self, agent: &NodeId) -> Vec<Tool> {
        all().into_iter().filter(|tool| self.check_offered(agent, tool.name).is_ok()).collect()
    }

    fn check_offered(&self, agent: &NodeId, tool: &str) -> Result<()> {
        if tool == "canvas_edit" { self.canvas().node(agent)?.check_can_edit_canvas() } else { Ok(()) }
    }

    /// Runs a tool as `agent`. It runs to its end whatever becomes of the caller.
    pub fn call_tool(
        self: &Arc<Self>,
        agent: NodeId,
        name: &str,
        arguments: Value,
        abandoned: CancellationToken,
    ) -> BoxFuture<'static, Result<Value>> {
        let (call, engine) = (Call { engine: self.clone(), agent, abandoned }, self.clone());
        Box::pin(to_end(dispatch(call, name.to_owned(), arguments)).map_err(move |Error { code, message }| {
            // Tools have a closed set of codes.
            let code = if matches!(code, Code::NotFound | Code::Internal) { Code::Invalid } else { code };
            // It may quote a command or a prompt of the human's.
            Error::new(code, engine.redactor().redact(&message))
        }))
    }
}

/// The kind of node that the tool names.
pub(crate) fn acts_on(tool: &str) -> Option<Kind> {
    match tool.split_once('_')? {
        ("terminal", "read" | "run" | "send") => Some(Kind::Terminal),
        ("file", _) => Some(Kind::File),
        ("spec", _) => Some(Kind::Specification),
        ("note", _) => Some(Kind::Note),
        ("monitor", _) => Some(Kind::Monitor),
        ("message", "send") => Some(Kind::Agent),
        _ => None,
    }
}

pub(crate) fn describe<T: JsonSchema>(name: &'static str, only_reads: bool) -> Tool {
    let settings = SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let input_schema = schema.ensure_object();
    input_schema.remove("title");
    let description = input_schema.remove("description");
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    let properties = input_schema.entry("properties").or_insert_with(|| Map::new().into());
    properties
        .as_object_mut()
        .into_iter()
        .flat_map(Map::values_mut)
        .filter_map(Value::as_object_mut)
        .for_each(simplify);
    Tool { name, description, input_schema: std::mem::take(input_schema), only_reads }
}

/// Some providers refuse a union with null, or Rust's names for number formats. Leaving an argument out says the same.
fn simplify(property: &mut Map<String, Value>) {
    property.remove("format");
    if let Some(Value::Array(types)) = property.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        property.insert("type".to_owned(), only.unwrap_or_default());
    }
    if let Some(Value::Array(values)) = property.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}
