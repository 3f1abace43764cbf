//! Decides what goes into a sandbox: first all that it is given, then all that is taken away again.

use std::collections::BTreeSet;
use std::env::split_paths;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use patchbay_model::{Error, Kept, PathAccess, Result};

use super::places::{self, locate, variable};
use super::plan::{self, Access, Plan};
use super::{Sandbox, Surroundings, Variables, Wish, git};
use crate::canonical;

/// Where other programs keep their sockets, besides the folders named in `TMPDIR` and `XDG_RUNTIME_DIR`.
const TEMPORARY: [&str; 4] = ["/tmp", "/var/tmp", "/run", "/var/run"];

/// Refuses a working tree in which a sandbox would protect nothing.
pub fn check_tree(wish: &Wish, home: Option<&Path>, secret: &[PathBuf]) -> Result<()> {
    let problem = if home.is_some_and(|home| canonical(home).starts_with(&wish.tree)) && wish.is_tree_writable {
        "it holds your home folder, with the start-up files of your shell"
    } else if secret.contains(&wish.tree) {
        "it is where Patchbay keeps its own data"
    } else {
        return Ok(());
    };
    Err(Error::unsupported(format!(
        "A sandbox cannot work in {}: {problem}. Use a project's folder, or switch confinement off.",
        wish.tree.display()
    )))
}

pub fn lay_out(wish: Wish, around: &Surroundings, env: &Variables, git: Option<&Path>) -> Result<Sandbox> {
    let mut plan = Plan::default();
    let home = variable(env, "HOME").filter(|home| home.is_dir()).map(|home| canonical(&home));
    check_tree(&wish, home.as_deref(), around.secret)?;

    let named = ["TMPDIR", "XDG_RUNTIME_DIR"].into_iter().filter_map(|name| variable(env, name));
    home.iter().for_each(|home| plan.set(home, Access::Read));
    let temporary = TEMPORARY.into_iter().map(PathBuf::from).chain(named).map(|folder| canonical(&folder));
    for folder in temporary.filter(|folder| folder.is_dir() && !folder.starts_with(&wish.tree)) {
        plan.set(folder, Access::Temporary);
    }
    let in_tree = if wish.is_tree_writable { Access::Write } else { Access::Read };
    let trees: Vec<_> =
        git::repository_outside(&wish.tree, home.as_deref()).into_iter().chain([wish.tree.clone()]).collect();
    // Git looks for its folder only as far up as the file system stays the same, which matters below `/tmp`.
    if let Some(top) = trees[0].parent().filter(|top| trees.len() > 1 && wish.tree.starts_with(top) && !plan.has(top)) {
        plan.set(top, Access::Read);
    }
    trees.iter().for_each(|tree| plan.set(tree, in_tree.clone()));
    keep_programs_in_sight(&mut plan, around, env);
    add_state(&mut plan, around, env)?;

    let added = wish.added.iter().filter(|(path, _)| path.exists());
    for (path, access) in added.filter(|(path, _)| !around.secret.iter().any(|secret| path.starts_with(secret))) {
        let access = match access {
            PathAccess::Hide => Access::Hide,
            PathAccess::Read => Access::Read,
            PathAccess::Write => Access::Write,
        };
        plan.set(path, access);
    }

    let writable = wish.added.iter().filter(|(_, access)| *access == PathAccess::Write).map(|(path, _)| path);
    for folder in trees.iter().chain(writable) {
        git::protect_repositories(&mut plan, folder);
        places::RUN_LATER.split_whitespace().for_each(|name| plan.protect(&folder.join(name)));
    }
    git.into_iter().try_for_each(|git| git::protect_configured(&mut plan, git, &wish.tree, env))?;
    hide_credentials(&mut plan, env);
    around.secret.iter().filter(|it| it.exists()).for_each(|secret| plan.set(secret, Access::Hide));
    plan.set(around.scratch, Access::Write);

    let is_exposed = |file: &&PathBuf| *plan.access(file) == Access::Write && file.is_file();
    let guarded: BTreeSet<_> = around.guarded.iter().filter(is_exposed).cloned().collect();
    guarded.iter().for_each(|file| plan.set(file, Access::Read));
    let single = single_files(&plan).filter_map(|file| Some((file.to_owned(), plan::open(file)?))).collect();
    Ok(Sandbox { wish, plan, single, guarded })
}

/// A mount on a file falls off when another is renamed over it from outside. Seatbelt goes by the path instead.
fn single_files(plan: &Plan) -> impl Iterator<Item = &Path> {
    let takes_away = |(path, access): &(&Path, &Access)| match (access, path.parent().map(|it| plan.access(it))) {
        // Shells replace their history all day, and that is no reason to ask for a restart.
        (Access::Hide, Some(Access::Read | Access::Write)) => !path.to_string_lossy().ends_with("_history"),
        (Access::Read, Some(Access::Write)) => true,
        _ => false,
    };
    plan.entries().filter(takes_away).map(|(path, _)| path).filter(|_| cfg!(target_os = "linux"))
}

