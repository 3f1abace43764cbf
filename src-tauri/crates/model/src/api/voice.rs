//! Dictation: the speech provider, and what it is sent and answers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::KeySource;

/// `[voice]` in `config.toml`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct VoiceSettings {
    /// `/audio/transcriptions` is added, unless it already ends in `/transcriptions` or `/inference`.
    pub base_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// A code such as `en`. Without one, the provider decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The variable that holds the key. Without it the keyring is asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key_env: Option<String>,
    /// How long it may be silent before a request is given up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_seconds: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct VoiceStatus {
    pub key: KeySource,
    /// What is wrong with the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// It has no `Debug`, so it cannot end up in a log by accident.
#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct VoiceChange {
    pub settings: VoiceSettings,
    /// For the keyring. An empty one removes the stored key, and none leaves it alone.
    pub key: Option<String>,
}

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct VoiceRecording {
    /// A WAV file.
    pub base64: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct VoiceTranscript {
    /// One line with no control characters, empty if no words were heard.
    pub text: String,
}
