//! Where a path really leads.

use std::path::{Component, Path, PathBuf};

/// Links followed before a path counts as a loop.
const MAX_LINKS: usize = 40;

/// The real path of a file that need not exist: where creating it would put it.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| respelled(follow(path, &mut Vec::new())))
}

/// Where names have no case, or a short form, the part that exists is spelt as the disk has it, which is what rules name.
fn respelled(path: PathBuf) -> PathBuf {
    let real = |known| Some(dunce::canonicalize(known).ok()?.join(path.strip_prefix::<&Path>(known).ok()?));
    if cfg!(target_os = "linux") { path } else { path.ancestors().skip(1).find_map(real).unwrap_or(path) }
}

/// Where each symbolic link is that a path leads through.
pub fn links_on(path: &Path) -> Vec<PathBuf> {
    let mut links = Vec::new();
    follow(path, &mut links);
    links
}

fn follow(path: &Path, links: &mut Vec<PathBuf>) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if let Some((target, parent)) = real.read_link().ok().zip(real.parent()).filter(|_| links.len() < MAX_LINKS) {
            links.push(real.clone());
            real = follow(&parent.join(dunce::simplified(&target)), links);
        }
    }
    real
}

/// As a shell's `cd` reads it: `..` undoes the name before it, even if that is a link.
pub(crate) fn lexical(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut folded, part| {
        match part {
            Component::ParentDir => drop(folded.pop()),
            _ => folded.push(part),
        }
        folded
    })
}
