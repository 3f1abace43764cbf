//! A plugin's settings. They are kept apart from it, and its passwords in the keyring.

mod passwords;
mod saved;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use chrono::Utc;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
pub use passwords::Passwords;
use patchbay_model::api::{FieldKind, PluginField, PluginForm};
use patchbay_model::{Error, Result, limits};
use patchbay_providers::keys::Password;
use saved::Saved;
use serde_json::Value;

use crate::folder::{Folders, Script, digest, in_real_folder, key_of};
use crate::manifest::value_text;
use crate::name::FileName;
use crate::runner::environment::prefixed;

/// Well below what an operating system takes in one variable.
const MAX_VALUE_BYTES: usize = 64 * 1024;
/// After the human has declined to unlock the keyring, or it has failed.
const ASK_AGAIN: Duration = Duration::from_secs(120);

pub struct Values {
    folders: Folders,
    /// By account. Asking the keyring may show a dialog.
    known: Mutex<HashMap<String, Answer>>,
    /// Held while the keyring is asked or settings are changed.
    changing: tokio::sync::Mutex<()>,
}

/// What the keyring said of a password.
struct Answer {
    saved_at: String,
    at: Instant,
    password: Result<Option<String>>,
}

/// What can be known of a plugin's settings without the keyring.
pub struct Summary {
    /// The labels of the required ones that have no value.
    pub missing: Vec<String>,
    pub in_tray: bool,
    /// Changes with whatever a run depends on: the plugin's files and its settings.
    pub version: String,
}

/// What a run gets.
pub struct Settings {
    pub values: BTreeMap<String, String>,
    pub passwords: Passwords,
}

impl Values {
    pub fn new(folders: Folders) -> Self {
        Self { folders, known: Default::default(), changing: Default::default() }
    }

    /// Where the settings' files are.
    pub fn folder(&self) -> PathBuf {
        self.folders.config.join("plugin-settings")
    }

    /// The plugin's path without its interval. One of the user's is named from their folder, which may be moved.
    fn identity(&self, path: &Path) -> PathBuf {
        let name = FileName::parse(&path.file_name().unwrap_or_default().to_string_lossy(), None);
        let path = path.with_file_name(format!("{}.{}", name.name, name.extension).trim_end_matches('.'));
        let (real, plugins) = (in_real_folder(&path), self.folders.plugins());
        let within = real.strip_prefix(dunce::canonicalize(&plugins).unwrap_or(plugins.clone()));
        within.or(path.strip_prefix(&plugins)).unwrap_or(&real).to_owned()
    }

    fn file(&self, path: &Path) -> PathBuf {
        self.folder().join(format!("{}.json", key_of(&self.identity(path))))
    }

    /// The file behind the plugin's own `storageGet`.
    pub fn storage(&self, path: &Path) -> PathBuf {
        self.folders.data.join("plugin-storage").join(format!("{}.json", key_of(&self.identity(path))))
    }

    fn account(&self, path: &Path, key: &str) -> String {
        format!("{key}@{}", key_of(&self.identity(path)))
    }

    fn save(&self, path: &Path, saved: &mut Saved) -> Result<()> {
        saved.plugin = self.identity(path).to_string_lossy().into_owned();
        saved.write(&self.file(path))
    }

    /// Fails if the plugin's schema, its `.vars.json` or its saved settings have a mistake.
    pub fn summary(&self, script: &Script) -> Result<Summary> {
        let saved = Saved::read(&self.file(&script.path))?;
        let values = with_defaults(script, &saved)?;
        let is_blank = values.is_empty() && saved.passwords.is_empty();
        let needs_any = is_blank && script.manifest.as_ref().is_ok_and(|it| it.requires_settings);
        let is_missing = |field: &&PluginField| {
            (field.required || needs_any)
                && values.get(&field.key).is_none_or(|value| value.trim().is_empty())
                && !saved.passwords.contains_key(&field.key)
        };
        let missing = inputs(script)?.into_iter().filter(is_missing).map(|field| field.label.clone()).collect();
        let pairs = saved.values.iter().chain(&saved.passwords).flat_map(|(key, value)| [key, value]);
        let version = digest([&script.digest].into_iter().chain(pairs).map(String::as_bytes));
        Ok(Summary { missing, in_tray: saved.in_tray, version })
    }

