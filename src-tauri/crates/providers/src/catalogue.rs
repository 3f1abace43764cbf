//! The models.dev catalogue of limits, prices and capabilities.

use std::collections::BTreeMap;
use std::time::Duration;

use patchbay_model::api::{ModelSettings, Price, ProviderSettings};
use patchbay_model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::config::base_url;
use crate::listing::{has, tokens};
use crate::wire::text;
use crate::{Models, http};

const URL: &str = "https://models.dev/api.json";
const PATIENCE: Duration = Duration::from_secs(20);
/// The catalogue gives no address for a provider that has an SDK of its own.
pub(crate) const VENDORS: [(&str, &str); 10] = [
    ("openai", "https://api.openai.com/v1"),
    ("anthropic", "https://api.anthropic.com/v1"),
    ("google", "https://generativelanguage.googleapis.com/v1beta"),
    ("openrouter", "https://openrouter.ai/api/v1"),
    ("deepseek", "https://api.deepseek.com"),
    ("groq", "https://api.groq.com/openai/v1"),
    ("mistral", "https://api.mistral.ai/v1"),
    ("xai", "https://api.x.ai/v1"),
    ("cerebras", "https://api.cerebras.ai/v1"),
    ("togetherai", "https://api.together.xyz/v1"),
];

/// Only what is used of it, by the provider's id.
#[derive(Default, Serialize, Deserialize)]
pub struct Catalogue(BTreeMap<String, Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    address: Option<String>,
    models: Models,
}

impl Catalogue {
    pub async fn fetch(url: Option<&str>) -> Result<Self> {
        let failed = |cause: String| Error::unsupported(format!("The catalogue could not be fetched: {cause}."));
        let url = Url::parse(url.unwrap_or(URL)).map_err(|error| failed(error.to_string()))?;
        let fetch = async {
            let client = http::client_for(&url).timeout(PATIENCE).build()?;
            client.get(url.clone()).send().await?.error_for_status()?.json::<BTreeMap<String, Value>>().await
        };
        let providers = fetch.await.map_err(|error| failed(http::cause(&error.without_url())))?;
        let entry = |(id, provider): (String, Value)| {
            let models = provider["models"].as_object()?.iter().map(|(id, model)| (id.clone(), facts(model))).collect();
            Some((id, Entry { address: text(&provider["api"]).map(Into::into), models }))
        };
        let catalogue = Self(providers.into_iter().filter_map(entry).collect());
        if catalogue.count() == 0 { Err(failed("it lists no models".into())) } else { Ok(catalogue) }
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|entry| entry.models.len()).sum()
    }

    /// A provider is found by its address, and not by its name: a model on this machine has another window, and no price.
    pub fn facts(&self, settings: &ProviderSettings, model: &str) -> ModelSettings {
        let Ok(base) = base_url(settings) else { return ModelSettings::default() };
        let is_at = |address: &str| {
            let is_same =
                |url: Url| url.origin() == base.origin() && base.path().starts_with(url.path().trim_end_matches('/'));
            !http::is_loopback(&base) && Url::parse(address).is_ok_and(is_same)
        };
        let vendor = VENDORS.iter().find(|(_, address)| is_at(address)).map(|(id, _)| *id);
        let entry = match settings.catalogue.as_deref().or(vendor) {
            Some(id) => self.0.get(id),
            None => self.0.values().find(|entry| entry.address.as_deref().is_some_and(is_at)),
        };
        entry.and_then(|entry| entry.models.get(model)).cloned().unwrap_or_default()
    }
}

/// A model as models.dev describes it, which is also how OpenCode's configuration does.
pub(crate) fn facts(model: &Value) -> ModelSettings {
    // OpenCode 2 may list tiers, the cheapest first, and nests the cache's prices.
    let cost = model["cost"].get(0).unwrap_or(&model["cost"]);
    let price = |name: &str| {
        let nested = name.strip_prefix("cache_").and_then(|name| cost["cache"][name].as_f64());
        cost[name].as_f64().or(nested).filter(|price| *price >= 0.0)
    };
    ModelSettings {
        // Some take less input than their window holds.
        context: ["context", "input"].iter().filter_map(|name| tokens(&model["limit"][name])).min(),
        output: tokens(&model["limit"]["output"]),
        tools: model["tool_call"].as_bool(),
        vision: has(&model["modalities"]["input"], "image"),
        reasoning: model["reasoning"].as_bool(),
        price: price("input").zip(price("output")).map(|(input, output)| Price {
            input,
            output,
            cache_read: price("cache_read"),
            cache_write: price("cache_write"),
        }),
        ..Default::default()
    }
}
