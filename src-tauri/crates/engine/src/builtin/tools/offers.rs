//! Which tools the model is offered, and the way from a call's name to its tool: own, canvas or extension.

use std::sync::{Arc, LazyLock};

use patchbay_model::{Code, Error, Kind, Reach, Result};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{Effect, Offer, Output, Setting, Use, own, own_effect};
use crate::Engine;
use crate::policy::Question;
use crate::redaction::redact_json;
use crate::tools::{self, Tool};

static CANVAS_TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(tools::all);

fn canvas_effect(tool: &Tool) -> Effect {
    if tool.only_reads { Effect::Reads } else { Effect::Writes }
}

/// `None` if it is not one of Patchbay's.
pub(crate) fn effect_of(name: &str) -> Option<Effect> {
    own_effect(name).or_else(|| CANVAS_TOOLS.iter().find(|tool| tool.name == name).map(canvas_effect))
}

pub(crate) fn is_own_tool(name: &str) -> bool {
    effect_of(name).is_some()
}

impl Engine {
    pub(in crate::builtin) async fn offers(
        self: &Arc<Self>,
        setting: &Setting<'_>,
        stop: &CancellationToken,
    ) -> Vec<Offer> {
        let mut offers = own(setting);
        if !setting.is_cramped && stop.run_until_cancelled(self.has_language_server(setting.agent)).await != Some(true)
        {
            offers.retain(|offer| offer.spec.name != "lsp");
        }
        offers.extend(self.canvas_offers(setting));
        offers.extend(self.extension_tools(setting.agent, stop).await);
        offers.retain(|offer| offer.effect != Effect::Writes || !setting.is_read_only);
        if setting.is_cramped {
            offers.iter_mut().for_each(|offer| keep_first_sentence(&mut offer.spec.description));
        }
        offers
    }

    /// Only those that have something in reach to work on. The others would answer `not_reachable`.
    fn canvas_offers(&self, Setting { agent, is_cramped, is_subagent, .. }: &Setting) -> Vec<Offer> {
        let canvas = self.canvas();
        let reach = Reach::of(&canvas, agent);
        let reaches = |kind| reach.nodes().any(|node| node.kind() == kind && node.id != **agent);
        let is_offered = |tool: &&Tool| match tool.name {
            "canvas_edit" => canvas.node(agent).is_ok_and(|node| node.check_can_edit_canvas().is_ok()),
            "graph" => !is_cramped || reach.nodes().nth(1).is_some(),
            "notify" => !is_cramped && !is_subagent && !self.is_unattended(),
            // It would take what is meant for the agent itself.
            "message_fetch" => !is_cramped && !is_subagent && reaches(Kind::Agent),
            // `shell` does it.
            "terminal_run" if *is_cramped => false,
            "terminal_wait" | "terminal_cancel" => reaches(Kind::Terminal),
            name => tools::acts_on(name).is_none_or(reaches),
        };
        let offer = |tool: &Tool| Offer { spec: tool.clone().into(), effect: canvas_effect(tool) };
        CANVAS_TOOLS.iter().filter(is_offered).map(offer).collect()
    }
}

fn keep_first_sentence(text: &mut String) {
    text.truncate(text.find(". ").map_or(text.len(), |end| end + 1));
}

impl Use {
    /// `None` if there is no such tool. One that was not offered is judged like any other.
    pub(in crate::builtin) async fn call(&self, name: &str, arguments: Value) -> Option<Result<Output>> {
        if self.is_read_only && effect_of(name) == Some(Effect::Writes) {
            let why = if self.is_subagent { "on this task" } else { "until the human accepts your plan" };
            return Some(Err(Error::new(Code::Denied, format!("Nothing was done: you can only read {why}."))));
        }
        if own_effect(name).is_some() {
            self.engine.agent_was_active(&self.agent, Some(name));
            return Some(self.call_own(name, arguments).await);
        }
        if effect_of(name).is_none() {
            return self.call_extension(name, arguments).await;
        }
        if self.is_subagent && name == "message_fetch" {
            return Some(Err(Error::new(Code::Denied, "Messages are for the agent that gave you this task.")));
        }
        let result = self.engine.call_tool(self.agent.clone(), name, arguments, self.stop.clone());
        let result = self.stop.run_until_cancelled(result).await;
        let stopped = || Err(Error::invalid("It was interrupted, and may or may not have had its effect."));
        Some(result.unwrap_or_else(stopped).map(|mut result| {
            // JSON's escapes would hide a secret that begins a line, or has a quote in it.
            redact_json(&mut result, &self.engine.redactor());
            result.to_string().into()
        }))
    }

    /// Applies the rules that name a tool which needs no other permission. `text` is what the human would be shown.
    pub(super) async fn permit_by_name(&self, tool: &str, text: &str) -> Result<()> {
        let (engine, agent) = (&self.engine, &self.agent);
        let judgement = &engine.policy_for(agent, None).await?.judge_tool(tool, "");
        engine.permit(Question { agent, tool, node: None, text, run: None, judgement }, &self.stop).await.map(drop)
    }
}
