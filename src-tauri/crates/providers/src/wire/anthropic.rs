//! Anthropic's Messages. Thinking goes back as it came, with its signature.

use genai::adapter::AdapterKind;
use genai::chat::{CacheControl, ChatMessage, ChatRole, ContentPart, StopReason, StreamEnd};
use patchbay_model::api::Effort;
use serde_json::{Value, json};

use super::stream::{Format, Outgoing};
use super::{Remote, history, items, schema};
use crate::{Call, Outcome, Reply, Request, Said, ToolSpec};

const MAX_ID_CHARS: usize = 64;
/// A smaller one is refused.
const MIN_BUDGET: u32 = 1_024;

#[derive(Default)]
pub(super) struct Anthropic;

impl Format for Anthropic {
    const ADAPTER: AdapterKind = AdapterKind::Anthropic;

    fn write(model: &Remote, request: &Request<'_>) -> Outgoing {
        let mut messages = Vec::from_iter(history::text_part(request.system.into()).map(ChatMessage::system));
        for said in history::acceptable(request.history, |id| history::is_word(id, MAX_ID_CHARS)) {
            match said {
                Said::User { text, images } => messages.push(history::user(text, images)),
                Said::Assistant { text, opaque, calls, .. } => {
                    let opaque = opaque.unwrap_or_default();
                    let thinking =
                        items(&opaque["thinking"]).iter().map(|it| ContentPart::from_custom(it.clone(), None));
                    let uses = calls.iter().map(|(call, _)| history::call_part(call, None));
                    messages.push(ChatMessage::assistant(Vec::from_iter(
                        thinking.chain(history::text_part(text)).chain(uses),
                    )));
                    if !calls.is_empty() {
                        messages.push(ChatMessage::tool(Vec::from_iter(calls.into_iter().map(result))));
                    }
                }
            }
        }
        mark_for_cache(&mut messages);

        let mut fields = json!({ "model": model.id, "max_tokens": request.max_output });
        match model.facts.reasoning_effort {
            None => {}
            Some(Effort::None) => fields["thinking"] = json!({ "type": "disabled" }),
            Some(effort) if thinks_adaptively(&model.id) => {
                fields["thinking"] = json!({ "type": "adaptive", "display": "summarized" });
                fields["output_config"] =
                    json!({ "effort": if effort == Effort::Minimal { Effort::Low } else { effort } });
            }
            Some(effort) => {
                let budget = Remote::thinking_budget(effort, request.max_output).max(MIN_BUDGET);
                if budget < request.max_output {
                    fields["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
                }
            }
        }
        if !request.tools.is_empty() {
            fields["tools"] = request.tools.iter().map(declare).collect();
            if !request.may_call {
                fields["tool_choice"] = json!({ "type": "none" });
            }
        }
        Outgoing { url: model.provider.url("messages"), messages, fields }
    }

    fn watch(&mut self, _: &Value) {}

    fn finish(self, end: Option<StreamEnd>, reply: &mut Reply) -> Option<StopReason> {
        let (end, mut blocks) = (end?, Vec::new());
        // genai gives each block as its signature, then its text.
        for part in end.captured_content.into_iter().flatten() {
            match (part, blocks.last_mut()) {
                (ContentPart::ThoughtSignature(it), _) => {
                    blocks.push(json!({ "type": "thinking", "thinking": "", "signature": it }))
                }
                (ContentPart::ReasoningContent(text), Some(block)) => block["thinking"] = text.into(),
                (ContentPart::Custom(redacted), _) => blocks.push(redacted.data),
                _ => {}
            }
        }
        reply.opaque = (!blocks.is_empty()).then(|| json!({ "thinking": blocks }));
        Some(end.captured_stop_reason.unwrap_or(StopReason::Completed(String::new())))
    }
}

/// The tools and the system prompt, where the last request ended, and where this one ends.
fn mark_for_cache(messages: &mut [ChatMessage]) {
    let (system, rest): (Vec<_>, Vec<_>) = messages.iter_mut().partition(|it| it.role == ChatRole::System);
    let ends = rest.into_iter().rev().filter(|it| it.role != ChatRole::Assistant).take(2);
    system.into_iter().chain(ends).for_each(|message| message.options = Some(CacheControl::Ephemeral.into()));
}

/// Claude takes an effort from version 4.6 on. Earlier ones, and other vendors' models, take a budget.
fn thinks_adaptively(id: &str) -> bool {
    let Some((_, name)) = id.split_once("claude") else { return false };
    // A longer number is a date.
    let mut numbers = name.split(['-', '.', '@']).filter(|it| it.len() <= 2).filter_map(|it| it.parse::<u8>().ok());
    numbers.next().is_none_or(|major| (major, numbers.next().unwrap_or(0)) >= (4, 6))
}

/// genai's own has no images, and cannot say that it failed.
fn result((call, outcome): (Call, Outcome)) -> ContentPart {
    let text = if outcome.text.trim().is_empty() { "(no output)".into() } else { outcome.text };
    let images = outcome.images.into_iter();
    let images = images
        .map(|it| json!({ "type": "image", "source": { "type": "base64", "media_type": it.mime, "data": it.data } }));
    let content: Value = [json!({ "type": "text", "text": text })].into_iter().chain(images).collect();
    let block =
        json!({ "type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": outcome.is_error });
    ContentPart::from_custom(block, None)
}

fn declare(tool: &ToolSpec) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": schema::portable(&tool.schema) })
}
