//! A provider that is ready to be asked: its address, its key and its connections.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::{Api, ModelSettings, ProviderSettings};
use patchbay_model::{Error, Result};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use url::{Origin, Url};

use crate::config::base_url;
use crate::wire::Remote;
use crate::{Failure, Key, Model, http};

/// A local model may take minutes to load and to read a long prompt.
const IDLE_SECONDS: u32 = 600;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REDIRECTS: usize = 5;

/// Kept, so that connections are.
#[derive(Default)]
pub struct Clients(Mutex<HashMap<(Origin, u32), Client>>);

impl Clients {
    fn get(&self, url: &Url, idle_seconds: u32) -> Result<Client> {
        let (origin, mut clients) = (url.origin(), self.0.lock());
        let place = (origin.clone(), idle_seconds);
        if let Some(client) = clients.get(&place) {
            return Ok(client.clone());
        }
        // reqwest would take `x-api-key`, and the conversation, to any host.
        let redirects =
            Policy::custom(move |next| match next.url().origin() == origin && next.previous().len() <= MAX_REDIRECTS {
                true => next.follow(),
                false => next.stop(),
            });
        let builder = http::client_for(url).redirect(redirects).connect_timeout(CONNECT_TIMEOUT);
        let client = builder.read_timeout(Duration::from_secs(idle_seconds.into())).build();
        let client = client.map_err(|error| Error::internal("set up HTTP", http::cause(&error)))?;
        Ok(clients.entry(place).or_insert(client).clone())
    }
}

/// It decides how a failure is worded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Models,
    Speech,
}

#[derive(Clone)]
pub struct Provider {
    pub name: String,
    pub settings: ProviderSettings,
    pub(crate) purpose: Purpose,
    pub(crate) base: Url,
    pub(crate) key: Option<Key>,
    pub(crate) http: Client,
}

impl Provider {
    pub fn new(name: &str, settings: &ProviderSettings, key: Option<Key>, clients: &Clients) -> Result<Self> {
        let base = base_url(settings).map_err(Error::invalid)?;
        let http = clients.get(&base, settings.idle_seconds.unwrap_or(IDLE_SECONDS))?;
        Ok(Self { name: name.into(), settings: settings.clone(), purpose: Purpose::Models, base, key, http })
    }

    pub fn model(self, id: &str, facts: ModelSettings) -> Arc<dyn Model> {
        Arc::new(Remote::new(self, id, facts))
    }

    /// Whether it is a service on the internet, as opposed to a server on the user's machine or network.
    pub fn is_hosted(&self) -> bool {
        self.base.scheme() == "https" && !http::is_loopback(&self.base) && self.settings.api != Api::Ollama
    }

    /// A query in the base address, such as Azure's `api-version`, is kept.
    pub(crate) fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        url
    }

    pub(crate) fn headers(&self) -> Vec<(String, String)> {
        let key = self.key.as_ref().map(|key| match self.settings.api {
            Api::Anthropic => ("x-api-key".into(), key.reveal().into()),
            Api::Gemini => ("x-goog-api-key".into(), key.reveal().into()),
            _ => ("authorization".into(), format!("Bearer {}", key.reveal())),
        });
        let version = (self.settings.api == Api::Anthropic).then(|| ("anthropic-version".into(), "2023-06-01".into()));
        let own = self.settings.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone()));
        version.into_iter().chain(own).chain(key).collect::<HashMap<_, _>>().into_iter().collect()
    }

    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let request = self.headers().into_iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = request.send().await.map_err(|error| self.broken(&error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(self.refused(status, &headers, &response.text().await.unwrap_or_default()))
    }

    pub(crate) async fn json(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let bytes = self.send(request).await?.bytes().await.map_err(|error| self.broken(&error))?;
        serde_json::from_slice(&bytes).map_err(|_| self.lasting("did not answer with JSON. Check its `base_url`."))
    }
}
