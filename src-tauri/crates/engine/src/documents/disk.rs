//! Reads and writes text files, by their canonical paths.

use std::fs;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use patchbay_model::{Code, Error, Result, limits};

use super::{Content, Spelling, exact};

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let code = if error.kind() == ErrorKind::PermissionDenied { Code::Denied } else { Code::Internal };
    Error::new(code, format!("Could not {verb} {}: {error}", path.display()))
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Content>> {
    read_bytes(path)?.map(|bytes| decode(path, &bytes)).transpose()
}

pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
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
    let mut bytes = Vec::new();
    let read = exact::open(path, false).and_then(|mut file| file.read_to_end(&mut bytes));
    read.map(|_| Some(bytes)).map_err(|error| failure("read", path, &error))
}

pub fn decode(path: &Path, bytes: &[u8]) -> Result<Content> {
    let name = path.display();
    let binary = || Error::unsupported(format!("{name} is a binary file, not UTF-8, UTF-16 or Latin-1 text."));
    let (text, spelling) = Spelling::decode(bytes).ok_or_else(binary)?;
    Ok(Content { spelling, ..Content::of(text) })
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(read(path)?.ok_or_else(|| Error::not_found(format!("{} does not exist.", path.display())))?.text)
}

/// Returns the bytes that it wrote.
pub fn write(path: &Path, content: &Content, in_place: bool) -> Result<Vec<u8>> {
    if content.text.contains('\0') {
        return Err(Error::invalid("The text has a NUL character, which would make the file a binary one."));
    }
    let bytes = content.spelling.encode(&content.text)?;
    limits::check_bytes("The text", bytes.len(), limits::EDITABLE_FILE_BYTES)?;
    write_file(path, &bytes, in_place).map(|()| bytes).map_err(|error| failure("write", path, &error))
}

/// Acts on a path in such a way that no link planted in the place of its folder is followed.
pub fn at(path: &Path, act: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
    let (_held, folder) = exact::hold_folder(folder)?;
    act(&folder.join(name))
}

#[cfg_attr(not(unix), allow(unused_variables))]
pub fn is_hard_linked(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(file) > 1;
    #[cfg(not(unix))]
    false
}

/// Whether two real paths are names of one file.
pub fn are_hard_links(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let identity = |file: fs::Metadata| {
        use std::os::unix::fs::MetadataExt;
        Some((file.dev(), file.ino()))
    };
    #[cfg(not(unix))]
    let identity = |_: fs::Metadata| None::<()>;
    let of = |path: &Path| path.metadata().ok().filter(is_hard_linked).and_then(identity);
    of(a).is_some_and(|a| of(b) == Some(a))
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole. Permissions and owner are kept.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_file(&patchbay_guard::canonical(path), bytes, false)
}

/// With `in_place`, the file stays the same one. The new text is then first written beside it, so a crash loses nothing.
pub fn write_file(path: &Path, bytes: &[u8], in_place: bool) -> io::Result<()> {
    write_safely(path, bytes, in_place).map_err(|error| match error.kind() {
        // An error with words of its own comes from later, when the file has been touched.
        kind @ (ErrorKind::StorageFull | ErrorKind::QuotaExceeded) if error.get_ref().is_none() => {
            io::Error::new(kind, "the disk is full, and the file is as it was. Free some space and try again.")
        }
        _ => error,
    })
}

fn write_safely(path: &Path, bytes: &[u8], in_place: bool) -> io::Result<()> {
    let (directory, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
    let old = fs::metadata(path).ok();
    // A rename would succeed regardless.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A new file would part from the old one's other names.
    let is_kept = old.as_ref().is_some_and(|old| in_place || is_hard_linked(old));
    fs::create_dir_all(directory)?;
    let (_held, directory) = exact::hold_folder(directory)?;
    // Created like any new file, so that the user's umask applies.
    let mut new =
        tempfile::Builder::new().prefix(".patchbay-").make_in(&directory, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; for anyone else it becomes theirs, as with any editor.
            let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    if !is_kept {
        return new.persist(directory.join(name)).map(drop).map_err(|error| error.error);
    }
    let mut file = exact::open(path, true)?;
    // What needs more room goes first, so that a full disk is met before any of the old text is overwritten.
    let length = file.seek(io::SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(usize::try_from(length).map_or(bytes.len(), |it| it.min(bytes.len())));
    if let Err(error) = file.write_all(tail) {
        return file.set_len(length).and(Err(error));
    }
    file.rewind()?;
    let written = file.write_all(head).and_then(|()| file.set_len(bytes.len() as u64)).and_then(|()| file.sync_all());
    written.map_err(|error| {
        new.disable_cleanup(true);
        let copy = new.path().file_name().unwrap_or_default().display();
        io::Error::new(error.kind(), format!("{error}. The whole new text is in {copy}, beside it"))
    })
}
