//! Plugins, their results, and where they come from.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{PluginOutput, Timestamp};
use crate::NodeId;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PluginRef {
    /// Absolute, or relative to the workspace.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Plugin {
    /// Absolute and without a disabled marker, so it stays the same when the plugin is switched off.
    pub path: String,
    /// Its title, or else the file's name without interval and extension.
    pub name: String,
    /// Whether it is in the user's plugin folder. Any other needs trust.
    pub is_users: bool,
    pub state: PluginState,
    /// Why it cannot run, with `broken` and `shadowed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// As in `Lua` or `Python`.
    pub language: String,
    /// None for one that runs once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<u64>,
    pub about: PluginAbout,
    pub has_settings: bool,
    pub in_tray: bool,
    /// The Monitors that show it.
    pub nodes: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PluginState {
    Enabled,
    Disabled,
    Untrusted,
    /// It is no longer what the human trusted.
    Changed,
    /// A required setting has no value.
    NeedsSettings,
    /// One of the same name in another language runs in its place.
    Shadowed,
    /// It is missing or cannot be read.
    Broken,
}

/// What a plugin says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginAbout {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub github: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A picture's address, which is never loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    pub dependencies: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginReading {
    /// The last good result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<PluginOutput>,
    /// When that came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    /// Why the newest run gave none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<PluginFailure>,
    pub running: bool,
    /// The number in each recent title, oldest first.
    pub history: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PluginFailure {
    pub cause: FailureCause,
    pub message: String,
    /// The end of its standard error.
    pub stderr: String,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FailureCause {
    /// Its interpreter is missing, or it does not compile.
    NotStarted,
    Timeout,
    Crash,
    TooLarge,
    Unreadable,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginRefresh {
    pub path: String,
    /// Its menu has been opened: only a plugin with `+` after its interval runs for that.
    pub opened: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginClick {
    pub path: String,
    /// An item's `action`.
    pub action: String,
    /// The Monitor that a Terminal should open beside.
    pub node: Option<NodeId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginClicked {
    /// For the caller to open, since the human may be at another machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    /// The Terminal in which the command runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal: Option<NodeId>,
}

/// A change of title that the human has yet to dismiss. A Monitor has only its newest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MonitorNotice {
    pub node: NodeId,
    pub before: String,
    pub title: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PluginChange {
    pub path: String,
    pub enabled: Option<bool>,
    pub in_tray: Option<bool>,
}

/// What the human reads before a plugin may run.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PluginSource {
    /// The plugin first, then those that go with it.
    pub files: Vec<SourceFile>,
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SourceFile {
    pub name: String,
    pub bytes: u64,
    /// None for a binary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PluginTrust {
    pub path: String,
    /// That of the source that the human has read.
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PluginLibrary {
    /// The user's plugin folder.
    pub folder: String,
    pub samples: Vec<PluginSample>,
    /// Other hosts' folders on this machine, with plugins that are not here yet.
    pub imports: Vec<HostFolder>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginSample {
    /// Its file's name.
    pub file: String,
    pub about: PluginAbout,
    pub source: String,
    /// The path of its copy in the user's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installed: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HostFolder {
    pub host: PluginHost,
    pub folder: String,
    /// Its plugins' file names.
    pub plugins: Vec<String>,
}

/// The program that a plugin was written for. They differ in their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PluginHost {
    Crossbar,
    Xbar,
    Argos,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "from", rename_all = "snake_case", deny_unknown_fields)]
pub enum PluginInstall {
    /// It is enabled at once.
    Sample { file: String },
    /// A file, a folder or a git URL. What it holds stays disabled until the human has read it.
    Source { source: String },
    /// Each plugin keeps its settings, and stays enabled or disabled.
    Host { host: PluginHost, folder: String },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct PluginsInstalled {
    pub paths: Vec<String>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}
