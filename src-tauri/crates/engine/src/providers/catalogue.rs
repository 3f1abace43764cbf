//! The catalogue's copy in the data folder.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use patchbay_model::api::{CatalogueChange, CatalogueSettings, CatalogueStatus};
use patchbay_model::{Error, Result};
use patchbay_providers::{Catalogue, editing};

use crate::documents::replace_file;
use crate::{Engine, blocking};

const FRESH_FOR: Duration = Duration::from_secs(24 * 60 * 60);

impl Engine {
    pub(crate) async fn models_catalogue(&self, change: CatalogueChange) -> Result<CatalogueStatus> {
        if let Some(refresh) = change.refresh {
            self.edit_providers(|file| editing::set_catalogue_refresh(file, refresh)).await?;
        }
        let settings = &self.provider_config()?.catalogue;
        let problem = self.refresh_catalogue(settings).await.err().map(|error| error.message);
        Ok(CatalogueStatus { refresh: settings.refresh, models: self.cached_catalogue().await.count(), problem })
    }

    fn catalogue_path(&self) -> PathBuf {
        self.home.data_path("catalogue.json")
    }

    /// Empty if there is none, or it is damaged.
    pub(super) async fn cached_catalogue(&self) -> Catalogue {
        let path = self.catalogue_path();
        let read = move || Ok(fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()));
        blocking(read).await.ok().flatten().unwrap_or_default()
    }

    pub(super) async fn refresh_catalogue(&self, settings: &CatalogueSettings) -> Result<()> {
        if !settings.refresh {
            return Ok(());
        }
        let (_alone, path) = (self.providers.fetching_catalogue.lock().await, self.catalogue_path());
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age < FRESH_FOR) && self.cached_catalogue().await.count() > 0 {
            return Ok(());
        }
        let catalogue = Catalogue::fetch(settings.url.as_deref()).await?;
        let save = move || replace_file(&path, &serde_json::to_vec(&catalogue)?);
        blocking(move || save().map_err(|error| Error::internal("save the catalogue", error))).await
    }
}
