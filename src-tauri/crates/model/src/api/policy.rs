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

/// From the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RuleAction {
    Allow,
    Ask,
    Deny,
}

/// The built-in rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    ReadOnly,
    #[default]
    Careful,
    Autonomous,
}

/// Something that the human has answered "always" to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Allowance {
    pub permission: String,
    pub pattern: String,
    /// The ssh destination that it is for. Without one, it is for this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
}

impl From<Allowance> for Rule {
    fn from(Allowance { permission, pattern, .. }: Allowance) -> Self {
        Self { permission, pattern, action: RuleAction::Allow }
    }
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Allowances {
    pub allowances: Vec<Allowance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Judgement {
    /// That of the strictest part.
    pub verdict: RuleAction,
    pub parts: Vec<Part>,
}

impl Judgement {
    /// For what asks whatever the rules say, so that "always" has nothing to save.
    pub fn asking(permission: &str, text: &str, reason: &str) -> Self {
        let (permission, text, reason, verdict) =
            (permission.to_owned(), text.to_owned(), reason.to_owned(), RuleAction::Ask);
        Self { verdict, parts: vec![Part { permission, text, verdict, reason, rule: None, pattern: None }] }
    }
}

/// One program that a command runs, one path that it names, or one thing about it that cannot be known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Part {
    pub permission: String,
    pub text: String,
    pub verdict: RuleAction,
    pub reason: String,
    /// The rule that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// What "always" would save, if it asks and can be remembered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
}

/// Unknown fields are refused: a misspelt `agent` would replace the whole workspace's rules.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PolicyChange {
    pub rules: Vec<Rule>,
    pub agent: Option<NodeId>,
    /// The whole workspace's. Without it, that stays as it is.
    pub preset: Option<Preset>,
}

/// A command to judge as if it ran in bash in the workspace's folder.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PolicyCheck {
    pub command: String,
    pub agent: Option<NodeId>,
    /// In place of the agent's stored rules or, with no agent, of the workspace's.
    pub rules: Option<Vec<Rule>>,
    pub preset: Option<Preset>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PolicyQuery {
    pub agent: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Policy {
    pub rules: Vec<Rule>,
    pub preset: Preset,
}
