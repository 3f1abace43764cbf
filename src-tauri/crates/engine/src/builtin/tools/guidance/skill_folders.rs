//! Where skills are kept: Patchbay's folders, other agents', and those of installed packages.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use patchbay_guard::canonical;
use patchbay_guard::confinement::locate;
use patchbay_model::api::SkillScope;
use serde_json::Value;

use super::levels;
use crate::Engine;
use crate::documents::read_text;

pub const FILE: &str = "SKILL.md";
/// In each list, the first that has a skill of some name gives it.
const IN_PROJECT: [&str; 8] = [
    ".patchbay/skills",
    ".opencode/skills",
    ".opencode/skill",
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".gemini/skills",
    ".pi/skills",
];
const IN_HOME: [&str; 7] = [
    "{XDG_CONFIG_HOME:.config}/opencode/skills",
    "{XDG_CONFIG_HOME:.config}/opencode/skill",
    ".agents/skills",
    "{CLAUDE_CONFIG_DIR:.claude}/skills",
    "{CODEX_HOME:.codex}/skills",
    "{GEMINI_CLI_HOME:}/.gemini/skills",
    "{PI_CODING_AGENT_DIR:.pi/agent}/skills",
];
const PI_HOME: &str = "{PI_CODING_AGENT_DIR:.pi/agent}/";
const MAX_DEPTH: usize = 5;
/// For one folder of skills.
const MAX_ENTRIES: usize = 2_000;

pub struct Candidate {
    pub file: PathBuf,
    pub scope: SkillScope,
    /// For a project's: the folder that no link may lead out of.
    pub within: Option<PathBuf>,
}

impl Engine {
    /// Those that take precedence come first.
    pub(super) fn skill_files(&self, tree: &Path) -> Vec<Candidate> {
        let (variables, mut found) = (self.environment.login_variables(), Vec::new());
        let mut add = |folders: Vec<PathBuf>, scope, within: Option<&Path>| {
            let files = folders.iter().flat_map(|folder| files_in(folder, within));
            found.extend(files.map(|file| Candidate { file, scope, within: within.map(Path::to_owned) }));
        };
        for level in levels(tree).into_iter().rev() {
            add(IN_PROJECT.map(|it| level.join(it)).into(), SkillScope::Project, Some(level));
            let packages = [dependencies(level), pi_packages(&level.join(".pi"))].concat();
            add(packages.iter().flat_map(|it| in_package(it)).collect(), SkillScope::Package, Some(level));
        }
        let others = IN_HOME.iter().filter_map(|place| locate(place, &variables));
        add([self.home.config_folder().join("skills")].into_iter().chain(others).collect(), SkillScope::Global, None);
        for package in locate(PI_HOME, &variables).iter().flat_map(|home| pi_packages(home)) {
            add(in_package(&package), SkillScope::Package, None);
        }
        found.sort_by_key(|it| it.scope);
        found
    }
}

fn manifest(package: &Path) -> Value {
    let text = read_text(&canonical(&package.join("package.json"))).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

/// Only those that the project itself asks for.
fn dependencies(project: &Path) -> Vec<PathBuf> {
    let manifest = manifest(project);
    let names = ["dependencies", "devDependencies"].iter().filter_map(|kind| manifest[kind].as_object()).flatten();
    names.take(MAX_ENTRIES).map(|(name, _)| project.join("node_modules").join(name)).collect()
}

/// From npm, and from `git/HOST/OWNER/NAME`.
fn pi_packages(pi: &Path) -> Vec<PathBuf> {
    let below = |folders: Vec<PathBuf>, _| folders.iter().flat_map(|it| entries(it)).take(MAX_ENTRIES).collect();
    [dependencies(&pi.join("npm")), (0..3).fold(vec![pi.join("git")], below)].concat()
}

fn in_package(package: &Path) -> Vec<PathBuf> {
    let manifest = manifest(package);
    let Some(listed) = manifest["pi"]["skills"].as_array() else { return vec![package.join("skills")] };
    let patterns = listed.iter().filter_map(Value::as_str).filter(|it| !it.starts_with('!'));
    let before_wildcard = |pattern: &str| pattern.split('/').take_while(|it| !it.contains('*')).collect::<PathBuf>();
    patterns
        .map(|it| package.join(before_wildcard(it)))
        .filter(|it| canonical(it).starts_with(canonical(package)))
        .collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let is_wanted =
        |it: &fs::DirEntry| it.file_name() != "node_modules" && !it.file_name().as_encoded_bytes().starts_with(b".");
    let mut paths: Vec<_> = all.filter(is_wanted).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Each `SKILL.md` below a folder, and the other Markdown files directly in it.
fn files_in(top: &Path, within: Option<&Path>) -> Vec<PathBuf> {
    let (mut files, mut visited, mut pending) = (Vec::new(), HashSet::new(), vec![(top.to_owned(), 0)]);
    while let Some((path, depth)) = pending.pop().filter(|_| visited.len() < MAX_ENTRIES) {
        if !path.is_dir() {
            files.extend(
                Some(path).filter(|it| depth <= 1 && it.extension().is_some_and(|it| it == "md") && it.exists()),
            );
        } else if path.join(FILE).symlink_metadata().is_ok() {
            files.push(path.join(FILE));
        } else if let real = canonical(&path)
            && depth < MAX_DEPTH
            && within.is_none_or(|within| real.starts_with(within))
            && visited.insert(real)
        {
            pending.extend(entries(&path).into_iter().rev().map(|entry| (entry, depth + 1)));
        }
    }
    files
}
