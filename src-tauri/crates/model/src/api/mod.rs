//! The bodies and results of commands.

mod agents;
mod approvals;
mod canvas;
mod changes;
mod chats;
mod config;
mod confinement;
mod doctor;
mod documents;
mod extensions;
mod files;
mod messages;
mod plugin_output;
mod plugin_settings;
mod plugins;
mod policy;
mod providers;
mod pty;
mod runs;
mod schedules;
mod sessions;
mod skills;
mod specs;
mod transcript;
mod turns;
mod usage;
mod voice;
mod workspace;
mod worktrees;

pub use agents::*;
pub use approvals::*;
pub use canvas::*;
pub use changes::*;
pub use chats::*;
pub use config::*;
pub use confinement::*;
pub use doctor::*;
pub use documents::*;
pub use extensions::*;
pub use files::*;
pub use messages::*;
pub use plugin_output::*;
pub use plugin_settings::*;
pub use plugins::*;
pub use policy::*;
pub use providers::*;
pub use pty::*;
pub use runs::*;
pub use schedules::*;
use serde::{Deserialize, Serialize};
pub use sessions::*;
pub use skills::*;
pub use specs::*;
pub use transcript::*;
use ts_rs::TS;
pub use turns::*;
pub use usage::*;
pub use voice::*;
pub use workspace::*;
pub use worktrees::*;

use crate::NodeId;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Empty {}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NodeRef {
    pub node: NodeId,
}
