//! The tools that find files by their names.

use std::path::Path;

use ignore::overrides::{Override, OverrideBuilder};
use parking_lot::Mutex;
use patchbay_model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::walk::Walk;
use crate::blocking;
use crate::builtin::tools::{Output, Use};

const MAX_NAMES: usize = 20_000;

/// Lists what is directly in a folder, less what git ignores.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    #[serde(alias = "dir_path", alias = "directory")]
    path: Option<String>,
}

/// Finds files by a pattern such as `*.rs` or `src/**/*.{ts,tsx}`. What git ignores is left out.
#[derive(Deserialize, JsonSchema)]
pub struct Glob {
    #[serde(alias = "glob")]
    pattern: String,
    /// The folder to search.
    #[serde(alias = "dir_path", alias = "directory")]
    path: Option<String>,
}

/// As in a `.gitignore`, a pattern with no slash matches a name at any depth.
pub struct NameFilter(Override);

impl NameFilter {
    pub fn new(top: &Path, pattern: &str) -> Result<Self> {
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
        // Or it would be a comment.
        let escaped = if anchored.starts_with('#') { format!("\\{anchored}") } else { anchored.to_owned() };
        let filter = OverrideBuilder::new(top).add(&escaped).and_then(|builder| builder.build());
        filter.map(Self).map_err(|error| Error::invalid(format!("That is no pattern for names: {error}")))
    }

    pub fn matches(&self, file: &Path) -> bool {
        !self.0.matched(file, false).is_ignore()
    }
}

/// The folder that a pattern such as `/usr/include/*.h` or `../lib/*` begins with, and the rest of it.
fn split_folder(pattern: &str) -> Option<(&str, String)> {
    let literal = pattern.split(['*', '?', '[', '{']).next()?;
    let slash = literal.rfind('/').filter(|_| ["/", "~/", "../"].iter().any(|start| pattern.starts_with(start)))?;
    Some((&pattern[..=slash], format!(".{}", &pattern[slash..])))
}

impl Use {
    pub(crate) async fn list(&self, List { path }: List) -> Result<Output> {
        let walk = self.walk("list", path.as_deref(), None).await?;
        let name = |path: &Path, is_folder| {
            Some(format!("{}{}", path.file_name()?.display(), if is_folder { "/" } else { "" }))
        };
        blocking(move || names(&walk, Some(1), name, "The folder is empty, but for what git ignores.")).await
    }

    pub(crate) async fn glob(&self, Glob { pattern, path }: Glob) -> Result<Output> {
        let (path, rest) = match split_folder(&pattern) {
            Some((folder, rest)) => {
                let base = path.filter(|_| folder.starts_with("..")).unwrap_or_default();
                (Some(Path::new(&base).join(folder).to_string_lossy().into_owned()), rest)
            }
            None => (path, pattern.clone()),
        };
        let walk = self.walk("glob", path.as_deref(), Some(&pattern)).await?;
        let filter = NameFilter::new(&walk.top.real, &rest)?;
        blocking(move || {
            let name = |path: &Path, is_folder: bool| (!is_folder && filter.matches(path)).then(|| walk.name_of(path));
            names(&walk, None, name, "No file matches.")
        })
        .await
    }
}

fn names(
    walk: &Walk,
    depth: Option<usize>,
    name: impl Fn(&Path, bool) -> Option<String> + Sync,
    if_none: &str,
) -> Result<Output> {
    if !walk.top.real.is_dir() {
        return Err(Error::invalid(format!("{} is not a folder.", walk.top.name)));
    }
    let found = Mutex::new(Vec::new());
    walk.run(depth, |path, kind| {
        let (name, mut found) = (name(path, kind.is_dir()), found.lock());
        found.extend(name);
        found.len() < MAX_NAMES
    });
    let mut found = found.into_inner();
    found.sort_unstable();
    walk.report(found, if_none).map(Output::from)
}
