//! `patchbay [DIR]`: hands over to the desktop app.

use std::path::PathBuf;
use std::process::Command;

use patchbay_model::{Error, Result};

const PROGRAM: &str = "patchbay-desktop";

pub fn open(dir: Option<PathBuf>) -> Result<()> {
    if let Some(dir) = dir.as_ref().filter(|dir| !dir.is_dir()) {
        return Err(Error::invalid(format!(
            "{} is neither a folder nor a command. See `patchbay --help`.",
            dir.display()
        )));
    }
    let program = patchbay_engine::desktop_program().ok_or_else(|| {
        Error::not_found(format!(
            "{PROGRAM} is not beside this program or on PATH. `patchbay serve` needs only a browser."
        ))
    })?;
    let mut command = Command::new(program);
    command.arg("--").args(dir);
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let outcome = command.spawn().map(drop);
    outcome.map_err(|error| Error::internal(format_args!("start {PROGRAM}"), error))
}
