//! Where a path really leads.

use std::path::{Component, Path, PathBuf};

/// Links followed before a path counts as a loop.
const MAX_LINKS: usize = 40;

/// The real path of a file that need not exist: where creating it would put it.
pub fn canonical(path: &Path) -> PathBuf {
    follow(path, &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if let Some((target, parent)) = real.read_link().ok().zip(real.parent()).filter(|_| *links < MAX_LINKS) {
            *links += 1;
            real = follow(&parent.join(target), links);
        }
    }
    real
}

/// As a shell's `cd` reads it: `..` undoes the name before it, even if that is a link.
pub fn lexical(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut folded, part| {
        match part {
            Component::ParentDir => drop(folded.pop()),
            _ => folded.push(part),
        }
        folded
    })
}
