//! OpenAI's Chat Completions, as the many servers that imitate it speak it.

use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatRole, ContentPart, StopReason, StreamEnd};
use patchbay_model::api::Usage;
use serde_json::{Value, json};

use super::stream::{Format, Outgoing};
use super::{Remote, arguments, count, history, items, schema, text};
use crate::{Call, Failure, Provider, Reply, Request, Said, ToolSpec};

const MAX_ID_CHARS: usize = 40;
/// Anywhere in a name, since a file's or a gateway's may begin with something else.
const MISTRALS: [&str; 7] = ["mistral", "ministral", "magistral", "devstral", "codestral", "pixtral", "mixtral"];

/// genai drops calls that have no `index`, doubles those that count from 1, and misses usage that comes with a choice.
#[derive(Default)]
pub(super) struct OpenaiChat {
    calls: Vec<PartialCall>,
    stop: Option<String>,
    usage: Usage,
    /// A server that sends `reasoning_content` may demand it back. One that does not may refuse it.
    has_reasoning_content: bool,
    /// OpenRouter's signed or encrypted reasoning.
    details: Vec<Value>,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Format for OpenaiChat {
    const ADAPTER: AdapterKind = AdapterKind::OpenAI;
    const CAPTURES: bool = false;

    fn write(model: &Remote, request: &Request<'_>) -> Outgoing {
        let (host, name) = (model.provider.base.host_str().unwrap_or_default(), model.id.to_lowercase());
        let is_mistral = MISTRALS.iter().any(|it| name.contains(it) || host.contains(it));
        let is_id = |id: &str| match is_mistral {
            true => id.len() == 9 && id.chars().all(|it| it.is_ascii_alphanumeric()),
            false => (1..=MAX_ID_CHARS).contains(&id.len()),
        };
        let mut messages = Vec::from_iter(history::text_part(request.system.into()).map(ChatMessage::system));
        for said in history::acceptable(request.history, is_id) {
            match said {
                Said::User { text, images } => messages.push(history::user(text, images)),
                Said::Assistant { text, reasoning, opaque, calls } => {
                    let mut parts = kept_reasoning(reasoning, &opaque.unwrap_or_default());
                    parts.extend(history::text_part(text));
                    parts.extend(calls.iter().map(|(call, _)| history::call_part(call, None)));
                    messages.extend(history::answered(parts, calls));
                }
            }
        }
        if is_mistral {
            answer_every_result(&mut messages);
        }

        let mut fields = json!({ "model": model.id });
        // OpenAI's reasoning models refuse the old name, and several other servers know only that.
        let is_openai = host == "api.openai.com" || model.is_named(&["gpt-5", "gpt-6", "o1", "o3", "o4"]);
        fields[if is_openai { "max_completion_tokens" } else { "max_tokens" }] = request.max_output.into();
        if host == "api.openai.com" {
            fields["prompt_cache_key"] = request.cache_key.into();
        } else if host == "openrouter.ai" && model.is_named(&["claude"]) {
            fields["cache_control"] = json!({ "type": "ephemeral" });
        }
        if let Some(effort) = model.facts.reasoning_effort {
            fields["reasoning_effort"] = json!(effort);
        }
        if !request.tools.is_empty() {
            fields["tools"] = request.tools.iter().map(declare).collect();
            if !request.may_call {
                fields["tool_choice"] = "none".into();
            }
        }
        Outgoing { url: model.provider.url("chat/completions"), messages, fields }
    }

    fn watch(&mut self, frame: &Value) {
        let (choice, delta) = (&frame["choices"][0], &frame["choices"][0]["delta"]);
        items(&delta["tool_calls"]).iter().for_each(|call| self.add_to_call(call));
        items(&delta["reasoning_details"]).iter().for_each(|detail| self.add_detail(detail));
        self.has_reasoning_content |= text(&delta["reasoning_content"]).is_some();
        if let Some(reason) = text(&choice["finish_reason"]) {
            self.stop = Some(reason.into());
        }
        if let Some(usage) = [&frame["usage"], &frame["x_groq"]["usage"]].into_iter().find(|it| it.is_object()) {
            let (input, cache) = (count(&usage["prompt_tokens"]), &usage["prompt_tokens_details"]);
            self.usage = Usage {
                input,
                // xAI counts reasoning only in the total.
                output: count(&usage["completion_tokens"]).max(count(&usage["total_tokens"]).saturating_sub(input)),
                cache_read: count(&cache["cached_tokens"]).max(count(&usage["prompt_cache_hit_tokens"])),
                cache_write: count(&cache["cache_write_tokens"]),
                cost: usage["cost"].as_f64().unwrap_or_default().max(0.0),
            };
        }
    }

    fn failure(&self, provider: &Provider) -> Option<Failure> {
        // OpenRouter's `error` comes with its cause, which genai does report.
        let is_broken = matches!(self.stop.as_deref(), Some("abort" | "insufficient_system_resource"));
        is_broken.then(|| provider.cut_off())
    }

    fn finish(self, end: Option<StreamEnd>, reply: &mut Reply) -> Option<StopReason> {
        // Some servers send only the reason, and some only `[DONE]`.
        let stop = self.stop.or(end.map(|_| "stop".into())).filter(|stop| stop != "error")?;
        let whole =
            |call: PartialCall| Call { id: call.id, name: call.name, arguments: arguments(call.arguments.into()) };
        reply.calls = self.calls.into_iter().map(whole).collect();
        reply.usage = self.usage;
        reply.opaque = (self.has_reasoning_content || !self.details.is_empty())
            .then(|| json!({ "reasoning_content": self.has_reasoning_content, "reasoning_details": self.details }));
        Some(stop.into())
    }
}

impl OpenaiChat {
    fn add_to_call(&mut self, delta: &Value) {
        let (index, id, name) = (delta["index"].as_u64(), text(&delta["id"]), text(&delta["function"]["name"]));
        // Where all calls have one index, or none, a second name with an id of its own begins the next.
        let goes_on = |call: &PartialCall| {
            name.is_none() || call.name.is_empty() || id.map_or(index.is_some(), |id| id == call.id)
        };
        let last = self.calls.iter().rposition(|call| index.is_none() || call.index == index);
        let place = last.filter(|place| goes_on(&self.calls[*place])).unwrap_or_else(|| {
            self.calls.push(PartialCall { index, ..Default::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[place];
        for (field, given) in [(&mut call.id, id), (&mut call.name, name)] {
            if field.is_empty() {
                *field = given.unwrap_or_default().into();
            }
        }
        match &delta["function"]["arguments"] {
            Value::Null => {}
            Value::String(more) => call.arguments.push_str(more),
            whole => call.arguments = whole.to_string(),
        }
    }

    /// A text comes in pieces and its signature last, and they must go back as one.
    fn add_detail(&mut self, piece: &Value) {
        let goes_on = |last: &&mut Value| {
            last["type"] == piece["type"] && last["index"] == piece["index"] && piece["type"] != "reasoning.encrypted"
        };
        let Some((last, fields)) = self.details.last_mut().filter(goes_on).zip(piece.as_object()) else {
            return self.details.extend(piece.is_object().then(|| piece.clone()));
        };
        for (name, value) in fields.iter().filter(|(_, value)| text(value).is_some()) {
            match (&mut last[name], value) {
                (Value::String(whole), Value::String(more)) if name == "text" || name == "summary" => {
                    whole.push_str(more)
                }
                (old, _) => *old = value.clone(),
            }
        }
    }
}

/// Mistral refuses a user's message straight after a result, which is what an abort, steering or an image leaves.
fn answer_every_result(messages: &mut Vec<ChatMessage>) {
    for place in (1..messages.len()).rev() {
        if messages[place - 1].role == ChatRole::Tool && messages[place].role == ChatRole::User {
            messages.insert(place, ChatMessage::assistant("I have the results."));
        }
    }
}

fn kept_reasoning(reasoning: String, opaque: &Value) -> Vec<ContentPart> {
    let details = items(&opaque["reasoning_details"]).iter().map(|it| ContentPart::from_custom(it.clone(), None));
    let is_wanted = opaque["reasoning_content"] == true;
    details.chain(is_wanted.then_some(ContentPart::ReasoningContent(reasoning))).collect()
}

pub(super) fn declare(tool: &ToolSpec) -> Value {
    let parameters = schema::portable(&tool.schema);
    json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": parameters } })
}
