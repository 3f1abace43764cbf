//! A copy of what the tray needs from the engine. Only what an event has outdated is read again.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use patchbay_engine::Engine;
use patchbay_model::api::{Plugin, PluginReading, PluginState, Settings, TrayMode};
use patchbay_model::{Error, Event, EventBody, NodeId, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub struct Feed {
    /// Weak, so that a desktop which is slow to answer cannot keep a closed workspace locked.
    engine: Weak<Engine>,
    seq: u64,
    mode: Option<TrayMode>,
    plugins: Option<Vec<Plugin>>,
    readings: HashMap<String, PluginReading>,
}

impl Feed {
    pub fn new(engine: Weak<Engine>) -> Self {
        Self { engine, seq: 0, mode: None, plugins: None, readings: HashMap::new() }
    }

    /// Returns whether the tray may look different for it.
    pub fn note(&mut self, Event { seq, body }: Event) -> bool {
        let follows = seq == self.seq + 1;
        self.seq = seq;
        match body {
            EventBody::Settings { settings } if follows => self.mode = Some(settings.tray),
            EventBody::Plugin { path } if follows => return self.readings.remove(&path).is_some(),
            EventBody::Hello | EventBody::Plugins => self.forget(),
            _ if follows => return false,
            _ => self.forget(),
        }
        true
    }

    fn forget(&mut self) {
        *self = Self { seq: self.seq, ..Self::new(self.engine.clone()) };
    }

    pub async fn mode(&mut self) -> TrayMode {
        if self.mode.is_none() {
            self.mode = self.read::<Settings>("settings_get", json!({})).await.map(|settings| settings.tray);
        }
        self.mode.unwrap_or(TrayMode::Off)
    }

    /// Those that run and belong in the tray. One that is not the user's runs only for one of `monitors`.
    pub async fn plugins(&mut self, with_users: bool, monitors: &[NodeId]) -> Vec<(&Plugin, &PluginReading)> {
        if self.plugins.is_none() {
            self.plugins = self.read("plugins_list", json!({})).await;
        }
        let is_watched = |it: &Plugin| it.nodes.iter().any(|node| monitors.contains(node));
        let is_ours = |it: &Plugin| if it.is_users { with_users } else { is_watched(it) };
        let belongs = |it: &&Plugin| it.state == PluginState::Enabled && it.in_tray && is_ours(it);
        let shown: Vec<_> = self.plugins.iter().flatten().filter(belongs).collect();
        for Plugin { path, .. } in &shown {
            if !self.readings.contains_key(path) {
                let reading = self.read("plugins_read", json!({ "path": path })).await;
                self.readings.insert(path.clone(), reading.unwrap_or_default());
            }
        }
        shown.into_iter().filter_map(|plugin| Some((plugin, self.readings.get(&plugin.path)?))).collect()
    }

    async fn read<T: DeserializeOwned>(&self, name: &str, body: Value) -> Option<T> {
        let result = call(&self.engine.upgrade()?, name, body).await;
        result.inspect_err(|error| tracing::warn!(%error, name, "the tray is incomplete")).ok()
    }
}

pub async fn call<T: DeserializeOwned>(engine: &Arc<Engine>, name: &str, body: Value) -> Result<T> {
    let result = engine.call(name, body).await?;
    serde_json::from_value(result).map_err(|error| Error::internal(format_args!("read the result of {name}"), error))
}
