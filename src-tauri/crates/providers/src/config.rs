//! What `config.toml` says about models.

use std::collections::BTreeMap;
use std::ops::Range;

use patchbay_model::api::{Api, CatalogueSettings, ProviderSettings, VoiceSettings};
use patchbay_model::{Error, Result};
use regex::Regex;
use reqwest::header::{HeaderName, HeaderValue};
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{Document, Item};
use url::Url;

const NO_KEYS: &str =
    "a key is never read from this file. Name its variable in `api_key_env`, or store it in the keyring";

/// A mistake spoils only the part that it is in: one provider, say.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// For an agent that names none.
    pub model: Option<String>,
    pub providers: BTreeMap<String, ProviderSettings>,
    pub catalogue: CatalogueSettings,
    pub search: Option<crate::search::SearchSettings>,
    pub voice: Option<VoiceSettings>,
    pub flaws: Vec<Flaw>,
}

/// What is wrong with one part.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// Such as `voice` or `providers.local`.
    pub part: String,
    pub span: Option<Range<usize>>,
    pub cause: String,
    /// For whoever needs the part.
    error: Error,
}

/// The keys that lead to a value within a table, and what is wrong with it.
pub(crate) type Mistake<'a> = (Vec<&'a str>, String);

impl Config {
    /// The top-level keys that it reads.
    pub const KEYS: [&str; 5] = ["model", "providers", "catalogue", "search", "voice"];

    /// It fails only if the text is not TOML.
    pub fn parse(text: &str) -> Result<Self> {
        let file = Document::parse(text).map_err(|error| Error::in_settings(text, error.span(), error.message()))?;
        let mut config = Self::default();
        if let Some(providers) = file.get("providers") {
            if !providers.is_table_like() {
                config.note(text, "providers", providers.span(), "each provider is a table, as in [providers.NAME]");
            }
            for (name, item) in providers.as_table_like().into_iter().flat_map(|table| table.iter()) {
                let settings = config.read(text, &format!("providers.{name}"), Some(item), |it| check(name, it));
                config.providers.extend(settings.map(|settings| (name.to_owned(), settings)));
            }
        }
        config.model = config.read(text, "model", file.get("model"), |_| Ok(()));
        config.catalogue = config.read(text, "catalogue", file.get("catalogue"), |_| Ok(())).unwrap_or_default();
        config.voice = config.read(text, "voice", file.get("voice"), |it| crate::speech::check(it));
        config.search = config.read(text, "search", file.get("search"), |_| Ok(()));
        if let Some(Err(error)) = config.search.as_ref().map(|search| search.address()) {
            let search = &file["search"];
            config.note(text, "search", search.get("base_url").unwrap_or(search).span(), &error.message);
        }
        Ok(config)
    }

    fn read<T: DeserializeOwned>(
        &mut self,
        text: &str,
        part: &str,
        item: Option<&Item>,
        check: impl for<'a> FnOnce(&'a T) -> Result<(), Mistake<'a>>,
    ) -> Option<T> {
        let item = item?;
        let (span, cause) = match T::deserialize(item.clone().into_value().ok()?.into_deserializer()) {
            Err(error) => (error.span(), error.message().to_owned()),
            Ok(value) => match check(&value) {
                Ok(()) => return Some(value),
                Err((keys, cause)) => {
                    let items = keys.into_iter().scan(item, |item, key| item.get(key).inspect(|inner| *item = inner));
                    (items.filter_map(Item::span).last(), cause)
                }
            },
        };
        let cause = if cause.starts_with("unknown field `api_key`") { NO_KEYS } else { &cause };
        self.note(text, part, span.or(item.span()), cause);
        None
    }

    fn note(&mut self, text: &str, part: &str, span: Option<Range<usize>>, cause: &str) {
        let error = Error::in_settings(text, span.clone(), cause).within("config.toml");
        self.flaws.push(Flaw { part: part.into(), span, cause: cause.into(), error });
    }

    /// Fails if the part is missing because of a mistake in it.
    pub fn intact(&self, part: &str) -> Result<()> {
        self.flaws.iter().find(|flaw| flaw.part == part).map_or(Ok(()), |flaw| Err(flaw.error.clone()))
    }

    pub fn key_variables(&self) -> Vec<String> {
        let of_providers = self.providers.values().map(|it| &it.api_key_env);
        let of_services =
            self.search.iter().map(|it| &it.api_key_env).chain(self.voice.iter().map(|it| &it.api_key_env));
        of_providers.chain(of_services).flatten().cloned().collect()
    }

    /// The same for a file that has a mistake, and may not even be TOML.
    pub fn key_variables_in(text: &str) -> Vec<String> {
        let Ok(setting) = Regex::new(r#"api_key_env["']?\s*=\s*["'$]*([A-Za-z0-9_]+)"#) else { return Vec::new() };
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        lines.flat_map(|line| setting.captures_iter(line)).map(|found| found[1].to_owned()).collect()
    }

    pub fn provider(&self, name: &str) -> Result<&ProviderSettings> {
        self.intact("providers").and(self.intact(&format!("providers.{name}")))?;
        self.providers.get(name).ok_or_else(|| {
            let known = self.providers.keys().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
            let others = if known.is_empty() { known } else { format!(", or use one of {known}") };
            Error::not_found(format!("There is no provider `{name}`. Add [providers.{name}] to config.toml{others}."))
        })
    }

    /// The provider and the model in `provider/model`, or in the default. A model's id may hold slashes of its own.
    pub fn choose<'a>(&'a self, name: Option<&'a str>) -> Result<(&'a str, &'a str)> {
        let given = |name: Option<&'a str>| name.map(str::trim).filter(|name| !name.is_empty());
        if given(name).is_none() {
            self.intact("model")?;
        }
        let name = given(name).or(given(self.model.as_deref())).ok_or_else(|| {
            Error::invalid(match self.providers.is_empty() {
                true => "No model is set up. Add a provider to config.toml, and `model = \"provider/model\"` at its top.",
                false => "No model is chosen. Give the agent one, or put `model = \"provider/model\"` at the top of config.toml.",
            })
        })?;
        let (provider, model) = name
            .split_once('/')
            .filter(|(provider, model)| !provider.is_empty() && !model.is_empty())
            .ok_or_else(|| Error::invalid(format!("`{name}` does not name a model. Write it as provider/model.")))?;
        self.provider(provider).map(|_| (provider, model))
    }
}

