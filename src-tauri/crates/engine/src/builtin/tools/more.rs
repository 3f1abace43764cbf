//! Cuts long output to its head and tail, and pages through the rest.

use patchbay_model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};
use crate::tools::page::Page;

/// For the line that says how to go on.
const NOTE_BYTES: usize = 200;

/// Reads on in the output of an earlier call that was cut or cleared.
#[derive(Deserialize, JsonSchema)]
pub struct More {
    call: String,
    offset: Option<usize>,
}

fn naming(call: &str) -> String {
    format!("`more`, `call`: {call:?}, ")
}

/// `None` if it fits.
pub(in crate::builtin) fn cut_for_model(text: &str, room: usize, call: &str) -> Option<String> {
    Some(Page::within(text, None, room, &naming(call))).filter(|page| page.next.is_some()).map(|page| page.text)
}

impl Use {
    pub(super) async fn more(&self, More { call, offset }: More) -> Result<Output> {
        let missing = || Error::invalid(format!("You made no call {call:?}."));
        let whole = self.engine.store.call_output(&self.session, &call).await?.ok_or_else(missing)?;
        let Page { mut text, range, .. } = Page::within(&whole, offset.or(Some(0)), self.room - NOTE_BYTES, "");
        // A page of the most lines that are allowed has none left for the note.
        let last_line = text.trim_end_matches('\n').rfind('\n').filter(|_| range.end < whole.len());
        text.truncate(last_line.map_or(text.len(), |at| at + 1));
        let next = range.start + text.len();
        if next < whole.len() {
            text += &format!("[Read on with {}`offset`: {next}.]", naming(&call));
        }
        Ok(text.into())
    }
}
