//! Gathers the rules that apply to an agent, and lets the human change and try them.

mod approvals;
mod project;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

pub(crate) use approvals::{Approvals, Question, REJECTED, REJECTED_SAYING};
use patchbay_guard::{Grammar, Situation, check_rules, preset_rules};
use patchbay_model::api::{
    Allowance, Allowances, Empty, ExtensionTool, Judgement, Part, Policy, PolicyChange, PolicyCheck, PolicyQuery,
    Preset, Rule, RuleAction,
};
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Reach, Result};
use patchbay_terminal::Place;

use crate::access::Access;
use crate::{Engine, blocking};

/// Rules that are being edited, in place of those that are stored.
#[derive(Default)]
struct Draft {
    preset: Option<Preset>,
    rules: Option<Vec<Rule>>,
}

fn reasons<'a>(parts: impl Iterator<Item = &'a Part>) -> String {
    parts.take(5).map(|part| format!("`{:.200}`: {}", part.text, part.reason)).collect::<Vec<_>>().join(" ")
}

/// Why the judgement denies, for the agent.
pub(crate) fn denial(judgement: &Judgement) -> Error {
    let denied = judgement.parts.iter().filter(|part| part.verdict == RuleAction::Deny);
    let is_guardrail = denied.clone().any(|part| part.rule.is_none());
    let message = format!("Nothing was done. {} Do not look for a way around this; tell the human.", reasons(denied));
    Error::new(if is_guardrail { Code::Guardrail } else { Code::Denied }, message)
}

impl Engine {
    pub(crate) async fn policy_get(&self, PolicyQuery { agent }: PolicyQuery) -> Result<Policy> {
        self.check_scope(agent.as_ref())?;
        Ok(Policy { rules: self.store.rules(agent.as_ref()).await?, preset: self.store.preset().await? })
    }

    pub(crate) async fn policy_set(&self, PolicyChange { rules, agent, preset }: PolicyChange) -> Result<Policy> {
        check_rules(&rules)?;
        let _editing = self.begin_editing().await?;
        self.check_scope(agent.as_ref())?;
        self.store.replace_rules(agent.as_ref(), &rules, preset).await?;
        self.policy_changes.fetch_add(1, Ordering::SeqCst);
        self.policy_get(PolicyQuery { agent }).await
    }

    pub(crate) async fn policy_check(&self, check: PolicyCheck) -> Result<Judgement> {
        let PolicyCheck { command, agent, rules, preset } = check;
        self.check_scope(agent.as_ref())?;
        rules.as_deref().map_or(Ok(()), check_rules)?;
        let policy = self.policy(agent.as_ref(), None, Draft { preset, rules }).await?;
        let situation = self.situation_at_root();
        blocking(move || policy.judge_command(&command, &situation)).await
    }

    pub(crate) async fn allowances_list(&self, _: Empty) -> Result<Vec<Allowance>> {
        self.store.allowances().await
    }

    pub(crate) async fn allowances_add(&self, Allowances { allowances }: Allowances) -> Result<Empty> {
        check_rules(&allowances.iter().cloned().map(Rule::from).collect::<Vec<_>>())?;
        self.store.add_allowances(&allowances).await.map(|()| Empty {})
    }

    pub(crate) async fn allowances_remove(&self, Allowances { allowances }: Allowances) -> Result<Empty> {
        self.store.remove_allowances(&allowances).await?;
        self.policy_changes.fetch_add(1, Ordering::SeqCst);
        Ok(Empty {})
    }

    /// Changes whenever what was allowed may no longer be.
    pub(crate) fn policy_version(&self) -> (u64, Option<SystemTime>) {
        (self.policy_changes.load(Ordering::SeqCst), self.settings.modified())
    }

    fn check_scope(&self, agent: Option<&NodeId>) -> Result<()> {
        agent.map_or(Ok(()), |id| self.access(&Actor::Human, id.as_str(), &[Kind::Agent], Access::Read).map(drop))
    }

    pub(crate) async fn policy_for(&self, agent: &NodeId, host: Option<&str>) -> Result<patchbay_guard::Policy> {
        self.policy(Some(agent), host, Draft::default()).await
    }

    /// Under the read-only preset, an earlier "always" does not stand for a tool that may write.
    pub(crate) async fn judge_extension(
        &self,
        agent: &NodeId,
        tool: &ExtensionTool,
        arguments: &str,
    ) -> Result<Judgement> {
        let policy = self.policy_for(agent, None).await?;
        if tool.read_only || self.store.preset().await? != Preset::ReadOnly {
            return Ok(policy.judge_extension(&tool.name, arguments));
        }
        let mut judgement = policy.forgetting().judge_extension(&tool.name, arguments);
        judgement.parts.iter_mut().for_each(|part| part.pattern = None);
        Ok(judgement)
    }

    /// The preset's rules, then the user's, the workspace's and the agent's.
    async fn policy(
        &self,
        agent: Option<&NodeId>,
        host: Option<&str>,
        mut draft: Draft,
    ) -> Result<patchbay_guard::Policy> {
        let preset = match draft.preset {
            Some(preset) => preset,
            None => self.store.preset().await?,
        };
        let mut rules = preset_rules(preset, dirs::home_dir().as_deref());
        rules.extend(self.settings.rules()?);
        for scope in [None].into_iter().chain(agent.map(Some)) {
            rules.extend(match draft.rules.take_if(|_| scope == agent) {
                Some(drafted) => drafted,
                None => self.store.rules(scope).await?,
            });
        }
        let mut allowances = self.store.allowances().await?;
        allowances.extend(agent.into_iter().flat_map(|agent| self.agents.allowances(agent)));
        allowances.retain(|allowance| allowance.host.as_deref() == host);
        let guarded = agent.map(|agent| self.guarded_files(agent)).unwrap_or_default();
        Ok(patchbay_guard::Policy::new(rules).remembering(allowances).guarding(guarded))
    }

    /// The files that are read-only for the agent.
    pub(crate) fn guarded_files(&self, agent: &NodeId) -> Vec<PathBuf> {
        self.guarded_in(&Reach::of(&self.canvas(), agent))
    }

    pub(crate) fn situation_at_root(&self) -> Situation {
        Situation {
            workspace: self.root.clone(),
            directory: self.root.clone(),
            home: dirs::home_dir(),
            ..Situation::default()
        }
    }

    pub(crate) fn situation(&self, terminal: &NodeId, place: &Place) -> Situation {
        Situation {
            workspace: self.canvas().node(terminal).map_or_else(|_| self.root.clone(), |node| self.tree_of(node)),
            directory: PathBuf::from(&place.cwd),
            variables: self.wired_variables(terminal),
            grammar: if place.is_bash_like { Grammar::Bash } else { Grammar::Other },
            is_remote: place.host.is_some(),
            ..self.situation_at_root()
        }
    }
}
