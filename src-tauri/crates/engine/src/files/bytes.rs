//! Reads files that are not edited as text, and creates new ones.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use patchbay_model::api::{FileData, FileFacts, FilePath, FileWindow, NewFile, WindowQuery};
use patchbay_model::{Code, Error, Result, limits};

use super::relative;
use crate::documents::Spelling;
use crate::{Engine, blocking};

const MAX_BYTES: usize = 64 << 20;
const WINDOW_BYTES: usize = 256 << 10;
const LONG_LINE: usize = WINDOW_BYTES / 4;
/// How much of its start a file is judged by.
const SAMPLE_BYTES: usize = 64 << 10;

pub(super) fn failure(path: &Path, error: &io::Error) -> Error {
    let code = match error.kind() {
        ErrorKind::NotFound => Code::NotFound,
        ErrorKind::PermissionDenied => Code::Denied,
        _ => Code::Invalid,
    };
    Error::new(code, format!("{}: {error}", path.display()))
}

/// At most `most` bytes from `start`, and the length of the whole.
fn read(path: &Path, start: u64, most: usize) -> Result<(Vec<u8>, u64)> {
    let read = || {
        let found = fs::metadata(path)?;
        // Reading a pipe or a device might never end.
        let mut file = if found.is_file() { File::open(path) } else { Err(io::Error::other("it is not a file")) }?;
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start.min(found.len())))?;
        file.take(most as u64).read_to_end(&mut bytes).map(|_| (bytes, found.len()))
    };
    read().map_err(|error| failure(path, &error))
}

/// The start of the file, without a character that it ends in the middle of.
fn sample(path: &Path) -> Result<(Vec<u8>, u64)> {
    let (mut start, length) = read(path, 0, SAMPLE_BYTES)?;
    if length > start.len() as u64 {
        start.truncate(whole_characters(&start, Spelling::of(&start).newline().len()));
    }
    Ok((start, length))
}

/// How many of the bytes to keep so that the last character is whole. `unit` is 2 for UTF-16.
fn whole_characters(bytes: &[u8], unit: usize) -> usize {
    let is_surrogate = |pair: &[u8]| pair.iter().any(|byte| (0xd8..0xdc).contains(byte));
    match str::from_utf8(bytes) {
        _ if unit == 2 => bytes.len() - if bytes.rchunks(2).next().is_some_and(is_surrogate) { 2 } else { 0 },
        Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
        _ => bytes.len(),
    }
}

fn window(path: &Path, offset: u64) -> Result<FileWindow> {
    let spelling = Spelling::of(&sample(path)?.0);
    let newline = spelling.newline();
    let unit = newline.len();
    let from = (offset - offset % unit as u64).saturating_sub(LONG_LINE as u64);
    let (bytes, length) = read(path, from, LONG_LINE + WINDOW_BYTES)?;
    let asked = ((offset - from) as usize / unit * unit).min(bytes.len());
    let newlines = (1..).zip(bytes.chunks_exact(unit)).filter(|(_, it)| *it == newline).map(|(index, _)| index * unit);
    let line_starts: Vec<_> = (from == 0).then_some(0).into_iter().chain(newlines).collect();
    // Deep inside a long line is where the window before this one was cut, so nothing may be skipped there.
    let is_deep = line_starts.first().is_none_or(|first| *first > asked);
    let next_line = line_starts.iter().find(|start| (asked..asked + LONG_LINE).contains(*start));
    let start = *next_line.filter(|_| !is_deep).unwrap_or(&asked);
    let last_line = line_starts.last().filter(|last| **last + 2 * LONG_LINE > bytes.len());
    let end = match from + (bytes.len() as u64) < length {
        true => last_line.copied().unwrap_or_else(|| start + whole_characters(&bytes[start..], unit)),
        false => bytes.len(),
    };
    let at = |index: usize| (from + index as u64).min(length);
    Ok(FileWindow {
        text: spelling.decode_lossy(&bytes[start..end]).into_owned(),
        start: at(start),
        end: at(end),
        bytes: length,
    })
}

/// `name.png`, then `name 2.png`, and so on.
fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let with_number = move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!(" {number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    [path.to_owned()].into_iter().chain((2..).map(with_number))
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, bytes: &[u8], like: Option<PathBuf>) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if let Some(original) = like.and_then(|like| like.metadata().ok()) {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(original.mode() & 0o666);
    }
    for path in numbered(path) {
        match options.open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return file?.write_all(bytes).map(|()| path),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

impl Engine {
    pub(crate) async fn files_inspect(&self, FilePath { path }: FilePath) -> Result<FileFacts> {
        let path = self.resolve(&path);
        blocking(move || {
            sample(&path).map(|(start, bytes)| FileFacts { bytes, is_text: Spelling::decode(&start).is_some() })
        })
        .await
    }

    pub(crate) async fn files_read(&self, FilePath { path }: FilePath) -> Result<FileData> {
        let path = self.resolve(&path);
        blocking(move || match read(&path, 0, 0)? {
            (_, length) if length > MAX_BYTES as u64 => {
                Err(limits::too_many_bytes(&path.display().to_string(), MAX_BYTES))
            }
            _ => Ok(FileData { base64: BASE64_STANDARD.encode(read(&path, 0, MAX_BYTES)?.0) }),
        })
        .await
    }

    pub(crate) async fn files_window(&self, WindowQuery { path, offset }: WindowQuery) -> Result<FileWindow> {
        let path = self.resolve(&path);
        blocking(move || window(&path, offset)).await
    }

    pub(crate) async fn files_create(&self, NewFile { path: named, base64, like }: NewFile) -> Result<FilePath> {
        let (path, root) = (self.absolute(&named), self.root.clone());
        let like = like.map(|like| self.resolve(&like));
        if named.trim().is_empty() || named.ends_with('/') || Path::new(&named).file_name().is_none() {
            return Err(Error::invalid("`path` must name a file."));
        }
        path.parent().map_or(Ok(()), |folder| self.check_stays_inside(folder))?;
        blocking(move || {
            let bytes = BASE64_STANDARD
                .decode(base64)
                .map_err(|error| Error::invalid(format!("`base64` is not valid: {error}")))?;
            let made = create(&path, &bytes, like).map_err(|error| failure(&path, &error))?;
            Ok(FilePath { path: relative(&made, &root).unwrap_or_else(|| made.to_string_lossy().into_owned()) })
        })
        .await
    }
}
