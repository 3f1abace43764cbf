//! What keeps an agent within bounds.
//!
//! `analysis` finds what a command line would do, and `policy` holds each finding against the rules; neither runs
//! anything. `confinement` plans a sandbox, and `redaction` takes secrets out of text.

mod analysis;
pub mod confinement;
mod paths;
mod policy;
mod redaction;

pub use analysis::{Access as FileUse, Grammar, Situation};
pub use paths::{canonical, links_on};
pub use policy::{Policy, check_rules, is_routine_edit, preset_rules};
pub use redaction::{REDACTED, Redactor};
