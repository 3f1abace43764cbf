//! Decides whether an agent's command may run. It reads the command and the file system, and runs nothing.
//!
//! `analysis` finds what a command line would do, and `policy` holds each finding against the rules.

mod analysis;
mod paths;
mod policy;

pub use analysis::{Grammar, Situation};
pub use paths::canonical;
pub use policy::{Policy, check_rules, preset_rules};
