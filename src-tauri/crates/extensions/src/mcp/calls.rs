//! Calls to an MCP server. One that may have reached the server is never sent again.

use std::sync::Arc;
use std::time::Duration;

use patchbay_model::{Code, Error, Result};
use rmcp::ServiceError;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientRequest, ErrorCode, PingRequest, ProgressNotificationParam,
    ReadResourceRequestParams, ServerResult,
};
use rmcp::service::PeerRequestOptions;
use serde_json::{Map, Value};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::connection::{Link, MAX_PAGES, failure, is_broken};
use super::{Reply, Server};
use crate::supervisor::Live;

/// Progress puts a call's timeout off, but not beyond this.
const LONGEST_CALL: Duration = Duration::from_secs(60 * 60);
const RECONNECTING: Duration = Duration::from_secs(15);
/// For telling a server of a cancellation, and for its answer to a ping.
const COURTESY: Duration = Duration::from_secs(2);
const MAYBE_DONE: &str = "The call may have had its effect, and was not repeated.";

pub struct Caller<'a> {
    pub stop: &'a CancellationToken,
    pub takes_images: bool,
    pub progress: &'a (dyn Fn(&str) + Sync),
}

fn stopped() -> Error {
    Error::new(Code::Conflict, "The call was cancelled.")
}

impl Server {
    async fn link(&self, caller: &Caller<'_>) -> Result<Arc<Live<Link>>> {
        let link = self.supervisor.link(Instant::now() + RECONNECTING);
        caller.stop.run_until_cancelled(link).await.ok_or_else(stopped)?
    }

    pub async fn call(&self, tool: &str, arguments: Map<String, Value>, caller: &Caller<'_>) -> Result<Reply> {
        let link = self.link(caller).await?;
        let mut progress = link.news.progress.subscribe();
        let params = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(params));
        let sending = link.peer.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut handle = match caller.stop.run_until_cancelled(sending).await.ok_or_else(stopped)? {
            Ok(handle) => handle,
            Err(error) => return Err(self.explain(&link, &error).await),
        };
        let (mut deadline, last) = (Instant::now() + self.timeout, Instant::now() + self.timeout.max(LONGEST_CALL));
        let abandoned = loop {
            tokio::select! {
                answer = &mut handle.rx => return match answer.unwrap_or(Err(ServiceError::TransportClosed)) {
                    Ok(ServerResult::CallToolResult(result)) => Ok(Reply::of_call(result, caller.takes_images)),
                    Ok(ServerResult::EmptyResult(_)) => Ok(Reply::default()),
                    Ok(_) => Err(Error::unsupported(format!("Its answer is not a tool's result. {MAYBE_DONE}"))),
                    Err(error) => Err(self.explain(&link, &error).await),
                },
                Ok(step) = progress.recv() => if step.progress_token == handle.progress_token {
                    deadline = last.min(Instant::now() + self.timeout);
                    (caller.progress)(&in_words(&step));
                },
                () = sleep_until(deadline) => {
                    break Error::new(Code::Busy, format!("It did not answer within {:?}. {MAYBE_DONE}", self.timeout));
                }
                () = caller.stop.cancelled() => break stopped(),
            }
        };
        // A server that does not listen any more cannot be told.
        let _ = timeout(COURTESY, handle.cancel(None)).await;
        Err(abandoned)
    }

    /// Reads a resource, or without `uri` lists them.
    pub async fn resources(&self, uri: Option<&str>, caller: &Caller<'_>) -> Result<Reply> {
        let link = self.link(caller).await?;
        let asking = async {
            let Some(uri) = uri else {
                let resources = link.peer.list_all_resources_with_max_pages(MAX_PAGES).await?.items;
                // Many servers have no templates, and say so with an error.
                let templates = link.peer.list_all_resource_templates_with_max_pages(MAX_PAGES).await;
                return Ok(Reply::of_listing(&resources, &templates.map(|it| it.items).unwrap_or_default()));
            };
            let read = link.peer.read_resource(ReadResourceRequestParams::new(uri)).await?;
            Ok(Reply::of_resources(read.contents, caller.takes_images))
        };
        match caller.stop.run_until_cancelled(timeout(self.timeout, asking)).await.ok_or_else(stopped)? {
            Ok(Ok(reply)) => Ok(reply),
            Ok(Err(error)) => Err(self.explain(&link, &error).await),
            Err(_) => Err(Error::new(Code::Busy, format!("It did not answer within {:?}.", self.timeout))),
        }
    }

    /// Says why a request failed, and reconnects if the connection is to blame.
    async fn explain(&self, link: &Live<Link>, error: &ServiceError) -> Error {
        let is_broken = is_broken(error);
        // A server that has forgotten the session should answer 404, but many send an ordinary error instead.
        let is_lost = if self.is_remote { !answers(link).await } else { is_broken };
        if is_lost {
            let cause = self.supervisor.lose(link).await.filter(|_| !self.is_remote).unwrap_or_else(|| failure(error));
            let cause = cause.trim_end_matches('.');
            return Error::new(Code::Busy, format!("{cause}. It is being reconnected. {MAYBE_DONE}"));
        }
        Error::invalid(if is_broken { format!("{} {MAYBE_DONE}", failure(error)) } else { failure(error) })
    }
}

async fn answers(link: &Link) -> bool {
    match timeout(COURTESY, link.peer.send_request(ClientRequest::PingRequest(PingRequest::default()))).await {
        Ok(Err(ServiceError::McpError(error))) => error.code == ErrorCode::METHOD_NOT_FOUND,
        Ok(Err(_)) => false,
        // One that is only slow may be at work on other calls.
        Ok(Ok(_)) | Err(_) => true,
    }
}

fn in_words(step: &ProgressNotificationParam) -> String {
    let count = step.total.map_or_else(|| step.progress.to_string(), |total| format!("{} of {total}", step.progress));
    step.message.as_ref().map_or_else(|| count.clone(), |message| format!("{message:.500} ({count})"))
}
