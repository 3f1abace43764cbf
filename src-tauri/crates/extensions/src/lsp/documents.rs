//! Keeps a language server's view of the files the same as the disk, whoever changed that.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_lsp::lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
};
use async_lsp::lsp_types::request::Request;
use async_lsp::lsp_types::*;
use patchbay_model::Result;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::inbox::Report;
use super::known::language_of;
use super::session::{Session, uri};
use super::{Files, Stamp};

/// Each open document is checked again after every change, so the ones used longest ago are closed.
const MAX_OPEN: usize = 24;

pub(super) struct Documents {
    /// The one used last is last.
    open: Vec<Document>,
    stamps: HashMap<PathBuf, Stamp>,
    /// Rises with everything that the server is told of. A document's version is this when it was last sent.
    pub clock: i32,
    /// When something on disk was last found changed.
    changed: i32,
    /// The last of those changes that the slower checks were prompted for.
    checked: i32,
}

struct Document {
    path: PathBuf,
    uri: Url,
    text: String,
    version: i32,
}

/// A server must refuse an unknown `$/` request, and does so only after all that it was sent before.
enum Barrier {}

impl Request for Barrier {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = "$/patchbay/barrier";
}

impl Documents {
    pub fn new(stamps: HashMap<PathBuf, Stamp>) -> Self {
        Self { open: Vec::new(), stamps, clock: 0, changed: 0, checked: 0 }
    }

    fn tick(&mut self) -> i32 {
        self.clock += 1;
        self.clock
    }
}

pub(super) async fn look(files: Arc<dyn Files>) -> HashMap<PathBuf, Stamp> {
    spawn_blocking(move || files.stamps()).await.unwrap_or_default()
}

impl Session {
    /// Tells the server of every change on disk, and has it open `wanted`, whose texts were just read.
    pub async fn synchronise(&self, documents: &mut Documents, wanted: &[(&Path, &str)]) -> Result<()> {
        let files = self.project.files.clone();
        let stamps = look(files.clone()).await;
        let others =
            documents.open.iter().map(|it| it.path.clone()).filter(|path| wanted.iter().all(|it| it.0 != path));
        let others: Vec<_> = others.collect();
        let read = move || others.into_iter().map(|path| (files.read(&path), path)).collect::<Vec<_>>();
        let others = spawn_blocking(read).await.unwrap_or_default();

        self.announce(documents, stamps);
        for (text, path) in others {
            match text {
                Some(text) => self.update(documents, &path, &text),
                None => self.close(documents, &path),
            }
        }
        for (path, text) in wanted {
            self.update(documents, path, text);
        }
        for (path, text) in wanted {
            match documents.open.iter().position(|it| it.path == *path) {
                Some(at) => documents.open[at..].rotate_left(1),
                None => self.open(documents, path, text)?,
            }
        }
        while documents.open.len() > MAX_OPEN.max(wanted.len()) {
            let oldest = documents.open[0].path.clone();
            self.close(documents, &oldest);
        }
        Ok(())
    }

    /// Makes a server that pushes diagnostics report on a document afresh, unless its last report must still hold.
    ///
    /// Many stay silent when the result is the same as before, which cannot be told from being slow. All report on a
    /// document that has just been opened.
    pub async fn prompt_report(&self, documents: &mut Documents, path: &Path, since: i32) -> Result<()> {
        let Some(document) = documents.open.iter().find(|it| it.path == path) else { return Ok(()) };
        let (names_versions, has_report) = {
            let inbox = self.inbox.borrow();
            (inbox.names_versions, inbox.reports.get(path).is_some_and(|it| it.items.is_some()))
        };
        let (is_current, is_new) = (document.version >= documents.changed, document.version > since);
        let was_just_opened = is_new && document.version > documents.changed;
        if is_current && (was_just_opened || if is_new { names_versions } else { has_report }) {
            return Ok(());
        }
        let text = document.text.clone();
        self.close(documents, path);
        // Closing clears the diagnostics, and that must not be taken for the new report.
        let _ = self.socket.request::<Barrier>(json!({})).await;
        self.open(documents, path, &text)
    }

