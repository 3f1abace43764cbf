//! One HTTP request.

use std::time::Duration;

use patchbay_model::{Code, Error, Result};
use patchbay_providers::http::client_for;
use reqwest::Method;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};
use url::Url;

use crate::exec::SIZE_LIMIT;

#[derive(Clone)]
pub struct Request {
    /// With no scheme, it is `https`.
    pub url: String,
    pub method: String,
    pub headers: Vec<(String, String)>,
    /// JSON is sent as `application/json`, unless a header gives another type.
    pub body: Option<Vec<u8>>,
    /// For the whole exchange.
    pub timeout: Duration,
    /// The most bytes that the response's body may have.
    pub limit: usize,
    pub follows_redirects: bool,
    pub checks_certificate: bool,
}

impl Request {
    /// A GET that waits 30 seconds.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            method: "GET".into(),
            headers: Vec::new(),
            body: None,
            timeout: Duration::from_secs(30),
            limit: SIZE_LIMIT,
            follows_redirects: true,
            checks_certificate: true,
        }
    }

    /// Blocks, so it is not for use inside a runtime. Any status is a response. An error names the host but not the
    /// rest of the address or a header's value, which may hold a key.
    pub fn send(self) -> Result<Response> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::internal("start the request", error))?;
        let response = runtime.block_on(self.exchange());
        // A name's look-up cannot be cancelled, and would outlast the timeout.
        runtime.shutdown_background();
        response
    }

    async fn exchange(self) -> Result<Response> {
        let url = address(&self.url)?;
        let host = url.host_str().unwrap_or_default().to_owned();
        let method = Method::from_bytes(self.method.to_uppercase().as_bytes())
            .map_err(|_| Error::invalid(format!("{:?} is not an HTTP method.", self.method)))?;
        let headers = self.header_map()?;
        let failed = |error: reqwest::Error| {
            if error.is_timeout() {
                return Error::new(Code::NotReachable, format!("{host} did not answer within {:?}.", self.timeout));
            }
            let error = error.without_url();
            let cause = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
            Error::new(Code::NotReachable, format!("The request to {host} failed: {}", cause.unwrap_or(&error)))
        };

        let client = client_for(&url)
            .timeout(self.timeout)
            .redirect(if self.follows_redirects { Policy::default() } else { Policy::none() })
            .referer(false)
            .tls_danger_accept_invalid_certs(!self.checks_certificate);
        let mut request = client.build().map_err(failed)?.request(method, url).headers(headers);
        if let Some(body) = self.body {
            request = request.body(body);
        }
        let mut response = request.send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > self.limit {
                return Err(Error::new(
                    Code::TooLarge,
                    format!("The answer from {host} is over {} bytes.", self.limit),
                ));
            }
            body.extend_from_slice(&chunk);
        }
        let status = response.status();
        Ok(Response {
            status: status.as_u16(),
            status_message: status.canonical_reason().unwrap_or_default(),
            headers: by_name(response.headers()),
            body,
        })
    }

    fn header_map(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for (name, value) in &self.headers {
            let name =
                HeaderName::try_from(name).map_err(|_| Error::invalid(format!("{name:?} is not a header's name.")))?;
            let value = HeaderValue::try_from(value.trim())
                .map_err(|_| Error::invalid(format!("The header {name} holds a line break or a control character.")))?;
            headers.append(name, value);
        }
        if self.body.as_ref().is_some_and(|body| serde_json::from_slice::<IgnoredAny>(body).is_ok()) {
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
        }
        Ok(headers)
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub status_message: &'static str,
    /// By lower-case name: a string, or a list for a repeated header.
    pub headers: Map<String, Value>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body decoded if it is JSON, and otherwise its text.
    pub fn data(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| self.text().into())
    }

    /// `{status, statusMessage, data, headers}`.
    pub fn to_json(&self) -> Value {
        json!({ "status": self.status, "statusMessage": self.status_message, "data": self.data(), "headers": self.headers })
    }
}

fn address(text: &str) -> Result<Url> {
    let text = text.trim();
    let has_scheme = text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let url = if has_scheme { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
    let url = url.map_err(|error| Error::invalid(format!("The address is not valid: {error}.")))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        other => Err(Error::invalid(format!("Only http and https addresses can be fetched, not {other}."))),
    }
}

fn by_name(headers: &HeaderMap) -> Map<String, Value> {
    let entry = |name: &HeaderName| {
        let values = headers.get_all(name).iter().map(|value| Value::from(String::from_utf8_lossy(value.as_bytes())));
        let values = <[Value; 1]>::try_from(values.collect::<Vec<_>>());
        (name.to_string(), values.map_or_else(Value::Array, |[only]| only))
    };
    headers.keys().map(entry).collect()
}
