//! An Agent's settings, and its drivers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::node_settings::{check_paths, check_word};
use crate::{Error, Result, Role, SandboxPath, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AgentSettings {
    pub driver: Driver,
    /// The program and its arguments, for the `command` and `acp` drivers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub confined: bool,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub can_edit_canvas: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The `path` of the worktree that it works in. A change restarts it there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// Its role text, which the model is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The user's own flags, for a vendor's CLI.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub args: Vec<String>,
    /// Whether a vendor's CLI keeps its shell tool even with a Terminal to use.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub own_shell: bool,
    /// For the built-in agent: after this many requests in a turn, it gives a last answer with no tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    /// For the built-in agent: the MCP servers that it does not get.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub mcp_off: Vec<String>,
    /// What its sandbox has beyond the usual.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SandboxPath>>")]
    pub paths: Vec<SandboxPath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Driver {
    External,
    Builtin,
    ClaudeCode,
    Codex,
    Opencode,
    Gemini,
    Pi,
    PiRpc,
    Acp,
    Command,
}

impl Driver {
    pub fn name(self) -> &'static str {
        match self {
            Self::External => "External agent",
            Self::Builtin => "Built-in agent",
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Opencode => "OpenCode",
            Self::Gemini => "Gemini CLI",
            Self::Pi | Self::PiRpc => "Pi",
            Self::Acp => "ACP agent",
            Self::Command => "Custom agent",
        }
    }
}

impl AgentSettings {
    pub(crate) fn check(&self) -> Result<()> {
        check_paths(&self.paths)?;
        self.model.iter().try_for_each(|model| check_word("model", model))?;
        let instructions = self.instructions.as_deref().unwrap_or_default();
        limits::check_bytes("`instructions`", instructions.len(), limits::INSTRUCTIONS_BYTES)?;
        limits::check_bytes("`args`", self.args.iter().map(|arg| arg.len() + 1).sum(), limits::INSTRUCTIONS_BYTES)?;
        if instructions.contains('\0') || self.args.iter().any(|arg| arg.contains('\0')) {
            return Err(Error::invalid("`instructions` and `args` cannot contain a NUL character."));
        }
        if !self.args.is_empty() && matches!(self.driver, Driver::Command | Driver::Acp | Driver::External) {
            return Err(Error::invalid("`args` is only for a vendor's CLI. A custom agent has them in `command`."));
        }
        if self.driver == Driver::Builtin && !self.args.is_empty() {
            return Err(Error::invalid("`args` is only for a vendor's CLI."));
        }
        if self.max_steps.is_some_and(|steps| steps == 0 || self.driver != Driver::Builtin) {
            return Err(Error::invalid("`max_steps` is only for the built-in agent, and is at least 1."));
        }
        limits::check_count("servers in `mcp_off`", self.mcp_off.len(), limits::BATCH_CHANGES)?;
        self.mcp_off.iter().try_for_each(|name| check_word("mcp_off", name))?;
        let takes_command = matches!(self.driver, Driver::Command | Driver::Acp);
        match self.command.as_deref() {
            Some([program, arguments @ ..]) if takes_command => {
                if arguments.iter().any(|argument| argument.contains('\0')) {
                    return Err(Error::invalid("An argument in `command` contains a NUL character."));
                }
                check_word("command", program)
            }
            _ if takes_command => Err(Error::invalid("This driver needs `command`: the program and its arguments.")),
            Some(_) => Err(Error::invalid("`command` is only for the `command` and `acp` drivers.")),
            None => Ok(()),
        }
    }
}
