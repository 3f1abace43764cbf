//! The built UI, embedded once for both programs.

use std::borrow::Cow;
use std::path::{Component, Path};

use include_dir::{Dir, DirEntry, include_dir};

static UI: Dir = include_dir!("$PATCHBAY_UI");

/// A file by its exact path, with no leading slash.
pub fn get(path: &str) -> Option<Cow<'static, [u8]>> {
    rebuilt(path).map(Cow::Owned).or_else(|| UI.get_file(path).map(|file| file.contents().into()))
}

/// A debug build that was given a built UI follows that folder, so that a change to the UI needs no Cargo.
fn rebuilt(path: &str) -> Option<Vec<u8>> {
    let folder = option_env!("PATCHBAY_UI_DIST").filter(|_| cfg!(debug_assertions))?;
    let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    std::fs::read(Path::new(folder).join(Some(path).filter(|_| is_inside)?)).ok()
}

/// Every file, with its path.
pub fn all() -> Vec<(String, &'static [u8])> {
    let (mut files, mut pending) = (Vec::new(), vec![&UI]);
    while let Some(directory) = pending.pop() {
        for entry in directory.entries() {
            match entry {
                DirEntry::Dir(directory) => pending.push(directory),
                DirEntry::File(file) => files.push((file.path().to_string_lossy().into_owned(), file.contents())),
            }
        }
    }
    files
}