    /// The defaults, under `.vars.json`, under what the human has saved.
    pub fn for_run<'a>(&'a self, script: &'a Script) -> BoxFuture<'a, Result<Settings>> {
        async move {
            let saved = Saved::read(&self.file(&script.path))?;
            let (mut values, mut passwords) = (with_defaults(script, &saved)?, Passwords::default());
            for PluginField { key, label, .. } in inputs(script)?.into_iter().filter(|it| is_password(it)) {
                let saved_at = saved.passwords.get(key);
                if let Some(saved_at) = saved_at {
                    let found = self.password(self.account(&script.path, key), saved_at).await?.ok_or_else(|| {
                        Error::not_found(format!("The keyring does not have the password “{label}”. Enter it again."))
                    })?;
                    values.insert(key.clone(), found);
                }
                if let Some(value) = values.get(key) {
                    passwords.add(value, &digest([key, saved_at.unwrap_or(value)].map(String::as_bytes)));
                }
            }
            Ok(Settings { values, passwords })
        }
        .boxed()
    }

    async fn password(&self, account: String, saved_at: &str) -> Result<Option<String>> {
        let known = || {
            let is_current = |it: &&Answer| {
                it.saved_at == saved_at && (matches!(it.password, Ok(Some(_))) || it.at.elapsed() < ASK_AGAIN)
            };
            self.known.lock().get(&account).filter(is_current).map(|answer| answer.password.clone())
        };
        if let Some(known) = known() {
            return known;
        }
        let _changing = self.changing.lock().await;
        if let Some(known) = known() {
            return known;
        }
        let password = Password::of_plugin(&account).read().await;
        self.remember(account, saved_at, password.clone());
        password
    }

    fn remember(&self, account: String, saved_at: &str, password: Result<Option<String>>) {
        self.known.lock().insert(account, Answer { saved_at: saved_at.to_owned(), at: Instant::now(), password });
    }

    /// Those that this process has had in its hands.
    pub fn known_passwords(&self) -> Vec<String> {
        self.known.lock().values().filter_map(|answer| answer.password.clone().ok()?).collect()
    }

