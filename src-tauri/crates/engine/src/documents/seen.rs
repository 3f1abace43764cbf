//! Remembers what an agent has read, so that it never overwrites what it has not.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use patchbay_model::{Code, Error, Result};

use super::{Content, Opened, version_of};

#[derive(Default)]
pub(crate) struct Seen {
    /// By canonical path: the version, and how many bytes of it were read without a gap.
    files: HashMap<PathBuf, (String, usize)>,
    /// The version of each Specification's body.
    bodies: HashMap<PathBuf, String>,
}

impl Seen {
    pub fn read(&mut self, path: &Path, content: &Content, range: Range<usize>) {
        let known = self.files.get(path).filter(|(version, _)| *version == content.version).map_or(0, |(_, end)| *end);
        let end = if range.start <= known { known.max(range.end) } else { known };
        self.files.insert(path.to_owned(), (content.version.clone(), end));
    }

    pub fn found_missing(&mut self, path: &Path) {
        self.files.remove(path);
    }

    pub fn check_replaceable(&self, opened: &Opened) -> Result<()> {
        let problem = match (&opened.content, self.files.get(&opened.path)) {
            (None, None) => return Ok(()),
            (None, Some(_)) => "was deleted after you read it",
            (Some(_), None) => "already exists, and you have not read it",
            (Some(now), Some((version, _))) if now.version != *version => "has changed since you read it",
            (Some(now), Some((_, end))) if *end < now.text.len() => "is longer than the part that you have read",
            (Some(_), Some(_)) => return Ok(()),
        };
        let message = format!("{} {problem}. Nothing was written: call `file_read`, then write again.", opened.node);
        Err(Error::new(Code::Conflict, message))
    }

    pub fn read_body(&mut self, path: &Path, body: &Content) {
        self.bodies.insert(path.to_owned(), body.version.clone());
    }

    /// Refuses a new body that was written from an outdated one.
    pub fn replace_body(&mut self, opened: &Opened, old: &str, new: &str) -> Result<()> {
        if old == new {
            return Ok(());
        }
        if self.bodies.get(&opened.path).is_some_and(|version| *version != version_of(old.as_bytes())) {
            let message = format!("{} has changed since you read it. Call `spec_read`, then try again.", opened.node);
            return Err(Error::new(Code::Conflict, message));
        }
        self.bodies.insert(opened.path.clone(), version_of(new.as_bytes()));
        Ok(())
    }
}
