//! Offers the tools of MCP servers and users' own tools, and passes their calls through policy.

use std::sync::Arc;

use patchbay_extensions::definitions::ToolDefinition;
use patchbay_extensions::mcp::{Caller, Reply};
use patchbay_extensions::names::MCP_PREFIX;
use patchbay_extensions::tool::{End, Outcome, run};
use patchbay_guard::canonical;
use patchbay_model::api::{CallDetails, ExtensionTool};
use patchbay_model::{Code, Error, NodeId, Result};
use patchbay_providers::ToolSpec;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{Effect, Offer, Output, Use};
use crate::Engine;
use crate::extensions::{Plugged, Target};
use crate::policy::Question;

impl Engine {
    pub(in crate::builtin) async fn extension_tools(
        self: &Arc<Self>,
        agent: &NodeId,
        stop: &CancellationToken,
    ) -> Vec<Offer> {
        let Some(tree) = self.tree_of_agent(agent) else { return Vec::new() };
        stop.run_until_cancelled(self.settle_extensions(agent, &tree)).await;
        let offer = |Plugged { tool: ExtensionTool { name, description, schema, read_only }, .. }| Offer {
            spec: ToolSpec { name, description, schema },
            effect: if read_only { Effect::Reads } else { Effect::Writes },
        };
        self.plugged_tools(agent, &tree).into_iter().map(offer).collect()
    }
}

impl Use {
    /// `None` if no extension has such a tool for this agent.
    pub(in crate::builtin) async fn call_extension(&self, name: &str, arguments: Value) -> Option<Result<Output>> {
        if name.starts_with(MCP_PREFIX) && !self.engine.gets_servers(&self.agent) {
            return Some(Err(Error::new(Code::Denied, "An MCP server has no sandbox, so a confined agent gets none.")));
        }
        let plugged = self.plugged(name)?;
        self.engine.agent_was_active(&self.agent, Some(name));
        Some(Box::pin(self.call_plugged(plugged, arguments)).await)
    }

    fn plugged(&self, name: &str) -> Option<Plugged> {
        self.engine.plugged_tools(&self.agent, &canonical(&self.tree)).into_iter().find(|it| it.tool.name == name)
    }

    async fn call_plugged(&self, Plugged { tool, target }: Plugged, arguments: Value) -> Result<Output> {
        let (engine, agent, name) = (&self.engine, &self.agent, &tool.name);
        if self.is_read_only && !tool.read_only {
            return Err(Error::new(
                Code::Denied,
                format!("Nothing was done: you can only read now, and `{name}` may write."),
            ));
        }
        if let Target::Own { definition, .. } = &target {
            definition.schema.check(&arguments)?;
        }
        let text = &arguments.to_string();
        let judgement = &engine.judge_extension(agent, &tool, text).await?;
        engine.permit(Question { agent, tool: name, node: None, text, run: None, judgement }, &self.stop).await?;

        // While the human was asked, the definition, the trust or the confinement may have changed.
        let changed = || Error::new(Code::Conflict, format!("Nothing was done, since `{name}` has just been changed."));
        let now = self.plugged(name).filter(|now| now.target.is(&target)).ok_or_else(changed)?;
        let progress = |text: &str| (self.progress)(text, &CallDetails::default());
        let caller = Caller { stop: &self.stop, takes_images: self.takes_images, progress: &progress };
        let Reply { text, images, is_error } = match (now.target, arguments) {
            (Target::Own { definition, is_workspaces }, arguments) => {
                let process = engine.start_user_tool(&definition, is_workspaces, agent, &self.tree).await?;
                return Ok(reported(
                    run(process, &arguments, definition.timeout, &self.stop, progress).await,
                    &definition,
                ));
            }
            (Target::Mcp(server, tool), Value::Object(arguments)) => server.call(&tool, arguments, &caller).await?,
            (Target::Mcp(..), _) => return Err(Error::invalid("The arguments must be a JSON object.")),
            (Target::Resources(server), arguments) => {
                server.resources(arguments["uri"].as_str().filter(|it| !it.is_empty()), &caller).await?
            }
        };
        Ok(Output { text, images, is_error, ..Output::default() })
    }
}

/// What a tool says on stderr counts only when it fails.
fn reported(Outcome { end, stdout, stderr }: Outcome, definition: &ToolDefinition) -> Output {
    let exit_code = if let End::Exited(code) = end { Some(code) } else { None };
    let details = CallDetails { exit_code, ..CallDetails::default() };
    let ending = match end {
        End::Exited(0) => return Output { text: stdout, details, ..Output::default() },
        End::Exited(code) => format!("It exited with code {code}."),
        End::TimedOut => format!("It was ended at its timeout of {:?}.", definition.timeout),
        End::Stopped => "It was stopped.".to_owned(),
    };
    let parts = [stdout.trim_end(), stderr.trim_end(), &ending];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
    Output { text, details, is_error: true, ..Output::default() }
}
