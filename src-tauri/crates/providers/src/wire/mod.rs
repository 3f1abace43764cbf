//! Asks a model in its provider's wire format.
//!
//! genai writes the messages and reads the stream. Each format's module adds what genai leaves out, and watches the
//! raw frames for what it hides, such as an answer that never reached its end. Ollama alone is spoken to directly.

mod anthropic;
mod gemini;
mod history;
mod ollama;
mod openai_chat;
mod openai_responses;
mod schema;
mod stream;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::{Api, Effort, ModelSettings, Price, Usage};
use serde_json::{Map, Value};

use crate::{Delta, Failure, Model, Provider, Reply, Request, Traits};

type OnDelta<'a> = &'a mut (dyn FnMut(Delta<'_>) + Send);

pub(crate) struct Remote {
    provider: Provider,
    id: String,
    facts: ModelSettings,
    traits: Traits,
}

impl Remote {
    pub fn new(provider: Provider, id: &str, facts: ModelSettings) -> Self {
        let guess = match provider.settings.api {
            _ if !provider.is_hosted() => 8_192,
            Api::OpenaiChat | Api::Ollama => 32_768,
            Api::OpenaiResponses | Api::Anthropic | Api::Gemini => 128_000,
        };
        let traits = Traits {
            name: format!("{}/{id}", provider.name),
            context: facts.context.unwrap_or(guess),
            output: facts.output,
            takes_tools: facts.tools.unwrap_or(true),
            takes_images: facts.vision.unwrap_or(true),
        };
        Self { provider, id: id.into(), facts, traits }
    }

    /// Whether the id, after any vendor's prefix, has one of these beginnings.
    fn is_named(&self, beginnings: &[&str]) -> bool {
        let name = self.id.rsplit('/').next().unwrap_or_default().to_lowercase();
        beginnings.iter().any(|beginning| name.starts_with(beginning))
    }

    /// The tokens to think with, for a model that takes a number. Some room is left for the answer itself.
    fn thinking_budget(effort: Effort, max_output: u32) -> u32 {
        let wanted = match effort {
            Effort::None => 0,
            Effort::Minimal | Effort::Low => 1_024,
            Effort::Medium => 8_000,
            Effort::High | Effort::Xhigh | Effort::Max => 24_000,
        };
        wanted.min(max_output / 4 * 3)
    }

    /// The user's own fields win.
    fn with_own_fields(&self, mut body: Value) -> Value {
        if let Some(own) = &self.facts.body {
            merge(&mut body, own);
        }
        body
    }
}

impl Model for Remote {
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn reply<'a>(&'a self, mut request: Request<'a>, on_delta: OnDelta<'a>) -> BoxFuture<'a, Result<Reply, Failure>> {
        request.max_output = request.max_output.min(self.traits.output.unwrap_or(u32::MAX));
        let reply = async move {
            let mut reply = match self.provider.settings.api {
                Api::OpenaiChat => stream::ask::<openai_chat::OpenaiChat>(self, request, on_delta).await,
                Api::OpenaiResponses => stream::ask::<openai_responses::Responses>(self, request, on_delta).await,
                Api::Anthropic => stream::ask::<anthropic::Anthropic>(self, request, on_delta).await,
                Api::Gemini => stream::ask::<gemini::Gemini>(self, request, on_delta).await,
                Api::Ollama => ollama::ask(self, request, on_delta).await,
            }?;
            // A provider that states its charge is believed.
            if let Some(price) = self.facts.price.filter(|_| reply.usage.cost == 0.0) {
                reply.usage.cost = cost(&reply.usage, &price);
            }
            Ok(reply)
        };
        reply.boxed()
    }
}

fn cost(usage: &Usage, price: &Price) -> f64 {
    let fresh = usage.input.saturating_sub(usage.cache_read).saturating_sub(usage.cache_write);
    let items = [
        (fresh, price.input),
        (usage.cache_read, price.cache_read.unwrap_or(price.input)),
        (usage.cache_write, price.cache_write.unwrap_or(price.input)),
        (usage.output, price.output),
    ];
    items.iter().map(|(tokens, price)| *tokens as f64 * price).sum::<f64>() / 1e6
}

fn merge(body: &mut Value, more: &Map<String, Value>) {
    for (name, value) in more {
        match value.as_object() {
            Some(inner) if body[name].is_object() => merge(&mut body[name], inner),
            _ => body[name] = value.clone(),
        }
    }
}

/// An object, or else the model's text, for the loop to hand back. Nothing at all is a call with no arguments.
fn arguments(given: Value) -> Value {
    match given {
        Value::Object(_) => given,
        Value::Null => Map::new().into(),
        Value::String(text) if text.trim().is_empty() => Map::new().into(),
        Value::String(text) => serde_json::from_str(&text).ok().filter(Value::is_object).unwrap_or(Value::String(text)),
        other => other.to_string().into(),
    }
}

/// The items of an array that may be missing.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string that is there and not empty.
pub(crate) fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}
