//! The tools that read and write Files, Notes and Specifications.

use patchbay_model::api::SpecStatus;
use patchbay_model::{Error, Kind, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::page::Page;
use crate::access::Access;
use crate::documents::{Opened, Seen};
use crate::nodes::SpecEdit;
use crate::to_json;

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

/// Reads a Specification, which says what to build: its Markdown `body`, its `status`, its acceptance `criteria` and
/// the `outputs` attached so far. Read it before you start the work.
#[derive(Deserialize, JsonSchema)]
pub struct SpecRead {
    /// The Specification's id or label.
    node: String,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
}

/// Updates a Specification; give only what changes. Set `in_progress` when you start and `blocked` when you are stuck,
/// and attach results as `output`. Only the human can set `done` while criteria are unproven.
#[derive(Deserialize, JsonSchema)]
pub struct SpecUpdate {
    /// The Specification's id or label.
    node: String,
    status: Option<SpecStatus>,
    /// The complete new Markdown, without the front matter, which is kept.
    body: Option<String>,
    /// A short result to attach, such as a summary, a commit or a path.
    output: Option<String>,
}

impl Call {
    fn seen<T>(&self, use_it: impl FnOnce(&mut Seen) -> T) -> T {
        self.engine.agents.with(&self.agent, |agent| use_it(&mut agent.seen))
    }

    pub(super) async fn file_read(&self, FileRead { node, offset }: FileRead) -> Result<Value> {
        let file = self.engine.open_document(&self.actor(), &node, &[Kind::File], Access::Read).await?;
        let content = file.existing().inspect_err(|_| self.seen(|seen| seen.found_missing(&file.path)))?;
        let page = Page::of(&content.text, offset);
        self.seen(|seen| seen.read(&file.path, content, page.range.clone()));
        Ok(page.put("content", json!({"path": file.path.to_string_lossy()})))
    }

    pub(super) async fn file_write(&self, FileWrite { node, content }: FileWrite) -> Result<Value> {
        let mut path = Default::default();
        let replace = |file: &Opened| {
            path = file.path.clone();
            self.seen(|seen| seen.check_replaceable(file)).map(|()| content)
        };
        let written = self.engine.edit_document(&self.actor(), &node, &[Kind::File], replace).await?;
        self.seen(|seen| seen.read(&path, &written, 0..written.text.len()));
        Ok(json!({"path": path.to_string_lossy(), "bytes": written.text.len()}))
    }

    pub(super) async fn note_read(&self, NoteRead { node, offset }: NoteRead) -> Result<Value> {
        let note = self.engine.open_document(&self.actor(), &node, &[Kind::Note], Access::Read).await?;
        Ok(Page::of(&note.existing()?.text, offset).put("text", json!({})))
    }

    pub(super) async fn note_append(&self, NoteAppend { node, text }: NoteAppend) -> Result<Value> {
        let written = self.engine.append_to_note(&self.actor(), &node, &text).await?;
        Ok(json!({"bytes": written.text.len()}))
    }

    pub(super) async fn note_replace(&self, NoteReplace { node, text }: NoteReplace) -> Result<Value> {
        let written = self.engine.edit_document(&self.actor(), &node, &[Kind::Note], |_| Ok(text)).await?;
        Ok(json!({"bytes": written.text.len()}))
    }

    pub(super) async fn spec_read(&self, SpecRead { node, offset }: SpecRead) -> Result<Value> {
        let (spec, file, body) = self.engine.read_spec(&self.actor(), &node).await?;
        self.seen(|seen| seen.read_body(&file.path, &body));
        Ok(Page::of(&body.text, offset).put("body", to_json(spec)?))
    }

    pub(super) async fn spec_update(&self, SpecUpdate { node, status, body, output }: SpecUpdate) -> Result<Value> {
        if status.is_none() && body.is_none() && output.is_none() {
            return Err(Error::invalid("There is nothing to update. Give `status`, `body` or `output`."));
        }
        self.engine.update_spec(&self.actor(), &node, SpecEdit { status, body, output }).await?;
        self.spec_read(SpecRead { node, offset: None }).await
    }
}
