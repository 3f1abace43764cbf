//! The tools that read, find and change files by their paths.
//!
//! They run in the core, which is not confined. So `bounds` judges every path, and `changes` makes every write.

mod bounds;
mod changes;
mod edit;
mod line_ends;
mod read;
mod write;

pub(super) use bounds::{Bounds, Place};
pub(super) use edit::Edit;
pub(super) use line_ends::plain;
pub(super) use read::Read;
pub(super) use write::Write;

/// "1 file", "2 files".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
