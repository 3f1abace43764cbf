//! The Agent Client Protocol, version 1.

use agent_client_protocol_schema::v1 as schema;
use patchbay_model::api::{
    CallState, ChatMode, ContextFill, Ending, ListedModel, SlashCommand, Todo, TodoStatus, Usage,
};
use patchbay_model::{Code, Error, Result, RunId, parse};
use schema::{
    ContentBlock, CreateTerminalRequest, EmbeddedResourceResource, PermissionOptionKind, PromptResponse,
    ReadTextFileRequest, RequestPermissionRequest, SessionConfigKind, SessionConfigOption, SessionConfigOptionCategory,
    SessionConfigSelectOptions, SessionModeState, SessionUpdate, StopReason, TerminalOutputRequest, ToolCallContent,
    ToolCallStatus, ToolCallUpdate, ToolKind, WriteTextFileRequest,
};
use serde_json::{Value, json};

use super::calls::unified;
use super::{Act, Call, Calls, Choice, Offer, Update, image};

pub const AUTH_REQUIRED: i64 = -32000;
/// Of the output of a command that the program runs itself, the last so many are kept.
const STREAMED_BYTES: usize = 256 * 1024;

pub fn greeting(value: Value) -> Result<schema::InitializeResponse> {
    parse(value)
}

/// What a `session/update` says. One that is malformed, or of a kind that is not known, says nothing.
pub fn updates(calls: &mut Calls, update: Value) -> Vec<Update> {
    let Ok(update) = serde_json::from_value(update) else { return Vec::new() };
    vec![match update {
        SessionUpdate::UserMessageChunk(chunk) => {
            let (id, at) = (chunk.message_id.map(|id| id.0.to_string()), None);
            match chunk.content {
                ContentBlock::Image(it) => {
                    Update::Prompt { id, at, text: String::new(), images: vec![image(&it.mime_type, &it.data)] }
                }
                other => Update::Prompt { id, at, text: text_of(other), images: Vec::new() },
            }
        }
        SessionUpdate::AgentMessageChunk(chunk) => match chunk.content {
            ContentBlock::Image(it) => Update::Image(image(&it.mime_type, &it.data)),
            other => Update::Text(text_of(other)),
        },
        SessionUpdate::AgentThoughtChunk(chunk) => Update::Reasoning(text_of(chunk.content)),
        SessionUpdate::ToolCall(call) => return call_updates(calls, call.into()),
        SessionUpdate::ToolCallUpdate(call) => return call_updates(calls, call),
        SessionUpdate::Plan(plan) => Update::Todos(todos(&json!(plan.entries))),
        SessionUpdate::AvailableCommandsUpdate(it) => {
            let commands = it.available_commands.into_iter();
            let commands =
                commands.map(|it| SlashCommand { name: it.name, description: it.description, is_skill: false });
            Update::Offer(Offer::Commands(commands.collect()))
        }
        SessionUpdate::CurrentModeUpdate(it) => Update::Offer(Offer::Mode(it.current_mode_id.0.to_string())),
        SessionUpdate::ConfigOptionUpdate(it) => {
            return it.config_options.into_iter().filter_map(offer_in).map(Update::Offer).collect();
        }
        SessionUpdate::UsageUpdate(it) => {
            let cost = it.cost.filter(|cost| cost.currency == "USD").map(|cost| Update::Cost(cost.amount));
            let fill = (it.size > 0).then_some(Update::Context(ContextFill { used: it.used, size: it.size }));
            return fill.into_iter().chain(cost).collect();
        }
        _ => return Vec::new(),
    }]
}

fn text_of(content: ContentBlock) -> String {
    match content {
        ContentBlock::Text(it) => it.text,
        ContentBlock::ResourceLink(it) => it.uri,
        ContentBlock::Resource(it) => match it.resource {
            EmbeddedResourceResource::TextResourceContents(it) => it.text,
            _ => String::new(),
        },
        _ => String::new(),
    }
}

fn todos(entries: &Value) -> Vec<Todo> {
    let todo = |entry: &Value| {
        let status = match entry["status"].as_str()? {
            "pending" => TodoStatus::Pending,
            "in_progress" => TodoStatus::InProgress,
            "completed" => TodoStatus::Done,
            _ => return None,
        };
        Some(Todo { text: entry["content"].as_str()?.to_owned(), status })
    };
    entries.as_array().into_iter().flatten().filter_map(todo).collect()
}

