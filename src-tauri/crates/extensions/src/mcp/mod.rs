//! A client for one MCP server, over stdio or streamable HTTP.

mod calls;
mod connection;
mod content;
mod http;

use std::sync::Arc;
use std::time::Duration;

pub use calls::Caller;
use connection::{Connector, Link};
pub use content::Reply;
use futures_util::future::BoxFuture;
pub use http::Remote;
use patchbay_model::Result;
use serde_json::Value;

use crate::supervisor::Supervisor;
use crate::{Health, Host, Spawner};

/// How long the tools are waited for after a server has said that they changed.
const RELISTING: Duration = Duration::from_secs(2);

pub enum Way {
    Stdio(Spawner),
    Http(Box<dyn Fn() -> BoxFuture<'static, Result<Remote>> + Send + Sync>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    /// The server's own name for it.
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Default, PartialEq)]
pub struct Catalogue {
    pub tools: Vec<Tool>,
    pub has_resources: bool,
}

/// It stays connected until it is stopped or dropped.
pub struct Server {
    supervisor: Supervisor<Link>,
    timeout: Duration,
    is_remote: bool,
}

impl Server {
    pub fn start(way: Way, timeout: Duration, host: Host) -> Self {
        let is_remote = matches!(way, Way::Http(_));
        let connector = Connector { way, timeout, on_change: host.on_change.clone() };
        Self { supervisor: Supervisor::start(connector, host), timeout, is_remote }
    }

    pub fn stop(&self) {
        self.supervisor.stop();
    }

    pub fn health(&self) -> Health {
        self.supervisor.health()
    }

    /// Waits until its catalogue is known, but for its start no later than `patience` after that began.
    pub async fn settle(&self, patience: Duration) {
        self.supervisor.first_try(patience).await;
        if let Some(link) = self.supervisor.latest() {
            let _ = tokio::time::timeout(RELISTING, link.up_to_date()).await;
        }
    }

    /// It outlasts a reconnection, so that the model's tools do not come and go.
    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.supervisor.latest().map(|link| link.catalogue()).unwrap_or_default()
    }
}
