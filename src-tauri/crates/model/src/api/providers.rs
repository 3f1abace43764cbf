//! Model providers, as `config.toml` has them, and the models that they offer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// A wire format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ProviderApi")]
pub enum Api {
    OpenaiChat,
    OpenaiResponses,
    Anthropic,
    Gemini,
    Ollama,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProviderSettings {
    pub api: Api,
    /// The vendor's own if left out, except for `openai-chat`, which needs one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// The variable that holds the key. Without it the keyring is asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key_env: Option<String>,
    /// Its id in the catalogue, if its address does not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catalogue: Option<String>,
    /// How long it may be silent before a request is given up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_seconds: Option<u32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub headers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub models: BTreeMap<String, ModelSettings>,
}

impl ProviderSettings {
    pub fn new(api: Api, base_url: Option<String>) -> Self {
        let (headers, models) = Default::default();
        Self { api, base_url, api_key_env: None, catalogue: None, idle_seconds: None, headers, models }
    }
}

/// What is known of a model, from the user, its provider or the catalogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ModelSettings {
    /// The tokens that a request and its answer share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<u32>,
    /// The most tokens in one answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vision: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<Effort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
    /// Added to each request, in the provider's own terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "Record<string, unknown>")]
    pub body: Option<Map<String, Value>>,
}

impl ModelSettings {
    /// Fills what is not known from a source that counts for less.
    pub fn or(self, other: Self) -> Self {
        Self {
            context: self.context.or(other.context),
            output: self.output.or(other.output),
            tools: self.tools.or(other.tools),
            vision: self.vision.or(other.vision),
            reasoning: self.reasoning.or(other.reasoning),
            reasoning_effort: self.reasoning_effort.or(other.reasoning_effort),
            price: self.price.or(other.price),
            body: self.body.or(other.body),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ReasoningEffort")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

/// US dollars for a million tokens. A cached token with no price of its own costs as much as any input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "ModelPrice", optional_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct ListedModel {
    /// As `provider/model`, which is what an agent's `model` takes.
    pub id: String,
    pub provider: String,
    pub model: String,
    pub is_default: bool,
    #[serde(flatten)]
    pub facts: ModelSettings,
    /// Why its provider could not be asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DefaultModel {
    pub model: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CatalogueSettings {
    /// Whether it is fetched, once a day.
    pub refresh: bool,
    pub url: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CatalogueChange {
    pub refresh: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct CatalogueStatus {
    pub refresh: bool,
    /// How many the cached copy describes.
    pub models: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Environment,
    Keyring,
    None,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct ProviderStatus {
    pub name: String,
    #[serde(flatten)]
    pub settings: ProviderSettings,
    pub key: KeySource,
    /// What is wrong with its key, or else why its models could not be listed the last time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ProviderRef {
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct NamedProvider {
    pub name: String,
    pub settings: ProviderSettings,
}

/// It has no `Debug`, so it cannot end up in a log by accident.
#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ProviderKey {
    pub name: String,
    /// Null removes it.
    #[serde(deserialize_with = "Option::deserialize")]
    pub key: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProviderTest {
    pub name: String,
    /// A model to ask for a few tokens. Without one, the provider is asked for its models.
    pub model: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ProviderVerdict {
    pub works: bool,
    pub message: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProviderSearch {
    /// In place of the usual ports on this machine.
    pub addresses: Option<Vec<String>>,
}

/// A server that answered. `name` and `settings` are ready for `providers_set`.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct DetectedProvider {
    #[serde(flatten)]
    pub provider: NamedProvider,
    pub models: Vec<String>,
    /// The provider that already has this address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configured_as: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProviderImport {
    /// An `opencode.json` or `opencode.jsonc`. By default the workspace's, or else the user's.
    pub path: Option<String>,
    /// Without it nothing is changed.
    pub apply: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct ImportedProviders {
    pub path: String,
    pub providers: Vec<ProviderStatus>,
    /// The default model, if there was none before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// What is not carried over, and why.
    pub left_out: Vec<String>,
}

/// For the search service. It has no `Debug`, so it cannot end up in a log by accident.
#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SearchKey {
    /// Null removes it.
    #[serde(deserialize_with = "Option::deserialize")]
    pub key: Option<String>,
}
