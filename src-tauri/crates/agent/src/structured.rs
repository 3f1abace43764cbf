//! The well-known programs that speak ACP or Pi's RPC.

use patchbay_model::Driver;

use crate::{Cli, claude_code, codex, gemini, opencode, pi};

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
