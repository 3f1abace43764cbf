//! Claude Code takes MCP servers and plugins as flags, and adds them to the user's own.

use patchbay_model::Kept::{Private, ReadOnly, Writable};
use patchbay_model::{Driver, Habits, Result};
use serde_json::json;

use crate::{Cli, Forking, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS, Witness};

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
        ("{CLAUDE_CONFIG_DIR:.claude}/plugins/data/", Private),
        ("{CLAUDE_CONFIG_DIR:.claude}/session-env/", Private),
        ("{CLAUDE_CONFIG_DIR:.claude}/shell-snapshots/", Private),
        ("{XDG_STATE_HOME:.local/state}/claude/", Private),
    ],
    interrupt: &["\x1b"],
    first_starts_alone: false,
    forking: Forking::AtStart,
    habits: Habits { shows_empty_composer: Some(shows_empty_composer), ..Habits::USUAL },
    set_up: None,
    conversation: Witness::noted,
    configure,
};

const NOTE_VARIABLE: &str = "PATCHBAY_NOTE";
const SHELL_TOOLS: &str = "Bash,PowerShell,Monitor";

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    let config = json!({"mcpServers": {SERVER: {
        "type": "http",
        "url": session.url,
        "headers": {"Authorization": format!("Bearer ${{{TOKEN_VARIABLE}}}")},
        // Otherwise the tools hide behind a search, and the model uses its own shell.
        "alwaysLoad": true,
        "timeout": TOOL_TIMEOUT_MS,
    }}});
    invocation.flag("mcp-config", config);
    invocation.flag("allowedTools", format_args!("mcp__{SERVER}"));
    if !session.own_shell {
        invocation.flag("disallowedTools", SHELL_TOOLS);
    }

    let users = invocation.take_users("--append-system-prompt");
    let prompt: Vec<_> = users.as_deref().into_iter().chain([session.brief]).collect();
    invocation.flag("append-system-prompt", prompt.join("\n\n"));

    // A plugin, because `--settings` can be given only once and may be the user's.
    let plugin = session.folder.join("plugin");
    let hook = json!([{"hooks": [{"type": "command", "command": format!("cat > \"${NOTE_VARIABLE}\"")}]}]);
    invocation.file(plugin.join(".claude-plugin").join("plugin.json"), json!({"name": SERVER}));
    invocation.file(plugin.join("hooks").join("hooks.json"), json!({"hooks": {"UserPromptSubmit": hook}}));
    invocation.flag("plugin-dir", plugin.display());
    invocation.set(NOTE_VARIABLE, &session.witness.note);

    if let Some(conversation) = session.conversation {
        invocation.flag("resume", &conversation.id);
        invocation.args.extend(conversation.is_fork.then(|| "--fork-session".to_owned()));
        // Otherwise it keeps the brief that the conversation began with.
        invocation.flag("system-prompt-snapshot", "off");
    }
    Ok(())
}

/// The composer is the last line with the prompt's mark, and has a rule below it.
fn shows_empty_composer(screen: &[String]) -> bool {
    let composer = screen.windows(2).rfind(|lines| lines[0].starts_with('❯'));
    composer.is_some_and(|lines| {
        let text = lines[0].trim_start_matches('❯').trim();
        (text.is_empty() || text.starts_with("Try \"")) && lines[1].starts_with('─')
    })
}
