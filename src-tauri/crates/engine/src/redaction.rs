//! The secrets that a workspace is known to have.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use patchbay_guard::{REDACTED, Redactor};
use serde_json::Value;

use crate::Engine;

const SECRET_FILES: [&str; 4] = [".env", ".env.local", ".env.development", ".env.production"];
const MAX_FILE_BYTES: u64 = 256 * 1024;

/// Knows those in Patchbay's own environment, which every shell inherits.
pub(crate) fn of_environment() -> Redactor {
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    Redactor::default().knowing(variables)
}

/// Also knows those in the workspace's `.env` files, as they are now.
pub(crate) fn of_workspace(root: &Path) -> Redactor {
    with_files(of_environment(), root)
}

pub(crate) fn with_files(redactor: Redactor, root: &Path) -> Redactor {
    let files = SECRET_FILES.iter().map(|name| root.join(name));
    let files = files.filter(|file| file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_BYTES));
    let texts = files.filter_map(|file| fs::read(file).ok());
    texts.fold(redactor, |redactor, text| redactor.knowing_file(&String::from_utf8_lossy(&text)))
}

impl Engine {
    /// Also knows those of the login shell, once an agent has been given them, providers' keys and plugins' passwords.
    pub(crate) fn redactor(&self) -> Redactor {
        let login = self.environment.added_by_login();
        let login = login.filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        of_workspace(&self.root)
            .knowing(login)
            .knowing_secrets(self.provider_keys())
            .knowing_secrets(self.plugin_passwords())
    }
}

/// Redacts every string in a value.
pub(crate) fn redact_json(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(clean) = redactor.redact(text) {
                *text = clean;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| redact_json(item, redactor)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact_json(field, redactor)),
        _ => {}
    }
}

/// Redacts what a command line gives to an option, a header or a variable such as `--api-key` or `MY_TOKEN`.
pub(crate) fn redact_arguments(words: &mut [String]) {
    let is_secret = |name: &str| {
        let endings =
            ["key", "token", "secret", "pass", "passwd", "password", "passphrase", "auth", "authorization", "cookie"];
        endings.iter().any(|it| name.to_lowercase().ends_with(it))
    };
    let mut follows_one = false;
    for word in words {
        let is_value =
            std::mem::replace(&mut follows_one, word.starts_with('-') && !word.contains('=') && is_secret(word));
        match word.match_indices(['=', ':']).find(|(at, _)| is_secret(&word[..*at])) {
            _ if is_value => *word = REDACTED.to_owned(),
            Some((at, _)) => *word = format!("{}{REDACTED}", &word[..=at]),
            None => {}
        }
    }
}
