//! The tools that read and write Files and Notes.

use patchbay_model::{Kind, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::page::Page;
use crate::access::Access;
use crate::documents::{Content, Opened, Seen};

/// Reads a File in your reach, as it is on disk now. Read a File before you write it.
#[derive(Deserialize, JsonSchema)]
pub struct FileRead {
    /// The File's id or label.
    node: String,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
}

/// Replaces the whole of a File, or creates it. It fails with `conflict` unless you have read the version on disk, so
/// that nobody's change is lost: read it again, redo your edit, and retry.
#[derive(Deserialize, JsonSchema)]
pub struct FileWrite {
    /// The File's id or label.
    node: String,
    /// The complete new text.
    content: String,
}

/// Reads a Note: informal Markdown on the canvas, where the human and agents leave context for each other.
#[derive(Deserialize, JsonSchema)]
pub struct NoteRead {
    /// The Note's id or label.
    node: String,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
}

/// Adds a paragraph to the end of a Note. Use it for findings and progress: it keeps what others wrote.
#[derive(Deserialize, JsonSchema)]
pub struct NoteAppend {
    /// The Note's id or label.
    node: String,
    /// Markdown.
    text: String,
}

/// Replaces all of a Note, including what others wrote. Use it only to rewrite or tidy one that you have just read;
/// otherwise use `note_append`.
#[derive(Deserialize, JsonSchema)]
pub struct NoteReplace {
    /// The Note's id or label.
    node: String,
    /// The complete new Markdown.
    text: String,
}

impl Call {
    fn seen<T>(&self, use_it: impl FnOnce(&mut Seen) -> T) -> T {
        self.engine.seen_by(&self.agent, use_it)
    }

    /// A page of the text, noted as read.
    pub(super) fn page(&self, opened: &Opened, content: &Content, offset: Option<usize>) -> Page {
        let page = Page::of(&content.text, offset);
        self.seen(|seen| seen.read(opened, content, page.range.clone()));
        page
    }

    async fn read(&self, kind: Kind, node: &str, offset: Option<usize>) -> Result<Page> {
        let opened = self.engine.open_document(&self.actor(), node, &[kind], Access::Read).await?;
        let content = opened.existing().inspect_err(|_| self.seen(|seen| seen.found_missing(&opened)))?;
        Ok(self.page(&opened, content, offset))
    }

    async fn replace(&self, kind: Kind, node: &str, text: String) -> Result<Value> {
        let checked = |old: &Opened| self.seen(|seen| seen.check_replaceable(old, old.content.as_ref())).map(|()| text);
        let (opened, written) = self.engine.edit_document(&self.actor(), node, &[kind], checked).await?;
        self.seen(|seen| seen.wrote(&opened, &written));
        Ok(json!({"bytes": written.text.len()}))
    }

    pub(super) async fn file_read(&self, FileRead { node, offset }: FileRead) -> Result<Value> {
        Ok(self.read(Kind::File, &node, offset).await?.put("content", json!({})))
    }

    pub(super) async fn file_write(&self, FileWrite { node, content }: FileWrite) -> Result<Value> {
        self.replace(Kind::File, &node, content).await
    }

    pub(super) async fn note_read(&self, NoteRead { node, offset }: NoteRead) -> Result<Value> {
        Ok(self.read(Kind::Note, &node, offset).await?.put("text", json!({})))
    }

    pub(super) async fn note_append(&self, NoteAppend { node, text }: NoteAppend) -> Result<Value> {
        let (before, written) = self.engine.append_to_note(&self.actor(), &node, &text).await?;
        if self.seen(|seen| before.content.as_ref().is_some_and(|old| seen.is_current(&before, old))) {
            self.seen(|seen| seen.wrote(&before, &written));
        }
        Ok(json!({"bytes": written.text.len()}))
    }

    pub(super) async fn note_replace(&self, NoteReplace { node, text }: NoteReplace) -> Result<Value> {
        self.replace(Kind::Note, &node, text).await
    }
}
