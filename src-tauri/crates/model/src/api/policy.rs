//! Rules about what agents may do.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NodeId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub permission: String,
    pub pattern: String,
    pub action: RuleAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RuleAction {
    Allow,
    Ask,
    Deny,
}

/// Unknown fields are refused: a misspelt `agent` would replace the whole workspace's rules.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PolicyChange {
    pub rules: Vec<Rule>,
    pub agent: Option<NodeId>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PolicyQuery {
    pub agent: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Policy {
    pub rules: Vec<Rule>,
}
