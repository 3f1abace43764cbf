//! Reads and writes text files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use patchbay_model::{Code, Error, Result, limits};

use super::Content;

const BOM: &str = "\u{feff}";

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let code = if error.kind() == ErrorKind::PermissionDenied { Code::Denied } else { Code::Internal };
    Error::new(code, format!("Could not {verb} {}: {error}", path.display()))
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Content>> {
    let name = path.display().to_string();
    let file = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        file => file.map_err(|error| failure("read", path, &error))?,
    };
    // Reading a pipe or a device might never end.
    if !file.is_file() {
        return Err(Error::unsupported(format!("{name} is a folder or a device, not a file.")));
    }
    limits::check_bytes(&name, file.len().try_into().unwrap_or(usize::MAX), limits::EDITABLE_FILE_BYTES)?;
    let bytes = fs::read(path).map_err(|error| failure("read", path, &error))?;
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
        Error::unsupported(format!("{name} is not UTF-8 text. It is a binary file, or text in another encoding."))
    })?;
    Ok(Some(match text.strip_prefix(BOM) {
        Some(rest) => Content { has_bom: true, ..Content::of(rest.to_owned()) },
        None => Content::of(text),
    }))
}

pub fn write(path: &Path, text: String, has_bom: bool) -> Result<Content> {
    limits::check_bytes("The text", text.len(), limits::EDITABLE_FILE_BYTES)?;
    if text.contains('\0') {
        return Err(Error::invalid("The text has a NUL character, which would make the file a binary one."));
    }
    let bytes = [if has_bom { BOM } else { "" }, &text].concat();
    replace_file(path, bytes.as_bytes()).map_err(|error| failure("write", path, &error))?;
    Ok(Content { has_bom, ..Content::of(text) })
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole. Permissions and owner are kept.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let directory = path.parent().ok_or(ErrorKind::InvalidInput)?;
    let old = fs::metadata(path).ok();
    // A rename would succeed regardless.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A new file would part from the old one's other names.
    #[cfg(unix)]
    if old.as_ref().is_some_and(|old| std::os::unix::fs::MetadataExt::nlink(old) > 1) {
        return fs::write(path, bytes);
    }
    fs::create_dir_all(directory)?;
    // Created like any new file, so that the user's umask applies.
    let mut new =
        tempfile::Builder::new().prefix(".patchbay-").make_in(directory, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; for anyone else it becomes theirs, as with any editor.
            let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|error| error.error)
}
