//! The one way to make an HTTP client.

use std::error::Error;

use reqwest::ClientBuilder;
use url::{Host, Url};

/// A client for `url`. This machine is never reached through a proxy.
pub fn client_for(url: &Url) -> ClientBuilder {
    let builder = reqwest::Client::builder().user_agent(concat!("patchbay/", env!("CARGO_PKG_VERSION")));
    let builder = if is_loopback(url) { builder.no_proxy() } else { builder };
    // Loading the system's certificates takes time and memory, and fails where there are none.
    if url.scheme() == "http" && is_loopback(url) { builder.tls_certs_only([]) } else { builder }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// An error and those that led to it, outermost first.
pub(crate) fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

/// The innermost error, since the outer ones say only that a request failed.
pub(crate) fn cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
