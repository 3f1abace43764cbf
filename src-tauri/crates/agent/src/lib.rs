//! How each agent is launched. What differs between CLIs lives in one module each; none of the user's files is edited.

pub mod chat;
mod claude_code;
mod codex;
mod conversation;
mod gemini;
mod opencode;
mod pi;
mod structured;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub use conversation::{Conversation, Said, Witness};
use patchbay_model::{AgentSettings, Driver, Habits, Result, State};
pub use structured::{STRUCTURED, Structured, structured};

pub const URL_VARIABLE: &str = "PATCHBAY_MCP_URL";
pub const TOKEN_VARIABLE: &str = "PATCHBAY_MCP_TOKEN";

/// The name under which a CLI knows Patchbay's tools.
pub const SERVER: &str = "patchbay";
/// CLIs give up on a tool call after a minute unless told otherwise. This outlasts the longest `wait_ms`.
const TOOL_TIMEOUT_MS: u64 = 660_000;

pub type Environment = BTreeMap<OsString, OsString>;
/// Each with its contents.
pub type Files = Vec<(PathBuf, String)>;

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
    pub forking: Forking,
    pub habits: Habits,
    /// For one with no per-launch route: the files that it needs among its own. It gets its brief with its tools.
    pub set_up: Option<fn(&Environment) -> Result<Files>>,
    conversation: fn(&Witness, &Said) -> Option<String>,
    configure: fn(&Session, &mut Invocation) -> Result<()>,
}

#[derive(Clone, Copy)]
pub enum Forking {
    Unsupported,
    AtStart,
    /// It is not ready until its title passes the test.
    Until(fn(&str) -> bool),
}

impl Cli {
    pub fn can_fork(&self) -> bool {
        !matches!(self.forking, Forking::Unsupported)
    }
}

pub const CLIS: [Cli; 5] = [claude_code::CLI, codex::CLI, opencode::CLI, gemini::CLI, pi::CLI];

/// What one launch needs to know.
pub struct Session<'a> {
    pub settings: &'a AgentSettings,
    pub url: &'a str,
    pub token: &'a str,
    /// The node's role text, and a guide to its graph.
    pub brief: &'a str,
    pub own_shell: bool,
    pub conversation: Option<&'a Conversation>,
    pub witness: &'a Witness,
    /// Private to this launch.
    pub folder: &'a Path,
}

/// One launch. The token is only ever in the environment: arguments are public.
#[derive(Debug)]
pub struct Invocation {
    pub args: Vec<String>,
    /// The user's own, which come last.
    users_args: Vec<String>,
    pub env: Environment,
    /// To be written first.
    pub files: Files,
    /// Whether the CLI is left with a shell tool.
    pub own_shell: bool,
}

impl Invocation {
    fn flag(&mut self, name: &str, value: impl std::fmt::Display) {
        // With a space, an option that takes a list would swallow a prompt among the user's arguments.
        self.args.push(format!("--{name}={value}"));
    }

    fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    fn file(&mut self, path: PathBuf, content: impl ToString) -> String {
        let shown = path.to_string_lossy().into_owned();
        self.files.push((path, content.to_string()));
        shown
    }

    /// Takes out the user's value for an option that can be given only once, to be joined with Patchbay's.
    fn take_users(&mut self, option: &str) -> Option<String> {
        let value = |arg: &str| Some(arg.strip_prefix(option)?.strip_prefix('=')?.to_owned());
        let at = self.users_args.iter().position(|arg| arg == option || value(arg).is_some())?;
        value(&self.users_args.remove(at)).or_else(|| (at < self.users_args.len()).then(|| self.users_args.remove(at)))
    }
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

/// The one whose login and state the agent's program uses.
pub fn vendor(settings: &AgentSettings) -> Option<&'static Cli> {
    cli(settings.driver).or_else(|| structured(settings).map(|it| it.cli))
}

/// Whether its shell tool can be taken away.
pub fn can_lose_shell(settings: &AgentSettings) -> bool {
    cli(settings.driver).is_some() || structured(settings).is_some_and(Structured::can_lose_shell)
}

/// `None` for the built-in agent, and for one that the user starts elsewhere.
pub fn program(settings: &AgentSettings) -> Option<Program<'_>> {
    match (settings.command.iter().flatten().next(), vendor(settings)) {
        (Some(name), _) => Some(Program { name, install: structured(settings).map(|it| it.install) }),
        (None, cli) => cli.map(|cli| Program { name: cli.program, install: Some(cli.install) }),
    }
}

/// Connects a launch to its endpoint, on top of the user's environment.
pub fn invocation(session: &Session, mut env: Environment) -> Result<Invocation> {
    bypass_proxy(&mut env);
    let settings = session.settings;
    let users_args = settings.command.iter().flatten().skip(1).chain(&settings.args).cloned().collect();
    let mut invocation = Invocation { args: Vec::new(), users_args, env, files: Vec::new(), own_shell: true };
    invocation.set(URL_VARIABLE, session.url);
    invocation.set(TOKEN_VARIABLE, session.token);
    if let Some(cli) = cli(settings.driver) {
        invocation.own_shell = session.own_shell;
        (cli.configure)(session, &mut invocation)?;
        if let Some(model) = &settings.model {
            invocation.args.extend(["--model".to_owned(), model.clone()]);
        }
    } else if let Some(known) = structured(settings) {
        invocation.own_shell = session.own_shell;
        known.configure(session, &mut invocation)?;
    }
    invocation.args.append(&mut invocation.users_args);
    Ok(invocation)
}

/// A folder of the user's: the one that `variable` names, or else `default` in their home.
fn users_folder(env: &Environment, variable: &str, default: &str) -> Option<PathBuf> {
    let named = |name: &str| env.get(OsStr::new(name)).filter(|path| !path.is_empty()).map(PathBuf::from);
    named(variable).or_else(|| Some(named("HOME").or_else(|| named("USERPROFILE"))?.join(default)))
}

/// A proxy could not reach the endpoint, and must not see the token.
fn bypass_proxy(env: &mut Environment) {
    let is_proxy =
        |name: &OsString| ["http_proxy", "https_proxy", "all_proxy"].iter().any(|it| name.eq_ignore_ascii_case(it));
    if !env.keys().any(is_proxy) {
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
