//! Gemini CLI takes no MCP server for one launch. An extension, installed once, reads the launch's variables, and does
//! nothing without them. Its status is in its title.

use std::path::PathBuf;

use patchbay_model::Kept::{Private, ReadOnly, Writable};
use patchbay_model::{Activity, Driver, Error, Habits, Result};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Cli, Environment, Files, Forking, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS, URL_VARIABLE,
    Witness, users_folder,
};

pub const CLI: Cli = Cli {
    driver: Driver::Gemini,
    program: "gemini",
    install: "npm install -g @google/gemini-cli",
    state: &[
        ("{GEMINI_CLI_HOME:}/.gemini/", Writable),
        ("{GEMINI_CLI_HOME:}/.gemini/settings.json", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/trustedFolders.json", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/.env", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/GEMINI.md", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/agents/", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/commands/", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/extensions/", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/policies/", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/skills/", ReadOnly),
        ("{GEMINI_CLI_HOME:}/.gemini/tmp/bin/", Private),
    ],
    interrupt: &["\x1b"],
    first_starts_alone: false,
    forking: Forking::Unsupported,
    habits: Habits { title: Some(read_title), shows_empty_composer: Some(shows_empty_composer), ..Habits::USUAL },
    set_up: Some(extension),
    conversation: Witness::noted,
    configure,
};

/// Hooks get variables with this prefix even when the user has the others withheld.
const NOTE_VARIABLE: &str = "GEMINI_CLI_PATCHBAY_NOTE";

fn folder(env: &Environment) -> Result<PathBuf> {
    let home = users_folder(env, "GEMINI_CLI_HOME", "");
    Ok(home.ok_or_else(|| Error::invalid("Gemini CLI needs a home folder, and HOME is not set."))?.join(".gemini"))
}

fn extension(env: &Environment) -> Result<Files> {
    let manifest = json!({
        "name": SERVER,
        "version": "1.0.0",
        "description": "Connects Gemini CLI to its canvas when Patchbay starts it. Elsewhere it does nothing.",
        "mcpServers": {SERVER: {
            "type": "http",
            "url": format!("${{{URL_VARIABLE}:-}}"),
            "headers": {"Authorization": format!("Bearer ${{{TOKEN_VARIABLE}:-}}")},
            "timeout": TOOL_TIMEOUT_MS,
        }},
    });
    let command = match cfg!(windows) {
        true => format!("if ($env:{NOTE_VARIABLE}) {{ $input | Set-Content $env:{NOTE_VARIABLE} }}"),
        // Gemini CLI would expand a `$NAME` itself, without quoting it.
        false => format!("cat > \"$(printenv {NOTE_VARIABLE} || echo /dev/null)\""),
    };
    let hooks =
        json!({"hooks": {"BeforeAgent": [{"hooks": [{"name": SERVER, "type": "command", "command": command}]}]}});
    let folder = folder(env)?.join("extensions").join(SERVER);
    Ok(vec![
        (folder.join("gemini-extension.json"), format!("{manifest:#}\n")),
        (folder.join("hooks").join("hooks.json"), format!("{hooks:#}\n")),
    ])
}

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    // The lowest priority, so that a rule of the user's own about these tools wins.
    let mut policy =
        format!("[[rule]]\nmcpName = \"{SERVER}\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 0\n");
    if !session.own_shell {
        policy += "\n[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"deny\"\npriority = 999\n";
    }
    let ours = invocation.file(session.folder.join("policy.toml"), policy);
    // The option replaces the user's policies, so they are named again.
    for path in users_policies(&invocation.env)?.into_iter().chain([ours]) {
        invocation.flag("policy", path);
    }
    if let Some(conversation) = session.conversation {
        invocation.flag("resume", &conversation.id);
    }
    invocation.set(NOTE_VARIABLE, &session.witness.note);
    Ok(())
}

fn users_policies(env: &Environment) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Settings {
        policy_paths: Vec<String>,
    }
    let folder = folder(env)?;
    let text = std::fs::read_to_string(folder.join("settings.json")).unwrap_or_default();
    let named = jsonc_parser::parse_to_serde_value(&text, &Default::default()).map(|it: Settings| it.policy_paths);
    let usual = || vec![folder.join("policies").to_string_lossy().into_owned()];
    Ok(named.ok().filter(|paths| !paths.is_empty()).unwrap_or_else(usual))
}

/// The words after the symbol may be the model's own.
fn read_title(title: &str) -> Option<Activity> {
    match title.chars().next()? {
        '◇' => Some(Activity::Idle),
        '✦' | '⏲' => Some(Activity::Working),
        '✋' => Some(Activity::Blocked),
        _ => None,
    }
}

fn shows_empty_composer(screen: &[String]) -> bool {
    screen.iter().any(|line| line.contains("  Type your message or @path/to/file"))
}
