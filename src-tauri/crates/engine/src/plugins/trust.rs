//! The human's trust in a plugin that an agent could have written. It is for exactly the files that they chose or read.

use std::path::Path;
use std::sync::Arc;

use patchbay_model::api::{Plugin, PluginTrust};
use patchbay_model::{Canvas, Code, Error, Result};
use patchbay_plugins::folder::{self, Script};

use super::Listed;
use crate::workspace::short_path;
use crate::{Engine, blocking};

impl Engine {
    pub(super) fn trusted_digest(&self, path: &Path) -> Option<String> {
        self.plugins.trusted.lock().get(&short_path(path, &self.root)).cloned()
    }

    pub(super) async fn set_plugin_trust(&self, path: &Path, digest: Option<String>) -> Result<()> {
        let path = short_path(path, &self.root);
        self.store.set_trusted_plugin(&path, digest.as_deref()).await?;
        let mut trusted = self.plugins.trusted.lock();
        match digest {
            Some(digest) => trusted.insert(path, digest),
            None => trusted.remove(&path),
        };
        Ok(())
    }

    /// For the human's own batch: trusts the plugin of each Monitor that it adds unpaused, or points elsewhere.
    pub(crate) async fn trust_chosen_plugins(self: &Arc<Self>, after: &Canvas) -> Result<()> {
        let before = self.canvas();
        for (node, monitor) in after.nodes.iter().filter_map(|node| Some((node, node.monitor()?))) {
            let old = before.node(&node.id).ok().and_then(|old| old.monitor());
            if monitor.paused || old.is_some_and(|old| old.path == monitor.path) {
                continue;
            }
            let (engine, path) = (self.clone(), monitor.path.clone());
            let read = blocking(move || {
                let path = engine.plugin_path(&path);
                Ok((Script::read(&engine.plugin_file(&path))?.digest, path))
            });
            // Of a file that is not there yet, nothing is known to trust.
            if let Ok((digest, path)) = read.await {
                self.set_plugin_trust(&path, Some(digest)).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn plugins_trust(self: &Arc<Self>, PluginTrust { path, digest }: PluginTrust) -> Result<Plugin> {
        let (listed, script) = (self.plugin_at(&path).await?, self.plugin_script(&path).await?);
        if script.digest != digest {
            return Err(Error::new(Code::Conflict, "The plugin is not the one with this digest. Read it again."));
        }
        if !listed.plugin.is_users {
            self.set_plugin_trust(&listed.path, Some(digest)).await?;
        }
        remove_marker(&listed, script).await?;
        Ok(self.plugin_at(&path).await?.plugin)
    }
}

pub(super) async fn remove_marker(listed: &Listed, script: Script) -> Result<()> {
    match listed.plugin.is_users || (listed.heeds_markers && script.name.is_disabled) {
        true => blocking(move || folder::set_enabled(&script, true).map(drop)).await,
        false => Ok(()),
    }
}
