//! OpenCode layers the JSON in one variable over the user's configuration files. A plugin named there reports its
//! status, and changes the permissions once all layers are merged.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use patchbay_model::Kept::{Copied, Private, Writable};
use patchbay_model::{Driver, Error, Habits, Result};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use url::Url;

use crate::{Cli, Forking, Invocation, SERVER, Session, TOKEN_VARIABLE, TOOL_TIMEOUT_MS, Witness};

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
    // It makes the fork a while after it starts, and a prompt before that would begin another conversation.
    forking: Forking::Until(|title| title.starts_with("OC | ")),
    habits: Habits::USUAL,
    set_up: None,
    conversation: Witness::noted,
    configure,
};

const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const PASSWORD_VARIABLE: &str = "OPENCODE_SERVER_PASSWORD";

/// Values stay as they were written, because the order of permissions matters.
type Object = BTreeMap<String, Box<RawValue>>;

fn configure(session: &Session, invocation: &mut Invocation) -> Result<()> {
    let launch = json!({
        "server": SERVER,
        "brief": invocation.file(session.folder.join("brief.md"), session.brief),
        "note": session.witness.note.to_string_lossy(),
        "ownShell": session.own_shell,
        "isChat": session.settings.driver == Driver::Acp,
    });
    let plugin = format!("const launch = {launch};\n{}", include_str!("opencode.js"));
    let plugin = invocation.file(session.folder.join("patchbay.js"), plugin);
    let plugin = Url::from_file_path(&plugin).map_or(plugin, String::from);
    let server = json!({
        "type": "remote",
        "url": session.url,
        "oauth": false,
        "timeout": TOOL_TIMEOUT_MS,
        "headers": {"Authorization": format!("Bearer {{env:{TOKEN_VARIABLE}}}")},
    });
    let users = |name| invocation.env.get(OsStr::new(name)).filter(|value| !value.is_empty());
    let config =
        joined(users(CONFIG_VARIABLE).map_or(b"{}", |it| it.as_encoded_bytes()), &server, plugin).map_err(|cause| {
            Error::invalid(format!("Patchbay cannot add its tools to your {CONFIG_VARIABLE}: {cause}."))
        })?;
    // With `--port`, or a port in the user's settings, any local program could otherwise give it prompts.
    if users(PASSWORD_VARIABLE).is_none() {
        invocation.set(PASSWORD_VARIABLE, uuid::Uuid::new_v4().to_string());
    }
    invocation.set(CONFIG_VARIABLE, config);
    // It loads no plugin then.
    invocation.own_shell |= invocation.users_args.iter().any(|arg| arg == "--pure");
    if let Some(conversation) = session.conversation {
        invocation.flag("session", &conversation.id);
        invocation.args.extend(conversation.is_fork.then(|| "--fork".to_owned()));
    }
    Ok(())
}

fn joined(users: &[u8], server: &Value, plugin: String) -> serde_json::Result<String> {
    let mut config: Object = serde_json::from_slice(users)?;
    let mut servers: Object = serde_json::from_str(config.get("mcp").map_or("{}", |it| it.get()))?;
    let mut plugins: Vec<Value> = serde_json::from_str(config.get("plugin").map_or("[]", |it| it.get()))?;
    servers.insert(SERVER.to_owned(), to_raw_value(server)?);
    plugins.push(plugin.into());
    config.extend([("mcp".to_owned(), to_raw_value(&servers)?), ("plugin".to_owned(), to_raw_value(&plugins)?)]);
    serde_json::to_string(&config)
}
