//! Tells from a provider's refusal whether to try again, shorten the request or stop, and what to say to the human.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::sync::LazyLock;
use std::time::Duration;

use chrono::{DateTime, Utc};
use regex::Regex;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::keys::SHORTEST_SECRET;
use crate::provider::Purpose;
use crate::{Failure, FailureKind, Key, Provider, http};

const MAX_QUOTED_CHARS: usize = 600;

/// How servers say that a request is too long, in lower case.
const OVERFLOW: [&str; 23] = [
    "context_length_exceeded",                // OpenAI
    "exceeds the context window",             // OpenAI Responses
    "maximum context length",                 // OpenAI, vLLM, OpenRouter, DeepSeek, Mistral
    "maximum model length",                   // vLLM
    "prompt is too long",                     // Anthropic
    "exceed context limit",                   // Anthropic
    "request_too_large",                      // Anthropic
    "exceeds the maximum number of tokens",   // Gemini
    "exceed_context_size",                    // llama.cpp
    "exceeds the available context size",     // llama.cpp, LocalAI
    "context size has been exceeded",         // llama.cpp
    "greater than the context length",        // LM Studio
    "context length of only",                 // LM Studio
    "exceeds the context length",             // Ollama
    "longer than the context length",         // Ollama
    "prompt too long",                        // Ollama
    "context length is only",                 // vLLM
    "input is too long",                      // Bedrock, behind a gateway
    "longer than the model's context length", // Together, SGLang
    "context window exceeds limit",           // MiniMax
    "exceeded model token limit",             // Moonshot
    "maximum prompt length",                  // xAI
    "reduce the length of the messages",      // Groq
];

/// Where those messages name the limit.
static LIMIT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let places = [
        r#"n_ctx"?: ?(\d+)"#,
        r"(?:context|prompt|model) length (?:is|of)(?: only)? (\d+)",
        r"> (\d+)",
        r"(?:tokens allowed|context size|context length) \((\d+)",
        r"(\d+) maximum context length",
    ];
    Regex::new(&places.join("|")).ok()
});

/// A limit that waiting a minute does not lift. Gemini words its limits by the minute like OpenAI's spent credit.
const SPENT: [&str; 7] = [
    "insufficient_quota",
    "insufficient balance",
    "billing_hard_limit",
    "usage_limit_reached",
    "exceeded_current_quota",
    "perday",
    "limit: 0,",
];

impl Provider {
    /// `what` follows the provider's name. Servers quote the key that they refuse, so it is taken out.
    pub(crate) fn failure(&self, kind: FailureKind, what: &str) -> Failure {
        let message = match self.purpose {
            Purpose::Models => format!("The provider `{}` {what}", self.name),
            Purpose::Speech => format!("The speech provider {what}"),
        };
        Failure { kind, message: self.without_key(&message) }
    }

    pub(crate) fn lasting(&self, what: &str) -> Failure {
        self.failure(FailureKind::Lasting, what)
    }

    pub(crate) fn passing(&self, what: &str) -> Failure {
        self.failure(FailureKind::Passing { retry_after: None }, what)
    }

    pub(crate) fn cut_off(&self) -> Failure {
        self.passing("broke off its answer before the end.")
    }

    fn without_key(&self, text: &str) -> String {
        let secret = self.key.iter().map(Key::reveal).filter(|key| key.len() >= SHORTEST_SECRET);
        secret.fold(text.into(), |text, key| text.replace(key, "[redacted]"))
    }

    /// The connection failed.
    pub(crate) fn broken(&self, error: &(dyn Error + 'static)) -> Failure {
        let (address, cause) = (self.base.origin().ascii_serialization(), http::cause(error));
        let request = http::causes(error).find_map(|it| it.downcast_ref::<reqwest::Error>());
        let is_refused = |it: &(dyn Error + 'static)| {
            it.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::ConnectionRefused)
        };
        if http::causes(error).any(is_refused) {
            self.lasting(&format!(
                "is not running at {address}: the connection was refused. Start it, or correct its `base_url`."
            ))
        } else if request.is_some_and(reqwest::Error::is_connect) {
            let what = format!("could not be reached at {address}: {cause}.");
            if cause.contains("certificate") || cause.contains("corrupt message") {
                self.lasting(&what)
            } else {
                self.passing(&what)
            }
        } else if request.is_some_and(reqwest::Error::is_timeout) {
            self.passing("was silent for too long. If its model is just slow, raise its `idle_seconds`.")
        } else {
            self.passing(&format!("broke off its answer: {cause}."))
        }
    }

