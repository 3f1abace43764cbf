//! The plugins of the user and of the workspace.

mod clicks;
mod launcher;
mod library;
mod listing;
mod search_paths;
mod standing;
mod titles;
mod trust;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use futures_util::FutureExt;
pub(crate) use listing::Listed;
use parking_lot::Mutex;
use patchbay_model::api::*;
use patchbay_model::{Code, Error, Result};
use patchbay_plugins::folder::{self, Folders, Script};
use patchbay_plugins::service::{Service, Surroundings, Watch};
use patchbay_providers::keys::SHORTEST_SECRET;
use tokio::sync::Notify;

use crate::{Engine, blocking};

pub(crate) struct Plugins {
    pub service: Service,
    /// The user's.
    folder: PathBuf,
    /// As in the store.
    trusted: Mutex<HashMap<String, String>>,
    /// From the last look.
    listed: Mutex<Arc<Vec<Listed>>>,
    /// Held for a look, so that an older one cannot overtake a newer.
    looking: tokio::sync::Mutex<()>,
    watch: Mutex<Option<Watch>>,
    look_again: Arc<Notify>,
    titles: titles::Titles,
    /// Held from choosing a Terminal for a click until its command has the line.
    choosing: tokio::sync::Mutex<()>,
}

impl Plugins {
    pub fn new(engine: Weak<Engine>, folders: Folders, trusted: Vec<(String, String)>) -> Self {
        let surroundings = move || {
            let engine = engine.upgrade();
            async move {
                let Some(engine) = engine else { return std::future::pending().await };
                engine.environment.load_login().await;
                let is_dark = engine.looks_dark();
                let environment = blocking(move || Ok(engine.plugin_variables())).await.unwrap_or_default();
                Surroundings { environment, is_dark }
            }
            .boxed()
        };
        Self {
            folder: folders.plugins(),
            service: Service::new(folders, surroundings),
            trusted: Mutex::new(trusted.into_iter().collect()),
            listed: Default::default(),
            looking: Default::default(),
            watch: Default::default(),
            look_again: Default::default(),
            titles: Default::default(),
            choosing: Default::default(),
        }
    }
}

impl Engine {
    pub(crate) fn plugin_passwords(&self) -> Vec<String> {
        let known = self.plugins.service.values().known_passwords().into_iter();
        known.filter(|password| password.len() >= SHORTEST_SECRET).collect()
    }

    /// The plugin's files as they are now.
    async fn plugin_script(self: &Arc<Self>, path: &str) -> Result<Script> {
        let file = self.plugin_at(path).await?.file;
        blocking(move || Script::read(&file)).await
    }

    pub(crate) async fn plugins_list(self: &Arc<Self>, _: Empty) -> Result<Vec<Plugin>> {
        Ok(self.look_at_plugins().await.iter().map(|listed| listed.plugin.clone()).collect())
    }

    pub(crate) async fn plugins_read(self: &Arc<Self>, PluginRef { path }: PluginRef) -> Result<PluginReading> {
        let known = self.plugins.listed.lock().iter().find(|it| it.plugin.path == path).map(|it| it.path.clone());
        let path = match known {
            Some(known) => known,
            None => self.plugin_at(&path).await?.path,
        };
        Ok(self.plugins.service.reading(&path))
    }

    pub(crate) async fn plugins_refresh(self: &Arc<Self>, refresh: PluginRefresh) -> Result<PluginReading> {
        let (listed, is_opened) = (self.plugin_at(&refresh.path).await?, refresh.opened == Some(true));
        if is_opened && !(listed.runs_on_opening && listed.target().is_ok()) {
            return Ok(self.plugins.service.reading(&listed.path));
        }
        self.plugins.service.refresh(&listed.target()?, is_opened).await
    }

    pub(crate) async fn plugins_set(self: &Arc<Self>, change: PluginChange) -> Result<Plugin> {
        let listed = self.plugin_at(&change.path).await?;
        if let Some(is_enabled) = change.enabled {
            let script = self.plugin_script(&change.path).await?;
            match (listed.plugin.is_users, is_enabled) {
                (true, _) => blocking(move || folder::set_enabled(&script, is_enabled).map(drop)).await?,
                // A repository's files are not renamed for one user's choice.
                (false, false) => self.set_plugin_trust(&listed.path, None).await?,
                (false, true) if self.trusted_digest(&listed.path).as_ref() == Some(&script.digest) => {
                    trust::remove_marker(&listed, script).await?;
                }
                (false, true) => {
                    let name = &listed.plugin.name;
                    let message = format!("The plugin {name:?} is not trusted. Read its source and trust it first.");
                    return Err(Error::new(Code::Denied, message));
                }
            }
        }
        if let Some(in_tray) = change.in_tray {
            self.plugins.service.values().set_in_tray(&listed.path, in_tray).await?;
        }
        Ok(self.plugin_at(&change.path).await?.plugin)
    }

    pub(crate) async fn plugins_source(self: &Arc<Self>, PluginRef { path }: PluginRef) -> Result<PluginSource> {
        Ok(self.plugin_script(&path).await?.to_source())
    }

    pub(crate) async fn plugins_get_settings(self: &Arc<Self>, PluginRef { path }: PluginRef) -> Result<PluginForm> {
        self.plugins.service.values().form(&self.plugin_script(&path).await?).await
    }

    pub(crate) async fn plugins_set_settings(self: &Arc<Self>, change: PluginValues) -> Result<PluginForm> {
        let (script, values) = (self.plugin_script(&change.path).await?, self.plugins.service.values());
        values.set(&script, change.values).await?;
        self.look_at_plugins().await;
        values.form(&script).await
    }
}
