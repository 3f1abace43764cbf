//! Reads and writes a file's exact text for an ACP agent, whose own tools do the rest.

use patchbay_guard::FileUse;
use patchbay_model::api::Part;
use patchbay_model::{Result, limits};

use super::changes::{Draft, Plan};
use super::read::missing;
use crate::blocking;
use crate::builtin::tools::Use;
use crate::documents::read_content;

struct Replacing {
    path: String,
    text: String,
    allowed: Vec<Part>,
}

impl Plan for Replacing {
    const TOOL: &str = "write";
    const USAGE: FileUse = FileUse::Write;
    const IS_DIAGNOSED: bool = false;

    fn paths(&self) -> Vec<&str> {
        vec![&self.path]
    }

    fn allowed(&self) -> &[Part] {
        &self.allowed
    }

    fn apply(&self, drafts: &mut [Draft], _: &[usize]) -> Result<String> {
        drafts[0].set_text(self.text.clone());
        Ok(String::new())
    }
}

impl Use {
    /// `allowed` is what the human has answered for already.
    pub(crate) async fn read_whole(&self, path: &str, allowed: Vec<Part>) -> Result<String> {
        let (_, place) = self.permit_reading_with("read", path, path, allowed).await?;
        blocking(move || read_content(&place.real)?.map(|content| content.text).ok_or_else(|| missing(&place))).await
    }

    pub(crate) async fn write_whole(&self, path: String, text: String, allowed: Vec<Part>) -> Result<()> {
        limits::check_bytes("The text", text.len(), limits::EDITABLE_FILE_BYTES)?;
        self.change_files(Replacing { path, text, allowed }).await.map(drop)
    }
}
