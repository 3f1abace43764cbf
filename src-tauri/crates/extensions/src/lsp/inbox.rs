//! What a language server says unasked, and the answers to what it asks.

use std::collections::{HashMap, HashSet};
use std::future::ready;
use std::ops::ControlFlow;
use std::path::PathBuf;

use async_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams};
use async_lsp::router::Router;
use async_lsp::{AnyNotification, AnyRequest, ErrorCode, ResponseError};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::Instant;

/// rust-analyzer loads a project in stages, with gaps between their progress, and says this way when all are over.
const SERVER_STATUS: &str = "experimental/serverStatus";

pub(super) struct Inbox {
    /// For the open documents only.
    pub reports: HashMap<PathBuf, Report>,
    /// Whether the server has been seen to say which version a report is about.
    pub names_versions: bool,
    /// The tokens of work in progress.
    pub at_work: HashSet<String>,
    /// When it last reported, or began or ended work, or was given something new.
    pub stirred: Instant,
}

/// What the server has pushed about the current version of a document.
pub(super) struct Report {
    pub version: i32,
    pub items: Option<Vec<Diagnostic>>,
}

impl Inbox {
    pub fn new() -> Self {
        Self { reports: HashMap::new(), names_versions: false, at_work: HashSet::new(), stirred: Instant::now() }
    }

    fn hear(&mut self, AnyNotification { method, params, .. }: AnyNotification) {
        match method.as_str() {
            "textDocument/publishDiagnostics" => {
                serde_json::from_value(params).into_iter().for_each(|it| self.take(it))
            }
            "$/progress" => match params["value"]["kind"].as_str() {
                Some("begin") => self.work(params["token"].to_string(), true),
                Some("end") => self.work(params["token"].to_string(), false),
                _ => {}
            },
            SERVER_STATUS => self.work(method, params["quiescent"] == false),
            _ => {}
        }
    }

    fn work(&mut self, token: String, goes_on: bool) {
        let has_changed = if goes_on { self.at_work.insert(token) } else { self.at_work.remove(&token) };
        if has_changed {
            self.stirred = Instant::now();
        }
    }

    fn take(&mut self, PublishDiagnosticsParams { uri, diagnostics, version }: PublishDiagnosticsParams) {
        let Some(report) = uri.to_file_path().ok().and_then(|path| self.reports.get_mut(&path)) else { return };
        self.names_versions |= version.is_some();
        if version.map_or(!self.names_versions, |version| version == report.version) {
            report.items = Some(diagnostics);
            self.stirred = Instant::now();
        }
    }
}

/// Notifications are read loosely, since one that is malformed is no reason to hang up.
pub(super) fn router(inbox: watch::Sender<Inbox>, settings: Value, folders: Value) -> Router<()> {
    let mut router = Router::new(());
    router.unhandled_notification(move |(), notification| {
        inbox.send_modify(|inbox| inbox.hear(notification));
        ControlFlow::Continue(())
    });
    router.unhandled_request(move |(), request| ready(answer(&request, &settings, &folders)));
    router
}

fn answer(request: &AnyRequest, settings: &Value, folders: &Value) -> Result<Value, ResponseError> {
    match request.method.as_str() {
        "workspace/configuration" => {
            let section = |item: &Value| {
                let keys = item["section"].as_str().unwrap_or_default().split('.').filter(|key| !key.is_empty());
                keys.fold(settings, |settings, key| &settings[key]).clone()
            };
            Ok(request.params["items"].as_array().into_iter().flatten().map(section).collect())
        }
        "workspace/workspaceFolders" => Ok(folders.clone()),
        // An edit would pass neither policy nor guardrails.
        "workspace/applyEdit" => Ok(json!({"applied": false, "failureReason": "This client only reads."})),
        "window/showDocument" => Ok(json!({"success": false})),
        "client/registerCapability"
        | "client/unregisterCapability"
        | "window/showMessageRequest"
        | "window/workDoneProgress/create" => Ok(Value::Null),
        method if method.ends_with("/refresh") => Ok(Value::Null),
        method => Err(ResponseError::new(ErrorCode::METHOD_NOT_FOUND, format!("There is no method {method}."))),
    }
}
