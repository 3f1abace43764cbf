//! Where an export goes, and how it gets there.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use chrono::Utc;
use patchbay_model::{Code, Error, Result};

use crate::Engine;

impl Engine {
    /// The path that was given, or else a free one in the downloads folder that says `what` it is of `subject`.
    pub(crate) fn export_path(&self, given: Option<String>, subject: &str, what: &str, extension: &str) -> PathBuf {
        if let Some(path) = given {
            return self.absolute(&path);
        }
        let home = dirs::home_dir();
        let folders = [dirs::download_dir(), home.as_ref().map(|home| home.join("Downloads")), home];
        let folder = folders.into_iter().flatten().find(|it| it.is_dir()).unwrap_or_else(|| self.home.data_path(""));
        let name = format!("{:.60} {what} {}", subject.replace('/', ""), Utc::now().format("%Y-%m-%d"));
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut paths =
            [name.clone()].into_iter().chain(numbered).map(|name| folder.join(format!("{name}.{extension}")));
        paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }
}

/// The file appears whole or not at all, and never in another's place. Only its owner can read it.
pub(crate) fn write_new<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => Error::new(Code::Conflict, format!("{} already exists.", path.display())),
        io::ErrorKind::NotFound => Error::invalid(format!("There is no folder for {}.", path.display())),
        _ => Error::internal(format_args!("write {}", path.display()), error),
    };
    let file =
        tempfile::Builder::new().prefix(".patchbay-").tempfile_in(path.parent().unwrap_or(path)).map_err(failed)?;
    let mut buffered = BufWriter::new(file);
    let written = write(&mut buffered).map_err(failed)?;
    let file = buffered.into_inner().map_err(|error| failed(error.into_error()))?;
    file.persist_noclobber(path).map(|_| written).map_err(|error| failed(error.error))
}
