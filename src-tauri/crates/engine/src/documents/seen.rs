//! Remembers what an agent has read, so that it does not overwrite what it has not.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use patchbay_model::{Code, Error, Kind, NodeId, Result, SessionId};

use super::{Content, Opened};

#[derive(Default)]
pub(crate) struct Seen {
    /// The version of each text that was read, and how many bytes of it without a gap.
    texts: HashMap<Text, (String, usize)>,
    /// The files of instructions that came with a read, in each of the built-in agent's conversations.
    pub instructions: HashSet<(SessionId, PathBuf)>,
    /// The folders of the skills that it has loaded.
    pub skills: HashSet<PathBuf>,
}

#[derive(PartialEq, Eq, Hash)]
enum Text {
    File(PathBuf),
    /// A Specification without its front matter.
    Body(PathBuf),
    Note(NodeId),
}

/// A text, and what a message calls it.
pub(crate) struct Subject(Text, String);

impl Subject {
    pub fn file(real: &Path, name: &str) -> Self {
        Self(Text::File(real.to_owned()), name.to_owned())
    }
}

impl From<&Opened> for Subject {
    fn from(opened: &Opened) -> Self {
        let text = match opened.node.kind() {
            Kind::Note => Text::Note(opened.node.id.clone()),
            Kind::Specification => Text::Body(opened.path.clone()),
            _ => Text::File(opened.path.clone()),
        };
        Self(text, opened.node.to_string())
    }
}

impl Seen {
    pub fn read(&mut self, subject: impl Into<Subject>, content: &Content, range: Range<usize>) {
        let text = subject.into().0;
        let known = self.texts.get(&text).filter(|(version, _)| *version == content.version).map_or(0, |(_, end)| *end);
        self.texts
            .insert(text, (content.version.clone(), if range.start <= known { known.max(range.end) } else { known }));
    }

    pub fn wrote(&mut self, subject: impl Into<Subject>, content: &Content) {
        self.read(subject, content, 0..content.text.len());
    }

    pub fn found_missing(&mut self, subject: impl Into<Subject>) {
        self.texts.remove(&subject.into().0);
    }

    pub fn is_current(&self, subject: impl Into<Subject>, now: &Content) -> bool {
        self.texts
            .get(&subject.into().0)
            .is_some_and(|(version, end)| *version == now.version && *end == now.text.len())
    }

    /// Refuses to replace `now` on the strength of an old or partial read. Only a File must have been read at all.
    pub fn check_replaceable(&self, subject: impl Into<Subject>, now: Option<&Content>) -> Result<()> {
        let Subject(text, name) = subject.into();
        let problem = match (now, self.texts.get(&text)) {
            (None, Some(_)) => "was deleted after you read it",
            (Some(_), None) if matches!(text, Text::File(_)) => "already exists, and you have not read it",
            (Some(now), Some((version, _))) if now.version != *version => "has changed since you read it",
            (Some(now), Some((_, end))) if *end < now.text.len() => "is longer than the part that you have read",
            _ => return Ok(()),
        };
        let message = format!("{name} {problem}. Nothing was written: read it, then write again.");
        Err(Error::new(Code::Conflict, message))
    }
}
