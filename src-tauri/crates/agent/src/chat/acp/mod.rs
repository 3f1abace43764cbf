//! The Agent Client Protocol, version 1: what a session's updates and a prompt's answer say.

mod offers;
mod requests;
mod tool_calls;

use agent_client_protocol_schema::v1 as schema;
use offers::offer_in;
pub use offers::offers;
use patchbay_model::api::{CallState, ContextFill, Ending, SlashCommand, Todo, TodoStatus, Usage};
use patchbay_model::{Code, Error, Result, parse};
pub use requests::{Request, request};
use schema::{ContentBlock, EmbeddedResourceResource, PromptResponse, SessionUpdate, StopReason, ToolCallUpdate};
use serde_json::{Value, json};
use tool_calls::merged;

use super::{Act, Calls, Offer, Update, image};

pub const AUTH_REQUIRED: i64 = -32000;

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
