//! Reads what an agent asks of its client: permission, files and terminals.

use agent_client_protocol_schema::v1::{
    CreateTerminalRequest, PermissionOptionKind, ReadTextFileRequest, RequestPermissionRequest, TerminalOutputRequest,
    ToolCallContent, WriteTextFileRequest,
};
use patchbay_model::{Error, Result, RunId, parse};
use serde_json::Value;

use super::tool_calls::merged;
use crate::chat::{Call, Calls};

/// What an agent asks of its client.
#[derive(Debug, PartialEq)]
pub enum Request {
    /// `allow` and `reject` are the ids of those answers.
    Permission {
        call: Box<Call>,
        is_known: bool,
        allow: Option<String>,
        reject: Option<String>,
    },
    Read {
        path: String,
        first_line: usize,
        lines: usize,
    },
    Write {
        path: String,
        content: String,
    },
    Run {
        command: String,
        cwd: Option<String>,
        kept_bytes: Option<u64>,
    },
    Output(RunId),
    Wait(RunId),
    Kill {
        run: RunId,
        is_released: bool,
    },
}

pub fn request(calls: &mut Calls, method: &str, params: Value) -> Result<Request> {
    let terminal = |params| parse(params).map(|it: TerminalOutputRequest| RunId::from(&*it.terminal_id.0));
    let text = |path: &std::path::Path| path.to_string_lossy().into_owned();
    Ok(match method {
        "session/request_permission" => permission(calls, params)?,
        "fs/read_text_file" => {
            let ReadTextFileRequest { path, line, limit, .. } = parse(params)?;
            let (first_line, lines) = (line.unwrap_or(1) as usize, limit.map_or(usize::MAX, |it| it as usize));
            Request::Read { path: text(&path), first_line, lines }
        }
        "fs/write_text_file" => {
            let WriteTextFileRequest { path, content, .. } = parse(params)?;
            Request::Write { path: text(&path), content }
        }
        "terminal/create" => {
            let it: CreateTerminalRequest = parse(params)?;
            Request::Run {
                command: command_line(&it)?,
                cwd: it.cwd.as_deref().map(text),
                kept_bytes: it.output_byte_limit,
            }
        }
        "terminal/output" => Request::Output(terminal(params)?),
        "terminal/wait_for_exit" => Request::Wait(terminal(params)?),
        "terminal/kill" => Request::Kill { run: terminal(params)?, is_released: false },
        "terminal/release" => Request::Kill { run: terminal(params)?, is_released: true },
        _ => return Err(Error::unsupported(format!("Patchbay has no method `{method:.100}`."))),
    })
}

fn permission(calls: &mut Calls, request: Value) -> Result<Request> {
    let RequestPermissionRequest { mut tool_call, options, .. } = parse(request)?;
    let is_known = calls.get(&tool_call.tool_call_id.0).is_some();
    let has_diff = tool_call.fields.content.iter().flatten().any(|it| matches!(it, ToolCallContent::Diff(_)));
    if is_known {
        (tool_call.fields.status, tool_call.fields.title) = (None, None);
    }
    let mut call = merged(calls, tool_call);
    call.has_asked_diff = has_diff;
    // After an "always" the program would no longer ask, so that is only for one that offers nothing else.
    let option = |kinds: [PermissionOptionKind; 2]| {
        kinds.iter().find_map(|kind| options.iter().find(|it| it.kind == *kind)).map(|it| it.option_id.0.to_string())
    };
    let allow = option([PermissionOptionKind::AllowOnce, PermissionOptionKind::AllowAlways]);
    let reject = option([PermissionOptionKind::RejectOnce, PermissionOptionKind::RejectAlways]);
    Ok(Request::Permission { call: calls.keep(call), is_known, allow, reject })
}

/// The line for a shell that does what a `terminal/create` asks. With no arguments, its command is such a line.
fn command_line(CreateTerminalRequest { command, args, env, .. }: &CreateTerminalRequest) -> Result<String> {
    if args.is_empty() && env.is_empty() {
        return Ok(command.clone());
    }
    let is_name = |name: &str| {
        name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
            && name.starts_with(|c: char| !c.is_ascii_digit())
    };
    if let Some(bad) = env.iter().find(|it| !is_name(&it.name)) {
        return Err(Error::invalid(format!("{:.100?} cannot be the name of a variable.", bad.name)));
    }
    let variables = env.iter().map(|it| format!("{}={}", it.name, it.value));
    let mut words: Vec<_> = (!env.is_empty()).then(|| "env".to_owned()).into_iter().chain(variables).collect();
    words.extend(args.is_empty().then(|| ["bash".to_owned(), "-c".to_owned()]).into_iter().flatten());
    words.extend([command].into_iter().chain(args).cloned());
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|_| Error::invalid("A command cannot hold a NUL character."))
}
