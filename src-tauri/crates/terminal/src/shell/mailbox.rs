//! The private folder through which commands reach a local shell. They are never typed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub struct Mailbox(PathBuf);

impl Mailbox {
    pub fn open(folder: PathBuf) -> Self {
        let mailbox = Self(folder);
        mailbox.withdraw();
        mailbox
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.file(name))
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    /// Always a new file: a confined shell can write here, and could leave a link to a file that it cannot.
    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        self.remove(name)?;
        File::create_new(self.file(name))?.write_all(text.as_bytes())
    }

    /// Puts a command on offer. Whoever creates `claim` first, the shell or `withdraw`, settles whether it runs.
    pub fn offer(&self, offer: &str) -> io::Result<()> {
        self.write("offer", offer)?;
        self.remove("claim")
    }

    /// Makes sure that the offer never runs. False if the shell has already taken it.
    pub fn withdraw(&self) -> bool {
        !File::create_new(self.file("claim")).is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
    }

    /// Removes an offer that has been read or refused, so that nothing can run it again.
    pub fn clear(&self) {
        if let Err(error) = self.remove("offer") {
            tracing::warn!(%error, "an old offer could not be removed");
        }
    }

    /// Has a shell that is yet to start also write its marks since the last prompt to a file, for when nobody is reading.
    pub fn keep_marks(&self) -> io::Result<()> {
        self.write("marks", "")
    }

    /// Each is `serial;mark`.
    pub fn kept_marks(&self) -> Vec<String> {
        let bytes = fs::read(self.file("marks")).unwrap_or_default();
        String::from_utf8_lossy(&bytes)
            .split_inclusive('\n')
            .filter_map(|it| it.strip_suffix('\n'))
            .map(Into::into)
            .collect()
    }

    /// Has a shell that keeps its marks print this before it runs the next offer.
    pub fn preface(&self, text: &str) -> io::Result<()> {
        self.write("preface", text)
    }

    /// Has the shell empty the terminal's input before its next prompt.
    pub fn request_discard(&self) -> io::Result<()> {
        self.write("discard", include_str!("scripts/discard.sh"))
    }

    /// False once the shell has begun to discard, which is the end of the program that keys were for.
    pub fn is_discard_pending(&self) -> bool {
        self.file("discard").exists()
    }

    /// How many bytes the shell discarded.
    pub fn take_discarded(&self) -> usize {
        let length = fs::metadata(self.file("unread")).map_or(0, |file| file.len());
        if let Err(error) = self.remove("unread") {
            tracing::warn!(%error, "discarded input could not be removed");
        }
        length.try_into().unwrap_or(usize::MAX)
    }
}
