//! What users plug into the built-in agent: MCP servers, language servers and tools of their own.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExtensionKind {
    Mcp,
    Lsp,
    Tool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExtensionStatus {
    Disabled,
    /// The workspace defines it, and the human has not trusted that.
    Untrusted,
    /// A language server whose program is not installed.
    Missing,
    /// It starts when it is first needed.
    Idle,
    Starting,
    Ready,
    Failed,
}

/// How an extension is doing. A file that cannot be read is listed as a failed one, under the file's name.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct ExtensionState {
    pub name: String,
    /// Where it is defined. A well-known language server has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub status: ExtensionStatus,
    /// Why it failed last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The end of what a server has printed there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The worktree that this copy of a server runs for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct McpServer {
    #[serde(flatten)]
    pub state: ExtensionState,
    pub tools: Vec<ExtensionTool>,
    /// The confined agents. A server has no sandbox, so they are not offered it.
    pub withheld_from: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ExtensionTool {
    /// What the model and the rules call it.
    pub name: String,
    pub description: String,
    #[ts(type = "unknown")]
    pub schema: Value,
    /// Whether the user's own configuration says that it only reads.
    pub read_only: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct UserTool {
    #[serde(flatten)]
    pub state: ExtensionState,
    /// If its definition is sound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<ExtensionTool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LanguageServer {
    #[serde(flatten)]
    pub state: ExtensionState,
    pub command: Vec<String>,
    pub extensions: Vec<String>,
    /// The confined agents. A server has no sandbox, so they are not offered it.
    pub withheld_from: Vec<NodeId>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ExtensionRef {
    pub name: String,
}

/// Whether what the workspace's own files define may run.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Trust {
    pub status: TrustStatus,
    /// Names exactly these definitions.
    pub digest: String,
    pub definitions: Vec<WorkspaceDefinition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrustStatus {
    Untrusted,
    Trusted,
    /// The definitions have changed since they were trusted.
    Lapsed,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct WorkspaceDefinition {
    pub kind: ExtensionKind,
    pub name: String,
    pub file: String,
    /// All of it, as it is written.
    #[ts(type = "unknown")]
    pub definition: Value,
    /// Why it would not run even if it were trusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct TrustGrant {
    /// From `trust/get`, so that only what the human saw is trusted.
    pub digest: String,
}
