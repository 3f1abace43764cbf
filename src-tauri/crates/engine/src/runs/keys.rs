//! Takes an agent's raw keys past the rules and the human, to a Terminal.

use chrono::Utc;
use patchbay_model::api::{RuleAction, Run, RunStatus};
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Result};
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::access::Access;
use crate::policy::Question;

impl Engine {
    /// Sends an agent's raw keys, if the rules or the human let it, and records them.
    pub(crate) async fn send_keys(
        &self,
        agent: &NodeId,
        node: &str,
        keys: String,
        abandoned: &CancellationToken,
    ) -> Result<()> {
        let actor = Actor::Node(agent.clone());
        let node = self.access(&actor, node, &[Kind::Terminal], Access::Write)?;
        let terminal = self.pty(&node).await?.terminal.clone();
        let listener = terminal.listener(&actor, &keys)?;
        let judgement = &mut self.policy_for(agent, None).await?.judge_keys(&keys);
        judgement.parts.iter_mut().for_each(|part| part.reason += &format!(" The prompt is {:?}.", listener.prompt));
        let question =
            Question { agent, tool: "terminal_send", node: Some(&node.id), text: &keys, run: None, judgement };
        let verdict = self.permit(question, abandoned).await?;
        self.access(&actor, node.id.as_str(), &[Kind::Terminal], Access::Write)?;
        if verdict == RuleAction::Ask && terminal.listener(&actor, &keys)? != listener {
            return Err(Error::new(
                Code::Conflict,
                "The prompt changed before the human answered, so nothing was sent.",
            ));
        }
        let cwd = terminal.cwd();
        terminal.send(&actor, &keys)?;
        self.record(Run {
            cwd,
            keys: true,
            status: RunStatus::Exited,
            verdict: Some(verdict),
            approver: (verdict == RuleAction::Ask).then_some(Actor::Human),
            ended_at: Some(Utc::now()),
            ..self.new_run(&actor, &node.id, keys)?
        })
        .await;
        Ok(())
    }
}
