//! How each agent is launched. What differs between CLIs lives in one module each; none of the user's files is edited.

mod claude_code;
mod opencode;

use std::collections::BTreeMap;
use std::ffi::OsString;

use patchbay_model::{AgentSettings, Driver, Error, Result, State};

pub const URL_VARIABLE: &str = "PATCHBAY_MCP_URL";
pub const TOKEN_VARIABLE: &str = "PATCHBAY_MCP_TOKEN";

/// The name under which a CLI knows Patchbay's tools.
const SERVER: &str = "patchbay";
/// CLIs give up on a tool call after a minute unless told otherwise. This outlasts the longest `wait_ms`.
const TOOL_TIMEOUT_MS: u64 = 660_000;

pub type Environment = BTreeMap<OsString, OsString>;

/// A vendor's CLI, which runs its own TUI in the node.
pub struct Cli {
    pub driver: Driver,
    pub program: &'static str,
    pub install: &'static str,
    pub state: State,
    /// The keys that stop its turn, and do no harm when it has none.
    pub interrupt: &'static [&'static str],
    /// Whether two that start at once can collide, as they set up their state or bring it up to date.
    pub first_starts_alone: bool,
    configure: fn(&Session, &mut Invocation) -> Result<()>,
}

pub const CLIS: [Cli; 2] = [claude_code::CLI, opencode::CLI];

/// What one launch needs to know.
pub struct Session<'a> {
    pub settings: &'a AgentSettings,
    pub url: &'a str,
    pub token: &'a str,
    /// The tools that change nothing.
    pub reading_tools: &'a [&'a str],
}

/// The arguments and environment of one launch. The token is only ever in the environment: arguments are public.
#[derive(Debug)]
pub struct Invocation {
    pub args: Vec<String>,
    pub env: Environment,
}

/// The program that an agent runs in its node.
pub struct Program<'a> {
    pub name: &'a str,
    /// A command that installs it, if one is known.
    pub install: Option<&'static str>,
}

pub fn cli(driver: Driver) -> Option<&'static Cli> {
    CLIS.iter().find(|cli| cli.driver == driver)
}

/// `None` for an agent that the user starts elsewhere.
pub fn program(settings: &AgentSettings) -> Result<Option<Program<'_>>> {
    match (settings.driver, cli(settings.driver)) {
        (_, Some(cli)) => Ok(Some(Program { name: cli.program, install: Some(cli.install) })),
        (Driver::External, _) => Ok(None),
        (Driver::Command, _) => {
            Ok(settings.command.iter().flatten().next().map(|name| Program { name, install: None }))
        }
        (driver, _) => Err(Error::unsupported(format!(
            "This version has no driver for {}. Use `claude-code`, `opencode`, `command` or `external`.",
            driver.name()
        ))),
    }
}

/// Connects a launch to its endpoint, on top of the user's environment.
pub fn invocation(session: &Session, mut env: Environment) -> Result<Invocation> {
    env.insert(URL_VARIABLE.into(), session.url.into());
    env.insert(TOKEN_VARIABLE.into(), session.token.into());
    bypass_proxy(&mut env);
    let args = session.settings.command.iter().flatten().skip(1).cloned().collect();
    let mut invocation = Invocation { args, env };
    if let Some(cli) = cli(session.settings.driver) {
        invocation.args.extend(session.settings.model.iter().map(|model| format!("--model={model}")));
        (cli.configure)(session, &mut invocation)?;
    }
    Ok(invocation)
}

/// A proxy could not reach the endpoint, and must not see the token.
fn bypass_proxy(env: &mut Environment) {
    if !env.keys().any(|name| name.eq_ignore_ascii_case("http_proxy") || name.eq_ignore_ascii_case("all_proxy")) {
        return;
    }
    let users = env.iter().find(|(name, hosts)| name.eq_ignore_ascii_case("no_proxy") && !hosts.is_empty());
    let hosts = match users.map(|(_, hosts)| hosts.to_string_lossy()) {
        Some(hosts) if hosts == "*" => return,
        Some(hosts) => format!("{hosts},127.0.0.1"),
        None => "127.0.0.1".to_owned(),
    };
    env.extend(["NO_PROXY", "no_proxy"].map(|name| (name.into(), hosts.clone().into())));
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn launch(driver: Driver, env: &[(&str, &str)]) -> Result<Invocation> {
        let settings = serde_json::from_value(json!({"driver": driver})).unwrap();
        let session =
            Session { settings: &settings, url: "http://127.0.0.1:1/mcp", token: "s3cret", reading_tools: &[] };
        invocation(&session, env.iter().map(|(name, value)| (name.into(), value.into())).collect())
    }

    fn variable(invocation: &Invocation, name: &str) -> String {
        invocation.env[&OsString::from(name)].to_string_lossy().into_owned()
    }

    #[test]
    fn the_token_is_in_one_variable_and_no_argument() {
        for cli in &CLIS {
            let invocation = launch(cli.driver, &[]).unwrap();
            assert_eq!(variable(&invocation, TOKEN_VARIABLE), "s3cret");
            assert_eq!(format!("{invocation:?}").matches("s3cret").count(), 1);
        }
    }

    #[test]
    fn the_users_opencode_settings_are_kept() {
        let users = r#"{"model": "a/b", "mcp": {"theirs": {"type": "local"}}}"#;
        let invocation = launch(Driver::Opencode, &[("OPENCODE_CONFIG_CONTENT", users)]).unwrap();
        let config: Value = serde_json::from_str(&variable(&invocation, "OPENCODE_CONFIG_CONTENT")).unwrap();
        assert_eq!((&config["model"], &config["mcp"]["theirs"]), (&json!("a/b"), &json!({"type": "local"})));
        assert_eq!(config["mcp"]["patchbay"]["url"], "http://127.0.0.1:1/mcp");

        let error = launch(Driver::Opencode, &[("OPENCODE_CONFIG_CONTENT", "[")]).unwrap_err();
        assert!(error.message.contains("OPENCODE_CONFIG_CONTENT"));
    }

    #[test]
    fn the_endpoint_is_reached_without_the_users_proxy() {
        let invocation = launch(Driver::ClaudeCode, &[("HTTP_PROXY", "http://proxy"), ("no_proxy", "corp")]).unwrap();
        assert_eq!(variable(&invocation, "NO_PROXY"), "corp,127.0.0.1");
    }
}