    /// The answer had a status other than success.
    pub(crate) fn refused(&self, status: StatusCode, headers: &HeaderMap, body: &str) -> Failure {
        if status.is_redirection() {
            return self
                .lasting("redirects to another address, which is not followed. Put that one in its `base_url`.");
        }
        let json = serde_json::from_str(body).unwrap_or_else(|_| Value::from(body));
        self.judge(status, &format!("answered {}", status.as_u16()), &json, retry_after(headers, Utc::now()))
    }

    /// An error came in place of the answer's next part.
    pub(crate) fn reported(&self, event: &Value) -> Failure {
        let error = inner(event);
        let names = ["code", "type"].map(|field| error[field].as_str().unwrap_or_default()).join(" ");
        let by_name = [("rate_limit", 429), ("authentication", 401), ("permission", 403), ("invalid", 400)];
        let by_name = by_name.into_iter().find(|(name, _)| names.contains(name)).map(|(_, status)| status);
        let status =
            error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code));
        let status = status.or(by_name).and_then(|status| StatusCode::from_u16(status).ok());
        self.judge(status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), "reported an error", event, None)
    }

    fn judge(&self, status: StatusCode, did: &str, body: &Value, retry_after: Option<Duration>) -> Failure {
        let text = body.to_string().to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let (kind, advice) = match status.as_u16() {
            429 if says(&SPENT) => {
                (FailureKind::Lasting, " Its quota is spent: check the plan and the billing.".into())
            }
            429 if says(&["request too large"]) => (FailureKind::Overflow { context: None }, String::new()),
            status if status == 413 || (status != 429 && says(&OVERFLOW)) => {
                (FailureKind::Overflow { context: named_limit(&text) }, String::new())
            }
            401 | 403 => (FailureKind::Unauthorized, self.about_the_key()),
            400 if says(&["api_key_invalid", "api key not valid"]) => (FailureKind::Unauthorized, self.about_the_key()),
            // llama.cpp gives these as 500.
            400.. if says(&["image input is not supported", "does not support image", "not a multimodal model"]) => {
                (FailureKind::Lasting, " Set `vision = false` for this model.".into())
            }
            400.. if says(&["--jinja", "does not support tools"]) => (FailureKind::Lasting, String::new()),
            400.. if says(&["requires more system memory", "out of memory"]) => {
                (FailureKind::Lasting, " Lower this model's `context`, or choose a smaller one.".into())
            }
            404 | 405 if self.purpose == Purpose::Speech => (
                FailureKind::Lasting,
                " Check its `base_url` and `model`. For whisper.cpp the address ends in /inference.".into(),
            ),
            404 | 405 => {
                (FailureKind::Lasting, " Check the model's name, and the provider's `api` and `base_url`.".into())
            }
            408 | 409 | 429 | 500 | 502.. => {
                (FailureKind::Passing { retry_after: retry_after.or_else(|| retry_delay(body)) }, String::new())
            }
            _ => (FailureKind::Lasting, String::new()),
        };
        // The key goes first, or cutting could leave a part of it.
        let quoted =
            self.without_key(&wording(body).unwrap_or_else(|| status.canonical_reason().unwrap_or("no reason").into()));
        let quoted: String =
            quoted.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_QUOTED_CHARS).collect();
        self.failure(kind, &format!("{did}: {}.{advice}", quoted.trim_end_matches('.')))
    }

    fn about_the_key(&self) -> String {
        match (&self.key, &self.settings.api_key_env) {
            (Some(_), Some(variable)) => format!(" Check the key in {variable}."),
            (Some(_), None) => " Check its key in the keyring.".into(),
            (None, _) => " No key was sent. Store one in the keyring, or name its variable in `api_key_env`.".into(),
        }
    }
}

/// The error within its wrapping. Gemini may put that in an array.
fn inner(body: &Value) -> &Value {
    let body = body.get(0).unwrap_or(body);
    body.get("error").filter(|error| !error.is_null()).unwrap_or(body)
}

fn wording(body: &Value) -> Option<String> {
    let error = inner(body);
    match [&error["message"], &error["detail"], error].into_iter().find_map(Value::as_str) {
        // A proxy's HTML page says no more than its status.
        Some(text) => (!text.trim().is_empty() && !text.trim_start().starts_with('<')).then(|| text.into()),
        None => Some(error.to_string()),
    }
}

fn named_limit(text: &str) -> Option<u32> {
    let found = LIMIT.as_ref()?.captures(text)?;
    found.iter().skip(1).flatten().next()?.as_str().parse().ok().filter(|limit| *limit > 0)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

fn retry_after(headers: &HeaderMap, now: DateTime<Utc>) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let until = |date| Some((DateTime::parse_from_rfc2822(date).ok()?.to_utc() - now).to_std().unwrap_or_default());
    let exact = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    exact.or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| until(text))))
}

/// Gemini's `RetryInfo`.
fn retry_delay(body: &Value) -> Option<Duration> {
    let mut details = inner(body)["details"].as_array()?.iter();
    details.find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}
