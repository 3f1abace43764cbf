//! The human's commands on providers.

use std::time::Duration;

use futures_util::future::join_all;
use patchbay_model::api::*;
use patchbay_model::{Error, EventBody, Result};
use patchbay_providers::keys::Account;
use patchbay_providers::{Key, Request, Said, editing};
use toml_edit::DocumentMut;

use super::keys::key_source;
use crate::Engine;

/// A local model may have to be loaded first.
const TEST_PATIENCE: Duration = Duration::from_secs(120);
const TEST_TOKENS: u32 = 16;

impl Engine {
    pub(crate) async fn providers_list(&self, _: Empty) -> Result<Vec<ProviderStatus>> {
        let config = self.provider_config()?;
        Ok(join_all(config.providers.iter().map(|(name, settings)| self.provider_status(name, settings))).await)
    }

    pub(crate) async fn providers_set(
        &self,
        NamedProvider { name, settings }: NamedProvider,
    ) -> Result<ProviderStatus> {
        self.edit_providers(|file| editing::set_provider(file, &name, &settings)).await?;
        Ok(self.provider_status(&name, &settings).await)
    }

    pub(crate) async fn providers_remove(&self, ProviderRef { name }: ProviderRef) -> Result<Empty> {
        let account = Account::of(&name, self.provider_config()?.provider(&name)?);
        self.edit_providers(|file| editing::remove_provider(file, &name)).await?;
        account.forget().await.map_err(|error| error.within("The provider is removed, but a key may remain"))?;
        Ok(Empty {})
    }

    pub(crate) async fn providers_set_key(&self, ProviderKey { name, key }: ProviderKey) -> Result<ProviderStatus> {
        let config = self.provider_config()?;
        let settings = config.provider(&name)?;
        match (key, &settings.api_key_env) {
            (None, _) => Account::of(&name, settings).forget().await?,
            (Some(_), Some(variable)) => {
                let advice = "Remove its `api_key_env` to use the keyring.";
                return Err(Error::invalid(format!("The provider `{name}` takes its key from {variable}. {advice}")));
            }
            (Some(key), None) => self.store_key(Account::of(&name, settings), Key::new(&key)?).await?,
        }
        self.providers.listings.lock().remove(&name);
        self.events.publish(EventBody::Providers);
        Ok(self.provider_status(&name, settings).await)
    }

    pub(crate) async fn providers_test(&self, ProviderTest { name, model }: ProviderTest) -> Result<ProviderVerdict> {
        let config = self.provider_config()?;
        let settings = config.provider(&name)?;
        let outcome = match model {
            Some(model) => self.try_model(&format!("{name}/{model}")).await,
            None => match self.ask_for_models(&name, settings).await {
                (_, Some(problem)) => Err(problem),
                (models, None) if models.len() == 1 => Ok("It lists 1 model.".into()),
                (models, None) => Ok(format!("It lists {} models.", models.len())),
            },
        };
        Ok(ProviderVerdict { works: outcome.is_ok(), message: outcome.unwrap_or_else(|problem| problem) })
    }

    pub(crate) async fn providers_detect(&self, search: ProviderSearch) -> Result<Vec<DetectedProvider>> {
        patchbay_providers::detect(search.addresses, &*self.provider_config()?).await
    }

    async fn try_model(&self, name: &str) -> Result<String, String> {
        let model = self.model(Some(name)).await.map_err(|error| error.message)?;
        let history = &[Said::User { text: "Say OK.".into(), images: Vec::new() }];
        let request = Request {
            system: "Be brief.",
            history,
            tools: &[],
            may_call: false,
            max_output: TEST_TOKENS,
            cache_key: "test",
        };
        let mut ignore = |_: patchbay_providers::Delta<'_>| {};
        let reply =
            self.closing.run_until_cancelled(tokio::time::timeout(TEST_PATIENCE, model.reply(request, &mut ignore)));
        match reply.await {
            Some(Ok(reply)) => reply.map(|_| format!("{name} answers.")).map_err(|failure| failure.message),
            _ => Err(format!("{name} did not answer within {} s.", TEST_PATIENCE.as_secs())),
        }
    }

    pub(super) async fn provider_status(&self, name: &str, settings: &ProviderSettings) -> ProviderStatus {
        let found = self.provider_key(name, settings).await;
        let key = key_source(settings.api_key_env.as_ref(), &found);
        let problem = found.err().map(|error| error.message).or_else(|| self.listing_problem(name, settings));
        ProviderStatus { name: name.into(), settings: settings.clone(), key, problem }
    }

    /// Nothing is saved that could not be read back.
    pub(super) async fn edit_providers<T>(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<T>) -> Result<T> {
        let _editing = self.begin_editing().await?;
        let result = self.settings.edit(None, edit)?;
        if !self.follow_config() {
            // A key may have changed, which the file does not show.
            self.events.publish(EventBody::Providers);
        }
        Ok(result)
    }
}
