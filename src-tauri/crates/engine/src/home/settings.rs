//! The user's settings in `config.toml`. A change keeps the file's comments and its other keys.

use std::path::PathBuf;
use std::time::SystemTime;

use parking_lot::Mutex;
use patchbay_model::api::{Rule, Settings, SettingsChange};
use patchbay_model::{Code, Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml_edit::DocumentMut;

use super::Home;
use crate::documents::{read_text, replace_file};

pub(crate) struct SettingsFile {
    path: PathBuf,
    current: Mutex<Settings>,
}

impl Home {
    /// A mistake in the file does not stop the app: it is logged, and the defaults apply.
    pub(crate) fn settings(&self) -> SettingsFile {
        let path = self.config.join("config.toml");
        let file = SettingsFile { path: patchbay_guard::canonical(&path), current: Mutex::default() };
        match file.text().and_then(|text| file.parse(&text)) {
            Ok(settings) => *file.current.lock() = settings,
            Err(error) => tracing::warn!(%error, "the default settings apply"),
        }
        file
    }
}

fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml_edit::de::from_str(text).map_err(|error| Error::in_settings(text, error.span(), error.message()))
}

/// The `rules` of a TOML file, whatever else it holds.
pub fn read_rules(text: &str) -> Result<Vec<Rule>> {
    #[derive(Deserialize)]
    struct File {
        #[serde(default)]
        rules: Vec<Rule>,
    }
    let File { rules } = from_toml(text)?;
    patchbay_guard::check_rules(&rules).map(|()| rules)
}

impl SettingsFile {
    /// As the file is now. A mistake in it is an error, since going on without a rule that denies would not be safe.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        read_rules(&self.text()?)
            .map_err(|error| self.mistake(format_args!("{error} No agent can act until the human has mended it.")))
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }

    pub fn get(&self) -> Settings {
        self.current.lock().clone()
    }

    pub fn change(&self, change: &SettingsChange) -> Result<Settings> {
        let mut document = self.document()?;
        let changed = toml_edit::ser::to_document(change).map_err(|error| self.mistake(error))?;
        for (key, item) in changed.iter() {
            let mut item = item.clone();
            if let Some((new, old)) = item.as_value_mut().zip(document.get(key).and_then(|old| old.as_value())) {
                *new.decor_mut() = old.decor().clone();
            }
            document[key] = item;
        }
        let text = document.to_string();
        let settings = self.parse(&text)?;
        self.save(&text)?;
        *self.current.lock() = settings.clone();
        Ok(settings)
    }

    /// For editing. It would be written with `\n` line ends in any case.
    pub fn document(&self) -> Result<DocumentMut> {
        let text = self.text()?.replace("\r\n", "\n");
        text.parse::<DocumentMut>()
            .map_err(|error| self.mistake(Error::in_settings(&text, error.span(), error.message())))
    }

    pub fn save(&self, text: &str) -> Result<()> {
        replace_file(&self.path, text.as_bytes())
            .map_err(|error| Error::internal(format_args!("save {}", self.path.display()), error))
    }

    pub fn text(&self) -> Result<String> {
        match read_text(&patchbay_guard::canonical(&self.path)) {
            Err(error) if error.code == Code::NotFound => Ok(String::new()),
            text => text.map_err(|error| self.mistake(error)),
        }
    }

    fn parse(&self, text: &str) -> Result<Settings> {
        let settings: Settings = from_toml(text).map_err(|error| self.mistake(error))?;
        settings.check().map(|()| settings)
    }

    pub fn mistake(&self, cause: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{}: {cause}", self.path.display()))
    }
}
