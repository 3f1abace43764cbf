//! Claude Code takes its MCP servers as a flag, and adds them to the user's own.

use patchbay_model::Kept::{Private, ReadOnly, Writable};
use patchbay_model::{Driver, Result};
use serde_json::json;

use crate::{Cli, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS};

pub const CLI: Cli = Cli {
    driver: Driver::ClaudeCode,
    program: "claude",
    install: "npm install -g @anthropic-ai/claude-code",
    state: &[
        ("{CLAUDE_CONFIG_DIR:.claude}/", Writable),
        // It records logins and trusted folders here, beside the MCP servers that it starts.
        ("{CLAUDE_CONFIG_DIR:}/.claude.json", Writable),
        ("{CLAUDE_CONFIG_DIR:.claude}/settings.json", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/settings.local.json", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/CLAUDE.md", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/agents/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/commands/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/hooks/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/local/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/plugins/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/skills/", ReadOnly),
        ("{CLAUDE_CONFIG_DIR:.claude}/ide/", Private),
        ("{CLAUDE_CONFIG_DIR:.claude}/session-env/", Private),
        ("{CLAUDE_CONFIG_DIR:.claude}/shell-snapshots/", Private),
        ("{XDG_STATE_HOME:.local/state}/claude/", Private),
    ],
    interrupt: &["\x1b"],
    first_starts_alone: false,
    configure,
};

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    let config = json!({"mcpServers": {SERVER: {
        "type": "http",
        "url": session.url,
        "headers": {"Authorization": format!("Bearer ${{{TOKEN_VARIABLE}}}")},
        // Otherwise the tools hide behind a search, and the model uses its own shell.
        "alwaysLoad": true,
        "timeout": TOOL_TIMEOUT_MS,
    }}});
    // For anything but reading, the CLI's own prompt stays.
    let allowed: Vec<_> = session.reading_tools.iter().map(|tool| format!("mcp__{SERVER}__{tool}")).collect();
    invocation.args.extend(["--mcp-config".into(), config.to_string(), "--allowedTools".into(), allowed.join(",")]);
    Ok(())
}
