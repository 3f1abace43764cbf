//! The tools that users define as executables.

use std::path::Path;
use std::sync::Arc;

use patchbay_extensions::Process;
use patchbay_extensions::definitions::ToolDefinition;
use patchbay_model::api::{Empty, ExtensionStatus, ExtensionTool, UserTool};
use patchbay_model::{NodeId, Result};

use super::definitions::Defined;
use super::launching::Role;
use super::{Current, Plugged, Target};
use crate::Engine;

fn described(name: &str, definition: &ToolDefinition) -> ExtensionTool {
    ExtensionTool {
        name: name.to_owned(),
        description: definition.description.clone(),
        schema: definition.schema.offered.clone(),
        read_only: definition.read_only,
    }
}

pub(super) fn plugged(current: &Current) -> Vec<Plugged> {
    let plug = |it: &Defined<ToolDefinition>| {
        let definition = it.usable(current.is_trusted)?.clone();
        Some(Plugged {
            tool: described(&it.name, &definition),
            target: Target::Own { definition, is_workspaces: it.is_workspaces },
        })
    };
    current.definitions.tools.iter().filter_map(plug).collect()
}

impl Engine {
    /// In the agent's sandbox, if it is confined.
    pub(crate) async fn start_user_tool(
        self: &Arc<Self>,
        definition: &ToolDefinition,
        is_workspaces: bool,
        agent: &NodeId,
        tree: &Path,
    ) -> Result<Process> {
        self.start_program(&definition.program, Role::of_tool(is_workspaces), tree, Some(agent.clone())).await
    }

    pub(crate) async fn tools_list(&self, _: Empty) -> Result<Vec<UserTool>> {
        let (current, mut all) = (self.current_extensions(), Vec::new());
        for defined in &current.definitions.tools {
            let mut state = defined.state(current.is_trusted);
            if let Some(definition) = defined.usable(current.is_trusted) {
                let found = self.resolve_program(&definition.program, Role::of_tool(defined.is_workspaces), &self.root);
                state.problem = found.await.err().map(|error| error.message);
                state.status = if state.problem.is_some() { ExtensionStatus::Failed } else { ExtensionStatus::Ready };
            }
            let tool = defined.parsed.iter().flatten().next().map(|it| described(&defined.name, it));
            all.push(UserTool { state, tool });
        }
        Ok(all)
    }
}