pub(crate) fn check<'a>(name: &str, settings: &'a ProviderSettings) -> Result<(), Mistake<'a>> {
    let demand =
        |holds: bool, keys: &[&'a str], cause: &str| if holds { Ok(()) } else { Err((keys.into(), cause.into())) };
    let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    demand(is_name, &[], "a provider's name may have only letters, digits, `-`, `_` and `.`")?;
    base_url(settings).map_err(|cause| (vec!["base_url"], cause))?;
    let names_variable = settings.api_key_env.as_deref().is_none_or(is_variable);
    demand(names_variable, &["api_key_env"], "`api_key_env` takes the name of a variable, such as MY_KEY")?;
    demand(settings.idle_seconds != Some(0), &["idle_seconds"], "`idle_seconds` must be at least 1")?;
    for (header, value) in &settings.headers {
        let is_header = HeaderName::try_from(header).is_ok() && HeaderValue::try_from(value).is_ok();
        demand(is_header, &["headers", header], "this is not an HTTP header")?;
        demand(!carries_secret(header), &["headers", header], NO_KEYS)?;
    }
    for (id, model) in &settings.models {
        demand(model.context != Some(0), &["models", id, "context"], "`context` must be a number of tokens above 0")?;
        demand(model.output != Some(0), &["models", id, "output"], "`output` must be a number of tokens above 0")?;
        let prices = model.price.iter().flat_map(|it| [Some(it.input), Some(it.output), it.cache_read, it.cache_write]);
        let are_prices = prices.flatten().all(|price| price.is_finite() && price >= 0.0);
        demand(are_prices, &["models", id, "price"], "a price must be 0 or more dollars for a million tokens")?;
    }
    Ok(())
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit()) && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// Whether a header or a query's parameter of this name is likely to hold a credential.
pub(crate) fn carries_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["auth", "authorization", "key", "token", "secret", "password", "cookie"].iter().any(|end| name.ends_with(end))
}

/// The address to which a request's own path is added.
pub(crate) fn base_url(settings: &ProviderSettings) -> Result<Url, String> {
    let text = match (&settings.base_url, settings.api) {
        (Some(text), _) => text,
        (None, Api::OpenaiChat) => {
            return Err("`openai-chat` needs a `base_url`, such as http://127.0.0.1:8080/v1".into());
        }
        (None, Api::OpenaiResponses) => "https://api.openai.com/v1",
        (None, Api::Anthropic) => "https://api.anthropic.com",
        (None, Api::Gemini) => "https://generativelanguage.googleapis.com",
        (None, Api::Ollama) => "http://127.0.0.1:11434",
    };
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url = url.ok_or("`base_url` must be an address that begins with http:// or https://")?;
    if !url.username().is_empty() || url.password().is_some() || url.query_pairs().any(|it| carries_secret(&it.0)) {
        return Err("`base_url` must not hold a password or a key. Use `api_key_env` or the keyring".into());
    }
    // Each vendor's own SDK takes the address without its version, and its examples show an endpoint's whole one.
    let path = url.path().trim_end_matches('/');
    let endpoints = ["/chat/completions", "/responses", "/messages", "/api/chat"];
    let path = match (settings.api, endpoints.iter().find_map(|it| path.strip_suffix(it)).unwrap_or(path)) {
        (Api::Anthropic, path) if !path.ends_with("/v1") => format!("{path}/v1"),
        (Api::Gemini, "") => "/v1beta".into(),
        (Api::Ollama, path) => path.trim_end_matches("/v1").trim_end_matches("/api").into(),
        (_, path) => path.into(),
    };
    url.set_path(&path);
    Ok(url)
}
