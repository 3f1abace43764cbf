//! The handshake with an MCP server, and what it says unasked.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::ExtensionStatus;
use patchbay_model::{Code, Error, Result};
use rmcp::model::{ClientConfig, Implementation, ProgressNotificationParam, ProtocolVersion};
use rmcp::service::{ClientInitializeError, NotificationContext};
use rmcp::{ClientHandler, Peer, RoleClient, ServiceError, ServiceExt};
use tokio::sync::{broadcast, watch};
use tokio::time::{sleep, timeout};

use super::{Catalogue, Tool, Way, http};
use crate::supervisor::{Attempt, Driver, Protocol};
use crate::tool::offered_schema;

pub(super) const MAX_PAGES: usize = 100;
const MAX_DESCRIPTION: usize = 2000;
/// A short timeout is meant for calls, and `npx` may first have to download the server.
const LEAST_START_LIMIT: Duration = Duration::from_secs(60);
/// Keeps a server that announces a change with every listing from taking a core.
const BETWEEN_LISTINGS: Duration = Duration::from_millis(100);

pub(super) struct Connector {
    pub way: Way,
    pub timeout: Duration,
    pub on_change: Arc<dyn Fn(ExtensionStatus) + Send + Sync>,
}

pub(super) struct Link {
    pub peer: Peer<RoleClient>,
    pub news: News,
    catalogue: Arc<Mutex<Arc<Catalogue>>>,
    /// How many of the announced changes the catalogue has caught up with.
    listed: watch::Receiver<u64>,
}

impl Link {
    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.catalogue.lock().clone()
    }

    pub async fn up_to_date(&self) {
        let announced = *self.news.changes.borrow();
        // It fails when the connection has ended, and then there is nothing to wait for.
        let _ = self.listed.clone().wait_for(|listed| *listed >= announced).await;
    }
}

#[derive(Clone)]
pub(super) struct News {
    pub progress: broadcast::Sender<ProgressNotificationParam>,
    changes: watch::Sender<u64>,
}

impl ClientHandler for News {
    fn get_info(&self) -> ClientConfig {
        let mut config =
            ClientConfig::new(Default::default(), Implementation::new("patchbay", env!("CARGO_PKG_VERSION")));
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        config
    }

    async fn on_progress(&self, progress: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        // The call may be over.
        let _ = self.progress.send(progress);
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changes.send_modify(|count| *count += 1);
    }
}

impl Protocol for Connector {
    type Link = Link;

    fn start_limit(&self) -> Duration {
        self.timeout.max(LEAST_START_LIMIT)
    }

    async fn connect(&self, attempt: &mut Attempt) -> Result<(Link, Driver)> {
        let news = News { progress: broadcast::channel(64).0, changes: watch::channel(0).0 };
        let mut changes = news.changes.subscribe();
        let service = match &self.way {
            Way::Stdio(spawner) => news.clone().serve(attempt.spawn(spawner).await?).await,
            Way::Http(remote) => news.clone().serve(remote().await?.transport()).await,
        };
        let service = service.map_err(refusal)?;
        let peer = service.peer().clone();
        let (caught_up, listed) = watch::channel(*changes.borrow_and_update());
        let first = list(&peer).await.map_err(|error| {
            let code = if is_broken(&error) { Code::Invalid } else { Code::Unsupported };
            Error::new(code, failure(&error)).within("Listing its tools")
        })?;
        let catalogue = Arc::new(Mutex::new(Arc::new(first)));
        let link = Link { peer: peer.clone(), news, catalogue: catalogue.clone(), listed };

        let (limit, on_change) = (self.timeout, self.on_change.clone());
        let relisting = async move {
            while changes.changed().await.is_ok() {
                let announced = *changes.borrow_and_update();
                match timeout(limit, list(&peer)).await {
                    Ok(Ok(next)) if **catalogue.lock() == next => {}
                    Ok(Ok(next)) => {
                        *catalogue.lock() = Arc::new(next);
                        on_change(ExtensionStatus::Ready);
                    }
                    Ok(Err(_)) | Err(_) => tracing::warn!("an MCP server did not list its tools, so the old ones stay"),
                }
                caught_up.send_replace(announced);
                sleep(BETWEEN_LISTINGS).await;
            }
        };
        let driver = async move {
            tokio::select! {
                _ = service.waiting() => {}
                () = relisting => {}
            }
            failure(&ServiceError::TransportClosed)
        };
        Ok((link, Box::pin(driver)))
    }
}

async fn list(peer: &Peer<RoleClient>) -> Result<Catalogue, ServiceError> {
    let offers = peer.peer_info().map(|it| it.capabilities.clone()).unwrap_or_default();
    let listed = match offers.tools {
        Some(_) => peer.list_all_tools_with_max_pages(MAX_PAGES).await?.items,
        None => Vec::new(),
    };
    let mut seen = HashSet::new();
    let tools = listed.into_iter().filter(|tool| seen.insert(tool.name.clone())).map(|tool| Tool {
        description: tool
            .description
            .as_deref()
            .or(tool.title.as_deref())
            .unwrap_or(&tool.name)
            .trim()
            .chars()
            .take(MAX_DESCRIPTION)
            .collect(),
        schema: offered_schema(&tool.input_schema),
        name: tool.name.into_owned(),
    });
    Ok(Catalogue { tools: tools.collect(), has_resources: offers.resources.is_some() })
}

fn refusal(error: ClientInitializeError) -> Error {
    match error {
        ClientInitializeError::TransportError { error, .. } => Error::invalid(http::cause(&error)),
        ClientInitializeError::ConnectionClosed(_) => Error::invalid("It closed the connection before the handshake."),
        ClientInitializeError::JsonRpcError(error) => {
            Error::unsupported(format!("It refused the handshake: {:.500}", error.message))
        }
        other => Error::unsupported(format!("The handshake failed: {:.500}", other.to_string())),
    }
}

pub(super) fn is_broken(error: &ServiceError) -> bool {
    matches!(error, ServiceError::TransportClosed | ServiceError::TransportSend(_))
}

pub(super) fn failure(error: &ServiceError) -> String {
    match error {
        ServiceError::McpError(error) => format!("{:.2000}", error.message),
        ServiceError::TransportSend(error) => http::cause(error),
        ServiceError::TransportClosed => "It closed the connection.".to_owned(),
        ServiceError::ListPaginationExceeded { max_pages } => {
            format!("The list had not ended after {max_pages} pages.")
        }
        ServiceError::ResponseTooLarge { max_line_length } => format!("Its answer is over {max_line_length} bytes."),
        other => format!("{:.500}", other.to_string()),
    }
}
