//! The search service that the user has configured, and its key.

use patchbay_model::api::{Empty, SearchKey};
use patchbay_model::{Error, Result};
use patchbay_providers::Key;
use patchbay_providers::keys::Account;
use patchbay_providers::search::{SearchSettings, Service};

use crate::Engine;

impl Engine {
    pub(crate) fn search_settings(&self) -> Result<SearchSettings> {
        let missing = || Error::not_found("No search service is set up. Add [search] to config.toml.");
        let config = self.provider_config()?;
        config.search.clone().ok_or_else(|| config.intact("search").err().unwrap_or_else(missing))
    }

    pub(crate) async fn search_key(&self, settings: &SearchSettings) -> Result<Option<Key>> {
        if settings.service == Service::Searxng && settings.api_key_env.is_none() {
            return Ok(None);
        }
        self.key_of("The search service", settings.api_key_env.as_ref(), Account::of_search(&settings.address()?)).await
    }

    pub(crate) async fn search_set_key(&self, SearchKey { key }: SearchKey) -> Result<Empty> {
        let settings = self.search_settings()?;
        if settings.service == Service::Searxng || settings.api_key_env.is_some() {
            return Err(Error::invalid(
                "With SearXNG, or with `api_key_env` under [search], the keyring is not asked.",
            ));
        }
        let (account, key) = (Account::of_search(&settings.address()?), key.as_deref().map(Key::new).transpose()?);
        self.providers.stored_keys.lock().extend(key.clone());
        match key {
            Some(key) => account.store(key).await?,
            None => account.forget().await?,
        }
        Ok(Empty {})
    }
}
