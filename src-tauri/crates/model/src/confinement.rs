//! What a sandbox is asked for, and why a guardrail may lack the operating system's backing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NodeId;

/// A path that the human has added to a sandbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SandboxPath {
    /// Absolute, relative to the workspace, or starting with `~/`.
    pub path: String,
    pub access: PathAccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PathAccess {
    Hide,
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Its tree is read-only, and so is every Terminal, File and Specification in its reach.
    Reviewer,
}

/// What a program keeps in the user's home, and what becomes of each place in its sandbox.
///
/// A place is written from the home folder. `{NAME:default}` at its start is a variable that moves it, and a folder ends
/// in `/`. One that is missing is created, since only what exists can be protected.
pub type State = &'static [(&'static str, Kept)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    Writable,
    /// It would later be run, or obeyed, outside the sandbox.
    ReadOnly,
    /// The same, for a file that the program would misread if it were created empty.
    ReadOnlyIfPresent,
    /// The workspace's sandboxes have one of their own in its place.
    Private,
    /// A folder of settings that the program insists on writing. It gets a copy of the files, for one launch, and the
    /// folders in it read-only.
    Copied,
}

/// One way around a guardrail that the operating system would not stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Gap {
    /// `message` says why, and how to get one.
    NoSandbox {
        message: String,
    },
    /// Patchbay does not start this agent, so cannot confine it.
    ExternalAgent {
        node: NodeId,
    },
    AgentUnconfined {
        node: NodeId,
    },
    /// The agent can run commands in this Terminal.
    TerminalUnconfined {
        node: NodeId,
    },
    /// The agent can message this one, which is not held to the same guardrail.
    AgentMayWrite {
        node: NodeId,
    },
    /// This node's process started before it was confined, or before the guardrail was set.
    RestartPending {
        node: NodeId,
    },
    /// A save from outside made a new file, which this node's sandbox protects only after a restart.
    FileReplaced {
        node: NodeId,
    },
    /// A sandbox can protect only a file that exists.
    FileMissing,
    /// The node's path leads through a symbolic link that a sandbox could replace. `real` is the file's own path.
    SymbolicLink {
        real: String,
    },
    /// The file has another name, through which it can be written.
    HardLink,
}
