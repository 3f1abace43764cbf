//! Learns which conversation a CLI is in, so that a later launch can return to it.
//!
//! A CLI names it in an OSC 7577 report or its title, or a hook writes it to a file. Only the id is ever taken.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{Cli, Environment};

/// A hook's input holds the prompt too.
const MAX_NOTE_BYTES: u64 = 4 * 1024 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub id: String,
    /// Whether it is another node's, to be copied rather than continued.
    pub is_fork: bool,
}

/// What a CLI last told its terminal.
#[derive(Default)]
pub struct Said {
    pub title: String,
    /// The body of an OSC 7577 report.
    pub resume: String,
}

/// Hears one launch.
pub struct Witness {
    /// What OSC 7577 reports are signed with, so that text which is only shown cannot pass for one.
    pub(crate) key: String,
    pub(crate) note: PathBuf,
    pub(crate) env: Environment,
}

impl Witness {
    pub fn new(folder: &Path, env: Environment) -> Self {
        Self { key: uuid::Uuid::new_v4().simple().to_string(), note: folder.join("conversation.json"), env }
    }

    pub fn conversation(&self, cli: &Cli, said: &Said) -> Option<String> {
        let is_id = |id: &String| {
            let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
            is_plain && id.len() <= 128 && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        (cli.conversation)(self, said).filter(is_id)
    }

    pub(crate) fn reported(&self, said: &Said) -> Option<String> {
        let (body, signature) = said.resume.rsplit_once(":mac=")?;
        let digest = Sha256::digest(format!("{body}:{}", self.key));
        (digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == signature).then_some(())?;
        let argv = body.split(':').find_map(|pair| pair.strip_prefix("argv="))?;
        let mut words = argv.split(',').filter_map(|word| String::from_utf8(BASE64_STANDARD.decode(word).ok()?).ok());
        words.find(|word| word == "--session")?;
        words.next()
    }

    pub(crate) fn noted(&self, _: &Said) -> Option<String> {
        #[derive(Deserialize)]
        struct Note {
            session_id: String,
        }
        // A confined CLI can put anything in its place, and a pipe would wait for a writer.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, nix::libc::O_NOFOLLOW | nix::libc::O_NONBLOCK);
        let file = options.read(true).open(&self.note).ok()?;
        serde_json::from_reader(BufReader::new(file.take(MAX_NOTE_BYTES))).ok().map(|note: Note| note.session_id)
    }
}
