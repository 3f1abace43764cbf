//! Shell integration: starts a shell with Patchbay's hooks, without editing any of the user's files.

mod isolation;
mod marks;

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub use marks::{Mark, MarkReader};
use tempfile::TempDir;

use crate::Launch;

/// The key that asks the line editor to take the command on offer.
pub const TRIGGER: &[u8] = b"\x1b[7770~";

/// Tells the script where its files are. The script removes it, so a shell that replaces this one starts without it.
pub const DIRECTORY_VARIABLE: &str = "PATCHBAY_SHELL_DIR";

/// The private folder through which commands reach one shell. They are never typed.
pub struct Mailbox {
    directory: TempDir,
}

/// Adds the integration to `launch`, if its program has one.
pub fn integrate(launch: &mut Launch, scratch: &Path) -> io::Result<Option<(Mailbox, MarkReader)>> {
    if launch.program.file_stem().is_none_or(|name| name != "bash") {
        return Ok(None);
    }
    let mailbox = Mailbox { directory: tempfile::Builder::new().prefix("shell-").tempdir_in(scratch)? };
    let directory = mailbox.directory.path();
    let nonce = uuid::Uuid::new_v4().simple().to_string();
    fs::write(directory.join("nonce"), format!("{nonce}\n"))?;
    mailbox.withdraw();

    let script = directory.join("bashrc");
    fs::write(&script, include_str!("bash.sh"))?;
    launch.args.splice(..0, ["--rcfile".into(), script.into(), "-i".into()]);
    launch.env.insert(DIRECTORY_VARIABLE.into(), directory.into());
    Ok(Some((mailbox, MarkReader::new(&nonce))))
}

impl Mailbox {
    /// Puts a command on offer. Whoever creates `claim` first, the shell or `withdraw`, settles whether it runs.
    pub fn offer(&self, command: &str) -> io::Result<()> {
        let place = if isolation::needs_subshell(command) { "subshell" } else { "shell" };
        fs::write(self.directory.path().join("offer"), format!("{place}\n{command}"))?;
        match fs::remove_file(self.directory.path().join("claim")) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Makes sure that the offer never runs. False if the shell has already taken it.
    pub fn withdraw(&self) -> bool {
        let claim = File::create_new(self.directory.path().join("claim"));
        !claim.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    }
}
