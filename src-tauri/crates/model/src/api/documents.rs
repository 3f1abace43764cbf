//! The text of Files, Specifications and Notes.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Actor, NodeId};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Document {
    /// The text, with its own line ends and without a byte order mark.
    pub content: String,
    /// Names these exact contents.
    pub version: String,
    /// The file's encoding, such as `UTF-16LE` or `windows-1252`, unless it is UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct DocumentWrite {
    pub node: NodeId,
    pub content: String,
    /// The version being replaced, or null to create a missing file. Any other state is a `conflict`.
    pub version: Option<String>,
    /// Saves as UTF-8. Otherwise the encoding is kept, and a character that it lacks is `unsupported`.
    #[ts(optional)]
    pub to_utf8: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DocumentVersion {
    pub version: String,
}

/// Text that has not been saved, kept so that it survives a crash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Draft {
    pub content: String,
    /// The version that it was made from, or null if there was no file.
    pub version: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct DraftChange {
    pub node: NodeId,
    /// Null drops it.
    pub draft: Option<Draft>,
}

/// A Note's text from before an agent replaced it. Until it is dismissed, a further replacement adds to it only if the
/// human has written in between.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Replacement {
    pub actor: Actor,
    pub at: DateTime<Utc>,
    pub text: String,
}
