//! Reads the providers in an `opencode.json` or `opencode.jsonc`, in the shapes of OpenCode 1 and 2.

use patchbay_model::api::{Api, ModelSettings, ProviderSettings};
use patchbay_model::{Error, Result};
use serde_json::Value;
use url::Url;

use crate::Key;
use crate::catalogue::{VENDORS, facts};
use crate::config::{carries_secret, check};
use crate::listing::has;
use crate::wire::{items, text};

const OLLAMA_PORT: u16 = 11_434;

#[derive(Default)]
pub struct Import {
    pub providers: Vec<Imported>,
    pub model: Option<String>,
    pub left_out: Vec<String>,
}

pub struct Imported {
    pub name: String,
    pub settings: ProviderSettings,
    /// One that the file holds in the clear.
    pub key: Option<Key>,
}

/// `variable` gives an environment variable's value, which is only ever put in an address.
pub fn read(file: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Import> {
    let root: Value = jsonc_parser::parse_to_serde_value(file, &Default::default())
        .map_err(|error| Error::invalid(format!("{error}.")))?;
    let mut import = Import { model: default_model(&root), ..Default::default() };
    for block in [&root["providers"], &root["provider"]] {
        let by_name = block.as_object().into_iter().flatten().map(|(name, provider)| (name.as_str(), provider));
        for (name, provider) in by_name.chain(items(block).iter().filter_map(|it| Some((text(&it["id"])?, it)))) {
            let mut notes = Vec::new();
            let is_off = has(&root["disabled_providers"], name) == Some(true)
                || has(&root["enabled_providers"], name) == Some(false)
                || provider["disabled"] == true;
            let imported = match import.providers.iter().any(|it| it.name == name) {
                true => Err("it is in the file twice, and only the newer form is used".into()),
                false if is_off => Err("it is disabled".into()),
                false => one(name, provider, &variable, &mut notes),
            };
            match imported {
                Ok(imported) => import.providers.push(imported),
                Err(cause) => notes = vec![cause],
            }
            import.left_out.extend(notes.iter().map(|note| format!("{name}: {note}.")));
        }
    }
    if import.providers.is_empty() && import.left_out.is_empty() {
        return Err(Error::invalid("It has no `provider` or `providers` block."));
    }
    Ok(import)
}

/// Under the id that its provider knows, and without a `#variant`.
fn default_model(root: &Value) -> Option<String> {
    let (provider, model) = text(&root["model"])?.split('#').next()?.split_once('/')?;
    let described = ["providers", "provider"].into_iter().find_map(|block| root[block][provider]["models"].get(model));
    Some(format!("{provider}/{}", described.and_then(real_id).unwrap_or(model)))
}

fn real_id(model: &Value) -> Option<&str> {
    text(&model["modelID"]).or(text(&model["id"]))
}

fn options_of(of: &Value) -> &Value {
    of.get("settings").unwrap_or(&of["options"])
}

fn one(
    name: &str,
    provider: &Value,
    variable: &impl Fn(&str) -> Option<String>,
    notes: &mut Vec<String>,
) -> Result<Imported, String> {
    let options = options_of(provider);
    let package = text(&provider["package"]).or(text(&provider["npm"]));
    let (api, vendor) = wire_format(name, package)?;
    let address =
        text(&options["baseURL"]).or(text(&provider["api"])).map(|it| substituted(it, variable)).transpose()?;
    let usual = VENDORS.iter().find(|(id, _)| Some(*id) == vendor).map(|(_, address)| (*address).into());
    let is_vendors = address.is_none();
    // OpenCode reaches Ollama through its OpenAI endpoint, which drops the start of a long conversation silently.
    let is_ollama = address.as_deref().and_then(|it| Url::parse(it).ok()?.port()) == Some(OLLAMA_PORT);
    let api = if is_ollama && api == Api::OpenaiChat { Api::Ollama } else { api };
    let mut settings = ProviderSettings::new(api, Some(address.or(usual).ok_or("it has no `baseURL`")?));

    let mut key = None;
    match text(&options["apiKey"]) {
        Some(given) if only_variable(given).is_some() => settings.api_key_env = only_variable(given).map(Into::into),
        Some(given) if given.contains("{env:") || given.contains("{file:") => {
            notes.push("its key is read from a file or put together. Store it in the keyring".into());
        }
        Some(given) => key = Some(Key::new(given).map_err(|_| "its `apiKey` is not a key")?),
        None => {
            // OpenCode looks in the vendor's usual variable by itself.
            let usual = vendor.filter(|_| is_vendors).map(usual_variable).filter(|it| variable(it).is_some());
            let named = Vec::from_iter(items(&provider["env"]).iter().filter_map(text));
            let named = named.iter().find(|name| variable(name).is_some()).or(named.first());
            settings.api_key_env = named.map(|name| (*name).into()).or(usual);
        }
    }
    for (header, value) in
        [&provider["headers"], &options["headers"]].into_iter().filter_map(Value::as_object).flatten()
    {
        match text(value)
            .filter(|value| !carries_secret(header) && !value.contains("{env:") && !value.contains("{file:"))
        {
            Some(value) => drop(settings.headers.insert(header.clone(), value.into())),
            None => notes.push(format!("the header `{header}` may hold a secret")),
        }
    }
    let others = options.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let others = others.filter(|name| !["baseURL", "apiKey", "headers", "name"].contains(name));
    notes.extend(
        others
            .chain(provider.get("body").map(|_| "body"))
            .map(|name| format!("the option `{name}` is not carried over")),
    );
    for (id, model) in provider["models"].as_object().into_iter().flatten() {
        let limits = model["limit"].as_object().into_iter().flatten().filter(|(_, it)| !it.is_number());
        notes.extend(limits.map(|(name, _)| format!("`limit.{name}` of `{id}` is not a number")));
        let described = model_settings(model);
        if model.get("cost").is_some() && described.price.is_none() {
            notes.push(format!("`cost` of `{id}` needs numbers for `input` and `output`"));
        }
        let others = options_of(model).as_object().into_iter().flatten().map(|(name, _)| name);
        let others = others.filter(|name| *name != "reasoningEffort" || described.reasoning_effort.is_none());
        notes.extend(others.map(|name| format!("the option `{name}` of `{id}` is not carried over")));
        let extras = ["variants", "headers", "body"].into_iter().filter(|name| model.get(name).is_some());
        notes.extend(extras.map(|name| format!("`{name}` of `{id}` is not carried over")));
        settings.models.entry(real_id(model).unwrap_or(id).into()).or_insert(described);
    }
    check(name, &settings).map_err(|(_, cause)| cause)?;
    Ok(Imported { name: name.into(), settings, key })
}

/// And the vendor, if the package or the provider's name is that of one.
fn wire_format<'a>(name: &'a str, package: Option<&'a str>) -> Result<(Api, Option<&'a str>), String> {
    let short = package.map(|it| it.split_once("/providers/").or(it.split_once("@ai-sdk/")).map_or(it, |it| it.1));
    let short = short.map(|it| if it.starts_with("@openrouter/") { "openrouter" } else { it });
    let is_vendor = |id: &str| VENDORS.iter().any(|(vendor, _)| *vendor == id);
    Ok(match short.unwrap_or(name) {
        "openai" | "openai/responses" => (Api::OpenaiResponses, Some("openai")),
        "openai/chat" => (Api::OpenaiChat, Some("openai")),
        "openai-compatible/responses" => (Api::OpenaiResponses, None),
        "anthropic" => (Api::Anthropic, Some("anthropic")),
        "anthropic-compatible" => (Api::Anthropic, None),
        "google" => (Api::Gemini, Some("google")),
        "openai-compatible" => (Api::OpenaiChat, is_vendor(name).then_some(name)),
        vendor if is_vendor(vendor) => (Api::OpenaiChat, Some(vendor)),
        other if other.contains("ollama") => (Api::Ollama, None),
        "amazon-bedrock" | "azure" | "github-copilot" | "google-vertex" => {
            return Err("its way of signing in is not supported".into());
        }
        _ if package.is_none() => (Api::OpenaiChat, None),
        other => return Err(format!("the wire format of `{}` is not known", package.unwrap_or(other))),
    })
}

