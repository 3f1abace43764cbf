//! The strings that a Lua plugin keeps between runs. Its runs never overlap, so the file needs no lock.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

const MAX_BYTES: usize = 1024 * 1024;

type Strings = BTreeMap<String, String>;

pub(super) fn read(file: &Path) -> io::Result<Strings> {
    match std::fs::read(file) {
        Ok(bytes) => Ok(serde_json::from_slice(&bytes)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Strings::new()),
        Err(error) => Err(error),
    }
}

/// `None` removes the key. The file is replaced whole, since the plugin may be stopped at any moment.
pub(super) fn write(file: &Path, key: String, value: Option<String>) -> io::Result<()> {
    let mut strings = read(file)?;
    match value {
        Some(value) => strings.insert(key, value),
        None => strings.remove(&key),
    };
    let bytes = serde_json::to_vec(&strings)?;
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other("a plugin can store at most 1 MiB"));
    }
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(&bytes)?;
    new.persist(file)?;
    Ok(())
}
