//! The tool that tells an agent what it can reach.

use patchbay_model::{Kind, Node, NodeSettings, Reach, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;

/// Lists the nodes that you can reach on the canvas and the wires between them. Call it first, and again after
/// `not_reachable`: the human can change wires at any time. A wire's `env` names a variable that holds that file's path
/// in that Terminal.
#[derive(Deserialize, JsonSchema)]
pub struct Graph {}

impl Call {
    pub(super) async fn graph(&self, _: Graph) -> Result<Value> {
        let before = self.engine.canvas();
        let terminals: Vec<_> =
            Reach::of(&before, &self.agent).nodes().filter(|it| it.kind() == Kind::Terminal).cloned().collect();
        // One that has yet to start has no shell or directory to tell of.
        self.engine.start_ptys(&terminals).await;
        let canvas = self.engine.canvas();
        let reach = Reach::of(&canvas, &self.agent);
        let mut nodes: Vec<_> = reach.nodes().map(|node| self.describe(&reach, node)).collect();
        if canvas.node(&self.agent).and_then(Node::check_can_edit_canvas).is_ok() {
            for (entry, Node { geometry, .. }) in nodes.iter_mut().zip(reach.nodes()) {
                (entry["x"], entry["y"]) = (json!(geometry.x), json!(geometry.y));
                (entry["width"], entry["height"]) = (json!(geometry.width), json!(geometry.height));
            }
        }
        let mut graph =
            json!({"you": self.agent, "nodes": nodes, "connections": reach.connections().collect::<Vec<_>>()});
        if reach.is_unwired() {
            graph["message"] = json!("You reach nothing: this agent has no wires. Ask the human to wire it to a node.");
        }
        Ok(graph)
    }

    /// Settings are chosen one by one: another agent's command line may hold a key.
    fn describe(&self, reach: &Reach, node: &Node) -> Value {
        let engine = &self.engine;
        let mut entry = json!({"id": node.id, "kind": node.kind(), "label": node.label});
        if let Some(path) = node.settings.document_path() {
            entry["path"] = json!(engine.resolve(path).to_string_lossy());
        }
        if let Some(worktree) = node.worktree() {
            entry["worktree"] = json!(worktree);
        }
        if let Some(warning) = engine.tree_warning(&self.agent, &node.id) {
            entry["warning"] = json!(warning);
        }
        if let NodeSettings::Agent(agent) = &node.settings {
            entry["driver"] = json!(agent.driver);
            entry["state"] = json!(engine.agents.state(&node.id));
            if let Some(role) = &agent.instructions {
                entry["instructions"] = json!(engine.redactor().redact(role));
            }
        }
        if matches!(node.kind(), Kind::Terminal | Kind::File | Kind::Specification | Kind::Note) {
            entry["read_only"] = json!(reach.guardrail_on(node, |a, b| engine.is_same_file(a, b)).is_some());
        }
        if let (Kind::Terminal, Ok(pty)) = (node.kind(), engine.known_pty(node)) {
            let status = engine.pty_status(&pty);
            entry["shell"] = json!(status.program);
            if let Some(grant) = self.grant(&status) {
                entry["grant"] = grant;
            }
            entry["cwd"] = json!(status.cwd);
            entry["foreground"] =
                json!(status.foreground.map(|command| engine.redactor().redact(&command).into_owned()));
            if let Some(sandbox) = status.sandbox {
                entry["sandbox"] = json!(sandbox);
            }
            entry["restart_to_apply"] = json!(status.stale_variables);
        }
        entry
    }
}
