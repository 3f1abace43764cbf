//! Ollama's own `/api/chat`.
//!
//! genai cannot send `num_ctx`, without which Ollama drops the start of a long conversation and says nothing. It also
//! passes over errors in the stream, and leaves thinking and tools' names out of the history.

use patchbay_model::api::{Attachment, Effort, Usage};
use serde_json::{Value, json};

use super::{OnDelta, Remote, arguments, count, history, items, openai_chat, text};
use crate::{Call, Delta, Failure, Reply, Request, Said};

pub(super) async fn ask(model: &Remote, request: Request<'_>, on_delta: OnDelta<'_>) -> Result<Reply, Failure> {
    let provider = &model.provider;
    let post = provider.http.post(provider.url("api/chat")).json(&model.with_own_fields(body(model, &request)));
    let mut response = provider.send(post).await?;
    let (mut reply, mut unread) = (Reply::default(), Vec::new());
    loop {
        let bytes = response.chunk().await.map_err(|error| provider.broken(&error))?;
        // The last line may lack its end.
        unread.extend_from_slice(bytes.as_deref().unwrap_or(b"\n"));
        let whole = unread.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        for line in unread[..whole].split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
            let frame: Value = serde_json::from_slice(line).map_err(|_| provider.cut_off())?;
            if !frame["error"].is_null() {
                return Err(provider.reported(&frame));
            }
            read(&frame, &mut reply, on_delta);
            if frame["done"] == true {
                return Ok(reply);
            }
        }
        unread.drain(..whole);
        if bytes.is_none() {
            return Err(provider.cut_off());
        }
    }
}

fn read(frame: &Value, reply: &mut Reply, on_delta: OnDelta<'_>) {
    let message = &frame["message"];
    reply.add(Delta::Reasoning(text(&message["thinking"]).unwrap_or_default()), on_delta);
    reply.add(Delta::Text(text(&message["content"]).unwrap_or_default()), on_delta);
    reply.calls.extend(items(&message["tool_calls"]).iter().map(|call| Call {
        id: text(&call["id"]).unwrap_or_default().into(),
        name: text(&call["function"]["name"]).unwrap_or_default().into(),
        arguments: arguments(call["function"]["arguments"].clone()),
    }));
    reply.is_cut_short = frame["done_reason"] == "length";
    reply.usage = Usage {
        input: count(&frame["prompt_eval_count"]),
        output: count(&frame["eval_count"]),
        cache_read: count(&frame["prompt_eval_cached_count"]),
        ..Default::default()
    };
}

fn body(model: &Remote, request: &Request<'_>) -> Value {
    let data = |images: Vec<Attachment>| Vec::from_iter(images.into_iter().map(|image| image.data));
    let mut messages = vec![json!({ "role": "system", "content": request.system })];
    for said in history::acceptable(request.history, |id| !id.is_empty()) {
        match said {
            Said::User { text, images } => {
                messages.push(json!({ "role": "user", "content": text, "images": data(images) }))
            }
            Said::Assistant { text, reasoning, calls, .. } => {
                let made = calls
                    .iter()
                    .map(|(it, _)| json!({ "id": it.id, "function": { "name": it.name, "arguments": it.arguments } }));
                messages.push(json!({ "role": "assistant", "content": text, "thinking": reasoning, "tool_calls": Vec::from_iter(made) }));
                messages.extend(calls.into_iter().map(|(call, outcome)| {
                    json!({ "role": "tool", "tool_call_id": call.id, "tool_name": call.name, "content": outcome.text, "images": data(outcome.images) })
                }));
            }
        }
    }
    let options = json!({ "num_ctx": model.traits.context, "num_predict": request.max_output });
    let mut body = json!({ "model": model.id, "messages": messages, "stream": true, "truncate": false, "shift": false, "options": options });
    // There is no way to show tools and forbid them.
    if request.may_call && !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(openai_chat::declare).collect();
    }
    if let Some(effort) = model.facts.reasoning_effort {
        body["think"] = match effort {
            Effort::None => false.into(),
            _ if !model.is_named(&["gpt-oss"]) => true.into(),
            Effort::Minimal | Effort::Low => "low".into(),
            Effort::Medium => "medium".into(),
            Effort::High | Effort::Xhigh | Effort::Max => "high".into(),
        };
    }
    body
}
