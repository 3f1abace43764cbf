//! Turns speech into text through an OpenAI-compatible transcription endpoint.

use patchbay_model::api::{Api, ProviderSettings, VoiceSettings};
use patchbay_model::{Code, Error, Result};
use reqwest::header::CONTENT_TYPE;
use uuid::Uuid;

use crate::config::{self, Mistake};
use crate::provider::Purpose;
use crate::{Clients, Failure, FailureKind, Key, Provider};

/// The ends of an address that is complete: OpenAI's, and whisper.cpp's.
const ENDPOINTS: [&str; 2] = ["/transcriptions", "/inference"];
/// What Whisper writes for a stretch with no sound.
const BLANK: &str = "[BLANK_AUDIO]";

/// What a speech provider has in common with a model's.
pub(crate) fn connection(settings: &VoiceSettings) -> ProviderSettings {
    ProviderSettings {
        api_key_env: settings.api_key_env.clone(),
        idle_seconds: settings.idle_seconds,
        ..ProviderSettings::new(Api::OpenaiChat, Some(settings.base_url.clone()))
    }
}

pub(crate) fn check(settings: &VoiceSettings) -> Result<(), Mistake<'static>> {
    config::check("voice", &connection(settings)).map_err(|(keys, cause)| {
        let shared = ["base_url", "api_key_env", "idle_seconds"];
        (Vec::from_iter(shared.into_iter().filter(|key| keys.contains(key))), cause)
    })?;
    if settings.model.as_ref().is_some_and(|model| model.trim().is_empty() || model.contains(char::is_control)) {
        return Err((vec!["model"], "`model` takes a model's name, such as whisper-1".into()));
    }
    let is_code =
        |code: &str| (2..=16).contains(&code.len()) && code.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    if !settings.language.as_deref().is_none_or(is_code) {
        return Err((vec!["language"], "`language` takes a code, such as en or pt".into()));
    }
    Ok(())
}

/// Gives one line with no control characters.
pub async fn transcribe(settings: &VoiceSettings, key: Option<Key>, clients: &Clients, wav: &[u8]) -> Result<String> {
    let provider =
        Provider { purpose: Purpose::Speech, ..Provider::new("voice", &connection(settings), key, clients)? };
    provider.transcribe(settings, wav).await.map_err(|Failure { kind, message }| match kind {
        FailureKind::Unauthorized => Error::new(Code::Unauthorized, message),
        FailureKind::Overflow { .. } => Error::new(Code::TooLarge, format!("{message} Make a shorter recording.")),
        FailureKind::Passing { .. } => Error::new(Code::Busy, message),
        FailureKind::Lasting => Error::invalid(message),
    })
}

impl Provider {
    async fn transcribe(&self, settings: &VoiceSettings, wav: &[u8]) -> Result<String, Failure> {
        let is_complete = ENDPOINTS.iter().any(|end| self.base.path().ends_with(end));
        let url = if is_complete { self.base.clone() } else { self.url("audio/transcriptions") };
        let boundary = Uuid::new_v4().simple().to_string();
        let request = self.http.post(url).header(CONTENT_TYPE, format!("multipart/form-data; boundary={boundary}"));
        let answer = self.json(request.body(form(settings, wav, &boundary))).await?;
        match answer["text"].as_str() {
            Some(text) => Ok(one_line(text)),
            // whisper.cpp reports some errors with status 200.
            None if !answer["error"].is_null() => Err(self.reported(&answer)),
            None => Err(self.lasting("answered without a transcript. Check its `base_url`.")),
        }
    }
}

/// In one piece: reqwest streams its own forms, and so cannot send one again after a redirect.
fn form(settings: &VoiceSettings, wav: &[u8], boundary: &str) -> Vec<u8> {
    let part = |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
    let fields = [
        ("model", settings.model.as_deref()),
        ("language", settings.language.as_deref()),
        ("response_format", Some("json")),
    ];
    let fields = fields.into_iter().filter_map(|(name, value)| Some(format!("{}\r\n\r\n{}\r\n", part(name), value?)));
    let file = format!("{}; filename=\"speech.wav\"\r\nContent-Type: audio/wav\r\n\r\n", part("file"));
    let (head, tail) = (String::from_iter(fields.chain([file])), format!("\r\n--{boundary}--\r\n"));
    [head.as_bytes(), wav, tail.as_bytes()].concat()
}

/// A terminal would take a line end for Enter, and any other control character for a key.
fn one_line(text: &str) -> String {
    // whisper.cpp ends each segment with a line feed, even within a word. Its segments bring their own spaces.
    let text = if text.starts_with(' ') && text.ends_with('\n') { text.replace('\n', "") } else { text.into() };
    let text = text.replace(BLANK, " ");
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ")
}