    /// A server that is pulled from may push the results of slower checks too, which it runs only on a save.
    pub fn prompt_checks(&self, documents: &mut Documents) {
        let is_due = std::mem::replace(&mut documents.checked, documents.changed) < documents.changed;
        if let Some(document) = documents.open.last().filter(|it| is_due && it.version < documents.changed) {
            self.saved(&document.uri, &document.text);
        }
    }

    fn announce(&self, documents: &mut Documents, stamps: HashMap<PathBuf, Stamp>) {
        let before = std::mem::replace(&mut documents.stamps, stamps);
        let gone =
            before.keys().filter(|it| !documents.stamps.contains_key(*it)).map(|it| (it, FileChangeType::DELETED));
        let touched = documents.stamps.iter().filter_map(|(path, stamp)| match before.get(path) {
            None => Some((path, FileChangeType::CREATED)),
            Some(old) => (old != stamp).then_some((path, FileChangeType::CHANGED)),
        });
        let changes: Vec<_> =
            gone.chain(touched).filter_map(|(path, how)| Some(FileEvent::new(uri(path).ok()?, how))).collect();
        if !changes.is_empty() {
            documents.changed = documents.tick();
            self.tell::<DidChangeWatchedFiles>(DidChangeWatchedFilesParams { changes });
        }
    }

    fn expect_report(&self, path: &Path, version: i32) {
        self.inbox.send_modify(|inbox| drop(inbox.reports.insert(path.to_owned(), Report { version, items: None })));
    }

    fn open(&self, documents: &mut Documents, path: &Path, text: &str) -> Result<()> {
        let (uri, version, text) = (uri(path)?, documents.tick(), text.to_owned());
        let extension = super::extension_of(path).unwrap_or_default();
        let language = self.project.definition.language_id.as_deref().unwrap_or(language_of(&extension));
        self.expect_report(path, version);
        let text_document = TextDocumentItem::new(uri.clone(), language.to_owned(), version, text.clone());
        self.tell::<DidOpenTextDocument>(DidOpenTextDocumentParams { text_document });
        self.saved(&uri, &text);
        documents.open.push(Document { path: path.to_owned(), uri, text, version });
        Ok(())
    }

    fn update(&self, documents: &mut Documents, path: &Path, text: &str) {
        let Some(at) = documents.open.iter().position(|it| it.path == path && it.text != text) else { return };
        documents.changed = documents.tick();
        let document = &mut documents.open[at];
        (document.text, document.version) = (text.to_owned(), documents.changed);
        self.expect_report(path, document.version);
        self.tell::<DidChangeTextDocument>(DidChangeTextDocumentParams {
            text_document: VersionedTextDocumentIdentifier::new(document.uri.clone(), document.version),
            content_changes: vec![TextDocumentContentChangeEvent {
                range: None,
                range_length: None,
                text: text.to_owned(),
            }],
        });
        self.saved(&document.uri, text);
    }

    /// Some servers run their slower checks only on a save.
    fn saved(&self, uri: &Url, text: &str) {
        let wish = &self.capabilities["textDocumentSync"]["save"];
        if *wish == true || wish.is_object() {
            let text = (wish["includeText"] == true).then(|| text.to_owned());
            self.tell::<DidSaveTextDocument>(DidSaveTextDocumentParams {
                text_document: TextDocumentIdentifier::new(uri.clone()),
                text,
            });
        }
    }

    fn close(&self, documents: &mut Documents, path: &Path) {
        for Document { uri, .. } in documents.open.extract_if(.., |it| it.path == path) {
            self.inbox.send_modify(|inbox| drop(inbox.reports.remove(path)));
            self.tell::<DidCloseTextDocument>(DidCloseTextDocumentParams {
                text_document: TextDocumentIdentifier::new(uri),
            });
        }
    }
}
