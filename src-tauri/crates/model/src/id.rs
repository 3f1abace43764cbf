//! Identifiers, and who is acting.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result};

const MAX_ID_BYTES: usize = 128;
const HUMAN: &str = "human";

macro_rules! ids {
    ($($name:ident $prefix:literal),*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn generate() -> Self {
                // The last 48 bits of a version 4 UUID are all random.
                let random = uuid::Uuid::new_v4().simple().to_string();
                Self(format!("{}-{}", $prefix, &random[20..]))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl<T: AsRef<str> + ?Sized> From<&T> for $name {
            fn from(id: &T) -> Self {
                Self(id.as_ref().to_owned())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

ids!(NodeId "node", ConnectionId "wire", RunId "run", ApprovalId "approval", AlertId "alert", GroupId "group", MessageId "message", SessionId "session");

/// Checks an id that a caller chose.
pub(crate) fn check_chosen(id: &str) -> Result<()> {
    if id.is_empty() || id.len() > MAX_ID_BYTES || id.chars().any(char::is_control) {
        return Err(Error::invalid(format!("An id must have 1 to {MAX_ID_BYTES} bytes and no control characters.")));
    }
    if id == HUMAN {
        return Err(Error::invalid("The id \"human\" is reserved: it names you in the record of runs."));
    }
    Ok(())
}

/// Who a command acts for. It is written as a node's id, or as `"human"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(from = "String", into = "String")]
#[ts(as = "String")]
pub enum Actor {
    Human,
    /// An agent or a Schedule.
    Node(NodeId),
}

impl Actor {
    pub fn is(&self, node: &NodeId) -> bool {
        matches!(self, Self::Node(id) if id == node)
    }
}

impl From<String> for Actor {
    fn from(name: String) -> Self {
        if name == HUMAN { Self::Human } else { Self::Node(NodeId(name)) }
    }
}

impl From<Actor> for String {
    fn from(actor: Actor) -> Self {
        match actor {
            Actor::Human => HUMAN.to_owned(),
            Actor::Node(id) => id.0,
        }
    }
}
