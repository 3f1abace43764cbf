//! Gemini's `streamGenerateContent`. A thought signature goes back on the very part that it came on.

use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ContentPart, StopReason, StreamEnd};
use patchbay_model::api::Effort;
use serde_json::{Value, json};

use super::stream::{Format, Outgoing};
use super::{Remote, history, items, schema, text};
use crate::{Call, Failure, Outcome, Provider, Reply, Request, Said, ToolSpec};

/// What Google says to send with a call that another model made.
const UNSIGNED: &str = "skip_thought_signature_validator";
const BEFORE_SIGNATURES: [&str; 3] = ["gemini-1", "gemini-2", "gemma"];
const BEFORE_THINKING: [&str; 4] = ["gemini-1", "gemini-2.0", "gemma-2", "gemma-3"];

#[derive(Default)]
pub(super) struct Gemini {
    /// The id and the signature of each call, where it has them.
    calls: Vec<Value>,
    text_signature: Option<String>,
    stop: Option<String>,
    blocked: Option<String>,
}

impl Format for Gemini {
    const ADAPTER: AdapterKind = AdapterKind::Gemini;

    fn write(model: &Remote, request: &Request<'_>) -> Outgoing {
        let mut messages = Vec::from_iter(history::text_part(request.system.into()).map(ChatMessage::system));
        for said in history::acceptable(request.history, |_| true) {
            match said {
                Said::User { text, images } => messages.push(history::user(text, images)),
                Said::Assistant { text, opaque, calls, .. } => {
                    messages.extend(signed(model, text, &opaque.unwrap_or_default(), calls))
                }
            }
        }
        let mut fields = json!({ "generationConfig": { "maxOutputTokens": request.max_output } });
        if model.facts.reasoning.unwrap_or(!model.is_named(&BEFORE_THINKING)) {
            fields["generationConfig"]["thinkingConfig"] = thinking(model, request.max_output);
        }
        if !request.tools.is_empty() {
            fields["tools"] = json!([{ "functionDeclarations": Vec::from_iter(request.tools.iter().map(declare)) }]);
            if !request.may_call {
                fields["toolConfig"] = json!({ "functionCallingConfig": { "mode": "NONE" } });
            }
        }
        let mut url =
            model.provider.url(&format!("models/{}:streamGenerateContent", model.id.trim_start_matches("models/")));
        url.query_pairs_mut().append_pair("alt", "sse");
        Outgoing { url, messages, fields }
    }

    fn watch(&mut self, frame: &Value) {
        let candidate = &frame["candidates"][0];
        for part in items(&candidate["content"]["parts"]) {
            match (part.get("functionCall"), text(&part["thoughtSignature"])) {
                (Some(call), signature) => self.calls.push(json!({ "id": call["id"], "signature": signature })),
                (None, Some(signature)) => self.text_signature = Some(signature.into()),
                (None, None) => {}
            }
        }
        self.stop = text(&candidate["finishReason"]).map(Into::into).or(self.stop.take());
        self.blocked = text(&frame["promptFeedback"]["blockReason"]).map(Into::into).or(self.blocked.take());
    }

    fn failure(&self, provider: &Provider) -> Option<Failure> {
        match (&self.blocked, self.stop.as_deref()) {
            (Some(reason), _) => Some(provider.lasting(&format!("blocked the request ({reason}). Reword it."))),
            // It withholds the call, so there is nothing for the model to correct. Another try usually succeeds.
            (
                _,
                Some(reason @ ("MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" | "UNEXPECTED_TOOL_CALL" | "OTHER")),
            ) => Some(provider.passing(&format!("could not finish its answer ({reason})."))),
            (_, Some("STOP" | "MAX_TOKENS" | "CONTINUATION") | None) => None,
            (_, Some(reason)) => {
                Some(provider.lasting(&format!("withheld its answer ({reason}). Reword the request.")))
            }
        }
    }

    fn finish(self, _: Option<StreamEnd>, reply: &mut Reply) -> Option<StopReason> {
        for (call, given) in reply.calls.iter_mut().zip(&self.calls) {
            call.id = text(&given["id"]).unwrap_or_default().into();
        }
        reply.opaque = (!self.calls.is_empty() || self.text_signature.is_some())
            .then(|| json!({ "calls": self.calls, "text_signature": self.text_signature }));
        self.stop.map(|stop| if stop == "STOP" { StopReason::Completed(stop) } else { StopReason::MaxTokens(stop) })
    }
}

fn signed(model: &Remote, said: String, opaque: &Value, mut calls: Vec<(Call, Outcome)>) -> Vec<ChatMessage> {
    let mut parts = Vec::from_iter(text(&opaque["text_signature"]).map(|it| ContentPart::ThoughtSignature(it.into())));
    parts.extend(history::text_part(said));
    for (place, (call, _)) in calls.iter_mut().enumerate() {
        let given = &opaque["calls"][place];
        // Only Gemini's own ids go back. genai leaves out one of this shape.
        call.id = text(&given["id"]).map_or_else(|| format!("call#{}#{place}", call.name), Into::into);
        let needs_one = place == 0 && !model.is_named(&BEFORE_SIGNATURES);
        parts.push(history::call_part(call, text(&given["signature"]).or(needs_one.then_some(UNSIGNED))));
    }
    history::answered(parts, calls)
}

fn thinking(model: &Remote, max_output: u32) -> Value {
    let level = match model.facts.reasoning_effort {
        None => return json!({ "includeThoughts": true }),
        Some(effort) if model.is_named(&["gemini-2"]) => {
            return json!({ "includeThoughts": effort != Effort::None, "thinkingBudget": Remote::thinking_budget(effort, max_output) });
        }
        Some(Effort::None | Effort::Minimal) => "MINIMAL",
        Some(Effort::Low) => "LOW",
        Some(Effort::Medium) => "MEDIUM",
        Some(Effort::High | Effort::Xhigh | Effort::Max) => "HIGH",
    };
    json!({ "includeThoughts": true, "thinkingLevel": level })
}

fn declare(tool: &ToolSpec) -> Value {
    json!({ "name": tool.name, "description": tool.description, "parametersJsonSchema": schema::for_gemini(&tool.schema) })
}
