//! The plugins of the user and of the workspace.

mod library;

use patchbay_model::api::*;
use patchbay_model::{Error, Result};

use crate::Engine;

impl Engine {
    pub(crate) async fn plugins_list(&self, _: Empty) -> Result<Vec<Plugin>> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_read(&self, _: PluginRef) -> Result<PluginReading> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_refresh(&self, _: PluginRefresh) -> Result<PluginReading> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_click(&self, _: PluginClick) -> Result<PluginClicked> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_set(&self, _: PluginChange) -> Result<Plugin> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_source(&self, _: PluginRef) -> Result<PluginSource> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_trust(&self, _: PluginTrust) -> Result<Plugin> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_get_settings(&self, _: PluginRef) -> Result<PluginForm> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }

    pub(crate) async fn plugins_set_settings(&self, _: PluginValues) -> Result<PluginForm> {
        Err(Error::unsupported("Monitors do not run in this version of Patchbay."))
    }
}
