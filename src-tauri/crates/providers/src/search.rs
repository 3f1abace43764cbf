//! Services that search the web: their settings, and what each is sent and answers.

use patchbay_model::{Code, Error, Result};
use reqwest::{RequestBuilder, StatusCode, redirect};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::Key;
use crate::http::client_for;

const HITS: usize = 8;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchSettings {
    pub service: Service,
    /// The vendor's own if left out, except for SearXNG, which needs one.
    base_url: Option<String>,
    /// The variable that holds the key. Without it the keyring is asked.
    pub api_key_env: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Searxng,
    Brave,
    Tavily,
}

/// Brave's `title` and `text` are HTML.
pub struct Hit {
    pub title: String,
    pub url: String,
    pub text: String,
}

impl SearchSettings {
    /// Where a search is sent.
    pub fn address(&self) -> Result<Url> {
        let (own, path) = match self.service {
            Service::Searxng => ("", "/search"),
            Service::Brave => ("https://api.search.brave.com", "/res/v1/web/search"),
            Service::Tavily => ("https://api.tavily.com", "/search"),
        };
        let url = Url::parse(self.base_url.as_deref().unwrap_or(own)).ok();
        let url = url.filter(|url| ["http", "https"].contains(&url.scheme()) && url.password().is_none());
        let mistake =
            "[search] in config.toml needs a `base_url` such as http://127.0.0.1:8888, with no password in it.";
        let mut url = url.ok_or_else(|| Error::invalid(mistake))?;
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/').trim_end_matches(path)));
        Ok(url)
    }

    /// It may block while it loads certificates.
    pub fn request(&self, query: &str, key: Option<&Key>) -> Result<RequestBuilder> {
        let mut url = self.address()?;
        // A redirect would take the key along.
        let client = client_for(&url).redirect(redirect::Policy::none()).build();
        let client = client.map_err(|error| Error::internal("search", error))?;
        let missing = "The search service needs a key. Name its variable in `api_key_env`, or store it in the keyring.";
        let key = key.map(Key::reveal).ok_or_else(|| Error::new(Code::Unauthorized, missing));
        let request = match self.service {
            Service::Searxng => {
                url.query_pairs_mut().extend_pairs([("q", query), ("format", "json")]);
                // For a proxy in front of it.
                key.into_iter().fold(client.get(url), RequestBuilder::bearer_auth)
            }
            Service::Brave => {
                url.query_pairs_mut().extend_pairs([("q", query), ("count", &HITS.to_string())]);
                client.get(url).header("X-Subscription-Token", key?)
            }
            Service::Tavily => client.post(url).bearer_auth(key?).json(&json!({"query": query, "max_results": HITS})),
        };
        Ok(request.header("Accept", "application/json"))
    }

    pub fn hits(&self, status: StatusCode, body: &[u8]) -> Result<Vec<Hit>> {
        let refuse = |code, why: &str| Err(Error::new(code, format!("The search service answered {status}: {why}.")));
        let answer = match (status.as_u16(), serde_json::from_slice::<Value>(body)) {
            (200, Ok(answer)) if answer.is_object() => answer,
            (200, _) => return refuse(Code::Unsupported, "that was not JSON, so the human should check `base_url`"),
            (403, _) if self.service == Service::Searxng => {
                return refuse(Code::Denied, "the human must add `json` to `search.formats` in its settings.yml");
            }
            (401 | 403, _) => return refuse(Code::Unauthorized, "it refused the key"),
            _ => return refuse(Code::Internal, &format!("{:.300}", String::from_utf8_lossy(body).trim())),
        };
        let (results, text) = match self.service {
            Service::Brave => (&answer["web"]["results"], "description"),
            Service::Searxng | Service::Tavily => (&answer["results"], "content"),
        };
        let hit = |result: &Value| {
            let field = |name| result[name].as_str().unwrap_or_default().to_owned();
            Some(Hit { title: field("title"), url: result["url"].as_str()?.to_owned(), text: field(text) })
        };
        Ok(results.as_array().into_iter().flatten().filter_map(hit).take(HITS).collect())
    }
}