/// Brings back, read-only, the programs and files that the temporary folders would have covered.
fn keep_programs_in_sight(plan: &mut Plan, around: &Surroundings, env: &Variables) {
    let on_path = split_paths(env.get(OsStr::new("PATH")).map_or(OsStr::new(""), |path| path));
    let toolchains = ["CARGO_HOME", "RUSTUP_HOME"].into_iter().filter_map(|name| variable(env, name));
    for folder in on_path
        .chain(toolchains)
        .chain(around.program.parent().map(Path::to_owned))
        .filter(|it| it.is_absolute() && it.is_dir())
    {
        // A program needs the libraries beside its folder. In `/run`, what is beside anything may be a socket.
        if let Some((base, Access::Temporary)) = plan.entry(&folder).filter(|(base, _)| **base != folder) {
            let top = folder.ancestors().find(|it| it.parent() == Some(base)).filter(|_| base != Path::new("/run"));
            plan.set(top.unwrap_or(&folder), Access::Read);
        }
    }
    let files = around.needed.iter().map(PathBuf::as_path).chain([around.program, Path::new("/etc/resolv.conf")]);
    for file in files.map(canonical).filter(|file| file.is_file()) {
        if *plan.access(&file) == Access::Temporary {
            plan.set(file, Access::Read);
        }
    }
}

/// The program's own state, and caches that stand in for the user's: what is in those is later run unconfined.
fn add_state(plan: &mut Plan, around: &Surroundings, env: &Variables) -> Result<()> {
    let is_installed = |program| {
        which::which_in_global(program, env.get(OsStr::new("PATH"))).is_ok_and(|mut all| all.next().is_some())
    };
    let is_used = |(program, place): &(&'static str, &str)| {
        locate(place, env).is_some_and(|it| it.exists()) || is_installed(*program)
    };
    let caches = places::CACHES.into_iter().filter(is_used).map(|(_, place)| (place, Kept::Private));
    for (place, kept) in caches.chain(around.state.iter().copied()) {
        let Some(path) = locate(place, env).filter(|path| !plan.has(path)) else { continue };
        if matches!(plan.access(&path), Access::Instead(_)) || (kept == Kept::ReadOnlyIfPresent && !path.exists()) {
            continue;
        }
        // What cannot be made out here cannot be made in there either.
        if let Err(error) = places::create(place, &path) {
            tracing::debug!(path = %path.display(), %error, "a sandbox goes without this");
            continue;
        }
        let access = match kept {
            Kept::Writable => Access::Write,
            Kept::ReadOnly | Kept::ReadOnlyIfPresent => {
                plan.protect(&path);
                continue;
            }
            // Seatbelt cannot put a copy in a folder's place.
            Kept::Copied if !cfg!(target_os = "linux") => Access::Read,
            Kept::Private | Kept::Copied => {
                let name: String = place.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
                let own =
                    if kept == Kept::Private { around.caches } else { around.scratch }.join(name.trim_matches('-'));
                places::create(place, &own)
                    .map_err(|error| Error::internal(format_args!("create {}", own.display()), error))?;
                if kept == Kept::Copied {
                    copy_settings(plan, &path, &own);
                }
                Access::Instead(own)
            }
        };
        plan.set(path, access);
    }
    Ok(())
}

fn copy_settings(plan: &mut Plan, folder: &Path, copy: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_dir() {
            plan.set(path, Access::Read);
        } else if path.is_file()
            && let Err(error) = fs::copy(&path, copy.join(entry.file_name()))
        {
            tracing::warn!(path = %path.display(), %error, "a sandbox goes without this");
        }
    }
}

/// All but what already has an entry of its own: the program's state, and the paths that the human added.
fn hide_credentials(plan: &mut Plan, env: &Variables) {
    let has_login =
        |file: &PathBuf| fs::read_to_string(file).is_ok_and(|it| it.contains("_auth") || it.contains("_password"));
    let known = places::CREDENTIALS.split_whitespace().filter_map(|place| locate(place, env));
    let named =
        ["SSH_AUTH_SOCK", "XAUTHORITY"].into_iter().filter_map(|name| variable(env, name)).map(|it| canonical(&it));
    for path in known.chain(named).chain(locate(places::NPM_SETTINGS, env).filter(has_login)) {
        if path.exists() && !plan.has(&path) && plan.shows(&path) {
            plan.set(path, Access::Hide);
        }
    }
}
