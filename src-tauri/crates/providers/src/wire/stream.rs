//! One streamed request through genai.

use std::sync::Arc;

use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, StopReason, StreamEnd};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use parking_lot::Mutex;
use patchbay_model::api::Usage;
use serde_json::Value;
use url::Url;

use super::{OnDelta, Remote, arguments};
use crate::{Call, Delta, Failure, Provider, Reply, Request};

/// genai reads meaning into a model's name: it would cut `-max` or `-high` off one, and what precedes `::`. So it is
/// given this one, and the real name goes into the body or the address.
const NO_NAME: &str = "model";

pub(super) struct Outgoing {
    pub url: Url,
    pub messages: Vec<ChatMessage>,
    /// The rest of the body. Tools are in it, since genai turns one named `web_search` into the provider's own.
    pub fields: Value,
}

/// A wire format. A value of it gathers what one answer's frames show.
pub(super) trait Format: Default + Send + 'static {
    const ADAPTER: AdapterKind;
    /// Whether genai is left to put the calls and the reasoning together.
    const CAPTURES: bool = true;

    fn write(model: &Remote, request: &Request<'_>) -> Outgoing;

    fn watch(&mut self, frame: &Value);

    /// A failure that the frames told of, which genai would miss or garble.
    fn failure(&self, _: &Provider) -> Option<Failure> {
        None
    }

    /// Completes the reply, if the stream reached its end. genai may give an `end` even though it did not.
    fn finish(self, end: Option<StreamEnd>, reply: &mut Reply) -> Option<StopReason>;
}

pub(super) async fn ask<F: Format>(
    model: &Remote,
    request: Request<'_>,
    on_delta: OnDelta<'_>,
) -> Result<Reply, Failure> {
    let provider = &model.provider;
    let Outgoing { url, messages, fields } = F::write(model, &request);
    let target = ServiceTarget {
        endpoint: Endpoint::from_owned(provider.url("").to_string()),
        // Otherwise genai demands a key, and looks for one in the environment.
        auth: AuthData::RequestOverride { url: url.into(), headers: provider.headers().into() },
        model: ModelIden::new(F::ADAPTER, NO_NAME),
    };
    let watcher = Arc::new(Mutex::new(None::<F>));
    let watching = watcher.clone();
    let options = ChatOptions::default()
        .with_extra_body(model.with_own_fields(fields))
        .with_capture_usage(true)
        .with_capture_tool_calls(F::CAPTURES)
        .with_capture_reasoning_content(F::CAPTURES)
        .with_raw_frame_fn(move |_, frame| {
            frame.json().iter().for_each(|frame| watching.lock().get_or_insert_default().watch(frame))
        });

    let mut reply = Reply::default();
    let read = async {
        let client = Client::builder().with_reqwest(provider.http.clone()).build()?;
        let mut stream = client.exec_chat_stream(target, ChatRequest::new(messages), Some(&options)).await?.stream;
        while let Some(event) = stream.next().await {
            match event? {
                ChatStreamEvent::Chunk(chunk) => reply.add(Delta::Text(&chunk.content), on_delta),
                ChatStreamEvent::ReasoningChunk(chunk) => reply.add(Delta::Reasoning(&chunk.content), on_delta),
                ChatStreamEvent::End(end) => return Ok(Some(end)),
                _ => {}
            }
        }
        Ok(None)
    };
    let end = read.await;
    let watched = watcher.lock().take();
    if let Some(failure) = watched.as_ref().and_then(|watched| watched.failure(provider)) {
        return Err(failure);
    }
    let end: Option<StreamEnd> = end.map_err(|error| explain(provider, &error))?;
    let watched = watched.ok_or_else(|| provider.passing("sent no stream. Check its `api` and `base_url`."))?;
    if let Some(end) = &end {
        reply.usage = end.captured_usage.as_ref().map(usage).unwrap_or_default();
        let calls = end.captured_tool_calls().unwrap_or_default().into_iter().cloned();
        reply.calls =
            calls.map(|it| Call { id: it.call_id, name: it.fn_name, arguments: arguments(it.fn_arguments) }).collect();
    }
    match watched.finish(end, &mut reply).ok_or_else(|| provider.cut_off())? {
        StopReason::ContentFilter(reason) => {
            Err(provider.lasting(&format!("withheld its answer ({reason}). Reword the request.")))
        }
        stop => Ok(Reply { is_cut_short: matches!(stop, StopReason::MaxTokens(_)), ..reply }),
    }
}

impl Reply {
    pub(super) fn add(&mut self, delta: Delta<'_>, on_delta: OnDelta<'_>) {
        let (whole, more) = match delta {
            Delta::Text(more) => (&mut self.text, more),
            Delta::Reasoning(more) => (&mut self.reasoning, more),
        };
        if !more.is_empty() {
            whole.push_str(more);
            on_delta(delta);
        }
    }
}

fn explain(provider: &Provider, error: &genai::Error) -> Failure {
    match error {
        genai::Error::HttpError { status, headers, body, .. } => provider.refused(*status, headers, body),
        genai::Error::WebStream { error, .. } => match error.downcast_ref() {
            Some(inner) => explain(provider, inner),
            None => provider.broken(error.as_ref()),
        },
        genai::Error::ChatResponse { body, .. } => provider.reported(body),
        // The last frame of a stream that was cut is half of one.
        genai::Error::StreamParse { .. } => provider.cut_off(),
        other => provider.lasting(&format!("could not be understood: {other}")),
    }
}

fn usage(given: &genai::chat::Usage) -> Usage {
    let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok()).unwrap_or(0);
    let (input, cache) = (count(given.prompt_tokens), given.prompt_tokens_details.as_ref());
    Usage {
        input,
        // Gemini's thoughts are only in the total when nothing followed them.
        output: count(given.completion_tokens).max(count(given.total_tokens).saturating_sub(input)),
        cache_read: count(cache.and_then(|cache| cache.cached_tokens)),
        cache_write: count(cache.and_then(|cache| cache.cache_creation_tokens)),
        cost: 0.0,
    }
}
