//! Providers' keys, and the system's keyring.

use std::time::Duration;

use keyring::Entry;
use patchbay_model::api::{ProviderSettings, VoiceSettings};
use patchbay_model::{Error, Result};

use crate::config::base_url;

const SERVICE: &str = "patchbay";
/// Long enough for the human to unlock the keyring.
const PATIENCE: Duration = Duration::from_secs(60);
/// What to do without a keyring.
const FOR_KEYS: &str = "Put the key in an environment variable, and name it in `api_key_env`.";
const FOR_PASSWORDS: &str =
    "Passwords are kept nowhere else, but you can start Patchbay with one in the variable CROSSBAR_PLUGIN_<KEY>.";
/// A shorter key, such as `ollama` or `none`, only fills the place of one.
pub const SHORTEST_SECRET: usize = 8;

/// It has no `Debug` or `Display`, so it cannot end up in a log by accident.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(String);

impl Key {
    /// Takes off the line end that comes with a pasted key.
    pub fn new(text: &str) -> Result<Self> {
        match text.trim() {
            "" => Err(Error::invalid("The key is empty.")),
            key if key.bytes().all(|byte| matches!(byte, b' '..=b'~')) => Ok(Self(key.into())),
            _ => Err(Error::invalid("The key has a line break or a character that is not ASCII. Copy it again.")),
        }
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

/// Fails as storing a key would on a machine with no keyring.
pub async fn check_keyring() -> Result<()> {
    with_entry(SERVICE.into(), FOR_KEYS, |entry| entry.map(drop)).await
}

/// A provider's place in the keyring. The host is part of it, so a changed address does not take the key along.
pub struct Account(String);

impl Account {
    pub fn of(name: &str, settings: &ProviderSettings) -> Self {
        let url = base_url(settings).ok();
        Self(format!("{name}@{}", url.as_ref().and_then(|url| url.host_str()).unwrap_or_default()))
    }

    /// No provider's name has a colon.
    pub fn of_search(address: &url::Url) -> Self {
        Self(format!("web:search@{}", address.host_str().unwrap_or_default()))
    }

    /// The scheme and the port count too: another port of one machine is another program.
    pub fn of_voice(settings: &VoiceSettings) -> Result<Self> {
        let url = base_url(&crate::speech::connection(settings)).map_err(Error::invalid)?;
        Ok(Self(format!("voice:speech@{}", url.origin().ascii_serialization())))
    }

    /// A machine with no keyring has no key in it.
    pub async fn read(self) -> Result<Option<Key>> {
        with_entry(self.0, FOR_KEYS, read).await?.as_deref().map(Key::new).transpose()
    }

    pub async fn store(self, key: Key) -> Result<()> {
        with_entry(self.0, FOR_KEYS, move |entry| entry?.set_password(key.reveal())).await
    }

    pub async fn forget(self) -> Result<()> {
        with_entry(self.0, FOR_KEYS, forget).await
    }
}

/// The place in the keyring of a plugin's password, which unlike a key may be any text.
pub struct Password(String);

impl Password {
    pub fn of_plugin(setting: &str) -> Self {
        Self(format!("plugin:{setting}"))
    }

    /// Fails as storing one would on a machine with no keyring.
    pub async fn check_keyring() -> Result<()> {
        with_entry(SERVICE.into(), FOR_PASSWORDS, |entry| entry.map(drop)).await
    }

    pub async fn read(self) -> Result<Option<String>> {
        with_entry(self.0, FOR_PASSWORDS, read).await
    }

    pub async fn store(self, password: String) -> Result<()> {
        with_entry(self.0, FOR_PASSWORDS, move |entry| entry?.set_password(&password)).await
    }

    pub async fn forget(self) -> Result<()> {
        with_entry(self.0, FOR_PASSWORDS, forget).await
    }
}

fn read(entry: keyring::Result<Entry>) -> keyring::Result<Option<String>> {
    match entry.and_then(|entry| entry.get_password()) {
        Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(None),
        text => text.map(Some),
    }
}

fn forget(entry: keyring::Result<Entry>) -> keyring::Result<()> {
    match entry.and_then(|entry| entry.delete_credential()) {
        Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(()),
        outcome => outcome,
    }
}

/// On a thread of its own: the runtime would wait at its end for a keyring that shows a dialog.
async fn with_entry<T: Send + 'static>(
    account: String,
    advice: &str,
    work: impl FnOnce(keyring::Result<Entry>) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, outcome) = tokio::sync::oneshot::channel();
    std::thread::Builder::new()
        .name("keyring".into())
        .spawn(move || drop(sender.send(work(Entry::new(SERVICE, &account)))))
        .map_err(|error| Error::internal("ask the keyring", error))?;
    let cause = match tokio::time::timeout(PATIENCE, outcome).await {
        Ok(Ok(Ok(value))) => return Ok(value),
        Ok(Ok(Err(keyring::Error::NoDefaultStore))) => "This machine has no keyring".into(),
        Ok(Ok(Err(error))) => format!("The keyring cannot be used ({error})"),
        _ => "The keyring did not answer".into(),
    };
    Err(Error::unsupported(format!("{cause}. {advice}")))
}