fn model_settings(model: &Value) -> ModelSettings {
    let can = &model["capabilities"];
    let newer = ModelSettings {
        tools: can["tools"].as_bool(),
        vision: has(&can["input"], "image"),
        reasoning: can["reasoning"].as_bool().or(can["reasoning"]["supported"].as_bool()),
        reasoning_effort: serde_json::from_value(options_of(model)["reasoningEffort"].clone()).ok(),
        ..Default::default()
    };
    newer.or(facts(model))
}

fn usual_variable(vendor: &str) -> String {
    match vendor {
        "google" => "GEMINI_API_KEY".into(),
        "togetherai" => "TOGETHER_API_KEY".into(),
        vendor => format!("{}_API_KEY", vendor.to_uppercase()),
    }
}

fn only_variable(text: &str) -> Option<&str> {
    text.trim().strip_prefix("{env:")?.strip_suffix('}').filter(|name| !name.contains('}'))
}

/// A cloned repository's file must not get a secret written into `config.toml`, so the variable has to begin the address.
fn substituted(address: &str, variable: &impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let (start, rest) = match address.strip_prefix("{env:").and_then(|rest| rest.split_once('}')) {
        Some((name, rest)) => (variable(name).ok_or(format!("its address is in {name}, which is not set"))?, rest),
        None => (String::new(), address),
    };
    match rest.contains('{') {
        true => Err("its address has a variable or a file in the middle".into()),
        false => Ok(start + rest),
    }
}
