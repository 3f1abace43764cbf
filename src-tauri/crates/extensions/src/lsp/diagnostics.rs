//! A file's problems, pulled from the server or pushed by it. An old report is never passed off as a new one.

use std::path::Path;
use std::time::Duration;

use async_lsp::lsp_types::request::Request;
use async_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, FullDocumentDiagnosticReport};
use patchbay_model::Result;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::session::{Session, uri};
use super::{Answer, Server, Spot};

/// A server may push the results of its quick checks first, and those of slower ones after a pause.
const PAUSE_IF_VERSIONED: Duration = Duration::from_millis(200);
const PAUSE_OTHERWISE: Duration = Duration::from_millis(600);
/// Of the caller's time, this much is kept for pulling from a server that is still at work.
const PULLING: Duration = Duration::from_secs(1);

/// The library's type writes what is absent as null, which TypeScript's server refuses.
enum Pull {}

impl Request for Pull {
    type Params = Value;
    type Result = FullDocumentDiagnosticReport;
    const METHOD: &'static str = "textDocument/diagnostic";
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub is_warning: bool,
    pub spot: Spot,
    pub message: String,
}

impl Problem {
    /// `None` for a hint.
    fn of(diagnostic: Diagnostic) -> Option<Self> {
        let severity = diagnostic.severity.unwrap_or(DiagnosticSeverity::ERROR);
        let is_warning = severity == DiagnosticSeverity::WARNING;
        let message = diagnostic.message.split_whitespace().collect::<Vec<_>>().join(" ");
        let problem = Self { is_warning, spot: diagnostic.range.start.into(), message };
        (is_warning || severity == DiagnosticSeverity::ERROR).then_some(problem)
    }
}

impl Server {
    /// For each file, errors first. `None` is one that the server did not report on by the deadline.
    pub async fn diagnostics(
        &self,
        files: &[(&Path, &str)],
        deadline: Instant,
    ) -> Result<Answer<Vec<Option<Vec<Problem>>>>> {
        let session = self.session(deadline).await?;
        let is_pulled = session.capabilities["diagnosticProvider"].is_object();
        let preparing = async {
            let mut documents = session.documents.lock().await;
            let since = documents.clock;
            session.synchronise(&mut documents, files).await?;
            if is_pulled {
                session.prompt_checks(&mut documents);
                return Ok(documents);
            }
            for (path, _) in files {
                session.prompt_report(&mut documents, path, since).await?;
            }
            Ok(documents)
        };
        let _documents = self.within(&session, deadline, preparing).await?;

        let mut found = Vec::new();
        let is_settled = match is_pulled {
            true => session.quiet(PAUSE_IF_VERSIONED, deadline - PULLING).await,
            false => {
                self.within(&session, deadline + PULLING, async { Ok(session.pushes(files, deadline).await) }).await?
            }
        };
        for (path, _) in files {
            let pulled =
                if is_pulled { Some(self.within(&session, deadline, session.pull(path)).await?) } else { None };
            let pushed = session.inbox.borrow().reports.get(*path).and_then(|report| report.items.clone());
            // Until its slower checks have run again, such a server goes on showing their old results.
            let pushed = pushed.filter(|_| is_settled || !is_pulled);
            found.push((pulled.is_some() || pushed.is_some()).then(|| {
                let mut problems: Vec<_> = pulled.into_iter().chain(pushed).flatten().filter_map(Problem::of).collect();
                problems.sort();
                problems.dedup();
                problems
            }));
        }
        Ok(Answer { found, is_settled })
    }
}

impl Session {
    /// Waits for a report on each file, and for any that follow.
    async fn pushes(&self, files: &[(&Path, &str)], deadline: Instant) -> bool {
        let mut inbox = self.inbox.subscribe();
        let reported = inbox.wait_for(|inbox| {
            files.iter().all(|(path, _)| inbox.reports.get(*path).is_some_and(|report| report.items.is_some()))
        });
        let _ = timeout_at(deadline, reported).await;
        let pause = if self.inbox.borrow().names_versions { PAUSE_IF_VERSIONED } else { PAUSE_OTHERWISE };
        self.quiet(pause, deadline).await
    }

    async fn pull(&self, path: &Path) -> Result<Vec<Diagnostic>> {
        let mut params = json!({"textDocument": {"uri": uri(path)?}});
        if let Some(identifier) = self.capabilities["diagnosticProvider"]["identifier"].as_str() {
            params["identifier"] = identifier.into();
        }
        Ok(self.ask::<Pull>(params).await?.items)
    }
}
