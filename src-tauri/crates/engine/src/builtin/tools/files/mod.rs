//! The tools that read, find and change files by their paths.
//!
//! They run in the core, which is not confined. So `bounds` judges every path, and `changes` makes every write.

mod bounds;
mod changes;
mod edit;
mod grep;
mod line_ends;
mod names;
mod patch;
mod read;
mod walk;
mod whole;
mod write;

pub(super) use bounds::{Bounds, Place};
pub(crate) use changes::bounded_diff;
pub(super) use edit::Edit;
pub(super) use grep::Grep;
pub(super) use line_ends::plain;
pub(super) use names::{Glob, List};
pub(super) use patch::Patch;
pub(super) use read::{Read, image};
pub(super) use write::Write;

/// "1 file", "2 files".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
