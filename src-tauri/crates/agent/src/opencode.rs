//! OpenCode layers the JSON in one variable over the user's configuration files.

use std::ffi::OsStr;

use patchbay_model::Kept::{Copied, Private, Writable};
use patchbay_model::{Driver, Error, Result};
use serde_json::{Map, Value, json};

use crate::{Cli, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS};

pub const CLI: Cli = Cli {
    driver: Driver::Opencode,
    program: "opencode",
    install: "npm install -g opencode-ai",
    state: &[
        ("{XDG_DATA_HOME:.local/share}/opencode/", Writable),
        ("{XDG_STATE_HOME:.local/state}/opencode/", Writable),
        ("{XDG_CONFIG_HOME:.config}/opencode/", Copied),
        ("{XDG_DATA_HOME:.local/share}/opencode/bin/", Private),
        // Each snapshot is a git repository, with a configuration.
        ("{XDG_DATA_HOME:.local/share}/opencode/snapshot/", Private),
    ],
    interrupt: &["\x1b", "\x1b"],
    first_starts_alone: true,
    configure,
};

const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::invalid(format!("Patchbay cannot add its tools to your {CONFIG_VARIABLE}: {cause}."))
    };
    let mut config: Map<String, Value> = match invocation.env.get(OsStr::new(CONFIG_VARIABLE)) {
        Some(users) if !users.is_empty() => {
            serde_json::from_slice(users.as_encoded_bytes()).map_err(|error| unusable(&error))?
        }
        _ => Map::new(),
    };
    let servers = config.entry("mcp").or_insert(json!({})).as_object_mut();
    let server = json!({
        "type": "remote",
        "url": session.url,
        "oauth": false,
        "timeout": TOOL_TIMEOUT_MS,
        "headers": {"Authorization": format!("Bearer {{env:{TOKEN_VARIABLE}}}")},
    });
    servers.ok_or_else(|| unusable(&"`mcp` is not an object"))?.insert(SERVER.to_owned(), server);
    invocation.env.insert(CONFIG_VARIABLE.into(), Value::from(config).to_string().into());
    Ok(())
}
