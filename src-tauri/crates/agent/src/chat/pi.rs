//! Pi's RPC mode.

use std::collections::HashMap;
use std::time::Duration;

use chrono::DateTime;
use patchbay_model::api::{
    Attachment, CallState, ChatMode, Ending, ListedModel, ModelSettings, Price, SlashCommand, Timestamp, Usage,
};
use patchbay_model::{Code, Error};
use serde_json::Value;

use super::calls::unified;
use super::{Act, Call, Calls, Offer, Update, image};

/// The command that Patchbay's extension adds, which is also the title of its dialogs.
pub const OWN: &str = "patchbay-rpc";
/// Pi has it as an RPC command, and not as a prompt.
pub const COMPACT: &str = "compact";

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn cut_short() -> Error {
    Error::new(Code::TooLarge, "The model ran into its limit for one answer. Ask it to go on.")
}

pub fn updates(calls: &mut Calls, event: &Value) -> Vec<Update> {
    let (message, piece) = (&event["message"], &event["assistantMessageEvent"]);
    let (id, tool) = (&text(&event["toolCallId"]), &text(&event["toolName"]));
    vec![match (event["type"].as_str().unwrap_or_default(), message["role"].as_str()) {
        ("agent_start", _) => Update::Began,
        ("agent_settled", _) => Update::Settled,
        ("message_start", Some("user")) => prompt(message),
        ("message_start", Some("assistant")) => answer(message),
        ("message_end", Some("assistant")) => return ending(message).collect(),
        ("message_end", Some("custom")) if message["display"] == true => {
            Update::Text(format!("{}\n\n", content(&message["content"]).0))
        }
        ("message_update", _) => match piece["type"].as_str() {
            Some("text_delta") => Update::Text(text(&piece["delta"])),
            Some("thinking_delta") => Update::Reasoning(text(&piece["delta"])),
            Some("toolcall_end") => called(calls, &piece["toolCall"]),
            _ => return Vec::new(),
        },
        ("tool_execution_start" | "tool_execution_update", _) => {
            let mut call = call(calls, id, tool, &event["args"]);
            (call.shown.state, call.shown.output) = (CallState::Running, content(&event["partialResult"]["content"]).0);
            Update::Call(calls.keep(call))
        }
        ("tool_execution_end", _) => result(calls, id, tool, &event["result"], event["isError"] == true),
        ("auto_retry_start", _) => Update::Retrying {
            attempt: event["attempt"].as_u64().and_then(|it| it.try_into().ok()).unwrap_or(1),
            delay: Duration::from_millis(event["delayMs"].as_u64().unwrap_or(0)),
        },
        ("compaction_end", _) if event["result"].is_object() => {
            return vec![
                Update::Summary(text(&event["result"]["summary"])),
                Update::Used(usage(&event["result"]["usage"])),
            ];
        }
        ("thinking_level_changed", _) => Update::Offer(Offer::Mode(text(&event["level"]))),
        _ => return Vec::new(),
    }]
}

/// The branch that the answer to `get_entries` is on, from its start.
pub fn history(calls: &mut Calls, tree: &Value) -> Vec<Update> {
    let mut entries: HashMap<_, _> = items(&tree["entries"]).filter_map(|it| Some((it["id"].as_str()?, it))).collect();
    let (mut branch, mut next) = (Vec::new(), &tree["leafId"]);
    while let Some(entry) = next.as_str().and_then(|id| entries.remove(id)) {
        next = &entry["parentId"];
        branch.push(entry);
    }
    let mut updates = Vec::new();
    for entry in branch.into_iter().rev() {
        let message = &entry["message"];
        match message["role"].as_str() {
            Some("user") => updates.push(prompt(message)),
            Some("assistant") => {
                updates.push(answer(message));
                updates.extend(items(&message["content"]).filter_map(|block| match block["type"].as_str()? {
                    "text" => Some(Update::Text(text(&block["text"]))),
                    "thinking" => Some(Update::Reasoning(text(&block["thinking"]))),
                    "toolCall" => Some(called(calls, block)),
                    _ => None,
                }));
                updates.extend(ending(message));
            }
            Some("toolResult") => {
                let (id, tool) = (text(&message["toolCallId"]), text(&message["toolName"]));
                updates.push(result(calls, &id, &tool, message, message["isError"] == true));
            }
            _ if entry["type"] == "compaction" => updates.push(Update::Summary(text(&entry["summary"]))),
            _ => {}
        }
    }
    updates
}

fn time_of(message: &Value) -> Option<Timestamp> {
    DateTime::from_timestamp_millis(message["timestamp"].as_i64()?)
}

fn content(content: &Value) -> (String, Vec<Attachment>) {
    let texts: Vec<_> =
        content.as_str().into_iter().chain(items(content).filter_map(|it| it["text"].as_str())).collect();
    let images = items(content).filter_map(|it| Some(image(it["mimeType"].as_str()?, it["data"].as_str()?)));
    (texts.join("\n"), images.collect())
}

fn prompt(message: &Value) -> Update {
    let (text, images) = content(&message["content"]);
    Update::Prompt { id: Some(message["timestamp"].to_string()), text, images, at: time_of(message) }
}

