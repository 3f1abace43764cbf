//! Wires: which kinds connect, and what each pair carries.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConnectionId, Error, Gap, Kind, NodeId, Result};

/// A wire. It has no direction: `a` and `b` are only the order in which its ends were given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Connection {
    pub id: ConnectionId,
    pub a: NodeId,
    pub b: NodeId,
    /// The variable that holds the document's path in the Terminal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub env: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guardrail: Option<Guardrail>,
    /// What upholds the guardrail, or a Reviewer's limit on this wire. It is derived, never stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enforcement: Option<Enforcement>,
    /// Why it is only `mediated`. These are derived too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Gap>>")]
    pub gaps: Vec<Gap>,
    /// Whether its ends are in different working trees. This is derived too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub across_trees: bool,
}

impl Connection {
    pub fn new(id: ConnectionId, a: NodeId, b: NodeId, env: Option<String>, guardrail: Option<Guardrail>) -> Self {
        Self { id, a, b, env, guardrail, enforcement: None, gaps: Vec::new(), across_trees: false }
    }

    /// The far end, if `node` is one of the two.
    pub fn other(&self, node: &NodeId) -> Option<&NodeId> {
        match node {
            _ if *node == self.a => Some(&self.b),
            _ if *node == self.b => Some(&self.a),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Guardrail {
    TerminalReadOnly,
    FileReadOnly,
    SpecificationReadOnly,
    NoteReadOnly,
    MessagesHeld,
}

impl fmt::Display for Guardrail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Enforcement {
    /// The operating system refuses the write.
    Enforced,
    /// Patchbay's tools refuse the write; the agent's own tools are not stopped.
    Mediated,
}

/// A row of the pair table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Pair {
    pub kinds: [Kind; 2],
    /// The one guardrail that this pair may carry.
    pub guardrail: Option<Guardrail>,
    /// Whether the wire needs a variable's name.
    pub env: bool,
}

const fn pair(a: Kind, b: Kind, guardrail: Option<Guardrail>, env: bool) -> Pair {
    Pair { kinds: [a, b], guardrail, env }
}

pub const PAIRS: [Pair; 10] = [
    pair(Kind::Agent, Kind::Terminal, Some(Guardrail::TerminalReadOnly), false),
    pair(Kind::Agent, Kind::File, Some(Guardrail::FileReadOnly), false),
    pair(Kind::Agent, Kind::Specification, Some(Guardrail::SpecificationReadOnly), false),
    pair(Kind::Agent, Kind::Note, Some(Guardrail::NoteReadOnly), false),
    pair(Kind::Agent, Kind::Agent, Some(Guardrail::MessagesHeld), false),
    pair(Kind::Agent, Kind::Monitor, None, false),
    pair(Kind::File, Kind::Terminal, None, true),
    pair(Kind::Specification, Kind::Terminal, None, true),
    pair(Kind::Schedule, Kind::Agent, None, false),
    pair(Kind::Schedule, Kind::Terminal, None, false),
];

impl Pair {
    pub fn of(a: Kind, b: Kind) -> Result<Self> {
        PAIRS.into_iter().find(|pair| pair.partner(a) == Some(b)).ok_or_else(|| {
            let partners: Vec<_> = PAIRS.iter().filter_map(|pair| pair.partner(a)).map(|k| k.to_string()).collect();
            Error::invalid(format!("{a} + {b} is not a pair that connects. {a} connects to: {}.", partners.join(", ")))
        })
    }

    fn partner(&self, kind: Kind) -> Option<Kind> {
        match self.kinds {
            [first, other] | [other, first] if first == kind => Some(other),
            _ => None,
        }
    }

    pub(crate) fn check_guardrail(&self, guardrail: Option<Guardrail>) -> Result<()> {
        match (guardrail, self.guardrail) {
            (Some(asked), Some(fits)) if asked != fits => {
                Err(Error::invalid(format!("`{asked}` does not fit a wire of {self}; use `{fits}`.")))
            }
            (Some(asked), None) => {
                Err(Error::invalid(format!("A wire of {self} takes no guardrail, so no `{asked}`.")))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} + {}", self.kinds[0], self.kinds[1])
    }
}
