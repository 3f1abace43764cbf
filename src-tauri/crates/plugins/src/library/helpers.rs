//! Finds the files beside a plugin that its source names, to warn that an install leaves them behind.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{files, name_of};
use crate::folder::{Script, with_companions};

/// Each is looked for on disk.
const MAX_NAMES: usize = 5000;
const MAX_PARTS: usize = 6;
const COMMENTS: [&str; 3] = ["#", "//", "--"];
const IMPORTS: [&str; 2] = ["import", "require"];

pub(super) fn note(script: &Script) -> Option<String> {
    let (folder, source) = (script.file.parent()?, str::from_utf8(&script.source).ok()?);
    let own: Vec<_> = with_companions(&script.file).collect();
    let named = names(source, &script.name.extension).into_iter().map(|name| folder.join(name));
    let helpers: Vec<PathBuf> = named.filter(|file| file.is_file() && !own.contains(file)).collect();
    let saying = format!("{} may not work, since it names files that were left out", name_of(&script.file));
    let advice = "To run it with them, choose it for a Monitor in its original folder, or in a clone of your own.";
    files::note(&saying, folder, &helpers).map(|note| format!("{note} {advice}"))
}

/// Whatever could be a path from the plugin's folder, such as `lib/a.sh` in `"$HERE/lib/a.sh"`.
fn names(source: &str, extension: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for line in source.lines().filter(|line| !COMMENTS.iter().any(|mark| line.trim_start().starts_with(mark))) {
        let imports = IMPORTS.iter().any(|word| line.contains(word));
        for word in line.split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it)) {
            if names.len() >= MAX_NAMES {
                return names;
            }
            let parts: Vec<_> = word.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            for path in (parts.len().saturating_sub(MAX_PARTS)..parts.len()).map(|start| parts[start..].join("/")) {
                if imports {
                    let module = path.trim_start_matches(['.', '/']).replace('.', "/");
                    names.extend([format!("{path}.{extension}"), format!("{module}.{extension}")]);
                }
                names.insert(path);
            }
        }
    }
    names
}
