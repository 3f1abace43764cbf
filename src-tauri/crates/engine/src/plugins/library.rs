//! Adds plugins to the user's folder, and removes them.

use patchbay_model::api::*;
use patchbay_model::{Error, Result};

use crate::Engine;

impl Engine {
    pub(crate) async fn plugins_library(&self, _: Empty) -> Result<PluginLibrary> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_install(&self, _: PluginInstall) -> Result<PluginsInstalled> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_remove(&self, _: PluginRef) -> Result<Empty> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }
}
