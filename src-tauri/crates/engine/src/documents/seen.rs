//! Remembers what an agent has read, so that it does not overwrite what it has not.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use patchbay_model::{Code, Error, Kind, NodeId, Result};

use super::{Content, Opened};

/// The version of each text that was read, and how many bytes of it without a gap.
#[derive(Default)]
pub(crate) struct Seen(HashMap<Text, (String, usize)>);

#[derive(PartialEq, Eq, Hash)]
enum Text {
    File(PathBuf),
    /// A Specification without its front matter.
    Body(PathBuf),
    Note(NodeId),
}

impl Text {
    fn of(opened: &Opened) -> Self {
        match opened.node.kind() {
            Kind::Note => Self::Note(opened.node.id.clone()),
            Kind::Specification => Self::Body(opened.path.clone()),
            _ => Self::File(opened.path.clone()),
        }
    }
}

impl Seen {
    pub fn read(&mut self, opened: &Opened, content: &Content, range: Range<usize>) {
        let text = Text::of(opened);
        let known = self.0.get(&text).filter(|(version, _)| *version == content.version).map_or(0, |(_, end)| *end);
        self.0.insert(text, (content.version.clone(), if range.start <= known { known.max(range.end) } else { known }));
    }

    pub fn wrote(&mut self, opened: &Opened, content: &Content) {
        self.read(opened, content, 0..content.text.len());
    }

    pub fn found_missing(&mut self, opened: &Opened) {
        self.0.remove(&Text::of(opened));
    }

    pub fn is_current(&self, opened: &Opened, now: &Content) -> bool {
        self.0.get(&Text::of(opened)).is_some_and(|(version, end)| *version == now.version && *end == now.text.len())
    }

    /// Refuses to replace `now` on the strength of an old or partial read. Only a File must have been read at all.
    pub fn check_replaceable(&self, opened: &Opened, now: Option<&Content>) -> Result<()> {
        let text = Text::of(opened);
        let problem = match (now, self.0.get(&text)) {
            (None, Some(_)) => "was deleted after you read it",
            (Some(_), None) if matches!(text, Text::File(_)) => "already exists, and you have not read it",
            (Some(now), Some((version, _))) if now.version != *version => "has changed since you read it",
            (Some(now), Some((_, end))) if *end < now.text.len() => "is longer than the part that you have read",
            _ => return Ok(()),
        };
        let message = format!("{} {problem}. Nothing was written: read it, then write again.", opened.node);
        Err(Error::new(Code::Conflict, message))
    }
}
