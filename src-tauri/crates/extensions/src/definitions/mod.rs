//! Extensions as users define them. A mistake spoils only the definition that it is in.

mod files;
mod variables;

use std::collections::BTreeMap;
use std::time::Duration;

pub use files::{Tables, read_mcp_json, read_toml};
use patchbay_model::{Error, Result, without_value};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use variables::Variables;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// A program and its arguments, before variables are filled in. No shell ever reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// Never empty.
    pub words: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// The variable that holds a bearer token.
    pub token_env: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    Stdio(Program),
    Http(Endpoint),
}

#[derive(Clone, Debug, PartialEq)]
pub struct McpDefinition {
    pub transport: Transport,
    pub timeout: Duration,
    pub read_only: ReadOnly,
}

/// Which of a server's tools only read.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a list of tools' names")]
pub enum ReadOnly {
    All(bool),
    Named(Vec<String>),
}

impl ReadOnly {
    pub fn covers(&self, tool: &str) -> bool {
        match self {
            Self::All(all) => *all,
            Self::Named(names) => names.iter().any(|name| name == tool),
        }
    }
}

pub struct ToolDefinition {
    pub program: Program,
    pub description: String,
    pub schema: crate::tool::Schema,
    pub timeout: Duration,
    pub read_only: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LspDefinition {
    pub program: Program,
    /// In lower case, with no dot.
    pub extensions: Vec<String>,
    pub language_id: Option<String>,
    pub initialization_options: Option<Value>,
    /// What the server gets when it asks for its configuration.
    pub settings: Value,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a program, or a list of a program and its arguments")]
enum Command {
    Program(String),
    Words(Vec<String>),
}

fn program(command: Command, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<String>) -> Result<Program> {
    let mut words = match command {
        Command::Program(program) => vec![program],
        Command::Words(words) => words,
    };
    if words.first().is_none_or(|program| program.trim().is_empty()) {
        return Err(Error::invalid("`command` names no program."));
    }
    if let Some(name) = env.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
        return Err(Error::invalid(format!("{name:?} in `env` is not a variable's name.")));
    }
    words.extend(args);
    Ok(Program { words, env, cwd })
}

fn timeout(milliseconds: Option<u64>) -> Result<Duration> {
    let timeout = milliseconds.map_or(DEFAULT_TIMEOUT, Duration::from_millis);
    let is_sensible = !timeout.is_zero() && timeout <= MAX_TIMEOUT;
    is_sensible.then_some(timeout).ok_or_else(|| Error::invalid("`timeout_ms` must be from 1 to 86400000."))
}

/// `None` if the table says `enabled = false`, whatever else it holds.
fn fields<T: DeserializeOwned>(written: &Value) -> Result<Option<T>> {
    let mut table = written.as_object().ok_or_else(|| Error::invalid("It must be a table of settings."))?.clone();
    match table.remove("enabled") {
        Some(Value::Bool(false)) => return Ok(None),
        Some(Value::Bool(true)) | None => {}
        Some(_) => return Err(Error::invalid("`enabled` must be true or false.")),
    }
    serde_path_to_error::deserialize(Value::Object(table)).map(Some).map_err(|error| match error.path().iter().next() {
        Some(_) => {
            Error::invalid(format!("`{}` is not valid: {}.", error.path(), without_value(&error.inner().to_string())))
        }
        None => Error::invalid(format!("It is not valid: {}.", error.inner())),
    })
}

impl McpDefinition {
    pub fn parse(written: &Value) -> Result<Option<Self>> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct Fields {
            r#type: Option<String>,
            command: Option<Command>,
            args: Vec<String>,
            env: BTreeMap<String, String>,
            cwd: Option<String>,
            url: Option<String>,
            headers: BTreeMap<String, String>,
            token_env: Option<String>,
            timeout_ms: Option<u64>,
            read_only: Option<ReadOnly>,
        }
        let Some(it) = fields::<Fields>(written)? else { return Ok(None) };
        if let Some(kind @ ("sse" | "ws")) = it.r#type.as_deref() {
            let message = format!("The transport `{kind}` is not supported. Use the server's streamable HTTP address.");
            return Err(Error::unsupported(message));
        }
        let transport = match (it.command, it.url) {
            (Some(command), None) => Transport::Stdio(program(command, it.args, it.env, it.cwd)?),
            (None, Some(url)) => Transport::Http(Endpoint { url, headers: it.headers, token_env: it.token_env }),
            _ => return Err(Error::invalid("It needs either `command` or `url`.")),
        };
        let read_only = it.read_only.unwrap_or(ReadOnly::All(false));
        Ok(Some(Self { transport, timeout: timeout(it.timeout_ms)?, read_only }))
    }
}

impl ToolDefinition {
    /// `read` gives the text of the file that `schema` names.
    pub fn parse(written: &Value, read: impl FnOnce(&str) -> Result<String>) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            command: Command,
            #[serde(default)]
            args: Vec<String>,
            #[serde(default)]
            env: BTreeMap<String, String>,
            cwd: Option<String>,
            description: String,
            schema: Option<Value>,
            timeout_ms: Option<u64>,
            #[serde(default)]
            read_only: bool,
        }
        let Some(it) = fields::<Fields>(written)? else { return Ok(None) };
        let schema = match it.schema {
            Some(Value::String(file)) => jsonc_parser::parse_to_serde_value(&read(&file)?, &Default::default())
                .map_err(|error| Error::invalid(format!("The schema {file} is not JSON: {error}.")))?,
            schema => schema.unwrap_or_else(|| serde_json::json!({})),
        };
        Ok(Some(Self {
            program: program(it.command, it.args, it.env, it.cwd)?,
            description: it.description,
            schema: crate::tool::Schema::new(schema)?,
            timeout: timeout(it.timeout_ms)?,
            read_only: it.read_only,
        }))
    }
}

impl LspDefinition {
    /// What is left out comes from `known`, the well-known server of the same name.
    pub fn parse(written: &Value, known: Option<&Self>) -> Result<Option<Self>> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct Fields {
            command: Option<Command>,
            args: Vec<String>,
            env: BTreeMap<String, String>,
            extensions: Option<Vec<String>>,
            language_id: Option<String>,
            initialization_options: Option<Value>,
            settings: Value,
        }
        let Some(it) = fields::<Fields>(written)? else { return Ok(None) };
        let command = it.command.or_else(|| Some(Command::Words(known?.program.words.clone())));
        let extensions = it.extensions.or_else(|| Some(known?.extensions.clone())).filter(|it| !it.is_empty());
        let needs = || Error::invalid("It needs `command` and `extensions`, since it is not a well-known server.");
        let (command, extensions) = command.zip(extensions).ok_or_else(needs)?;
        Ok(Some(Self {
            program: program(command, it.args, it.env, None)?,
            extensions: extensions.iter().map(|it| it.trim_start_matches(['*', '.']).to_lowercase()).collect(),
            language_id: it.language_id,
            initialization_options: it.initialization_options,
            settings: it.settings,
        }))
    }
}
