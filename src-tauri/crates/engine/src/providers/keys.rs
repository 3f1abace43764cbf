//! Finds providers' keys, and keeps them from tools and from what is shown.

use std::collections::BTreeMap;
use std::ffi::OsString;

use patchbay_model::api::{KeySource, ProviderSettings};
use patchbay_model::{Code, Error, Result};
use patchbay_providers::Key;
use patchbay_providers::keys::{Account, SHORTEST_SECRET};

use crate::Engine;

/// A shorter one, such as `lm-studio`, could be part of `PATH` by chance.
const SHORTEST_UNMISTAKABLE: usize = 16;

/// `found` is what `key_of` gave for `variable`.
pub(super) fn key_source(variable: Option<&String>, found: &Result<Option<Key>>) -> KeySource {
    match (variable, found) {
        (Some(_), _) => KeySource::Environment,
        (None, Ok(Some(_))) => KeySource::Keyring,
        (None, _) => KeySource::None,
    }
}

/// Some keys, such as `gsk_…`, would pass for a variable's name, which errors quote.
fn looks_like_key(name: &str) -> bool {
    let is_random = |part: &str| part.len() >= SHORTEST_UNMISTAKABLE && part.contains(|it: char| it.is_ascii_digit());
    name.split('_').any(is_random)
}

impl Engine {
    pub(super) async fn provider_key(&self, name: &str, settings: &ProviderSettings) -> Result<Option<Key>> {
        self.key_of(&format!("The provider `{name}`"), settings.api_key_env.as_ref(), Account::of(name, settings)).await
    }

    /// From the variable if one is named, and otherwise from the keyring.
    pub(super) async fn key_of(&self, owner: &str, variable: Option<&String>, account: Account) -> Result<Option<Key>> {
        let Some(variable) = variable else {
            let key = account.read().await?;
            self.providers.stored_keys.lock().extend(key.clone());
            return Ok(key);
        };
        if self.environment.login_variable(variable).is_none() {
            self.environment.load_login().await;
        }
        let value = self.environment.login_variable(variable).ok_or_else(|| {
            if looks_like_key(variable) {
                let advice = "Put the key in a variable, and that variable's name there.";
                return Error::new(
                    Code::Unauthorized,
                    format!("{owner} seems to have a key in `api_key_env`. {advice}"),
                );
            }
            let advice = "Set it in your shell's start-up file, and start Patchbay again.";
            Error::new(Code::Unauthorized, format!("{owner} takes its key from {variable}, which is not set. {advice}"))
        })?;
        Key::new(&value.to_string_lossy()).map(Some).map_err(|error| error.within(variable))
    }

    pub(super) async fn store_key(&self, account: Account, key: Key) -> Result<()> {
        self.providers.stored_keys.lock().insert(key.clone());
        account.store(key).await
    }

    /// The names of the variables that hold keys, and the keys that are worth hiding.
    fn secrets_of_providers(&self) -> (Vec<String>, Vec<String>) {
        // It learns the names, even from a file with a mistake.
        let _ = self.provider_config();
        let names = Vec::from_iter(self.providers.key_variables.lock().iter().cloned());
        let mut keys = Vec::from_iter(self.providers.stored_keys.lock().iter().map(|key| key.reveal().to_owned()));
        keys.extend(
            names.iter().filter_map(|name| Some(self.environment.login_variable(name)?.to_str()?.trim().to_owned())),
        );
        keys.retain(|key| key.len() >= SHORTEST_SECRET);
        (names, keys)
    }

    pub(crate) fn provider_keys(&self) -> Vec<String> {
        self.secrets_of_providers().1
    }

    /// The environment of a process that a tool starts. Await `load_login` first for what the login shell adds.
    pub(crate) fn tool_variables(&self) -> BTreeMap<OsString, OsString> {
        let ((names, keys), mut variables) = (self.secrets_of_providers(), self.environment.login_variables());
        // A key may be in a second variable too, or in a header or an address there.
        let holds =
            |value: &str, key: &str| value == key || (key.len() >= SHORTEST_UNMISTAKABLE && value.contains(key));
        variables.retain(|name, value| {
            !names.iter().any(|it| name == it.as_str())
                && !keys.iter().any(|key| holds(value.to_string_lossy().trim(), key))
        });
        variables
    }
}
