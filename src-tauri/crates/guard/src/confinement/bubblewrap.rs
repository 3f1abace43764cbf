//! A plan as arguments for bubblewrap.

use std::ffi::OsString;
use std::path::Path;

use super::Sandbox;
use super::plan::Access;

/// Root could otherwise unmount what protects a file, and so could anyone who made a user namespace of their own.
const ISOLATION: &str = "--unshare-user --disable-userns --cap-drop ALL --unshare-pid --unshare-ipc --die-with-parent";

/// `empty` is an empty file, to put over those that are hidden.
pub fn arguments(sandbox: &Sandbox, cwd: &Path, empty: &Path) -> Vec<OsString> {
    let mut all: Vec<OsString> = ISOLATION.split(' ').map(Into::into).collect();
    let mut add =
        |option: &str, paths: &[&Path]| all.extend([option.into()].into_iter().chain(paths.iter().map(Into::into)));
    if !sandbox.wish.network {
        add("--unshare-net", &[]);
    }
    let root = Path::new("/");
    add("--ro-bind", &[root, root]);
    // A folder cannot be renamed while anything is mounted on it, even under a later mount. Covered like this, a pin is
    // no boundary, and files can still be renamed across it.
    sandbox.plan.pins().into_iter().for_each(|pin| add("--ro-bind", &[pin, pin]));
    add("--dev", &[Path::new("/dev")]);
    add("--proc", &[Path::new("/proc")]);
    let is_hidden_folder = |(path, access): &(&Path, &Access)| **access == Access::Hide && path.is_dir();
    for entry @ (path, access) in sandbox.plan.entries() {
        match access {
            Access::Read => add("--ro-bind", &[path, path]),
            Access::Write => add("--bind", &[path, path]),
            Access::Instead(own) => add("--bind", &[own, path]),
            Access::Hide if !is_hidden_folder(&entry) => add("--ro-bind", &[empty, path]),
            Access::Hide | Access::Temporary => add("--tmpfs", &[path]),
        }
    }
    sandbox.plan.entries().filter(is_hidden_folder).for_each(|(path, _)| add("--remount-ro", &[path]));
    add("--chdir", &[cwd]);
    add("--", &[]);
    all
}

/// Sockets without a path, such as X11's, belong to the network rather than the file system. Linux 6.12 can cut them off.
#[cfg(target_os = "linux")]
pub fn cut_off_abstract_sockets() {
    use landlock::{Ruleset, RulesetAttr, Scope};
    let ruleset = Ruleset::default().scope(Scope::AbstractUnixSocket).and_then(Ruleset::create);
    if let Err(error) = ruleset.and_then(|ruleset| ruleset.restrict_self()) {
        tracing::warn!(%error, "abstract sockets stay within a sandbox's reach");
    }
}

#[cfg(not(target_os = "linux"))]
pub fn cut_off_abstract_sockets() {}
