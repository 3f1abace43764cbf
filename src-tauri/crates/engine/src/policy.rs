//! Stores the rules about what agents may do.

use patchbay_model::api::{Policy, PolicyChange, PolicyQuery};
use patchbay_model::{Actor, Error, Kind, NodeId, Result, limits};

use crate::Engine;
use crate::access::Access;

const MAX_RULES: usize = 10_000;

impl Engine {
    pub(crate) async fn policy_get(&self, PolicyQuery { agent }: PolicyQuery) -> Result<Policy> {
        self.check_scope(agent.as_ref())?;
        Ok(Policy { rules: self.store.rules(agent.as_ref()).await? })
    }

    pub(crate) async fn policy_set(&self, PolicyChange { rules, agent }: PolicyChange) -> Result<Policy> {
        limits::check_count("rules", rules.len(), MAX_RULES)?;
        if let Some(index) = rules.iter().position(|rule| rule.permission.is_empty() || rule.pattern.is_empty()) {
            return Err(Error::invalid(format!(
                "Rule {} needs a permission and a pattern; `*` matches all.",
                index + 1
            )));
        }
        let _editing = self.begin_editing().await?;
        self.check_scope(agent.as_ref())?;
        self.store.replace_rules(agent.as_ref(), &rules).await?;
        Ok(Policy { rules })
    }

    fn check_scope(&self, agent: Option<&NodeId>) -> Result<()> {
        agent.map_or(Ok(()), |id| self.access(&Actor::Human, id.as_str(), &[Kind::Agent], Access::Read).map(drop))
    }
}
