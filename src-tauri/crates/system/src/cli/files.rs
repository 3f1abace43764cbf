//! The commands `file` and `dir`.

use std::fs;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use patchbay_model::{Error, Result};
use serde_json::{Value, json};

use super::answer::Answer;
use crate::exec::read_limited;

pub fn exists(path: &Path) -> Answer {
    let exists = path.exists();
    Answer::new(exists.to_string(), json!({ "exists": exists, "path": path.to_string_lossy() }))
}

pub fn content(path: &Path) -> Result<Vec<u8>> {
    fs::File::open(path).and_then(read_limited).map_err(unreadable(path))
}

pub fn read(path: &Path) -> Result<Answer> {
    let mut answer = Answer::named("content", content(path)?);
    answer.data["path"] = path.to_string_lossy().into();
    Ok(answer)
}

pub fn size(path: &Path) -> Result<Answer> {
    let metadata = path.metadata().map_err(unreadable(path))?;
    if metadata.is_dir() {
        return Err(Error::invalid(format!("{} is a folder, not a file.", path.display())));
    }
    let size = metadata.len();
    let unit = [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")].into_iter().find(|(bytes, _)| size >= *bytes);
    let plain = unit.map_or(format!("{size} B"), |(bytes, unit)| format!("{:.2} {unit}", size as f64 / bytes as f64));
    Ok(Answer::new(plain, json!({ "size": size, "path": path.to_string_lossy() })))
}

pub fn list(folder: &Path) -> Result<Answer> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(unreadable(folder))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let (lines, data): (Vec<String>, Vec<Value>) = entries.iter().filter_map(describe).unzip();
    Ok(if lines.is_empty() { Answer::silent(data.into()) } else { Answer::new(lines.join("\n"), data.into()) })
}

/// A link stands for its target, unless it is broken. An entry that has just been removed is left out.
fn describe(entry: &fs::DirEntry) -> Option<(String, Value)> {
    let (name, path) = (entry.file_name(), entry.path());
    let metadata = path.metadata().or_else(|_| entry.metadata()).ok()?;
    let (mark, kind) = if metadata.is_dir() { ('d', "directory") } else { ('-', "file") };
    let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    let data = json!({
        "name": name.to_string_lossy(),
        "path": path.to_string_lossy(),
        "type": kind,
        "size": metadata.len(),
        "modified": modified.map(|time| format!("{time:.3}")),
    });
    Some((format!("{mark} {}", name.display()), data))
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::internal(format_args!("read {}", path.display()), error)
}
