//! The built-in agent's models: finds one by its name, with its provider's key.

mod catalogue;
mod doctor;
mod import;
mod keys;
mod models;
mod search;
mod settings;
mod voice;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use patchbay_model::Result;
use patchbay_model::api::ProviderSettings;
use patchbay_providers::{Clients, Config, Key, Model, Provider};

use crate::Engine;

#[derive(Default)]
pub(crate) struct Providers {
    clients: Clients,
    /// The file's text when it was last read without a mistake, and what it said.
    config: Mutex<(String, Arc<Config>)>,
    /// Every variable that has been named as a key's. A mistake in the file must not uncover one.
    key_variables: Mutex<BTreeSet<String>>,
    /// Every key that has been in the keyring.
    stored_keys: Mutex<BTreeSet<Key>>,
    /// By provider, what it said when it was last asked for its models.
    listings: Mutex<HashMap<String, models::Listing>>,
    fetching_catalogue: tokio::sync::Mutex<()>,
}

impl Engine {
    /// `name` is `provider/model`, or none for the default.
    pub(crate) async fn model(&self, name: Option<&str>) -> Result<Arc<dyn Model>> {
        let config = self.provider_config()?;
        let (name, id) = config.choose(name)?;
        let provider = self.provider(name, config.provider(name)?).await?;
        let mut facts = provider.settings.models.get(id).cloned().unwrap_or_default();
        if facts.context.is_none() {
            facts = facts.or(self.describe_model(&provider, id).await);
        }
        let facts = facts.or(self.cached_catalogue().await.facts(&provider.settings, id));
        Ok(provider.model(id, facts))
    }

    /// As the file is now.
    pub(crate) fn provider_config(&self) -> Result<Arc<Config>> {
        let (text, mut last) = (self.settings.text()?, self.providers.config.lock());
        if last.0 != text {
            let config = Config::parse(&text);
            let named = match &config {
                Ok(config) if config.flaws.is_empty() => config.key_variables(),
                Ok(config) => [config.key_variables(), Config::key_variables_in(&text)].concat(),
                Err(_) => Config::key_variables_in(&text),
            };
            self.providers.key_variables.lock().extend(named);
            let config = config.map_err(|error| self.settings.mistake(error))?;
            *last = (text, Arc::new(config));
        }
        Ok(last.1.clone())
    }

    async fn provider(&self, name: &str, settings: &ProviderSettings) -> Result<Provider> {
        Provider::new(name, settings, self.provider_key(name, settings).await?, &self.providers.clients)
    }

    /// Learns the keys that redaction must know, and brings the catalogue up to date if that is switched on.
    pub(crate) async fn prepare_providers(self: Arc<Self>) {
        let Ok(config) = self.provider_config() else { return };
        let learn = async {
            for (name, settings) in config.providers.iter().filter(|(_, it)| it.api_key_env.is_none()) {
                // It is reported when the provider is used.
                let _ = self.provider_key(name, settings).await;
            }
            if let Some(search) = config.search.as_ref().filter(|it| it.api_key_env.is_none()) {
                let _ = self.search_key(search).await;
            }
            if let Some(voice) = config.voice.as_ref().filter(|it| it.api_key_env.is_none()) {
                let _ = self.voice_key(voice).await;
            }
        };
        if let ((), Err(error)) = tokio::join!(learn, self.refresh_catalogue(&config.catalogue)) {
            tracing::warn!(%error, "the cached catalogue stays in use");
        }
    }
}
