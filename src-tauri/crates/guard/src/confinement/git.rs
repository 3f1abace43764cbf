//! Lets a sandbox commit, and keeps it from changing what git would later run outside.
//!
//! Anything in the tree may have been written by an earlier sandbox, so no file in it can widen the next one.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use patchbay_model::{Error, Result};

use super::places::variable;
use super::plan::{Access, Plan};
use super::{Variables, bounded};
use crate::canonical;

/// How far below the tree other repositories are looked for, and in how many folders.
const DEPTH: usize = 3;
const MAX_FOLDERS: usize = 2_000;

/// The repository of a tree that is a subfolder, a linked worktree or a submodule: it has to be writable too.
pub fn repository_outside(tree: &Path, home: Option<&Path>) -> Option<PathBuf> {
    // A repository of dotfiles would check out what the sandbox committed over the user's own files.
    let tops = || tree.ancestors().take_while(|top| home.is_none_or(|home| !home.starts_with(top)));
    let link = tops().map(|top| top.join(".git")).find(|link| link.is_file() || link.join("HEAD").is_file())?;
    if link.is_symlink() {
        return None;
    }
    if link.is_dir() {
        return Some(link);
    }
    let own = pointed_to(&link, "gitdir: ")?;
    let is_submodule = tops().skip(1).any(|top| own.starts_with(top.join(".git/modules")));
    let shared = own.parent().filter(|it| it.ends_with("worktrees")).and_then(Path::parent);
    match shared.filter(|_| pointed_to(&own.join("gitdir"), "") == Some(link)) {
        Some(shared) => Some(shared.to_owned()),
        None => is_submodule.then_some(own),
    }
}

/// The path in one of git's one-line files.
fn pointed_to(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(canonical(&file.parent()?.join(text.strip_prefix(prefix)?.trim_end())))
}

/// Protects every repository at or a little below `folder`, or `folder` itself if it is git's.
pub fn protect_repositories(plan: &mut Plan, folder: &Path) {
    protect_own_folder(plan, folder);
    let (mut level, mut budget) = (vec![folder.to_owned()], MAX_FOLDERS);
    for _ in 0..=DEPTH {
        for link in level.iter().map(|folder| folder.join(".git")) {
            match link.is_file() {
                true => plan.protect(&link),
                false => protect_own_folder(plan, &link),
            }
        }
        let is_searched = |it: &PathBuf| ![".git", "node_modules", "target"].iter().any(|name| it.ends_with(name));
        level = level.iter().flat_map(|folder| folders_in(folder)).filter(is_searched).take(budget).collect();
        budget -= level.len();
    }
}

fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path())
}

fn protect_own_folder(plan: &mut Plan, own: &Path) {
    let own = canonical(own);
    if !own.join("HEAD").is_file() || !own.join("objects").is_dir() || *plan.access(&own) != Access::Write {
        return;
    }
    // If it cannot be made here, the sandbox cannot make it either.
    let _ = fs::create_dir(own.join("hooks"));
    protect_hooks(plan, &own.join("hooks"));
    for folder in folders_in(&own.join("worktrees")).chain([own.clone()]) {
        ["config", "config.worktree", "commondir", "gitdir"].iter().for_each(|name| plan.protect(&folder.join(name)));
    }
    // A submodule's name may have slashes.
    let mut modules: Vec<_> = folders_in(&own.join("modules")).collect();
    while let Some(module) = modules.pop() {
        match module.join("HEAD").is_file() {
            true => protect_own_folder(plan, &module),
            false => modules.extend(folders_in(&module)),
        }
    }
}

/// A hook is often a link to a script in the tree.
fn protect_hooks(plan: &mut Plan, hooks: &Path) {
    plan.protect(hooks);
    fs::read_dir(hooks).into_iter().flatten().flatten().for_each(|hook| plan.protect(&hook.path()));
}

/// Protects the files that the configuration includes, and the hooks that it names.
pub fn protect_configured(plan: &mut Plan, git: &Path, tree: &Path, env: &Variables) -> Result<()> {
    let mut list = Command::new(git);
    list.args(["config", "--list", "--show-origin", "--null"]).current_dir(tree).env_clear().envs(env);
    let listed = bounded::output(&mut list, bounded::PATIENCE)
        .map_err(|error| Error::internal("read git's configuration, which a sandbox must protect", error))?;
    let top = tree.ancestors().find(|top| top.join(".git").exists()).unwrap_or(tree);
    let listed = String::from_utf8_lossy(&listed.stdout);
    let mut fields = listed.split('\0');
    while let Some((origin, setting)) = fields.next().zip(fields.next()) {
        let file = top.join(origin.strip_prefix("file:").unwrap_or_default());
        let Some((key, value)) = setting.split_once('\n') else { continue };
        let value =
            value.strip_prefix("~/").zip(variable(env, "HOME")).map_or(value.into(), |(rest, home)| home.join(rest));
        if key.starts_with("include") && key.ends_with(".path") {
            plan.protect(&file.with_file_name(value));
        } else if key == "core.hookspath" {
            let hooks = canonical(&top.join(value));
            if *plan.access(&hooks) == Access::Write {
                let _ = fs::create_dir_all(&hooks);
            }
            protect_hooks(plan, &hooks);
        }
    }
    Ok(())
}

/// A commit could not be signed, since the keys and their agents are hidden. So it is made without, rather than not at all.
pub fn stop_signing(env: &mut Variables) {
    let given =
        env.get(OsStr::new("GIT_CONFIG_COUNT")).and_then(|count| count.to_str()?.parse().ok()).unwrap_or(0_usize);
    for (index, key) in (given..).zip(["commit.gpgsign", "tag.gpgsign"]) {
        env.insert(format!("GIT_CONFIG_KEY_{index}").into(), key.into());
        env.insert(format!("GIT_CONFIG_VALUE_{index}").into(), "false".into());
        env.insert("GIT_CONFIG_COUNT".into(), (index + 1).to_string().into());
    }
}
