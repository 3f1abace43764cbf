//! The text of Files, Specifications and Notes, read and written the same way whoever asks.

mod disk;
mod encoding;
mod exact;
mod keeping;
mod seen;
mod snapshot;
mod watcher;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use disk::{
    are_hard_links, at, decode, is_hard_linked, read as read_content, read_bytes, read_text, replace_file, write_file,
};
pub(crate) use encoding::Spelling;
pub(crate) use exact::open as open_exact;
use patchbay_model::api::{Document, DocumentVersion, DocumentWrite, NodeRef};
use patchbay_model::{Actor, Code, Error, Kind, Node, NodeSettings, Result};
pub(crate) use seen::{Seen, Subject};
use sha2::{Digest, Sha256};
pub(crate) use snapshot::{Snapshot, Stamp, changed_at, length_and_time};
pub(crate) use watcher::Watcher;

use crate::access::Access;
use crate::canvas::Editing;
use crate::{Engine, blocking};

const KINDS: &[Kind] = &[Kind::File, Kind::Specification, Kind::Note];

#[derive(Clone)]
pub(crate) struct Content {
    pub text: String,
    pub version: String,
    spelling: Spelling,
}

impl Content {
    pub fn of(text: String) -> Self {
        Self { version: version_of(text.as_bytes()), text, spelling: Spelling::default() }
    }

    /// Another text, to be spelt as this one is.
    pub fn with_text(&self, text: String) -> Self {
        Self { spelling: self.spelling, ..Self::of(text) }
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
        if let NodeSettings::Note { text, .. } = &node.settings {
            return Ok(Opened { content: Some(Content::of(text.clone())), path: PathBuf::new(), node });
        }
        let path = self.file_of(&node);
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
        self.edit_and_respell(actor, name, kinds, None, edit).await
    }

    /// Without `spelling`, a file keeps its own.
    async fn edit_and_respell(
        self: &Arc<Self>,
        actor: &Actor,
        name: &str,
        kinds: &[Kind],
        spelling: Option<Spelling>,
        edit: impl FnOnce(&Opened) -> Result<String>,
    ) -> Result<(Opened, Content)> {
        let editing = self.begin_editing().await?;
        let opened = self.open_document(actor, name, kinds, Access::Write).await?;
        let text = edit(&opened)?;
        let spelling = spelling.or(opened.content.as_ref().map(|old| old.spelling)).unwrap_or_default();
        let written = Content { spelling, ..Content::of(text) };
        match &opened.content {
            Some(old) if old.text == written.text && old.spelling == spelling => {}
            Some(old) if opened.node.kind() == Kind::Note => {
                self.write_note(&editing, actor, &opened.node.id, &old.text, &written.text).await?
            }
            old => self.write_content(&editing, actor, &opened.path, old.as_ref(), &written).await?,
        }
        Ok((opened, written))
    }

    /// Writes the file at a canonical path, which the actor has been found to have the right to, and accounts for it.
    pub(crate) async fn write_content(
        &self,
        editing: &Editing<'_>,
        actor: &Actor,
        file: &Path,
        old: Option<&Content>,
        new: &Content,
    ) -> Result<()> {
        let (path, content) = (file.to_owned(), new.clone());
        let in_place = self.any_sandbox(|sandbox| sandbox.is_bound(file));
        let writing = self.begin_writing(actor, file, old, &new.text).await?;
        let bytes = blocking(move || disk::write(&path, &content, in_place)).await?;
        self.file_was_written(actor, file);
        self.finish_writing(file, writing).await?;
        if *actor == Actor::Human {
            self.human_saved(editing, file, Snapshot::Bytes(bytes)).await?;
        }
        Ok(())
    }

    pub(crate) async fn documents_read(&self, NodeRef { node }: NodeRef) -> Result<Document> {
        let opened = self.open_document(&Actor::Human, node.as_str(), KINDS, Access::Read).await?;
        let Content { text, version, spelling } = opened.existing()?.clone();
        Ok(Document { content: text, version, encoding: spelling.name().map(str::to_owned) })
    }

    pub(crate) async fn documents_write(self: &Arc<Self>, write: DocumentWrite) -> Result<DocumentVersion> {
        let edit = |opened: &Opened| match opened.version() == write.version.as_deref() {
            true => Ok(write.content),
            false => Err(Error::new(Code::Conflict, format!("{} has changed since it was read.", opened.node))),
        };
        let spelling = (write.to_utf8 == Some(true)).then(Spelling::default);
        let (_, written) = self.edit_and_respell(&Actor::Human, write.node.as_str(), KINDS, spelling, edit).await?;
        Ok(DocumentVersion { version: written.version })
    }
}
