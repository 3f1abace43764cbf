//! Adds plugins to the user's folder, and removes them.

use std::sync::Arc;

use patchbay_model::api::*;
use patchbay_model::{Error, Result};
use patchbay_plugins::library::Library;

use crate::Engine;

impl Engine {
    fn library(&self) -> Library {
        Library { folder: self.plugins.folder.clone(), service: self.plugins.service.clone() }
    }

    pub(crate) async fn plugins_library(&self, _: Empty) -> Result<PluginLibrary> {
        self.library().listing().await
    }

    pub(crate) async fn plugins_install(self: &Arc<Self>, what: PluginInstall) -> Result<PluginsInstalled> {
        let (library, git) = (self.library(), self.environment.find_outside("git", &self.root));
        let installed = self.closing.run_until_cancelled(library.install(what, &self.root, git)).await;
        self.look_at_plugins().await;
        installed.unwrap_or_else(|| Err(Error::internal("install the plugin", "Patchbay is closing.")))
    }

    pub(crate) async fn plugins_remove(self: &Arc<Self>, PluginRef { path }: PluginRef) -> Result<Empty> {
        let removed = self.library().remove(&self.plugin_at(&path).await?.path).await;
        self.look_at_plugins().await;
        removed.map(|()| Empty {})
    }
}
