//! The tools that reach the web.

mod addresses;
mod fetch;
mod page;
mod search;

use std::error::Error as _;
use std::time::Duration;

pub(super) use fetch::Fetch;
use patchbay_model::{Code, Error, Result, limits};
use reqwest::{RequestBuilder, Response};
pub(super) use search::Search;

use super::Use;

/// For one request, with its body.
const PATIENCE: Duration = Duration::from_secs(30);
const MAX_BODY_BYTES: usize = 5 << 20;

impl Use {
    async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let stopped = || Err(Error::new(Code::Busy, "The request was given up, since the turn was stopped."));
        self.stop.run_until_cancelled(work).await.unwrap_or_else(stopped)
    }

    async fn request(&self, request: RequestBuilder) -> Result<Response> {
        self.unless_stopped(async { request.timeout(PATIENCE).send().await.map_err(failure) }).await
    }

    async fn body_of(&self, mut response: Response) -> Result<Vec<u8>> {
        self.unless_stopped(async {
            let mut body = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(failure)? {
                body.extend_from_slice(&chunk);
                limits::check_bytes("The answer", body.len(), MAX_BODY_BYTES)?;
            }
            Ok(body)
        })
        .await
    }
}

fn failure(error: reqwest::Error) -> Error {
    let host = error.url().and_then(|url| url.host_str()).unwrap_or("the server");
    let cause = match std::iter::successors(error.source(), |&it| it.source()).last() {
        _ if error.is_timeout() => format!("it took more than {} seconds", PATIENCE.as_secs()),
        Some(cause) => cause.to_string(),
        None => "the request failed".to_owned(),
    };
    Error::internal(format_args!("get an answer from {host}"), cause)
}
