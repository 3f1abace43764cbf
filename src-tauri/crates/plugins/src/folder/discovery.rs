//! Finds the plugins in a folder and its subfolders.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::script::{COMPANIONS, Script, is_executable, open_regular};
use crate::language::Language;
use crate::name::FileName;

const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDERS: usize = 256;
const MAX_PLUGINS: usize = 500;
/// Enough for a shebang.
const START_BYTES: u64 = 512;
pub(crate) const OTHERS_FOLDERS: [&str; 5] = ["node_modules", "__pycache__", "target", "vendor", "venv"];
/// What editors and downloads leave beside a plugin, with its shebang.
const LEFTOVERS: [&str; 11] =
    ["~", "#", ".swp", ".swo", ".bak", ".orig", ".rej", ".tmp", ".part", ".crdownload", ".sample"];

#[derive(Default)]
pub struct Discovery {
    /// Each plugin's file, by its path without a disabled marker.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// Those that were looked in.
    pub folders: Vec<PathBuf>,
}

/// Blocks. It goes by depth, so that whatever a limit leaves out is deep.
pub fn discover(folder: &Path) -> Discovery {
    let (mut found, mut seen, mut budget) = (Discovery::default(), HashSet::new(), MAX_ENTRIES);
    let mut queue = VecDeque::from([(folder.to_owned(), 0)]);
    while let Some((folder, depth)) = queue.pop_front().filter(|_| budget > 0 && seen.len() < MAX_FOLDERS) {
        let is_new = dunce::canonicalize(&folder).is_ok_and(|real| seen.insert(real));
        let Some(entries) = is_new.then(|| folder.read_dir().ok()).flatten() else { continue };
        let mut names: Vec<_> = entries.flatten().take(budget).map(|entry| entry.file_name()).collect();
        budget -= names.len();
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()) {
            let file = folder.join(name);
            if file.is_dir() {
                if depth < MAX_DEPTH && !name.starts_with('.') && !OTHERS_FOLDERS.contains(&name) {
                    queue.push_back((file, depth + 1));
                }
                continue;
            }
            let path = folder.join(FileName::parse(name, None).enabled_name);
            // Of a file and its disabled copy, the first is the plugin.
            let is_open = if found.files.contains_key(&path) { path == file } else { found.files.len() < MAX_PLUGINS };
            if is_open && is_plugin(name, &path, &file) {
                found.files.insert(path, file);
            }
        }
        found.folders.push(folder);
    }
    found
}

pub(crate) fn is_plugin(name: &str, path: &Path, file: &Path) -> bool {
    if name.starts_with(".tmp") || LEFTOVERS.iter().chain(&COMPANIONS).any(|end| name.ends_with(end)) {
        return false;
    }
    let mut start = Vec::new();
    match open_regular(file).and_then(|(opened, it)| opened.take(START_BYTES).read_to_end(&mut start).map(|_| it)) {
        Ok(metadata) => Language::of(path, &start, is_executable(&metadata)).is_some(),
        // It is listed, so that the human learns why it does not run.
        Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied && Language::of(path, &[], false).is_some(),
    }
}

/// The enabled plugin beside `script` that has its name, in a language that is preferred.
pub fn shadowing<'a>(script: &Script, all: impl IntoIterator<Item = &'a Script>) -> Option<&'a Script> {
    let is_variant = |other: &&Script| {
        other.name.name == script.name.name && other.path.parent() == script.path.parent() && !other.is_disabled()
    };
    let best = all.into_iter().filter(is_variant).min_by_key(|other| other.language.rank());
    best.filter(|best| best.language.rank() < script.language.rank())
}