fn call_updates(calls: &mut Calls, update: ToolCallUpdate) -> Vec<Update> {
    let call = merged(calls, update);
    // OpenCode sends no plan.
    let listed = Some(&call.shown.arguments["todos"]).filter(|it| it.is_array() && call.shown.state == CallState::Done);
    let listed = listed.filter(|_| call.act == Act::Thinks).map(|it| Update::Todos(todos(it)));
    [Update::Call(calls.keep(call))].into_iter().chain(listed).collect()
}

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

fn merged(calls: &Calls, update: ToolCallUpdate) -> Call {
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

/// The modes and models in the answer that opens a session, or sets one of its options.
pub fn offers(answer: &Value) -> Vec<Offer> {
    let modes = serde_json::from_value::<SessionModeState>(answer["modes"].clone()).ok().map(|it| {
        let offered = it.available_modes.into_iter().map(|it| mode(&it.id.0, it.name, it.description)).collect();
        Offer::Modes(Choice { current: Some(it.current_mode_id.0.to_string()), offered, option: None })
    });
    // This has left the protocol, and Gemini CLI still has it.
    let models = answer["models"]["availableModels"].as_array().map(|all| {
        let offered = all.iter().filter_map(|it| Some(model(it["modelId"].as_str()?, it["name"].as_str()?))).collect();
        Offer::Models(Choice {
            current: answer["models"]["currentModelId"].as_str().map(Into::into),
            offered,
            option: None,
        })
    });
    let options = answer["configOptions"].as_array().into_iter().flatten();
    let options = options.filter_map(|it| offer_in(serde_json::from_value(it.clone()).ok()?));
    modes.into_iter().chain(models).chain(options).collect()
}

fn offer_in(it: SessionConfigOption) -> Option<Offer> {
    let SessionConfigKind::Select(select) = it.kind else { return None };
    let (current, option) = (Some(select.current_value.0.to_string()), Some(it.id.0.to_string()));
    let values = match select.options {
        SessionConfigSelectOptions::Ungrouped(values) => values.into_iter(),
        SessionConfigSelectOptions::Grouped(groups) => {
            Vec::from_iter(groups.into_iter().flat_map(|it| it.options)).into_iter()
        }
        _ => return None,
    };
    match it.category? {
        SessionConfigOptionCategory::Mode => {
            let offered = values.map(|it| mode(&it.value.0, it.name, it.description)).collect();
            Some(Offer::Modes(Choice { current, offered, option }))
        }
        SessionConfigOptionCategory::Model => Some(Offer::Models(Choice {
            current,
            offered: values.map(|it| model(&it.value.0, &it.name)).collect(),
            option,
        })),
        _ => None,
    }
}

fn mode(id: &str, name: String, description: Option<String>) -> ChatMode {
    ChatMode { id: id.to_owned(), name, description: description.unwrap_or_default() }
}

fn model(id: &str, name: &str) -> ListedModel {
    let (provider, model) = id.split_once('/').unwrap_or(("", name));
    let (id, provider, model) = (id.to_owned(), provider.to_owned(), model.to_owned());
    ListedModel { id, provider, model, is_default: false, facts: Default::default(), problem: None }
}

/// What the answer to `session/prompt` says.
pub fn ending(answer: Value) -> Result<Vec<Update>> {
    let PromptResponse { stop_reason, usage, .. } = parse(answer)?;
    let used = usage.map(|it| {
        // Programs differ on whether the input includes what was cached, and agree on the total.
        let output = it.output_tokens.saturating_add(it.thought_tokens.unwrap_or(0));
        let (cache_read, cache_write) = (it.cached_read_tokens.unwrap_or(0), it.cached_write_tokens.unwrap_or(0));
        let input = it.total_tokens.saturating_sub(output).max(it.input_tokens);
        Update::Used(Usage { input, output, cache_read, cache_write, cost: 0.0 })
    });
    let stopped = Update::Stopped(match stop_reason {
        StopReason::Cancelled => Ok(Ending::Aborted),
        StopReason::MaxTurnRequests => Ok(Ending::StepLimit),
        StopReason::MaxTokens => Err(super::pi::cut_short()),
        StopReason::Refusal => Err(Error::new(Code::Denied, "The model refused to go on. Put it another way.")),
        _ => Ok(Ending::Done),
    });
    Ok(used.into_iter().chain([stopped]).collect())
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
