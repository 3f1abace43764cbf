//! The settings of each kind of node, and what makes them valid. An agent's are in `agent`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentSettings, Error, Kind, NodeId, Result, SandboxPath, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum NodeSettings {
    Terminal(TerminalSettings),
    Agent(AgentSettings),
    File {
        path: String,
    },
    Specification {
        path: String,
    },
    Note {
        #[serde(default)]
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        color: Option<Color>,
    },
    Schedule(ScheduleSettings),
    Monitor(MonitorSettings),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MonitorSettings {
    /// The plugin.
    pub path: String,
    /// It neither runs its plugin nor tells of changes, and adding it does not trust the plugin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub paused: bool,
    /// Whether a change of title notifies the human.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub notifies: bool,
    /// Whether a change of title is sent to the agents that are wired to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub messages: bool,
    /// The least time between two of those. 60 by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiet_seconds: Option<u32>,
}

/// In the order of JSON Canvas's six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Color {
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Purple,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ScheduleSettings {
    /// A command for a Terminal, or a prompt for an Agent.
    pub payload: String,
    /// Five fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cron: Option<String>,
    /// In place of `cron`, one time: local to the zone, or with an offset of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// An IANA name. The machine's is saved when a time is given without one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    #[serde(default = "yes")]
    pub paused: bool,
    /// The agent that added it, whose reach, guardrails and rules apply whenever it fires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_as: Option<NodeId>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TerminalSettings {
    /// A program's name or path. The default is the user's shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shell: Option<String>,
    /// Where the shell starts, absolute or relative to the workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The `path` of the worktree that it works in. A change restarts it there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    #[ts(as = "Option<bool>")]
    pub confined: bool,
    /// Whether its shell runs in tmux, and so outlives Patchbay. A change restarts it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub durable: bool,
    /// False cuts a confined Terminal off from every network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<bool>,
    /// What its sandbox has beyond the usual.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SandboxPath>>")]
    pub paths: Vec<SandboxPath>,
}

impl NodeSettings {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Terminal(_) => Kind::Terminal,
            Self::Agent(_) => Kind::Agent,
            Self::File { .. } => Kind::File,
            Self::Specification { .. } => Kind::Specification,
            Self::Note { .. } => Kind::Note,
            Self::Schedule { .. } => Kind::Schedule,
            Self::Monitor { .. } => Kind::Monitor,
        }
    }

    /// The path of a File or a Specification, as it was given.
    pub fn document_path(&self) -> Option<&str> {
        match self {
            Self::File { path } | Self::Specification { path } => Some(path),
            _ => None,
        }
    }

    /// Every setting that is a path from the workspace.
    pub fn paths_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::File { path } | Self::Specification { path } | Self::Monitor(MonitorSettings { path, .. }) => {
                vec![path]
            }
            Self::Terminal(it) => it.cwd.iter_mut().chain(it.paths.iter_mut().map(|added| &mut added.path)).collect(),
            Self::Agent(it) => it.paths.iter_mut().map(|added| &mut added.path).collect(),
            Self::Note { .. } | Self::Schedule { .. } => Vec::new(),
        }
    }

    /// A worktree means nothing on another machine.
    pub fn leave_worktree(&mut self) {
        match self {
            Self::Terminal(terminal) => terminal.worktree = None,
            Self::Agent(agent) => agent.worktree = None,
            _ => {}
        }
    }

    /// The program that it starts, and that program's arguments.
    pub fn words_mut(&mut self) -> &mut [String] {
        match self {
            Self::Agent(agent) => agent.command.as_deref_mut().unwrap_or(&mut agent.args),
            Self::Terminal(terminal) => terminal.shell.as_mut_slice(),
            _ => &mut [],
        }
    }

    pub(crate) fn default_label(&self) -> String {
        let label = match self {
            Self::Agent(agent) => agent.driver.name(),
            Self::File { path } | Self::Specification { path } | Self::Monitor(MonitorSettings { path, .. }) => {
                path.rsplit(['/', '\\']).find(|part| !part.trim().is_empty()).unwrap_or_default()
            }
            _ => "",
        };
        // Leaves room for the number that makes it unique.
        let label: String = label.chars().filter(|c| !c.is_control()).take(limits::LABEL_CHARS - 8).collect();
        if label.trim().is_empty() { self.kind().to_string() } else { label }
    }

    /// Checks what can be known without looking at the machine.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Terminal(TerminalSettings { shell, cwd, confined, durable, network, paths, .. }) => {
                if *durable && *confined {
                    return Err(Error::invalid(
                        "A Terminal cannot be both `durable` and `confined`: a sandbox ends with Patchbay. Switch one off.",
                    ));
                }
                if *network == Some(false) && !confined {
                    return Err(Error::invalid("Only a `confined` Terminal can have its `network` switched off."));
                }
                check_paths(paths)?;
                shell.iter().try_for_each(|shell| check_word("shell", shell))?;
                cwd.iter().try_for_each(|cwd| check_word("cwd", cwd))
            }
            Self::Agent(agent) => agent.check(),
            Self::File { path } | Self::Specification { path } | Self::Monitor(MonitorSettings { path, .. }) => {
                check_word("path", path)
            }
            Self::Note { text, .. } => limits::check_bytes("The Note", text.len(), limits::NOTE_BYTES),
            Self::Schedule(it) => limits::check_bytes("The payload", it.payload.len(), limits::COMMAND_BYTES),
        }
    }
}

pub(crate) fn check_paths(paths: &[SandboxPath]) -> Result<()> {
    limits::check_count("paths for a sandbox", paths.len(), limits::SANDBOX_PATHS)?;
    paths.iter().try_for_each(|added| check_word("paths", &added.path))
}

/// Checks a setting that is handed to the operating system.
pub(crate) fn check_word(field: &str, value: &str) -> Result<()> {
    if value.trim().is_empty() {
        return Err(Error::invalid(format!("`{field}` is empty.")));
    }
    if value.contains('\0') {
        return Err(Error::invalid(format!("`{field}` contains a NUL character.")));
    }
    limits::check_bytes(&format!("`{field}`"), value.len(), 4096)
}
