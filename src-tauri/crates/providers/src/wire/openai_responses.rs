//! OpenAI's Responses, with nothing stored on its side: the reasoning comes back encrypted, and is sent again.

use genai::adapter::AdapterKind;
use genai::chat::{StopReason, StreamEnd};
use patchbay_model::api::{Attachment, Effort};
use serde_json::{Value, json};

use super::stream::{Format, Outgoing};
use super::{Remote, arguments, history, items, schema, text};
use crate::{Call, Failure, Outcome, Provider, Reply, Request, Said, ToolSpec};

const MAX_ID_CHARS: usize = 64;
/// Fewer are refused.
const MIN_OUTPUT: u32 = 16;

/// The input is written here, because genai drops the ids and the `phase` of the model's items, and results' images.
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
        let history = history::acceptable(request.history, |id| history::is_word(id, MAX_ID_CHARS));
        let input = history.into_iter().flat_map(|said| match said {
            Said::User { text, images } => vec![json!({ "role": "user", "content": content(text, images) })],
            Said::Assistant { text, opaque, calls, .. } => answer(&text, &opaque.unwrap_or_default(), calls),
        });
        let mut fields = json!({
            "model": model.id,
            "instructions": request.system,
            "input": Vec::from_iter(input),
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
        Outgoing { url: model.provider.url("responses"), messages: Vec::new(), fields }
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
        // An id is looked up, in vain, unless the reasoning that it follows comes with it.
        let is_whole = of_type("reasoning").all(|item| text(&item["encrypted_content"]).is_some());
        let has_ids = is_whole && of_type("reasoning").next().is_some();
        let outline = output.iter().filter_map(|item| match item["type"].as_str()? {
            "reasoning" => has_ids.then(|| item.clone()),
            kind => Some(json!({ "type": kind, "id": has_ids.then_some(&item["id"]), "phase": item["phase"] })),
        });
        reply.opaque = Some(json!({ "outline": Vec::from_iter(outline) }));
        Some(match last["response"]["incomplete_details"]["reason"].as_str() {
            Some(reason @ "content_filter") => StopReason::ContentFilter(reason.into()),
            _ if last["type"] == "response.incomplete" => StopReason::MaxTokens(String::new()),
            _ => StopReason::Completed(String::new()),
        })
    }
}

/// Only text, where that is all, since not every server takes parts.
fn content(text: String, images: Vec<Attachment>) -> Value {
    if images.is_empty() {
        return text.into();
    }
    let url = |image: Attachment| format!("data:{};base64,{}", image.mime, image.data);
    let images = images.into_iter().map(|it| json!({ "type": "input_image", "detail": "auto", "image_url": url(it) }));
    [json!({ "type": "input_text", "text": text })].into_iter().chain(images).collect()
}

/// An answer's items in the order that they came in, then the results of its calls.
fn answer(said: &str, opaque: &Value, calls: Vec<(Call, Outcome)>) -> Vec<Value> {
    let mut message = (!said.is_empty()).then(|| json!({ "type": "message", "role": "assistant", "content": said }));
    let mut made = calls.iter().map(|(it, _)| {
        json!({ "type": "function_call", "call_id": it.id, "name": it.name, "arguments": it.arguments.to_string() })
    });
    let mut input = Vec::new();
    for outline in items(&opaque["outline"]) {
        let item = match outline["type"].as_str() {
            Some("reasoning") => Some(outline.clone()),
            Some("function_call") => made.next(),
            Some("message") => message.take(),
            _ => None,
        };
        let Some(mut item) = item else { continue };
        for name in ["id", "phase"].into_iter().filter(|name| outline[name].is_string()) {
            item[name] = outline[name].clone();
        }
        if item["type"] == "message" && item["id"].is_string() {
            item["status"] = "completed".into();
            item["content"] = json!([{ "type": "output_text", "text": said, "annotations": [] }]);
        }
        input.push(item);
    }
    // Reasoning is refused without the item that followed it.
    while input.pop_if(|item| item["type"] == "reasoning").is_some() {}
    input.extend(message.into_iter().chain(made));
    input.extend(calls.into_iter().map(|(call, outcome)| {
        json!({ "type": "function_call_output", "call_id": call.id, "output": content(outcome.text, outcome.images) })
    }));
    input
}

/// Left to itself, OpenAI makes a tool strict, and then every optional argument gets a value.
fn declare(tool: &ToolSpec) -> Value {
    let parameters = schema::portable(&tool.schema);
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": parameters, "strict": false })
}
