//! OpenAI's Responses, with nothing stored on its side: the reasoning comes back encrypted, and is sent again.

use genai::adapter::AdapterKind;
use genai::chat::{ContentPart, StopReason, StreamEnd};
use patchbay_model::api::Effort;
use serde_json::{Value, json};

use super::stream::{Format, Outgoing};
use super::{Remote, arguments, history, items, schema, text};
use crate::{Call, Failure, Provider, Reply, Request, ToolSpec};

const MAX_ID_CHARS: usize = 64;
/// Fewer are refused.
const MIN_OUTPUT: u32 = 16;

/// genai can keep the encrypted reasoning only by also asking for summaries, which most models refuse.
#[derive(Default)]
pub(super) struct Responses {
    /// The output's finished items.
    items: Vec<Value>,
    /// The response as the last event gave it.
    last: Option<Value>,
}

impl Format for Responses {
    const ADAPTER: AdapterKind = AdapterKind::OpenAIResp;
    const CAPTURES: bool = false;

    fn write(model: &Remote, request: &Request<'_>) -> Outgoing {
        let history = history::acceptable(model, request.history, |id| history::is_word(id, MAX_ID_CHARS));
        let messages = history::messages(history, |_, opaque| {
            let encrypted = items(&opaque["encrypted_reasoning"]).iter().filter_map(text);
            encrypted.map(|it| ContentPart::ThoughtSignature(it.into())).collect()
        });
        let mut fields = json!({
            "model": model.id,
            "instructions": request.system,
            "max_output_tokens": request.max_output.max(MIN_OUTPUT),
            "prompt_cache_key": request.cache_key.chars().take(MAX_ID_CHARS).collect::<String>(),
        });
        let is_plain = model.is_named(&["gpt-3", "gpt-4", "chatgpt"]) || model.id.contains("-chat");
        if model.facts.reasoning.unwrap_or(!is_plain) {
            fields["include"] = json!(["reasoning.encrypted_content"]);
        }
        match model.facts.reasoning_effort {
            Some(Effort::None) => fields["reasoning"] = json!({ "effort": "none" }),
            Some(effort) => fields["reasoning"] = json!({ "effort": effort, "summary": "auto" }),
            None if model.facts.reasoning == Some(true) => fields["reasoning"] = json!({ "summary": "auto" }),
            None => {}
        }
        if !request.tools.is_empty() {
            fields["tools"] = request.tools.iter().map(declare).collect();
            if !request.may_call {
                fields["tool_choice"] = "none".into();
            }
        }
        Outgoing { url: model.provider.url("responses"), messages, fields }
    }

    fn watch(&mut self, frame: &Value) {
        match frame["type"].as_str() {
            Some("response.output_item.done") => self.items.push(frame["item"].clone()),
            Some("response.completed" | "response.incomplete" | "response.failed") => self.last = Some(frame.clone()),
            _ => {}
        }
    }

    fn failure(&self, provider: &Provider) -> Option<Failure> {
        let failed = self.last.as_ref().filter(|last| last["type"] == "response.failed");
        failed.map(|last| provider.reported(&last["response"]["error"]))
    }

    fn finish(self, _: Option<StreamEnd>, reply: &mut Reply) -> Option<StopReason> {
        let last = self.last?;
        let output = if self.items.is_empty() { items(&last["response"]["output"]) } else { &self.items };
        let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
        let string = |value| text(value).unwrap_or_default().to_owned();
        let call = |item: &'_ Value| Call {
            id: text(&item["call_id"]).unwrap_or_default().into(),
            name: text(&item["name"]).unwrap_or_default().into(),
            arguments: arguments(item["arguments"].clone()),
        };
        reply.calls = of_type("function_call").map(call).collect();
        // A refusal has events of its own, which genai passes over.
        reply
            .text
            .extend(of_type("message").flat_map(|item| items(&item["content"])).map(|part| string(&part["refusal"])));
        let encrypted: Vec<_> = of_type("reasoning").filter_map(|item| text(&item["encrypted_content"])).collect();
        reply.opaque = (!encrypted.is_empty()).then(|| json!({ "encrypted_reasoning": encrypted }));
        Some(match last["response"]["incomplete_details"]["reason"].as_str() {
            Some(reason @ "content_filter") => StopReason::ContentFilter(reason.into()),
            _ if last["type"] == "response.incomplete" => StopReason::MaxTokens(String::new()),
            _ => StopReason::Completed(String::new()),
        })
    }
}

/// Left to itself, OpenAI makes a tool strict, and then every optional argument gets a value.
fn declare(tool: &ToolSpec) -> Value {
    let parameters = schema::portable(&tool.schema);
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": parameters, "strict": false })
}
