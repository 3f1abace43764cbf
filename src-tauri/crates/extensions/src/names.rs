//! Names for tools that every provider accepts, that stay the same, and that no two tools share.

use sha2::{Digest, Sha256};

const MAX_LENGTH: usize = 64;
const DIGEST_BYTES: usize = 4;
/// Every name that comes from an MCP server starts with this, and no other does.
pub const MCP_PREFIX: &str = "mcp_";

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub fn is_valid(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.len() <= MAX_LENGTH && name.chars().all(is_allowed)
}

pub fn of_tool(server: &str, tool: &str) -> String {
    let start = format!("{MCP_PREFIX}_{}__", of_server(server));
    let rest = fitted(tool, MAX_LENGTH - start.len(), is_allowed);
    start + &rest
}

pub fn of_resources(server: &str) -> String {
    format!("{MCP_PREFIX}resources__{}", of_server(server))
}

/// It has no `__` and does not end in `_`, so that one server's tools cannot pass for another's.
fn of_server(server: &str) -> String {
    let is_ambiguous = server.contains("__") || server.ends_with('_');
    let is_plain = !is_ambiguous && server.chars().all(is_allowed) && server.len() <= 24;
    fitted(server, 24, |c| is_allowed(c) && (is_plain || c != '_'))
}

/// The text itself if it fits. Otherwise a digest stands in for what had to be changed or cut.
fn fitted(text: &str, room: usize, allows: impl Fn(char) -> bool) -> String {
    if text.len() <= room && text.chars().all(&allows) {
        return text.to_owned();
    }
    let digest: String = Sha256::digest(text)[..DIGEST_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
    let kept = text.chars().map(|c| if allows(c) { c } else { '-' }).take(room - digest.len() - 1);
    format!("{}-{digest}", kept.collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn awkward_names_become_valid_and_stay_apart() {
        let long = "x".repeat(100);
        let longer = format!("{long}y");
        let parts = ["a", "b", "a_", "_b", "a__b", "b__a", "a.b", "a b", "a-b", "ü", "resources", "", &long, &longer];
        let tools = parts.iter().flat_map(|server| parts.iter().map(|tool| of_tool(server, tool)));
        let names: Vec<_> = tools.chain(parts.map(of_resources)).collect();
        assert!(names.iter().all(|name| is_valid(name)), "{names:?}");
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
        assert_eq!(of_tool("my_db", "run-query"), "mcp__my_db__run-query");
    }
}
