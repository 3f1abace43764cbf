//! Asks a provider which models it has, and what it knows of them.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use patchbay_model::api::{Api, ModelSettings, Price};
use serde_json::{Value, json};

use crate::wire::{items, text};
use crate::{Failure, Provider};

/// By id.
pub type Models = BTreeMap<String, ModelSettings>;

const PATIENCE: Duration = Duration::from_secs(4);
/// Ollama reserves memory for the whole window, so a model's full one is only used when asked for.
const OLLAMA_CONTEXT: u32 = 32_768;
/// What Ollama's OpenAI endpoint gives a model at the least. It takes no other from a request.
const OLLAMA_DEFAULT_CONTEXT: u32 = 4_096;

impl Provider {
    pub async fn list(&self) -> Result<Models, Failure> {
        self.in_time(async {
            match self.settings.api {
                Api::OpenaiChat | Api::OpenaiResponses => self.list_compatible().await,
                Api::Anthropic => {
                    Ok(self.listed("models", Some("limit"), "data").await?.iter().filter_map(anthropic).collect())
                }
                Api::Gemini => {
                    Ok(self.listed("models", Some("pageSize"), "models").await?.iter().filter_map(gemini).collect())
                }
                Api::Ollama => self.list_ollama().await,
            }
        })
        .await
    }

    /// What the provider says of one model. One that lists nothing may still answer, so a failure is no error.
    pub async fn describe(&self, id: &str) -> ModelSettings {
        if self.settings.api == Api::Ollama {
            return self.in_time(self.show(id)).await.map(|shown| ollama(&shown)).unwrap_or_default();
        }
        let mut models = self.list().await.unwrap_or_default();
        // llama-server answers to any name with the one model that it has.
        let is_alone = !self.is_hosted() && models.len() == 1;
        models.remove(id).or_else(|| models.into_values().next().filter(|_| is_alone)).unwrap_or_default()
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        let late = |_| Err(self.passing(&format!("did not list its models within {} s.", PATIENCE.as_secs())));
        tokio::time::timeout(PATIENCE, work).await.unwrap_or_else(late)
    }

    async fn listed(&self, path: &str, page_size: Option<&str>, field: &str) -> Result<Vec<Value>, Failure> {
        let mut url = self.url(path);
        if let Some(name) = page_size {
            url.query_pairs_mut().append_pair(name, "1000");
        }
        let answer = self.json(self.http.get(url)).await?;
        // Together gives the bare array, and Ollama null for none.
        match answer.get(field).unwrap_or(&answer) {
            Value::Array(models) => Ok(models.clone()),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.lasting("did not answer with a list of models. Check its `api` and `base_url`.")),
        }
    }

    /// From a server's own endpoint beside `/v1`, or null.
    pub(crate) async fn native(&self, path: &str) -> Value {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/').trim_end_matches("/v1")));
        self.json(self.http.get(url).timeout(PATIENCE / 2)).await.unwrap_or_default()
    }

    async fn list_compatible(&self) -> Result<Models, Failure> {
        let listed = self.listed("models", None, "data").await?;
        let mut models: Models = listed.iter().filter_map(compatible).collect();
        match listed.first().and_then(|model| model["owned_by"].as_str()) {
            Some("llamacpp") => {
                let props = self.native("props").await;
                for facts in models.values_mut() {
                    facts.context = tokens(&props["default_generation_settings"]["n_ctx"]).or(facts.context);
                    facts.vision = props["modalities"]["vision"].as_bool().or(facts.vision);
                }
            }
            Some("organization_owner") => {
                // LM Studio. The window that a model could have says nothing of the one that it is loaded with.
                for model in items(&self.native("api/v0/models").await["data"]) {
                    let id = text(&model["id"]).unwrap_or_default();
                    if model["type"] == "embeddings" {
                        models.remove(id);
                    } else if let Some(facts) = models.get_mut(id) {
                        facts.context = tokens(&model["loaded_context_length"]);
                        facts.vision = Some(model["type"] == "vlm");
                    }
                }
            }
            Some("library") => {
                let running = self.native("api/ps").await;
                for (id, facts) in &mut models {
                    let loaded = items(&running["models"]).iter().find(|model| model["name"] == **id);
                    facts.context =
                        loaded.and_then(|it| tokens(&it["context_length"])).or(Some(OLLAMA_DEFAULT_CONTEXT));
                }
            }
            _ => {}
        }
        Ok(models)
    }

    async fn list_ollama(&self) -> Result<Models, Failure> {
        let listed = self.listed("api/tags", None, "models").await?;
        let ids: Vec<_> = listed.iter().filter_map(|model| text(&model["name"])).collect();
        let shown = join_all(ids.iter().map(|id| self.show(id))).await.into_iter().map(Result::unwrap_or_default);
        let chats = ids.iter().zip(shown).filter(|(_, shown)| has(&shown["capabilities"], "completion") != Some(false));
        Ok(chats.map(|(id, shown)| ((*id).into(), ollama(&shown))).collect())
    }

    async fn show(&self, id: &str) -> Result<Value, Failure> {
        self.json(self.http.post(self.url("api/show")).json(&json!({ "model": id })).timeout(PATIENCE / 2)).await
    }
}

