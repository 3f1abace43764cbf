//! Patchbay's vocabulary and rules: nodes, wires, reach, commands, events and errors. Nothing here does I/O.

pub mod api;
pub mod bindings;
mod canvas;
mod change;
mod commands;
mod confinement;
mod connection;
mod error;
mod event;
mod group;
mod id;
mod json_canvas;
mod layout;
pub mod limits;
mod node;
mod proposal;
mod reach;
mod schedule;
mod step;
mod tui;
pub mod variable;

pub use canvas::{Canvas, CanvasDiff};
pub use change::{Change, NewNode, NodeUpdate};
pub use commands::{COMMANDS, parse};
pub use confinement::{Gap, Kept, PathAccess, Role, SandboxPath, State};
pub use connection::{Connection, Enforcement, Guardrail, PAIRS, Pair};
pub use error::{Code, Error, Result};
pub use event::{Event, EventBody};
pub use group::Group;
pub use id::{Actor, AlertId, ApprovalId, ConnectionId, GroupId, MessageId, NodeId, RunId};
pub use node::{AgentSettings, Color, Driver, Geometry, Kind, Node, NodeSettings, ScheduleSettings, TerminalSettings};
pub use proposal::{Proposal, Sandbox as InheritedSandbox};
pub use reach::Reach;
pub use step::Step;
pub use tui::{Activity, Habits};
