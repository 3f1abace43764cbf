//! Plugins on disk: where they are kept, how they are found, and how they are switched off.

mod discovery;
mod markers;
mod script;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

pub use discovery::{Discovery, discover, shadowing};
pub(crate) use discovery::{OTHERS_FOLDERS, is_plugin};
pub use markers::{locate, set_enabled};
pub(crate) use script::{COMPANIONS, with_suffix};
pub use script::{Companion, Script, with_companions};
use sha2::{Digest, Sha256};

/// Patchbay's own two folders, which may be one.
#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    /// The user's plugin folder, which need not exist.
    pub fn plugins(&self) -> PathBuf {
        self.config.join("plugins")
    }
}

/// Each part has its length before it, so no two lists give the same digest.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file name that is this path's alone, and that a human can still tell it by.
pub(crate) fn key_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let slug: String = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).take(40).collect();
    format!("{slug}-{:.16}", digest(iter::once(path.as_os_str().as_encoded_bytes())))
}

/// The path with the links in its folder followed, so that all ways to one plugin agree.
pub(crate) fn in_real_folder(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    folder.zip(path.file_name()).map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}

/// Results and settings are the user's own, so other users are kept out.
pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// A reader sees the old content or the new. With `is_precious`, so does one after a power cut.
pub(crate) fn replace(file: &Path, content: &[u8], is_precious: bool) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    create_private(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(content)?;
    if is_precious {
        new.as_file().sync_all()?;
    }
    new.persist(file).map(drop).map_err(|failed| failed.error)
}
