//! `patchbay completions SHELL`: the script that teaches a shell the commands.

use std::io::{ErrorKind, Write};

use clap_complete::Shell;
use patchbay_model::{Error, Result};

pub fn print(shell: Shell, mut command: clap::Command) -> Result<()> {
    // The library panics if it cannot write, as when its reader is `head`.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "patchbay", &mut script);
    match std::io::stdout().write_all(&script) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::internal("print the script", error)),
        _ => Ok(()),
    }
}
