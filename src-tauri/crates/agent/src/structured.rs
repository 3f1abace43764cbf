//! The well-known programs that speak ACP or Pi's RPC.

use std::path::Path;

use patchbay_model::{AgentSettings, Driver, Result};
use serde_json::{Value, json};

use crate::{Cli, Invocation, SERVER, Session, chat, claude_code, codex, gemini, opencode, pi};

pub struct Structured {
    pub name: &'static str,
    pub driver: Driver,
    pub command: &'static [&'static str],
    pub install: &'static str,
    /// The one whose login and state it shares.
    pub cli: &'static Cli,
}

const fn acp(name: &'static str, command: &'static [&str], install: &'static str, cli: &'static Cli) -> Structured {
    Structured { name, driver: Driver::Acp, command, install, cli }
}

pub static STRUCTURED: [Structured; 5] = [
    acp(
        "Claude Code",
        &["claude-agent-acp"],
        "npm install -g @agentclientprotocol/claude-agent-acp",
        &claude_code::CLI,
    ),
    acp("Codex", &["codex-acp"], "npm install -g @agentclientprotocol/codex-acp", &codex::CLI),
    acp("OpenCode", &["opencode", "acp"], opencode::CLI.install, &opencode::CLI),
    acp("Gemini CLI", &["gemini", "--acp"], gemini::CLI.install, &gemini::CLI),
    Structured {
        name: "Pi",
        driver: Driver::PiRpc,
        command: &["pi", "--mode", "rpc"],
        install: pi::CLI.install,
        cli: &pi::CLI,
    },
];

/// The one that the agent runs, if it is well known.
pub fn structured(settings: &AgentSettings) -> Option<&'static Structured> {
    let program = settings.command.iter().flatten().next().and_then(|it| Path::new(it).file_stem());
    STRUCTURED.iter().find(|it| it.driver == settings.driver && program.is_none_or(|name| name == it.command[0]))
}

impl Structured {
    /// Whether it gets its tools and its brief as its TUI does, rather than with each ACP session.
    pub fn is_equipped_at_launch(&self) -> bool {
        matches!(self.cli.driver, Driver::Opencode | Driver::Pi)
    }

    /// Whether its shell tool can be taken away.
    pub fn can_lose_shell(&self) -> bool {
        self.cli.driver != Driver::Codex
    }

    /// What it takes in the `_meta` of a request that opens a session.
    pub fn session_meta(&self, own_shell: bool) -> Option<Value> {
        let removed: &[&str] = if own_shell { &[] } else { &["Bash", "PowerShell"] };
        let options = json!({"allowedTools": [format!("mcp__{SERVER}")], "disallowedTools": removed});
        (self.cli.driver == Driver::ClaudeCode).then(|| json!({"claudeCode": {"options": options}}))
    }

    pub(crate) fn configure(&self, session: &Session, invocation: &mut Invocation) -> Result<()> {
        match self.cli.driver {
            Driver::Pi => {
                let extension = format!("const OWN = {};\n{}", json!(chat::pi::OWN), include_str!("pi-rpc.js"));
                let extension = invocation.file(session.folder.join("patchbay-rpc.js"), extension);
                invocation.args.extend(self.command[1..].iter().map(ToString::to_string));
                invocation.args.extend(["--extension".to_owned(), extension]);
            }
            Driver::Opencode | Driver::Gemini => {}
            // An adapter takes none of its CLI's flags.
            _ => return Ok(()),
        }
        (self.cli.configure)(session, invocation)
    }
}
