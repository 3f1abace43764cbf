//! The text of Files, Specifications and Notes, read and written the same way whoever asks.

mod disk;
mod exact;
mod seen;
mod snapshot;
mod watcher;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use disk::{is_hard_linked, replace_file, write_file};
use patchbay_model::api::{Document, DocumentVersion, DocumentWrite, NodeRef};
use patchbay_model::{Actor, Change, Code, Error, Kind, Node, NodeSettings, NodeUpdate, Result};
pub(crate) use seen::Seen;
use sha2::{Digest, Sha256};
pub(crate) use snapshot::{Snapshot, Stamp};
pub(crate) use watcher::Watcher;

use crate::access::Access;
use crate::{Engine, blocking};

const KINDS: &[Kind] = &[Kind::File, Kind::Specification, Kind::Note];

#[derive(Clone)]
pub(crate) struct Content {
    pub text: String,
    pub version: String,
    /// A byte order mark is not part of the text, and is written back as it was found.
    has_bom: bool,
}

impl Content {
    pub fn of(text: String) -> Self {
        Self { version: version_of(text.as_bytes()), text, has_bom: false }
    }
}

/// A short name for exactly these bytes.
pub(crate) fn version_of(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A document as it is now.
pub(crate) struct Opened {
    pub node: Node,
    /// The canonical path. A Note has none, and this is empty.
    pub path: PathBuf,
    /// `None` if the file does not exist.
    pub content: Option<Content>,
}

impl Opened {
    pub fn existing(&self) -> Result<&Content> {
        self.content.as_ref().ok_or_else(|| {
            Error::not_found(format!(
                "{} does not exist. It was moved or deleted, or is yet to be made.",
                self.path.display()
            ))
        })
    }

    pub fn version(&self) -> Option<&str> {
        self.content.as_ref().map(|content| content.version.as_str())
    }
}

impl Engine {
    pub(crate) async fn open_document(
        &self,
        actor: &Actor,
        name: &str,
        kinds: &[Kind],
        access: Access,
    ) -> Result<Opened> {
        let node = self.access(actor, name, kinds, access)?;
        if let NodeSettings::Note { text } = &node.settings {
            return Ok(Opened { content: Some(Content::of(text.clone())), path: PathBuf::new(), node });
        }
        let path = self.resolve(node.settings.document_path().unwrap_or_default());
        if *actor != Actor::Human {
            self.check_links(&node, &path, access)?;
        }
        blocking(move || Ok(Opened { content: disk::read(&path)?, node, path })).await
    }

    /// Replaces a document with what `edit` makes of it. No other edit, and no change of guardrail, comes in between.
    ///
    /// Returns the document as it was, and what it holds now.
    pub(crate) async fn edit_document(
        self: &Arc<Self>,
        actor: &Actor,
        name: &str,
        kinds: &[Kind],
        edit: impl FnOnce(&Opened) -> Result<String>,
    ) -> Result<(Opened, Content)> {
        let editing = self.begin_editing().await?;
        let opened = self.open_document(actor, name, kinds, Access::Write).await?;
        let text = edit(&opened)?;
        let written = match &opened.content {
            Some(content) if content.text == text => content.clone(),
            _ if opened.node.kind() == Kind::Note => {
                let update = NodeUpdate::setting(opened.node.id.clone(), "text", text.as_str());
                self.apply_while(&editing, vec![Change::UpdateNode(update)]).await.map(|_| Content::of(text))?
            }
            old => {
                let (path, has_bom) = (opened.path.clone(), old.as_ref().is_some_and(|old| old.has_bom));
                let in_place = self.any_sandbox(|sandbox| sandbox.is_bound(&path));
                let written = blocking(move || disk::write(&path, text, has_bom, in_place)).await?;
                if *actor == Actor::Human {
                    self.human_saved(&editing, &opened.path, Snapshot::Bytes(written.on_disk())).await?;
                }
                written
            }
        };
        Ok((opened, written))
    }

    pub(crate) async fn documents_read(&self, NodeRef { node }: NodeRef) -> Result<Document> {
        let opened = self.open_document(&Actor::Human, node.as_str(), KINDS, Access::Read).await?;
        let Content { text, version, .. } = opened.existing()?.clone();
        Ok(Document { content: text, version })
    }

    pub(crate) async fn documents_write(self: &Arc<Self>, write: DocumentWrite) -> Result<DocumentVersion> {
        let edit = |opened: &Opened| match opened.version() == write.version.as_deref() {
            true => Ok(write.content),
            false => Err(Error::new(Code::Conflict, format!("{} has changed since it was read.", opened.node))),
        };
        let (_, written) = self.edit_document(&Actor::Human, write.node.as_str(), KINDS, edit).await?;
        Ok(DocumentVersion { version: written.version })
    }
}
