//! The way to a server over streamable HTTP.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use patchbay_model::{Error, Result};
use reqwest::header::{HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use rmcp::transport::common::client_side_sse::{BoxedSseResponse, ExponentialBackoff};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use rmcp::transport::{DynamicTransportError, StreamableHttpClientTransport};
use url::Url;

const MAX_REDIRECTS: usize = 5;
const CONNECTING: Duration = Duration::from_secs(15);

pub struct Remote {
    client: Client,
    config: StreamableHttpClientTransportConfig,
}

impl Remote {
    pub fn new(url: &str, headers: &BTreeMap<String, String>, client: impl Fn(&Url) -> ClientBuilder) -> Result<Self> {
        let url = Url::parse(url).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Error::invalid("`url` must be an address that starts with http:// or https://."))?;
        let header = |(name, value): (&String, &String)| {
            let parsed = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
            let (name, mut value) =
                parsed.ok_or_else(|| Error::invalid(format!("The header {name:?} is not valid.")))?;
            value.set_sensitive(true);
            Ok((name, value))
        };
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        config.custom_headers = headers.iter().map(header).collect::<Result<HashMap<_, _>>>()?;
        // By default a broken stream is resumed for ever, and a call on it would only end at its timeout.
        let mut resuming = ExponentialBackoff::default();
        (resuming.max_times, resuming.base_duration) = (Some(3), Duration::from_millis(250));
        config.retry_config = Arc::new(resuming);

        // The headers hold secrets, which are for this server alone.
        let origin = url.origin();
        let redirects = Policy::custom(move |hop| match hop.url().origin() == origin {
            true if hop.previous().len() <= MAX_REDIRECTS => hop.follow(),
            true => hop.error("it redirects in circles"),
            false => hop.error("it redirects to another host, so put that address in `url`"),
        });
        let client = client(&url).redirect(redirects).connect_timeout(CONNECTING).build();
        Ok(Self { client: client.map_err(|error| Error::internal("make an HTTP client", error))?, config })
    }

    pub(super) fn transport(self) -> StreamableHttpClientTransport<Correlating> {
        StreamableHttpClientTransport::with_client(Correlating(self.client), self.config)
    }
}

/// Gives an error the id of the request that it answers. Many servers leave that out when they refuse a session, and
/// the call would then wait for its timeout.
#[derive(Clone)]
pub(super) struct Correlating(Client);

type Headers = HashMap<HeaderName, HeaderValue>;
type Failure = StreamableHttpError<reqwest::Error>;

impl StreamableHttpClient for Correlating {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, Failure> {
        let id = if let JsonRpcMessage::Request(request) = &message { Some(request.id.clone()) } else { None };
        let mut response = self.0.post_message(uri, message, session, token, headers).await?;
        if let StreamableHttpPostResponse::Json(JsonRpcMessage::Error(error), _) = &mut response {
            error.id = id;
        }
        Ok(response)
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), Failure> {
        self.0.delete_session(uri, session, token, headers).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<BoxedSseResponse, Failure> {
        self.0.get_stream(uri, session, last_event, token, headers).await
    }
}

/// The cause of a transport's failure, without the address, which may hold a key.
pub(super) fn cause(error: &DynamicTransportError) -> String {
    let mut cause: &dyn std::error::Error = match error.error.downcast_ref::<Failure>() {
        Some(StreamableHttpError::AuthRequired(_) | StreamableHttpError::InsufficientScope(_)) => {
            return "It refused the credentials. Give it a token with `token_env` or `headers`.".to_owned();
        }
        Some(StreamableHttpError::Client(error)) => error,
        _ => &*error.error,
    };
    while let Some(source) = cause.source() {
        cause = source;
    }
    format!("The connection failed: {:.500}.", cause.to_string())
}
