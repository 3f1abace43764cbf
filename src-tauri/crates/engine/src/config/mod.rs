//! The user's `config.toml`: its commands, and telling clients of a change, wherever that was made.

mod editing;
mod file;
mod reading;
mod spelling;

pub(crate) use file::SettingsFile;
pub use file::read_rules;
use patchbay_model::api::*;
use patchbay_model::{EventBody, Result, parse};
use patchbay_providers::Config;
use serde_json::Value;

use crate::{Engine, Home, to_json};

impl Home {
    /// As the file has them now, whether or not a workspace is open.
    pub fn settings(&self) -> Settings {
        SettingsFile::open(self.config_folder()).get()
    }
}

impl Engine {
    pub fn config_problems(&self) -> Vec<ConfigProblem> {
        self.settings.problems()
    }

    /// Applies the file as it is now. Tells whether clients were told to list the providers again.
    pub(crate) fn follow_config(&self) -> bool {
        let told = self.settings.reload(|before, now| {
            if before.settings != now.settings {
                self.events.publish(EventBody::Settings { settings: now.settings.clone() });
            }
            let is_about_models = Config::KEYS.iter().any(|key| before.value(key) != now.value(key));
            if is_about_models {
                self.events.publish(EventBody::Providers);
            }
            self.events.publish(EventBody::Config { problems: now.problems.clone() });
            is_about_models
        });
        told == Some(true)
    }

    pub(crate) async fn settings_get(&self, _: Empty) -> Result<Settings> {
        self.follow_config();
        Ok(self.settings.get())
    }

    pub(crate) async fn settings_set(&self, change: SettingsChange) -> Result<Settings> {
        let mut changed = to_json(change)?.as_object().cloned().unwrap_or_default();
        changed.retain(|_, value| !value.is_null());
        parse::<Settings>(Value::Object(changed.clone()))?.check()?;
        let _editing = self.begin_editing().await?;
        self.settings.edit(None, |file| {
            changed.iter().try_for_each(|(key, value)| editing::set(file, std::slice::from_ref(key), value))
        })?;
        self.follow_config();
        self.prune_runs().await.map(|()| self.settings.get())
    }

    pub(crate) async fn config_get(&self, _: Empty) -> Result<ConfigFile> {
        self.follow_config();
        Ok(self.settings.snapshot())
    }

    pub(crate) async fn config_check(&self, ConfigText { text }: ConfigText) -> Result<Vec<ConfigProblem>> {
        Ok(self.settings.check(&text).problems)
    }

    pub(crate) async fn config_write(&self, ConfigWrite { text, version }: ConfigWrite) -> Result<ConfigFile> {
        let _editing = self.begin_editing().await?;
        self.settings.replace(&version, &text)?;
        self.config_get(Empty {}).await
    }

    pub(crate) async fn config_set(&self, ConfigChange { keys, value, version }: ConfigChange) -> Result<ConfigFile> {
        let _editing = self.begin_editing().await?;
        self.settings.edit(version.as_deref(), |file| editing::set(file, &keys, &value))?;
        self.config_get(Empty {}).await
    }
}
