//! An Agent whose driver is structured: the built-in one, ACP or Pi's RPC. All three keep their conversations here.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Attachment, Timestamp};
use crate::{Driver, NodeId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ChatStatus {
    pub node: NodeId,
    pub can: Abilities,
    /// The one that its program says it uses. The built-in agent's is the node's `model`, or the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Its program's own ways of working.
    pub modes: Vec<ChatMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The built-in agent has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<ChatProcess>,
}

/// A client hides the controls that a driver lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ChatAbilities")]
pub struct Abilities {
    /// `steer` in `messages/send`.
    pub steer: bool,
    pub images: bool,
    /// `sessions/fork`, from a message.
    pub fork: bool,
    pub clone: bool,
    /// `sessions/open`: going on in an earlier conversation. One can always be read.
    pub reopen: bool,
    pub rewind: bool,
    /// A conversation's `plan`.
    pub plan: bool,
    /// `chats/models`, and the node's `model`.
    pub choose_model: bool,
    /// `sessions/find` and `sessions/adopt`.
    pub adopt: bool,
    /// `usage/set_cap`.
    pub cap: bool,
    /// Whether it gets the MCP servers of `mcp/list`, and the skills of `skills/list`.
    pub extensions: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ChatMode {
    pub id: String,
    pub name: String,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum ChatProcess {
    Starting,
    Running,
    /// It has ended, or could not be started. Messages wait for `chats/restart`.
    Dead {
        cause: String,
        /// The end of it.
        stderr: String,
    },
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ModeChange {
    pub node: NodeId,
    pub mode: String,
}

/// A message that starts with `/name` runs it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SlashCommand {
    pub name: String,
    pub description: String,
    pub is_skill: bool,
}

/// The human's own command. It and its output join the conversation, and begin no turn.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ChatCommand {
    pub node: NodeId,
    pub command: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct MentionQuery {
    pub node: NodeId,
    /// From the agent's tree.
    pub path: String,
}

/// A file's text, without known secrets, or why a prompt should only name it.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "goes", rename_all = "snake_case")]
#[ts(rename = "FileMention")]
pub enum Mention {
    Text { file: Attachment },
    Large,
    Binary,
    Guarded,
    Outside,
}

/// What is in an agent's composer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ChatDraft {
    pub text: String,
    pub files: Vec<Attachment>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChatDraftChange {
    pub node: NodeId,
    pub text: Option<String>,
    /// Left out, they stay as they are, so that typing does not send images again.
    pub files: Option<Vec<Attachment>>,
}

/// A well-known program that speaks ACP or Pi's RPC.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct ChatProgram {
    pub name: String,
    pub driver: Driver,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    pub installed: bool,
    /// A command that installs it.
    pub install: String,
    /// Whether its own shell tool can be taken away.
    pub can_lose_shell: bool,
}

/// A conversation that the agent's own program has for its folder, and Patchbay does not.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct FoundSession {
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Adoption {
    pub node: NodeId,
    /// From `sessions/find`.
    pub id: String,
}