    pub fn form<'a>(&'a self, script: &'a Script) -> BoxFuture<'a, Result<PluginForm>> {
        async move {
            let (saved, inputs) = (Saved::read(&self.file(&script.path))?, inputs(script)?);
            let (passwords, plain): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|it| is_password(it));
            let mut values = chosen(script, &saved)?;
            values.retain(|key, _| plain.iter().any(|field| field.key == *key));
            let keyring_problem = match passwords.is_empty() {
                true => None,
                false => Password::check_keyring().await.err().map(|error| error.message),
            };
            let secrets = passwords.iter().map(|it| it.key.clone()).filter(|key| saved.passwords.contains_key(key));
            let fields = script.manifest.as_ref().map_err(Clone::clone)?.fields.clone();
            Ok(PluginForm { fields, values, secrets: secrets.collect(), keyring_problem })
        }
        .boxed()
    }

    /// Saves nothing unless every value is valid and the keyring takes the passwords. `None` restores a default.
    pub fn set<'a>(
        &'a self,
        script: &'a Script,
        changes: BTreeMap<String, Option<String>>,
    ) -> BoxFuture<'a, Result<()>> {
        async move {
            let (manifest, inputs) = (script.manifest.as_ref().map_err(Clone::clone)?, inputs(script)?);
            let mut checked = Vec::new();
            for (key, value) in changes {
                let field = inputs.iter().find(|field| field.key == key);
                let field = field.ok_or_else(|| Error::invalid(format!("This plugin has no setting `{key:.80}`.")))?;
                let value = value.filter(|value| !(value.is_empty() && is_password(field)));
                if let Some(value) = &value {
                    limits::check_bytes(&field.label, value.len(), MAX_VALUE_BYTES)?;
                    if value.contains('\0') {
                        return Err(Error::invalid(format!("{} contains a NUL character.", field.label)));
                    }
                    manifest.check(&key, value)?;
                }
                checked.push((is_password(field), key, value));
            }
            let _changing = self.changing.lock().await;
            let mut saved = Saved::read(&self.file(&script.path))?;
            for (is_password, key, value) in checked {
                let account = self.account(&script.path, &key);
                // A setting may have changed its type since it was saved.
                saved.values.remove(&key);
                match value {
                    Some(password) if is_password => {
                        Password::of_plugin(&account).store(password.clone()).await?;
                        let now = Utc::now().to_rfc3339();
                        self.remember(account, &now, Ok(Some(password)));
                        saved.passwords.insert(key, now);
                    }
                    value => {
                        if saved.passwords.remove(&key).is_some() {
                            Password::of_plugin(&account).forget().await?;
                        }
                        saved.values.extend(value.map(|value| (key, value)));
                    }
                }
            }
            self.save(&script.path, &mut saved)
        }
        .boxed()
    }

    pub fn set_in_tray<'a>(&'a self, path: &'a Path, in_tray: bool) -> BoxFuture<'a, Result<()>> {
        async move {
            let _changing = self.changing.lock().await;
            self.save(path, &mut Saved { in_tray, ..Saved::read(&self.file(path))? })
        }
        .boxed()
    }

    /// Deletes the settings, passwords and storage of a plugin that is gone.
    pub fn forget<'a>(&'a self, path: &'a Path) -> BoxFuture<'a, Result<()>> {
        async move {
            let _changing = self.changing.lock().await;
            for key in Saved::read(&self.file(path)).unwrap_or_default().passwords.keys() {
                Password::of_plugin(&self.account(path, key)).forget().await?;
            }
            for file in [self.file(path), self.storage(path)].iter().filter(|file| file.exists()) {
                let failed = |error| Error::internal(format_args!("delete {}", file.display()), error);
                std::fs::remove_file(file).map_err(failed)?;
            }
            Ok(())
        }
        .boxed()
    }
}

fn inputs(script: &Script) -> Result<Vec<&PluginField>> {
    Ok(Vec::from_iter(script.manifest.as_ref().map_err(Clone::clone)?.inputs()))
}

fn is_password(field: &PluginField) -> bool {
    field.kind == FieldKind::Password
}

/// What the human has saved, over `.vars.json`.
fn chosen(script: &Script, saved: &Saved) -> Result<BTreeMap<String, String>> {
    let mut values = BTreeMap::new();
    if let Some(vars) = script.vars.as_ref().filter(|vars| !vars.text.trim().is_empty()) {
        // Serde's own complaint could quote a password.
        let read = serde_json::from_str::<BTreeMap<String, Value>>(vars.text.trim_start_matches('\u{feff}'));
        let read = read.map_err(|error| {
            Error::invalid(format!("{} is not a JSON object: see line {}.", vars.file.display(), error.line()))
        })?;
        values.extend(read.into_iter().filter_map(|(key, value)| Some((key, value_text(&value)?))));
    }
    values.extend(saved.values.clone());
    Ok(values)
}

fn with_defaults(script: &Script, saved: &Saved) -> Result<BTreeMap<String, String>> {
    // With no keyring, only this can give a required password without its being written down.
    let inherited = |field: &PluginField| std::env::var(prefixed(&field.key)).ok().filter(|_| is_password(field));
    let usual = |field: &PluginField| Some((field.key.clone(), inherited(field).or(field.default.clone())?));
    let defaults = inputs(script)?.into_iter().filter_map(usual);
    Ok(defaults.chain(chosen(script, saved)?).collect())
}
