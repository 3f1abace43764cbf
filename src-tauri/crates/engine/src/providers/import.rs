//! Takes over the providers that the user has set up in OpenCode.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use patchbay_model::api::{ImportedProviders, KeySource, ProviderImport, ProviderStatus};
use patchbay_model::{Code, Error, Result};
use patchbay_providers::editing;
use patchbay_providers::keys::Account;
use patchbay_providers::opencode::{self, Imported};

use crate::Engine;

const MAX_BYTES: u64 = 4 << 20;

impl Engine {
    pub(crate) async fn providers_import(
        &self,
        ProviderImport { path, apply }: ProviderImport,
    ) -> Result<ImportedProviders> {
        self.environment.load_login().await;
        let variable = |name: &str| Some(self.environment.login_variable(name)?.to_str()?.to_owned());
        let read = |path: PathBuf| {
            let import = text_of(&path).and_then(|text| opencode::read(&text, variable));
            import.map_err(|error| error.within(path.display())).map(|import| (path, import))
        };
        let (path, mut import) = match path {
            Some(path) => read(self.absolute(&path))?,
            None => {
                // A project's file often has only other settings.
                let (found, failed): (Vec<_>, Vec<_>) = self.opencode_files().map(read).partition(Result::is_ok);
                let none = || {
                    Error::not_found(
                        "No opencode.json was found in the workspace or in ~/.config/opencode. Give its `path`.",
                    )
                };
                found.into_iter().chain(failed).next().ok_or_else(none)??
            }
        };
        let config = self.provider_config()?;
        for taken in import.providers.extract_if(.., |it| config.providers.contains_key(&it.name)) {
            import.left_out.push(format!("{}: there is a provider of that name already, which is kept.", taken.name));
        }
        let is_imported = |model: &str| import.providers.iter().any(|it| model.split('/').next() == Some(&it.name));
        let mut model = import.model.take().filter(|_| config.model.is_none());
        if let Some(model) = model.take_if(|model| !is_imported(model)) {
            import
                .left_out
                .push(format!("{model}: it is not made the default model, since its provider is not imported."));
        }

        let applies = apply == Some(true);
        if applies && !import.providers.is_empty() {
            let write = |file: &mut _| {
                model.iter().for_each(|model| editing::set_default_model(file, Some(model)));
                import.providers.iter().try_for_each(|it| editing::set_provider(file, &it.name, &it.settings))
            };
            self.edit_providers(write).await?;
        }
        let mut providers = Vec::new();
        for Imported { name, settings, key } in import.providers {
            let stored = match key {
                Some(key) if applies => Some(self.store_key(Account::of(&name, &settings), key).await),
                Some(_) => Some(patchbay_providers::keys::check_keyring().await),
                None => None,
            };
            let status = self.provider_status(&name, &settings).await;
            providers.push(match stored {
                Some(Ok(())) => ProviderStatus { key: KeySource::Keyring, ..status },
                _ => status,
            });
            import.left_out.extend(stored.and_then(Result::err).map(|error| format!("{name}: its key. {error}")));
        }
        Ok(ImportedProviders { path: path.display().to_string(), providers, model, left_out: import.left_out })
    }

    fn opencode_files(&self) -> impl Iterator<Item = PathBuf> {
        let config =
            self.environment.login_variable("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let config = config.unwrap_or_else(|| self.absolute("~/.config"));
        let folders = [self.root.clone(), self.root.join(".opencode"), config.join("opencode")];
        let files =
            folders.into_iter().flat_map(|folder| ["opencode.jsonc", "opencode.json"].map(|name| folder.join(name)));
        files.filter(|file| file.is_file())
    }
}

fn text_of(path: &Path) -> Result<String> {
    let unreadable = |error| Error::invalid(format!("It cannot be read: {error}."));
    // Opening a pipe would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Error::invalid("It is not a file."));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new(Code::TooLarge, format!("It is larger than {} MiB.", MAX_BYTES >> 20)));
    }
    // This follows a byte order mark, as of the UTF-16 that PowerShell writes.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::invalid("It is not UTF-8. Save it as that.")),
    }
}
