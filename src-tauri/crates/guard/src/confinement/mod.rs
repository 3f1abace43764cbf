//! Plans a sandbox, and turns the plan into a command line for the system's own tool.
//!
//! `layout` decides what may be done to each path, as a `Plan`. `bubblewrap` and `seatbelt` each express one, and
//! `system` finds the tool and proves that it works.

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
    /// Files that it must be able to read, even if they are in a temporary folder.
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
    /// The guarded files that are protected one by one. Each is held open, so that no new file can get its number.
    bound: BTreeMap<PathBuf, same_file::Handle>,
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
        match self.bound.get(file) {
            // Seatbelt goes by the path, whatever is there.
            Some(bound) if cfg!(target_os = "linux") && plan::open(file).as_ref() != Some(bound) => {
                Protection::Replaced
            }
            _ if *self.plan.access(file) == Access::Write => Protection::Writable,
            _ => Protection::Held,
        }
    }

    /// The files that are read-only in here only because they were guarded.
    pub fn bound_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.bound.keys()
    }

    /// Whether the path is the same thing inside as outside.
    pub fn shows(&self, path: &Path) -> bool {
        self.plan.shows(path)
    }
}