pub(crate) fn tokens(value: &Value) -> Option<u32> {
    value.as_f64().filter(|tokens| (1.0..=u32::MAX.into()).contains(tokens)).map(|tokens| tokens as u32)
}

/// Whether a list has a word, if there is a list.
pub(crate) fn has(list: &Value, word: &str) -> Option<bool> {
    list.as_array().map(|list| list.iter().any(|it| it == word))
}

fn compatible(model: &Value) -> Option<(String, ModelSettings)> {
    // vLLM, OpenRouter, Groq and Mistral, in that order.
    let windows = ["max_model_len", "context_length", "context_window", "max_context_length"];
    // OpenRouter's are for one token, and negative where they vary.
    let price =
        |name: &str| model["pricing"][name].as_str()?.parse::<f64>().ok().filter(|it| *it >= 0.0).map(|it| it * 1e6);
    let facts = ModelSettings {
        context: windows.iter().find_map(|name| tokens(&model[name])),
        output: tokens(&model["top_provider"]["max_completion_tokens"]).or(tokens(&model["max_completion_tokens"])),
        tools: has(&model["supported_parameters"], "tools"),
        vision: has(&model["architecture"]["input_modalities"], "image"),
        reasoning: has(&model["supported_parameters"], "reasoning"),
        price: price("prompt").zip(price("completion")).map(|(input, output)| Price {
            input,
            output,
            cache_read: price("input_cache_read"),
            cache_write: price("input_cache_write"),
        }),
        ..Default::default()
    };
    Some((text(&model["id"])?.into(), facts))
}

fn anthropic(model: &Value) -> Option<(String, ModelSettings)> {
    let facts = ModelSettings {
        context: tokens(&model["max_input_tokens"]),
        output: tokens(&model["max_tokens"]),
        vision: model["capabilities"]["image_input"]["supported"].as_bool(),
        reasoning: model["capabilities"]["thinking"]["supported"].as_bool(),
        ..Default::default()
    };
    Some((text(&model["id"])?.into(), facts))
}

fn gemini(model: &Value) -> Option<(String, ModelSettings)> {
    let facts = ModelSettings {
        context: tokens(&model["inputTokenLimit"]),
        output: tokens(&model["outputTokenLimit"]),
        reasoning: model["thinking"].as_bool(),
        ..Default::default()
    };
    let id = text(&model["name"])?.trim_start_matches("models/");
    (has(&model["supportedGenerationMethods"], "generateContent") != Some(false)).then(|| (id.into(), facts))
}

fn ollama(shown: &Value) -> ModelSettings {
    let (info, can) = (&shown["model_info"], &shown["capabilities"]);
    let trained =
        text(&info["general.architecture"]).and_then(|family| tokens(&info[format!("{family}.context_length")]));
    let mut parameters = text(&shown["parameters"]).unwrap_or_default().lines();
    let chosen = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok()).filter(|it| *it > 0);
    let most = if shown["remote_host"].is_string() { u32::MAX } else { OLLAMA_CONTEXT };
    ModelSettings {
        context: chosen.or(trained.map(|trained| trained.min(most))),
        tools: has(can, "tools"),
        vision: has(can, "vision"),
        reasoning: has(can, "thinking"),
        ..Default::default()
    }
}
