//! Plans a sandbox, and turns the plan into a command line for the system's own tool.
//!
//! `layout` decides what may be done to each path, as a `Plan`. `bubblewrap` and `seatbelt` each express one, and
//! `system` finds the tool and proves that it works.

mod bounded;
mod bubblewrap;
mod git;
mod layout;
mod places;
mod plan;
mod seatbelt;
mod system;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use layout::check_tree;
use patchbay_model::{PathAccess, State};
pub use places::locate;
use plan::{Access, Plan};
pub use system::System;

pub type Variables = BTreeMap<OsString, OsString>;

/// What the canvas asks of one sandbox. Paths are canonical.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub tree: PathBuf,
    pub is_tree_writable: bool,
    pub network: bool,
    pub added: Vec<(PathBuf, PathAccess)>,
}

/// What else goes into it.
pub struct Surroundings<'a> {
    /// Files that must stay as they are.
    pub guarded: &'a BTreeSet<PathBuf>,
    /// What the program keeps in the user's home.
    pub state: State,
    pub program: &'a Path,
    /// Other files that it must be able to read, even if they are in a temporary folder.
    pub needed: Vec<PathBuf>,
    /// Patchbay's own folders.
    pub secret: &'a [PathBuf],
    /// Where the caches of this workspace's sandboxes are kept.
    pub caches: &'a Path,
    /// A folder for this launch alone, which it may write.
    pub scratch: &'a Path,
    /// Zero is no limit.
    pub processes: u32,
    pub memory_mib: u32,
}

/// How to start a program in a sandbox.
pub struct Enclosure {
    /// It is followed by the program and its arguments.
    pub command: Vec<OsString>,
    /// Whether the program is started as a descendant, which takes the terminal for itself.
    pub forks: bool,
    /// To be called on the thread that starts the command. That thread must outlive it, and start nothing else.
    pub prepare_thread: fn(),
}

/// A planned sandbox, kept for as long as its process is.
pub struct Sandbox {
    pub wish: Wish,
    plan: Plan,
    /// The files that are protected or hidden one by one. Each is held open, so that no new file can get its number.
    single: BTreeMap<PathBuf, same_file::Handle>,
    /// Those of them that are read-only only because they were guarded.
    guarded: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protection {
    Held,
    /// It was held, but the path now names another file.
    Replaced,
    Writable,
}

impl Sandbox {
    pub fn protection(&self, file: &Path) -> Protection {
        match self.single.get(file) {
            Some(held) if plan::open(file).as_ref() != Some(held) => Protection::Replaced,
            _ if self.may_write(file) => Protection::Writable,
            _ => Protection::Held,
        }
    }

    pub fn may_write(&self, path: &Path) -> bool {
        *self.plan.access(path) == Access::Write
    }

    /// Whether it protects this very file, and would not protect another that was renamed over it.
    pub fn is_bound(&self, file: &Path) -> bool {
        self.single.contains_key(file)
    }

    /// The files that were replaced from outside, and so are no longer protected or hidden.
    pub fn lapsed_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.single.keys().filter(|file| self.protection(file) == Protection::Replaced)
    }

    pub fn guarded_files(&self) -> &BTreeSet<PathBuf> {
        &self.guarded
    }

    /// Whether the path is the same thing inside as outside.
    pub fn shows(&self, path: &Path) -> bool {
        self.plan.shows(path)
    }
}
