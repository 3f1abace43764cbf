//! Looks for model servers, when the human asks.

use futures_util::future::join_all;
use patchbay_model::api::{Api, DetectedProvider, NamedProvider, ProviderSettings};
use patchbay_model::{Error, Result};

use crate::config::base_url;
use crate::wire::items;
use crate::{Clients, Config, Provider};

/// Ollama's, LM Studio's, and the one that llama.cpp and LocalAI share.
const USUAL: [&str; 3] = ["http://127.0.0.1:11434", "http://127.0.0.1:1234", "http://127.0.0.1:8080"];
const MAX_ADDRESSES: usize = 16;

/// No key is sent to any of them.
pub async fn detect(addresses: Option<Vec<String>>, config: &Config) -> Result<Vec<DetectedProvider>> {
    let (addresses, clients) = (addresses.unwrap_or_else(|| USUAL.map(Into::into).into()), Clients::default());
    if addresses.len() > MAX_ADDRESSES {
        return Err(Error::invalid(format!("At most {MAX_ADDRESSES} addresses are looked at in one go.")));
    }
    let candidate = |address: &String| {
        let root = address.trim().trim_end_matches('/').trim_end_matches("/v1");
        let root = if root.contains("://") { root.into() } else { format!("http://{root}") };
        let provider = |api, url| Provider::new("", &ProviderSettings::new(api, Some(url)), None, &clients);
        let both =
            provider(Api::OpenaiChat, format!("{root}/v1")).and_then(|it| Ok((it, provider(Api::Ollama, root)?)));
        both.map_err(|_| Error::invalid(format!("`{address}` is not an address such as http://127.0.0.1:8080.")))
    };
    let candidates = addresses.iter().map(candidate).collect::<Result<Vec<_>>>()?;
    let mut found: Vec<DetectedProvider> = Vec::new();
    for (kind, provider, models) in join_all(candidates.into_iter().map(identify)).await.into_iter().flatten() {
        let is_same = |settings| base_url(settings).is_ok_and(|url| is_same_server(&url, &provider.base));
        let configured_as = config.providers.iter().find(|(_, it)| is_same(it)).map(|(name, _)| name.clone());
        let is_free =
            |name: &String| !config.providers.contains_key(name) && found.iter().all(|it| it.provider.name != *name);
        let mut names = std::iter::once(kind.into()).chain((2..).map(|number| format!("{kind}-{number}")));
        let name = names.find(is_free).unwrap_or_default();
        found.push(DetectedProvider {
            provider: NamedProvider { name, settings: provider.settings },
            models,
            configured_as,
        });
    }
    Ok(found)
}

fn is_same_server(one: &url::Url, other: &url::Url) -> bool {
    let are_local = crate::http::is_loopback(one) && crate::http::is_loopback(other);
    one.port_or_known_default() == other.port_or_known_default() && (are_local || one.host() == other.host())
}

async fn identify((compatible, ollama): (Provider, Provider)) -> Option<(&'static str, Provider, Vec<String>)> {
    let ask = |path| compatible.native(path);
    let (props, studio, system, tags) =
        tokio::join!(ask("props"), ask("api/v0/models"), ask("system"), ask("api/tags"));
    // Ollama's endpoints are imitated by the others, so they count last.
    let (kind, provider) = if props["default_generation_settings"].is_object() {
        ("llama-cpp", compatible)
    } else if items(&studio["data"]).iter().any(|model| model["state"].is_string()) {
        ("lm-studio", compatible)
    } else if system.get("backends").is_some() {
        ("local-ai", compatible)
    } else if tags.get("models").is_some() {
        ("ollama", ollama)
    } else {
        ("local", compatible)
    };
    let models = provider.list().await.ok()?.into_keys().collect();
    Some((kind, provider, models))
}
