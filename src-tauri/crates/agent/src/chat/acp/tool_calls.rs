//! Pieces a tool call together from its updates, which each program fills in its own way.

use agent_client_protocol_schema::v1::{ContentBlock, ToolCallContent, ToolCallStatus, ToolCallUpdate, ToolKind};
use patchbay_model::api::CallState;
use serde_json::{Value, json};

use super::text_of;
use crate::chat::calls::unified;
use crate::chat::{Act, Call, Calls, image};

/// Of the output of a command that the program runs itself, the last so many are kept.
const STREAMED_BYTES: usize = 256 * 1024;

/// ACP only lately has a field for the tool's name, so each program has its own place for it.
fn begin(calls: &Calls, ToolCallUpdate { tool_call_id, fields, meta, .. }: &ToolCallUpdate) -> Call {
    let (id, meta, input) = (&*tool_call_id.0, json!(meta), fields.raw_input.clone().unwrap_or_default());
    let of_codex = input["server"].as_str().zip(input["tool"].as_str()).filter(|_| meta["is_mcp_tool_call"] == true);
    let of_codex = of_codex.map(|(server, tool)| format!("mcp__{server}__{tool}"));
    let is_name =
        |it: &&str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let of_gemini = id.split_once("__").map(|(name, _)| name).filter(|_| calls.has_names_in_ids);
    // The title of a command is the command, which a model could make look like any name.
    let is_plain = matches!(fields.kind, None | Some(ToolKind::Other | ToolKind::Search));
    let title = fields.title.as_deref().filter(is_name).filter(|_| is_plain);
    let name = of_codex.as_deref().or(fields.name.as_deref()).or(meta["claudeCode"]["toolName"].as_str());
    let mut call = calls.begin(id, name.or(of_gemini).or(title).unwrap_or("tool"));
    if of_codex.is_some() {
        call.shown.arguments = Some(input["arguments"].clone()).filter(Value::is_object).unwrap_or_else(|| json!({}));
    }
    if of_gemini == Some("run_shell_command") && fields.raw_input.is_none() {
        let note = fields.content.iter().flatten().find_map(|it| match it {
            ToolCallContent::Content(it) => Some(text_of(it.content.clone())),
            _ => None,
        });
        let cwd = note.as_deref().and_then(|it| Some(it.strip_prefix("[in ")?.split_once(']')?.0)).unwrap_or(".");
        calls.add_arguments(&mut call, &json!({"command": fields.title, "cwd": cwd}));
    }
    call
}

pub(super) fn merged(calls: &Calls, update: ToolCallUpdate) -> Call {
    let mut call = calls.get(&update.tool_call_id.0).cloned().unwrap_or_else(|| begin(calls, &update));
    let (fields, meta) = (update.fields, json!(update.meta));
    let is_mcp = meta["is_mcp_tool_call"] == true || call.shown.name.starts_with("mcp_");
    if call.act == Act::Unknown && !is_mcp {
        let has_diff = fields.content.iter().flatten().any(|it| matches!(it, ToolCallContent::Diff(_)));
        let (act, name) = match fields.kind {
            Some(ToolKind::Execute) => (Act::Runs, Some("shell")),
            Some(ToolKind::Read) => (Act::Reads, Some("read")),
            Some(ToolKind::Edit) => (Act::Changes, Some("edit")),
            Some(ToolKind::Delete) => (Act::Changes, Some("delete")),
            Some(ToolKind::Move) => (Act::Changes, Some("move")),
            Some(ToolKind::Fetch) => (Act::Fetches, Some("fetch")),
            Some(ToolKind::SwitchMode) => (Act::SwitchesMode, None),
            // `kind` is optional.
            _ if has_diff => (Act::Changes, Some("edit")),
            _ => (Act::Unknown, None),
        };
        call.act = act;
        name.into_iter().for_each(|name| call.shown.name = name.to_owned());
    }
    if let Some(input) = fields.raw_input.filter(|_| meta["is_mcp_tool_call"] != true) {
        calls.add_arguments(&mut call, &input);
    }
    call.shown.details.title = fields.title.filter(|it| !it.is_empty()).or(call.shown.details.title);
    call.shown.state = match fields.status {
        Some(ToolCallStatus::InProgress) if !call.is_over() => CallState::Running,
        Some(ToolCallStatus::Completed) => CallState::Done,
        Some(ToolCallStatus::Failed) => CallState::Failed,
        _ => call.shown.state,
    };
    call.paths.extend(fields.locations.iter().flatten().map(|it| calls.short(&it.path)));
    fields.content.into_iter().for_each(|content| take_content(calls, &mut call, content));
    take_raw_output(&mut call, fields.raw_output.unwrap_or_default(), &meta);

    if let Some(first) = call.paths.first().filter(|_| matches!(call.act, Act::Reads | Act::Changes))
        && call.argument("path").is_none()
    {
        call.shown.arguments["path"] = first.as_str().into();
    }
    if call.shown.name == "edit" && call.shown.arguments["content"].is_string() {
        call.shown.name = "write".to_owned();
    }
    call.paths.sort();
    call.paths.dedup();
    call
}

fn take_content(calls: &Calls, call: &mut Call, content: Vec<ToolCallContent>) {
    let (mut texts, mut images, mut diffs) = (Vec::new(), Vec::new(), String::new());
    for item in content {
        match item {
            ToolCallContent::Content(it) => match it.content {
                ContentBlock::Image(it) => images.push(image(&it.mime_type, &it.data)),
                other => texts.push(text_of(other)),
            },
            ToolCallContent::Diff(diff) => {
                let name = calls.short(&diff.path);
                diffs += &unified(&name, diff.old_text.as_deref(), &diff.new_text);
                call.paths.push(name);
            }
            ToolCallContent::Terminal(it) => call.shown.details.run = Some((&*it.terminal_id.0).into()),
            _ => {}
        }
    }
    if !texts.is_empty() || call.shown.details.run.is_none() {
        (call.shown.output, call.shown.images) = (texts.join("\n"), images);
    }
    if !diffs.is_empty() && !call.has_asked_diff {
        call.shown.details.diff = Some(diffs);
    }
}

/// ACP has no place for an exit code, or for the output of a command that the program runs itself.
fn take_raw_output(call: &mut Call, raw: Value, meta: &Value) {
    call.shown.output.extend(meta["terminal_output"]["data"].as_str());
    if meta["terminal_output"].is_object() {
        let output = &mut call.shown.output;
        output.drain(..output.ceil_char_boundary(output.len().saturating_sub(STREAMED_BYTES)));
    }
    let codes = [&meta["terminal_exit"]["exit_code"], &raw["metadata"]["exit"], &raw["exit_code"], &raw["exitCode"]];
    let code = codes.into_iter().find_map(|it| i32::try_from(it.as_i64()?).ok());
    call.shown.details.exit_code = code.or(call.shown.details.exit_code);
    if call.is_over() && call.shown.output.is_empty() {
        let text = [&raw, &raw["output"], &raw["error"]].into_iter().find_map(Value::as_str).map(str::to_owned);
        let is_only_record = raw.is_object() && matches!(call.act, Act::Canvas | Act::Unknown);
        call.shown.output = text.or_else(|| is_only_record.then(|| raw.to_string())).unwrap_or_default();
    }
}
