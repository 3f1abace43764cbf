//! Whether each service in `config.toml` has its key. None of them is contacted.

use futures_util::future::{BoxFuture, join_all};
use patchbay_model::Result;
use patchbay_model::api::{Api, DoctorFinding, DoctorStatus};
use patchbay_providers::Key;
use patchbay_providers::search::Service;

use crate::Engine;
use crate::doctor::{PATIENCE, found, lacking};

struct Need<'a> {
    name: String,
    variable: Option<&'a String>,
    /// What having no key amounts to.
    keyless: DoctorStatus,
    key: BoxFuture<'a, Result<Option<Key>>>,
}

/// A vendor's own address needs a key, and a hosted one usually does.
fn keyless_at(address: Option<&str>) -> DoctorStatus {
    match address {
        None => DoctorStatus::Error,
        Some(address) if address.starts_with("https:") => DoctorStatus::Warning,
        Some(_) => DoctorStatus::Ok,
    }
}

impl Engine {
    pub(crate) async fn examine_providers(&self) -> Vec<DoctorFinding> {
        let mend = "Mend the mistake that is listed under Configuration.";
        let Ok(config) = self.provider_config() else {
            return vec![lacking("Providers", DoctorStatus::Error, "config.toml cannot be read.", mend)];
        };
        let mut needs = Vec::from_iter(config.providers.iter().map(|(name, it)| Need {
            name: name.clone(),
            variable: it.api_key_env.as_ref(),
            keyless: keyless_at(it.base_url.as_deref().or((it.api == Api::Ollama).then_some("http:"))),
            key: Box::pin(self.provider_key(name, it)),
        }));
        needs.extend(config.search.iter().map(|it| Need {
            name: "Web search".into(),
            variable: it.api_key_env.as_ref(),
            keyless: if it.service == Service::Searxng { DoctorStatus::Ok } else { DoctorStatus::Error },
            key: Box::pin(self.search_key(it)),
        }));
        needs.extend(config.voice.iter().map(|it| Need {
            name: "Voice".into(),
            variable: it.api_key_env.as_ref(),
            keyless: keyless_at(Some(&it.base_url)),
            key: Box::pin(self.voice_key(it)),
        }));
        let mut findings = join_all(needs.into_iter().map(Need::examine)).await;
        let broken = Vec::from_iter(config.flaws.iter().filter_map(|flaw| flaw.part.strip_prefix("providers.")));
        findings.extend(broken.iter().map(|name| lacking(name, DoctorStatus::Error, "It has a mistake.", mend)));
        if config.providers.is_empty() && broken.is_empty() {
            let fix = "For the built-in agent, add one in the settings, or as [providers.NAME] in config.toml.";
            findings.insert(0, lacking("Providers", DoctorStatus::Missing, "None is set up.", fix));
        }
        findings
    }
}

impl Need<'_> {
    async fn examine(self) -> DoctorFinding {
        let store = "Store its key in the settings, or name the key's variable in `api_key_env`.";
        match (tokio::time::timeout(PATIENCE, self.key).await, self.variable) {
            (Ok(Ok(Some(_))), Some(variable)) => found(&self.name, format!("Its key is in {variable}.")),
            (Ok(Ok(Some(_))), None) => found(&self.name, "Its key is in the keyring."),
            (Ok(Ok(None)), _) if self.keyless != DoctorStatus::Ok => {
                lacking(&self.name, self.keyless, "It has no key.", store)
            }
            (Ok(Ok(None)), _) => found(&self.name, "It is used without a key."),
            (Ok(Err(error)), _) => lacking(&self.name, DoctorStatus::Error, "It has no key.", error.message),
            (Err(_), _) => {
                let fix = "Unlock the keyring, or name the key's variable in `api_key_env`.";
                lacking(&self.name, DoctorStatus::Warning, "Its key was not found in time.", fix)
            }
        }
    }
}
