//! The handshake with a language server, and requests to it.

use std::sync::Arc;
use std::time::Duration;

use async_lsp::lsp_types::notification::{DidChangeConfiguration, Initialized, Notification};
use async_lsp::lsp_types::request::Request;
use async_lsp::lsp_types::{DidChangeConfigurationParams, InitializedParams, Url};
use async_lsp::{ErrorCode, MainLoop, ServerSocket};
use patchbay_model::{Error, Result};
use serde_json::{Value, json};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::compat::{TokioAsyncReadCompatExt, TokioAsyncWriteCompatExt};

use super::Project;
use super::documents::{Documents, look};
use super::inbox::{Inbox, router};
use crate::Spawner;
use crate::supervisor::{Attempt, Driver, Protocol};

const START_LIMIT: Duration = Duration::from_secs(90);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Connector {
    pub spawner: Spawner,
    pub project: Arc<Project>,
}

pub(super) struct Session {
    pub project: Arc<Project>,
    pub socket: ServerSocket,
    /// What the server can do.
    pub capabilities: Value,
    pub inbox: watch::Sender<Inbox>,
    /// Held for the whole of a question, so that the documents do not change under it.
    pub documents: Mutex<Documents>,
}

/// `initialize` as plain JSON, so that a capability in a newer shape than the library's types does not fail it.
enum Initialize {}

impl Request for Initialize {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = "initialize";
}

pub(super) fn uri(path: &std::path::Path) -> Result<Url> {
    Url::from_file_path(path).map_err(|()| Error::invalid(format!("{} is not an absolute path.", path.display())))
}

impl Protocol for Connector {
    type Link = Session;

    fn start_limit(&self) -> Duration {
        START_LIMIT
    }

    async fn connect(&self, attempt: &mut Attempt) -> Result<(Session, Driver)> {
        let Project { tree, definition, files } = &*self.project;
        // Before the server reads anything, so that no later change is missed.
        let stamps = look(files.clone()).await;
        let (output, input) = attempt.spawn(&self.spawner).await?;
        let (root, inbox) = (uri(tree)?, watch::channel(Inbox::new()).0);
        let folders = json!([{"uri": root, "name": tree.file_name().unwrap_or_default().to_string_lossy()}]);
        let (main_loop, socket) =
            MainLoop::new_client(|_| router(inbox.clone(), definition.settings.clone(), folders.clone()));
        // The loop panics if it outlives every socket.
        let kept = socket.clone();
        let mut driver: Driver = Box::pin(async move {
            let end = main_loop.run_buffered(output.compat(), input.compat_write()).await;
            drop(kept);
            end.err().map_or_else(|| "It stopped.".to_owned(), |error| format!("The connection failed: {error}."))
        });
        let hello = json!({
            // In a container, a server would not find this process and would exit.
            "processId": null,
            "clientInfo": {"name": "patchbay", "version": env!("CARGO_PKG_VERSION")},
            "rootUri": root,
            "workspaceFolders": folders,
            "initializationOptions": definition.initialization_options,
            "capabilities": own_capabilities(),
        });
        let mut answer = tokio::select! {
            answer = socket.request::<Initialize>(hello) => answer.map_err(|error| match error {
                async_lsp::Error::Response(error) => Error::unsupported(format!("It refused to start: {:.500}", error.message)),
                other => Error::invalid(other.to_string()),
            })?,
            cause = &mut driver => return Err(Error::invalid(cause)),
        };
        let capabilities = answer.get_mut("capabilities").map(Value::take).unwrap_or_default();
        let documents = Mutex::new(Documents::new(stamps));
        let session = Session { project: self.project.clone(), socket, capabilities, inbox, documents };
        session.tell::<Initialized>(InitializedParams {});
        let settings = if definition.settings.is_null() { json!({}) } else { definition.settings.clone() };
        session.tell::<DidChangeConfiguration>(DidChangeConfigurationParams { settings });
        Ok((session, driver))
    }
}

fn own_capabilities() -> Value {
    json!({
        "general": {"positionEncodings": ["utf-16"]},
        "window": {"workDoneProgress": true},
        "workspace": {
            "configuration": true,
            "workspaceFolders": true,
            "didChangeWatchedFiles": {"dynamicRegistration": true},
            "symbol": {},
        },
        "textDocument": {
            "synchronization": {"didSave": true},
            "publishDiagnostics": {"versionSupport": true},
            "diagnostic": {},
            "definition": {},
            "references": {},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
        "experimental": {"serverStatusNotification": true},
    })
}

impl Session {
    pub fn tell<N: Notification>(&self, params: N::Params) {
        // If the server has gone, the next request says so.
        let _ = self.socket.notify::<N>(params);
        self.inbox.send_modify(|inbox| inbox.stirred = Instant::now());
    }

    /// Asks again for as long as the server says that it has just changed its mind. The caller sets the time limit.
    pub async fn ask<R: Request<Params: Clone>>(&self, params: R::Params) -> Result<R::Result> {
        loop {
            match self.socket.request::<R>(params.clone()).await {
                Err(async_lsp::Error::Response(error))
                    if [ErrorCode::CONTENT_MODIFIED, ErrorCode::SERVER_CANCELLED].contains(&error.code) =>
                {
                    sleep(RETRY_PAUSE).await;
                }
                Err(async_lsp::Error::Response(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                    return Err(Error::unsupported("It does not answer this kind of question."));
                }
                // The supervisor is about to say why, which the caller waits for.
                Err(async_lsp::Error::ServiceStopped) => std::future::pending().await,
                answer => return answer.map_err(|error| Error::invalid(format!("{:.500}", error.to_string()))),
            }
        }
    }

    /// Waits until the server has no work in progress and has been silent for `gap`. Says whether it came to that.
    pub async fn quiet(&self, gap: Duration, deadline: Instant) -> bool {
        let mut inbox = self.inbox.subscribe();
        loop {
            let quiet_at = {
                let inbox = inbox.borrow_and_update();
                inbox.at_work.is_empty().then(|| inbox.stirred + gap)
            };
            let until = quiet_at.map_or(deadline, |at| at.min(deadline));
            if until <= Instant::now() || timeout_at(until, inbox.changed()).await.is_err() {
                return quiet_at.is_some();
            }
        }
    }
}
