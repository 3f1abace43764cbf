//! Patchbay's own program, which runs Lua and YAML and answers as `crossbar`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::builds::digest;
use super::{Outcome, not_started};

pub(super) struct OwnProgram {
    path: io::Result<PathBuf>,
    /// Holds a folder for each installation, since several may share the data folder.
    folders: PathBuf,
}

impl OwnProgram {
    /// Prefers `patchbay`, which starts faster than the desktop app. Call it early: an upgrade unlinks the running file.
    pub fn locate(folders: PathBuf) -> Self {
        let path = std::env::current_exe().map(|own| {
            Some(own.with_file_name(format!("patchbay{EXE_SUFFIX}"))).filter(|it| it.is_file()).unwrap_or(own)
        });
        Self { path, folders }
    }

    pub fn path(&self) -> Outcome<PathBuf> {
        self.path
            .as_ref()
            .cloned()
            .map_err(|error| not_started(format!("Patchbay's own program was not found: {error}")))
    }

    /// A folder that holds `crossbar` and nothing else.
    pub fn commands(&self) -> io::Result<PathBuf> {
        let program = self.path.as_ref().map_err(io::Error::kind)?;
        let name = format!("crossbar{EXE_SUFFIX}");
        // Windows gets a copy, which must not outlast its version.
        let version = if cfg!(unix) { None } else { Some(program.metadata()?.modified()?) };
        let folder = self.folders.join(digest(format!("{program:?} {version:?}").as_bytes()));
        let command = folder.join(&name);
        if command.exists() {
            return Ok(folder);
        }
        // An AppImage has a new path at each start, so dead links would pile up.
        for other in fs::read_dir(&self.folders).into_iter().flatten().flatten().map(|it| it.path()) {
            if other.join(&name).is_symlink() && !other.join(&name).exists() {
                // Another process may have removed it first.
                let _ = fs::remove_dir_all(other);
            }
        }
        fs::create_dir_all(&folder)?;
        match link(program, &command) {
            Err(error) if !command.exists() => Err(error),
            _ => Ok(folder),
        }
    }
}

#[cfg(unix)]
fn link(program: &Path, command: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, command)
}

#[cfg(not(unix))]
fn link(program: &Path, command: &Path) -> io::Result<()> {
    fs::hard_link(program, command).or_else(|_| fs::copy(program, command).map(drop))
}
