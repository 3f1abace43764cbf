//! Codex layers each `--config` over the user's `config.toml`. Its hooks would need a review, so none is used.

use std::collections::BTreeSet;
use std::path::PathBuf;

use patchbay_model::Kept::{Private, ReadOnly, Writable};
use patchbay_model::{Driver, Habits, Result};
use toml_edit::{DocumentMut, Value};

use crate::{Cli, Forking, Invocation, SERVER, Said, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS, Witness, users_folder};

pub const CLI: Cli = Cli {
    driver: Driver::Codex,
    program: "codex",
    install: "npm install -g @openai/codex",
    state: &[
        ("{CODEX_HOME:.codex}/", Writable),
        ("{CODEX_HOME:.codex}/config.toml", ReadOnly),
        ("{CODEX_HOME:.codex}/.env", ReadOnly),
        ("{CODEX_HOME:.codex}/hooks.json", ReadOnly),
        ("{CODEX_HOME:.codex}/AGENTS.md", ReadOnly),
        ("{CODEX_HOME:.codex}/agents/", ReadOnly),
        ("{CODEX_HOME:.codex}/packages/", ReadOnly),
        ("{CODEX_HOME:.codex}/plugins/", ReadOnly),
        ("{CODEX_HOME:.codex}/prompts/", ReadOnly),
        ("{CODEX_HOME:.codex}/rules/", ReadOnly),
        ("{CODEX_HOME:.codex}/skills/", ReadOnly),
        ("{CODEX_HOME:.codex}/app-server-control/", Private),
        ("{CODEX_HOME:.codex}/app-server-daemon/", Private),
        ("{CODEX_HOME:.codex}/shell_snapshots/", Private),
        ("{CODEX_HOME:.codex}/tmp/", Private),
    ],
    interrupt: &["\x1b"],
    first_starts_alone: true,
    forking: Forking::AtStart,
    habits: Habits::USUAL,
    set_up: None,
    conversation,
    configure,
};

const INSTRUCTIONS: &str = "developer_instructions";

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    if let Some(conversation) = session.conversation {
        invocation.args.extend([if conversation.is_fork { "fork" } else { "resume" }.into(), conversation.id.clone()]);
    }
    // The shared background server has neither this launch's token nor its sandbox.
    invocation.users_args.retain(|arg| arg != "--no-daemon");
    invocation.args.push("--no-daemon".into());
    let server = [
        ("url", Value::from(session.url)),
        ("bearer_token_env_var", TOKEN_VARIABLE.into()),
        ("default_tools_approval_mode", "approve".into()),
        ("tool_timeout_sec", ((TOOL_TIMEOUT_MS / 1000) as i64).into()),
    ];
    invocation.flag("config", format_args!("mcp_servers.{SERVER}={}", Value::from_iter(server)));
    let instructions: Vec<_> = users_instructions(invocation).into_iter().chain([session.brief.to_owned()]).collect();
    invocation.flag("config", format_args!("{INSTRUCTIONS}={}", Value::from(instructions.join("\n\n"))));
    if !session.own_shell {
        invocation.flag("disable", "shell_tool");
    }
    // The title is not shown in a node. Its `notify` names the conversation too, but only after a whole turn.
    invocation.flag("config", r#"tui.terminal_title=["session-id"]"#);
    Ok(())
}

/// The title has the start of the id, and the name of the conversation's file ends in all of it.
fn conversation(witness: &Witness, said: &Said) -> Option<String> {
    let start = said.title.trim_end_matches('.');
    if start.len() < 24 || !start.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
        return None;
    }
    let sessions = users_folder(&witness.env, "CODEX_HOME", ".codex")?.join("sessions");
    // By year, month and day.
    let mut files = newest_first(sessions).flat_map(newest_first).flat_map(newest_first).flat_map(newest_first);
    files.find_map(|file| {
        let name = file.file_name()?.to_str()?;
        Some(name.get(name.find(start)?..)?.split('.').next()?.to_owned())
    })
}

fn newest_first(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect::<BTreeSet<_>>().into_iter().rev()
}

/// Those that Patchbay's would replace.
fn users_instructions(invocation: &Invocation) -> Option<String> {
    let file = users_folder(&invocation.env, "CODEX_HOME", ".codex")?.join("config.toml");
    let config: DocumentMut = std::fs::read_to_string(file).ok()?.parse().ok()?;
    Some(config.get(INSTRUCTIONS)?.as_str()?.to_owned())
}
