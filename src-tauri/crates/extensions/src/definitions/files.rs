//! Finds the definitions in a `config.toml`, and in the `.mcp.json` that other agents use.

use std::collections::BTreeMap;

use patchbay_model::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

/// What `.mcp.json` shares with `[mcp.NAME]`. Its other keys are for other agents.
const SHARED_KEYS: [&str; 8] = ["type", "command", "args", "env", "cwd", "url", "headers", "enabled"];

/// Each definition as it is written, by its name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tables {
    pub mcp: BTreeMap<String, Value>,
    pub tools: BTreeMap<String, Value>,
    pub lsp: BTreeMap<String, Value>,
}

pub fn read_toml(text: &str) -> Result<Tables> {
    toml_edit::de::from_str(text).map_err(|error| Error::in_settings(text, error.span(), error.message()))
}

pub fn read_mcp_json(text: &str) -> Result<Tables> {
    let file: Option<Value> = jsonc_parser::parse_to_serde_value(text, &Default::default())
        .map_err(|error| Error::invalid(format!("It is not valid JSON: {error}.")))?;
    let Some(file) = file else { return Ok(Tables::default()) };
    let is_server = |it: &Value| it.get("command").or(it.get("url")).is_some();
    let is_flat = file.as_object().is_some_and(|file| file.values().all(is_server));
    let servers = file.get("mcpServers").or(file.get("servers")).or(is_flat.then_some(&file));
    let missing = || Error::invalid("It needs an object `mcpServers`, with a server under each name.");
    let servers = servers.and_then(Value::as_object).ok_or_else(missing)?;
    let mcp = servers.iter().map(|(name, it)| (name.clone(), it.as_object().map_or_else(|| it.clone(), as_table)));
    Ok(Tables { mcp: mcp.collect(), ..Tables::default() })
}

fn as_table(server: &Map<String, Value>) -> Value {
    let mut table = server.clone();
    table.retain(|key, value| SHARED_KEYS.contains(&key.as_str()) && !value.is_null());
    if server.get("disabled") == Some(&Value::Bool(true)) {
        table.insert("enabled".to_owned(), false.into());
    }
    // A port or a switch is often written without quotes.
    let quote = |value: &mut Value| {
        if value.is_number() || value.is_boolean() {
            *value = value.to_string().into();
        }
    };
    for value in table.values_mut() {
        match value {
            Value::Array(items) => items.iter_mut().for_each(quote),
            Value::Object(fields) => fields.values_mut().for_each(quote),
            _ => {}
        }
    }
    table.into()
}
