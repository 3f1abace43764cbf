//! Reads and saves `config.toml`, and keeps what it said when it was last read.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;
use patchbay_guard::canonical;
use patchbay_model::api::{ConfigFile, ConfigProblem, ConfigSeverity, Rule, Settings};
use patchbay_model::{Code, Error, Result};
use serde::Deserialize;
use toml_edit::DocumentMut;

use super::reading::Reading;
use crate::documents::{read_text, replace_file, version_of};

pub(crate) struct SettingsFile {
    path: PathBuf,
    /// The text as it was last read, and what it said.
    last: Mutex<(Result<String>, Reading)>,
}

/// The `rules` of a TOML file, whatever else it holds.
pub fn read_rules(text: &str) -> Result<Vec<Rule>> {
    #[derive(Deserialize)]
    struct File {
        #[serde(default)]
        rules: Vec<Rule>,
    }
    let File { rules } =
        toml_edit::de::from_str(text).map_err(|error| Error::in_settings(text, error.span(), error.message()))?;
    patchbay_guard::check_rules(&rules).map(|()| rules)
}

fn text_of(path: &Path) -> Result<String> {
    match read_text(&canonical(path)) {
        Err(error) if error.code == Code::NotFound => Ok(String::new()),
        text => text,
    }
}

fn read(path: &Path, text: &Result<String>) -> Reading {
    let reading = text.as_ref().map_or_else(|error| Reading::unreadable(path, error), |text| Reading::of(path, text));
    reading.problems.iter().for_each(|problem| tracing::warn!("{problem}"));
    reading
}

impl SettingsFile {
    /// A mistake in the file does not stop the app.
    pub fn open(folder: &Path) -> Self {
        let path = folder.join("config.toml");
        let text = text_of(&path);
        let reading = read(&path, &text);
        Self { last: Mutex::new((text, reading)), path }
    }

    /// Its name, and what that may be a link to.
    pub fn paths(&self) -> [PathBuf; 2] {
        [self.path.clone(), canonical(&self.path)]
    }

    /// If the file has changed, reads it and has `tell` compare the old with the new. Changes are told in order.
    pub(super) fn reload<T>(&self, tell: impl FnOnce(&Reading, &Reading) -> T) -> Option<T> {
        let mut last = self.last.lock();
        let text = text_of(&self.path);
        if text == last.0 {
            return None;
        }
        let reading = read(&self.path, &text);
        let (_, before) = std::mem::replace(&mut *last, (text, reading));
        Some(tell(&before, &last.1))
    }

    pub fn get(&self) -> Settings {
        self.last.lock().1.settings.clone()
    }

    pub fn problems(&self) -> Vec<ConfigProblem> {
        self.last.lock().1.problems.clone()
    }

    pub(super) fn snapshot(&self) -> ConfigFile {
        let (text, reading) = &*self.last.lock();
        let text = text.clone().unwrap_or_default();
        ConfigFile {
            path: self.path.to_string_lossy().into_owned(),
            version: version_of(text.as_bytes()),
            values: reading.values.clone(),
            problems: reading.problems.clone(),
            text,
        }
    }

    /// As the file is now. A mistake in it is an error, since going on without a rule that denies would not be safe.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        read_rules(&self.text()?)
            .map_err(|error| self.mistake(format_args!("{error} No agent can act until the human has mended it.")))
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }

    pub fn text(&self) -> Result<String> {
        text_of(&self.path).map_err(|error| self.mistake(error))
    }

    pub(super) fn check(&self, text: &str) -> Reading {
        Reading::of(&self.path, text)
    }

    /// Changes a part, and keeps the comments and the rest. The file is written with `\n` line ends.
    pub fn edit<T>(&self, version: Option<&str>, edit: impl FnOnce(&mut DocumentMut) -> Result<T>) -> Result<T> {
        let before = self.text_at(version)?.replace("\r\n", "\n");
        let mut document = before
            .parse::<DocumentMut>()
            .map_err(|error| self.mistake(Error::in_settings(&before, error.span(), error.message())))?;
        let result = edit(&mut document)?;
        let after = document.to_string();
        match self.new_error(&before, &after) {
            Some(problem) => Err(Error::invalid(format!("Nothing was changed. {}", problem.message))),
            None => self.save(&after).map(|()| result),
        }
    }

    pub(super) fn replace(&self, version: &str, text: &str) -> Result<()> {
        match self.new_error(&self.text_at(Some(version))?, text) {
            Some(problem) => Err(Error::invalid(format!("Nothing was saved. {problem}"))),
            None => self.save(text),
        }
    }

    fn text_at(&self, version: Option<&str>) -> Result<String> {
        let text = self.text()?;
        if version.is_some_and(|version| version != version_of(text.as_bytes())) {
            let message = format!("{} was changed meanwhile, so nothing was saved.", self.path.display());
            return Err(Error::new(Code::Conflict, message));
        }
        Ok(text)
    }

    /// An error that the file has already does not stand in the way, so that errors can be mended one at a time.
    fn new_error(&self, before: &str, after: &str) -> Option<ConfigProblem> {
        let (before, Reading { problems, values, .. }) = (self.check(before), self.check(after));
        let is_new =
            |it: &ConfigProblem| values.is_none() || before.problems.iter().all(|old| old.message != it.message);
        problems.into_iter().find(|it| it.severity == ConfigSeverity::Error && is_new(it))
    }

    fn save(&self, text: &str) -> Result<()> {
        replace_file(&self.path, text.as_bytes())
            .map_err(|error| Error::internal(format_args!("save {}", self.path.display()), error))
    }

    pub fn mistake(&self, cause: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{}: {cause}", self.path.display()))
    }
}
