//! Pi loads an extension for one launch, which registers the MCP server.

use patchbay_model::Kept::{ReadOnly, ReadOnlyIfPresent, Writable};
use patchbay_model::{Driver, Habits, Result};
use serde_json::json;

use crate::{Cli, Forking, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS, Witness};

pub const CLI: Cli = Cli {
    driver: Driver::Pi,
    program: "pi",
    install: "npm install -g @earendil-works/pi-coding-agent",
    state: &[
        ("{PI_CODING_AGENT_DIR:.pi/agent}/", Writable),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/settings.json", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/mcp.json", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/bin/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/extensions/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/git/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/npm/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/prompts/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/skills/", ReadOnly),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/models.json", ReadOnlyIfPresent),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/AGENTS.md", ReadOnlyIfPresent),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/SYSTEM.md", ReadOnlyIfPresent),
        ("{PI_CODING_AGENT_DIR:.pi/agent}/APPEND_SYSTEM.md", ReadOnlyIfPresent),
    ],
    interrupt: &["\x1b"],
    first_starts_alone: false,
    forking: Forking::AtStart,
    habits: Habits::USUAL,
    set_up: None,
    conversation: Witness::reported,
    configure,
};

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    let server = json!({
        "url": session.url,
        "headers": {"Authorization": format!("Bearer ${{{TOKEN_VARIABLE}}}")},
        "exposure": "direct",
        "timeout": TOOL_TIMEOUT_MS / 1000,
    });
    // `--append-system-prompt` would take the place of the user's APPEND_SYSTEM.md.
    let extension = format!(
        "export default function (pi) {{\n  pi.registerMcpServer({}, {server});\n  \
         pi.on(\"before_agent_start\", (event) => ({{ systemPrompt: event.systemPrompt + {} }}));\n}}\n",
        json!(SERVER),
        json!(format!("\n\n{}", session.brief)),
    );
    let extension = invocation.file(session.folder.join("patchbay.js"), extension);
    invocation.args.extend(["--extension".into(), extension]);
    if !session.own_shell {
        let users = ["--exclude-tools", "-xt"].map(|option| invocation.take_users(option));
        let excluded: Vec<_> = users.into_iter().flatten().chain(["bash,powershell".into()]).collect();
        invocation.args.extend(["--exclude-tools".into(), excluded.join(",")]);
    }
    if let Some(conversation) = session.conversation {
        invocation
            .args
            .extend([if conversation.is_fork { "--fork" } else { "--session" }.into(), conversation.id.clone()]);
    }
    invocation.set("OSC7577_TOKEN", &session.witness.key);
    Ok(())
}
