//! Says what a proposal would do, for the human who is asked about it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Proposal;
use crate::{Connection, Node, NodeSettings, Result};

impl Proposal<'_> {
    /// The node with every setting, so that a new one cannot go unseen. A Note's text does nothing, and is left out.
    pub fn addition(node: &Node) -> String {
        let settings =
            if matches!(node.settings, NodeSettings::Note { .. }) { Value::Null } else { json!(node.settings) };
        let shown = settings.as_object().into_iter().flatten().collect::<BTreeMap<_, _>>();
        let shown = shown.into_iter().filter(|(name, value)| match name.as_str() {
            "kind" | "runs_as" => false,
            name => name == "confined" || **value != false,
        });
        shown.fold(format!("Add {node}"), |text, (name, value)| {
            // A bar marks further lines, so that none can pass for a change or a setting.
            let value = value.as_str().map_or_else(|| value.to_string(), |text| text.replace('\n', "\n    | "));
            format!("{text}\n  {name}: {value}")
        })
    }

    pub fn wiring(&self, wire: &Connection) -> Result<String> {
        let (a, b) = (self.after.node(&wire.a)?, self.after.node(&wire.b)?);
        let path = a.settings.document_path().or(b.settings.document_path()).unwrap_or_default();
        let carried = match (&wire.env, wire.guardrail) {
            (Some(name), _) => format!("\n  variable: {name}={}", path.escape_debug()),
            (None, Some(guardrail)) => format!("\n  guardrail: {guardrail}"),
            (None, None) => String::new(),
        };
        Ok(format!("Wire {a} to {b}{carried}"))
    }

    pub fn update(old: &Node, new: &Node) -> String {
        match (old.label == new.label, old.geometry == new.geometry) {
            (true, _) => format!("Move or resize {old}"),
            (false, true) => format!("Rename {old} to \"{}\"", new.label),
            (false, false) => format!("Rename {old} to \"{}\", and move or resize it", new.label),
        }
    }

    /// All that it would do, an entry for each node and wire.
    pub fn entries(&self) -> Result<Vec<String>> {
        let nodes = self.new_nodes().iter().map(Self::addition);
        let updates = self.updated_nodes().map(|(old, new)| Self::update(old, new));
        nodes.chain(updates).map(Ok).chain(self.new_wires().iter().map(|wire| self.wiring(wire))).collect()
    }
}
