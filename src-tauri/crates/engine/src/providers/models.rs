//! The models that providers offer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use patchbay_model::Result;
use patchbay_model::api::{DefaultModel, Empty, ListedModel, ModelSettings, ProviderSettings};
use patchbay_providers::{Models, Provider, editing};

use crate::Engine;

/// How long a hosted provider's word on its models is taken before a turn asks again.
const FRESH_FOR: Duration = Duration::from_secs(15 * 60);
/// How long the list waits for a keyring and a provider, or for the catalogue.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Listing {
    /// It says nothing of a provider that has been changed since.
    settings: ProviderSettings,
    at: Instant,
    /// From the last time that it answered.
    models: Models,
    problem: Option<String>,
}

impl Engine {
    pub(crate) async fn models_list(self: &Arc<Self>, _: Empty) -> Result<Vec<ListedModel>> {
        let config = self.provider_config()?;
        let (engine, catalogue) = (self.clone(), config.catalogue.clone());
        // A slow download goes on for the next time.
        let refresh =
            self.closing.clone().run_until_cancelled_owned(async move { engine.refresh_catalogue(&catalogue).await });
        let refresh = tokio::time::timeout(PATIENCE, self.tasks.spawn(refresh));
        let asked = join_all(config.providers.iter().map(|(name, settings)| self.ask_for_models(name, settings)));
        let ((asked, _), mut listed) = (tokio::join!(asked, refresh), Vec::new());
        let (catalogue, default) = (self.cached_catalogue().await, config.choose(None).ok());
        for ((name, settings), (mut models, problem)) in config.providers.iter().zip(asked) {
            let chosen = default.filter(|(provider, _)| provider == name).map(|(_, model)| model);
            for id in settings.models.keys().map(String::as_str).chain(chosen) {
                models.entry(id.into()).or_default();
            }
            listed.extend(models.into_iter().map(|(model, told)| {
                ListedModel {
                    id: format!("{name}/{model}"),
                    provider: name.clone(),
                    is_default: chosen == Some(&model),
                    facts: settings
                        .models
                        .get(&model)
                        .cloned()
                        .unwrap_or_default()
                        .or(told)
                        .or(catalogue.facts(settings, &model)),
                    problem: problem.clone(),
                    model,
                }
            }));
        }
        Ok(listed)
    }

    pub(crate) async fn models_set_default(&self, DefaultModel { model }: DefaultModel) -> Result<Empty> {
        if let Some(model) = &model {
            self.provider_config()?.choose(Some(model))?;
        }
        let set = |file: &mut _| {
            editing::set_default_model(file, model.as_deref());
            Ok(Empty {})
        };
        self.edit_providers(set).await
    }

    /// Its models, and why they may be out of date.
    pub(super) async fn ask_for_models(&self, name: &str, settings: &ProviderSettings) -> (Models, Option<String>) {
        let ask = async {
            let provider = self.provider(name, settings).await.map_err(|error| error.message)?;
            provider.list().await.map_err(|failure| failure.message)
        };
        let late = |_| Err(format!("The provider `{name}` did not list its models in time."));
        let answer = tokio::time::timeout(PATIENCE, ask).await.unwrap_or_else(late);
        let mut listings = self.providers.listings.lock();
        let last = listings.remove(name).filter(|last| last.settings == *settings).map(|last| last.models);
        let (models, problem) =
            answer.map_or_else(|problem| (last.unwrap_or_default(), Some(problem)), |it| (it, None));
        let listing = Listing {
            settings: settings.clone(),
            at: Instant::now(),
            models: models.clone(),
            problem: problem.clone(),
        };
        listings.insert(name.into(), listing);
        (models, problem)
    }

    pub(super) fn listing_problem(&self, name: &str, settings: &ProviderSettings) -> Option<String> {
        self.providers.listings.lock().get(name).filter(|last| last.settings == *settings)?.problem.clone()
    }

    /// A server of the user's own is asked each time, since it may have been started again with another window.
    pub(super) async fn describe_model(&self, provider: &Provider, id: &str) -> ModelSettings {
        if !provider.is_hosted() {
            return provider.describe(id).await;
        }
        let is_fresh = |last: &&Listing| {
            last.settings == provider.settings && last.problem.is_none() && last.at.elapsed() < FRESH_FOR
        };
        let known = self
            .providers
            .listings
            .lock()
            .get(&provider.name)
            .filter(is_fresh)
            .map(|last| last.models.get(id).cloned());
        match known {
            Some(facts) => facts,
            None => self.ask_for_models(&provider.name, &provider.settings).await.0.remove(id),
        }
        .unwrap_or_default()
    }
}
