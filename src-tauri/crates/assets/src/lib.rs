//! The built UI, embedded once for both programs. Nothing here touches the disk.

use include_dir::{Dir, DirEntry, include_dir};

static UI: Dir = include_dir!("$PATCHBAY_UI");

/// A file by its exact path, with no leading slash.
pub fn get(path: &str) -> Option<&'static [u8]> {
    UI.get_file(path).map(include_dir::File::contents)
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
