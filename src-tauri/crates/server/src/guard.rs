//! Who gets in. Any web page and any local process can reach a loopback port, so reaching it proves nothing.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use patchbay_model::{Code, Error, limits};
use tokio_util::sync::CancellationToken;

use crate::App;
use crate::failure::Failure;

/// An oversized body is read on and dropped up to here, because a client that is cut off never sees the reason.
const DRAIN_BYTES: usize = 16 * limits::REQUEST_BYTES;

pub fn header<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Stops DNS rebinding, by the `Host`, and other sites' scripts, by the `Origin`. Any port passes, so tunnels work.
pub async fn loopback_only(request: Request, next: Next) -> Result<Response, Failure> {
    let host = header(request.headers(), &HOST).unwrap_or_default();
    if !is_loopback(host) {
        return Err(Error::new(Code::Denied, "The Host must be a loopback name: localhost, 127.0.0.1 or [::1].").into());
    }
    if let Some(origin) = header(request.headers(), &ORIGIN)
        && !origin.strip_prefix("http://").is_some_and(|origin| origin.eq_ignore_ascii_case(host))
    {
        return Err(Error::new(Code::Denied, "The Origin differs from the Host: other pages may not call this.").into());
    }
    Ok(next.run(request).await)
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host();
    let is_plain = host == name || authority.port().is_some_and(|port| host == format!("{name}:{port}"));
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    is_plain && (name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback()))
}

fn bearer(request: &Request) -> &str {
    let credentials = header(request.headers(), &AUTHORIZATION).and_then(|value| value.split_once(' '));
    credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, token)| token.trim())
}

pub fn check_human(app: &App, token: &str) -> Result<(), Error> {
    match app.token.matches(token) {
        true => Ok(()),
        false => Err(Error::new(Code::Unauthorized, "This needs the token that `patchbay serve --json` printed.")),
    }
}

pub async fn human_only(State(app): State<Arc<App>>, request: Request, next: Next) -> Result<Response, Failure> {
    check_human(&app, bearer(&request))?;
    Ok(next.run(request).await)
}

/// Finds the agent by its token on every request, so a removed agent is shut out at once.
pub async fn agents_only(State(app): State<Arc<App>>, request: Request, next: Next) -> Result<Response, Failure> {
    let agent = app.engine.authenticate_agent(bearer(&request)).ok_or_else(|| {
        Error::new(
            Code::Unauthorized,
            "This needs an agent's token. Copy a fresh one from its node: they end with the app.",
        )
    })?;
    let (mut parts, body) = request.into_parts();
    parts.extensions.insert(agent);
    let body = read_body(body).await?;
    if !body.is_empty() {
        parse_json::<serde::de::IgnoredAny>(&body)?;
    }
    // MCP does not count a dropped connection as a cancellation, but nobody is left to want the command run.
    let hung_up = CancellationToken::new();
    parts.extensions.insert(hung_up.clone());
    let connected = hung_up.drop_guard();
    let response = next.run(Request::from_parts(parts, body.into())).await;
    Ok(response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _connected = &connected;
        }))
    }))
}

pub async fn read_body(body: Body) -> Result<Bytes, Error> {
    let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while length <= DRAIN_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|error| Error::invalid(format!("The request body could not be read: {error}")))?;
        length += chunk.len();
        if length <= limits::REQUEST_BYTES {
            bytes.extend_from_slice(&chunk);
        }
    }
    limits::check_bytes("The request body", length, limits::REQUEST_BYTES).map(|()| bytes.into())
}

pub fn parse_json<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| Error::invalid(format!("The body is not valid JSON: {error}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_are_hosts() {
        for host in ["localhost", "LOCALHOST:1", "127.0.0.1:8080", "127.9.9.9", "[::1]:9"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["", "a.test", "localhost.a.test", "127.0.0.1.a.test", "a.test@localhost", "0.0.0.0", "localhost:x"]
        {
            assert!(!is_loopback(host), "{host}");
        }
    }
}
