//! Gives a Schedule's prompt to its Agent, as a message.

use std::sync::Arc;

use patchbay_model::api::{AgentState, AttemptState, MessageStatus};
use patchbay_model::{Code, Error, Kind, Node, Result};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::access::Access;
use crate::messages::TOOL;
use crate::policy::Question;

impl Engine {
    /// Returns once the agent has it, or may have it: the attempt's state, and why if that is not `completed`.
    pub(super) async fn deliver_prompt(
        self: &Arc<Self>,
        schedule: &Node,
        agent: &Node,
        withdrawn: &CancellationToken,
    ) -> Result<(AttemptState, Option<String>)> {
        // A built-in agent needs no start.
        let is_live = || {
            self.canvas().node(&agent.id).is_ok_and(Node::is_builtin)
                || ((agent.has_program() || self.is_running(agent))
                    && self.agents.state(&agent.id) != AgentState::Exited)
        };
        let not_live = || Error::invalid(format!("{agent} is not running. Start it."));
        let closed = || Error::new(Code::Conflict, "Patchbay was closed.");
        if !is_live() {
            return Err(not_live());
        }
        let prompt = schedule.schedule().map(|it| it.payload.clone()).unwrap_or_default();
        let sender = self.canvas().actor_of(schedule)?;
        // One that an agent added is no way round that agent's rules.
        if let Some(maker) = self.as_agent(&sender).filter(|maker| maker.id != agent.id) {
            self.access(&sender, agent.id.as_str(), &[Kind::Agent], Access::Write)?;
            let judgement = &self.policy_for(&maker.id, None).await?.judge_tool(TOOL, &agent.label);
            let text = &json!({"node": agent.label, "text": prompt}).to_string();
            let question = Question { agent: &maker.id, tool: TOOL, node: None, text, run: None, judgement };
            self.closing.run_until_cancelled(self.permit(question, withdrawn)).await.ok_or_else(closed)??;
        }
        let id = self.send_message(&sender, agent.id.as_str(), prompt, Some(schedule)).await?.id;
        let settled = || self.message_reaches(&id, |status| !status.is_pending());
        let has_ended = async {
            while is_live() {
                tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            }
        };
        let cut_short = tokio::select! {
            biased;
            () = self.closing.cancelled() => return Err(closed()),
            () = withdrawn.cancelled() => Some(Error::new(Code::Denied, "Its Schedule was paused, changed or stopped.")),
            _ = settled() => None,
            () = has_ended => Some(not_live()),
        };
        if let Some(error) = cut_short
            && self.withdraw_message(&id, &error.message).await?.is_some()
        {
            return Err(error);
        }
        let message = self.closing.run_until_cancelled(settled()).await.ok_or_else(closed)??;
        let state = match message.status {
            MessageStatus::Delivered => AttemptState::Completed,
            MessageStatus::Unconfirmed => AttemptState::Failed,
            _ => AttemptState::Interrupted,
        };
        Ok((state, message.reason))
    }
}