fn answer(message: &Value) -> Update {
    Update::Answer {
        model: format!("{}/{}", text(&message["provider"]), text(&message["model"])),
        at: time_of(message),
    }
}

fn usage(it: &Value) -> Usage {
    let [input, output, cache_read, cache_write] =
        ["input", "output", "cacheRead", "cacheWrite"].map(|name| it[name].as_u64().unwrap_or(0));
    let input = input.saturating_add(cache_read).saturating_add(cache_write);
    Usage { input, output, cache_read, cache_write, cost: it["cost"]["total"].as_f64().unwrap_or(0.0) }
}

fn ending(message: &Value) -> impl Iterator<Item = Update> + use<> {
    let outcome = match message["stopReason"].as_str() {
        Some("aborted") => Ok(Ending::Aborted),
        Some("length") => Err(cut_short()),
        Some("error") => {
            Err(Error::new(Code::Internal, format!("Pi's model failed: {}", text(&message["errorMessage"]))))
        }
        _ => Ok(Ending::Done),
    };
    [Update::Used(usage(&message["usage"])), Update::Stopped(outcome)].into_iter()
}

/// The call that Patchbay's extension asks about. For a write, it gives what the file held `before`.
pub fn asked(calls: &mut Calls, asked: &Value) -> Box<Call> {
    let input = &asked["input"];
    let mut call = call(calls, &text(&asked["id"]), &text(&asked["tool"]), input);
    if let Some(path) = call.argument("path").filter(|_| call.act == Act::Changes) {
        let edits = items(&input["edits"]).map(|it| unified(path, it["oldText"].as_str(), &text(&it["newText"])));
        let written = input["content"].as_str().map(|content| unified(path, asked["before"].as_str(), content));
        let diff = if call.shown.name == "write" { written } else { Some(edits.collect()) };
        call.shown.details.diff = diff.filter(|diff| !diff.is_empty());
    }
    call.shown.state = CallState::Running;
    calls.keep(call)
}

fn call(calls: &Calls, id: &str, tool: &str, arguments: &Value) -> Call {
    let mut call = calls.begin(id, tool);
    calls.add_arguments(&mut call, arguments);
    call
}

fn called(calls: &mut Calls, block: &Value) -> Update {
    let call = call(calls, &text(&block["id"]), &text(&block["name"]), &block["arguments"]);
    Update::Call(calls.keep(call))
}

fn result(calls: &mut Calls, id: &str, tool: &str, result: &Value, is_error: bool) -> Update {
    let mut call = calls.get(id).cloned().unwrap_or_else(|| calls.begin(id, tool));
    let shown = &mut call.shown;
    (shown.output, shown.images) = content(&result["content"]);
    shown.details.diff = result["details"]["patch"].as_str().map(Into::into).or(shown.details.diff.take());
    if call.act == Act::Runs {
        let said = shown.output.rsplit_once("Command exited with code ").and_then(|(_, code)| code.trim().parse().ok());
        shown.details.exit_code = if is_error { said } else { Some(0) };
    }
    // As for the built-in agent, an exit code is a result.
    shown.state = if is_error && shown.details.exit_code.is_none() { CallState::Failed } else { CallState::Done };
    Update::Call(calls.keep(call))
}

pub fn model(it: &Value) -> Option<ListedModel> {
    let (provider, model, cost) = (it["provider"].as_str()?.to_owned(), it["id"].as_str()?.to_owned(), &it["cost"]);
    let tokens = |name: &str| u32::try_from(it[name].as_u64()?).ok().filter(|count| *count > 0);
    let price = cost["input"].as_f64().zip(cost["output"].as_f64()).filter(|(input, output)| input + output > 0.0);
    let (cache_read, cache_write) = (cost["cacheRead"].as_f64(), cost["cacheWrite"].as_f64());
    let facts = ModelSettings {
        context: tokens("contextWindow"),
        output: tokens("maxTokens"),
        tools: Some(true),
        vision: Some(items(&it["input"]).any(|kind| kind == "image")),
        reasoning: it["reasoning"].as_bool(),
        price: price.map(|(input, output)| Price { input, output, cache_read, cache_write }),
        ..ModelSettings::default()
    };
    Some(ListedModel { id: format!("{provider}/{model}"), provider, model, is_default: false, facts, problem: None })
}

/// Its thinking levels, if the model has any.
pub fn modes(answer: &Value) -> Vec<ChatMode> {
    let description = "How long the model thinks before it answers";
    let mode = |id: String| ChatMode { name: format!("Thinking: {id}"), id, description: description.to_owned() };
    let modes: Vec<_> = items(&answer["levels"]).map(text).map(mode).collect();
    if modes.len() > 1 { modes } else { Vec::new() }
}

pub fn commands(answer: &Value) -> Vec<SlashCommand> {
    let description = "Summarise the conversation now, to free the context".to_owned();
    let theirs =
        items(&answer["commands"]).filter(|it| it["name"] != OWN && it["name"] != COMPACT).map(|it| SlashCommand {
            name: text(&it["name"]),
            description: text(&it["description"]),
            is_skill: it["source"] == "skill",
        });
    [SlashCommand { name: COMPACT.to_owned(), description, is_skill: false }].into_iter().chain(theirs).collect()
}
