//! Instructions for particular tasks, which the built-in agent loads when it needs them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NodeId;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub scope: SkillScope,
    /// Its Markdown file.
    pub path: String,
    /// Why the agent is not offered it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Of two skills with one name, that of the earlier scope is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SkillScope {
    Project,
    Global,
    Package,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillQuery {
    /// An agent, for the skills of its tree as its rules and sandbox leave them.
    pub node: Option<NodeId>,
}
