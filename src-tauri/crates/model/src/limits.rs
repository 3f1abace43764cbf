//! The sizes past which the answer is `too_large`.

use crate::{Code, Error, Result};

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub const REQUEST_BYTES: usize = 16 * MIB;
pub const COMMAND_BYTES: usize = MIB;
pub const BATCH_CHANGES: usize = 1_000;
/// The Terminals and Agents that an agent may add at once.
pub const PROPOSED_PROCESSES: usize = 32;
pub const CANVAS_NODES: usize = 5_000;
pub const NOTE_BYTES: usize = MIB;
pub const EDITABLE_FILE_BYTES: usize = 20 * MIB;
pub const RUN_OUTPUT_BYTES: usize = 16 * MIB;
pub const MODEL_OUTPUT_LINES: usize = 2_000;
pub const MODEL_OUTPUT_BYTES: usize = 50 * KIB;
pub const MESSAGE_BYTES: usize = 50 * KIB;
pub const IMAGE_BYTES: usize = 5 * MIB;
pub const ATTACHED_TEXT_BYTES: usize = MIB;
pub const ATTACHMENTS: usize = 20;
pub const INSTRUCTIONS_BYTES: usize = 16 * KIB;
pub const SHELL_NESTING: usize = 64;
pub const HISTORY_LINES: usize = 1_000_000;
pub const SANDBOX_PATHS: usize = 100;
pub const LABEL_CHARS: usize = 200;

/// Refuses `what` when it has more than `limit` bytes.
pub fn check_bytes(what: &str, len: usize, limit: usize) -> Result<()> {
    if len > limit { Err(too_many_bytes(what, limit)) } else { Ok(()) }
}

pub fn too_many_bytes(what: &str, limit: usize) -> Error {
    let limit = if limit >= MIB { format!("{} MiB", limit / MIB) } else { format!("{} KiB", limit / KIB) };
    Error::new(Code::TooLarge, format!("{what} is larger than the limit of {limit}."))
}

/// Refuses more than `limit` of `what`, a plural phrase such as "changes in a batch".
pub fn check_count(what: &str, count: usize, limit: usize) -> Result<()> {
    if count > limit {
        return Err(Error::new(Code::TooLarge, format!("{count} {what} are more than the limit of {limit}.")));
    }
    Ok(())
}
