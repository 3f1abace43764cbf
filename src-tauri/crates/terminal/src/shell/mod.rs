//! Shell integration: starts a shell with Patchbay's hooks, without editing any of the user's files.

mod isolation;
mod mailbox;
mod marks;
pub mod remote;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use mailbox::Mailbox;
pub use marks::{Mark, MarkReader};

use crate::Launch;

/// The key that asks the line editor to take the command on offer: Ctrl+Alt+Shift+F12, which every editor can bind.
pub const TRIGGER: &[u8] = b"\x1b[24;8~";

/// Tells the script where its files are. The script removes it, so a shell that replaces this one starts without it.
pub const DIRECTORY_VARIABLE: &str = "PATCHBAY_SHELL_DIR";

/// Set for an agent's command, and so inherited by whatever it leaves behind.
pub const RUN_VARIABLE: &str = "PATCHBAY_RUN";

pub const NO_PAGING: &str = "PAGER=cat GIT_PAGER=cat MANPAGER=cat GH_PAGER=cat SYSTEMD_PAGER=cat AWS_PAGER=";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Bash,
    Zsh,
    Fish,
    PowerShell,
}

impl Dialect {
    pub fn named(name: &OsStr) -> Option<Self> {
        match name.to_str()? {
            "bash" => Some(Self::Bash),
            "zsh" => Some(Self::Zsh),
            "fish" => Some(Self::Fish),
            "pwsh" | "powershell" => Some(Self::PowerShell),
            _ => None,
        }
    }

    fn script(self) -> String {
        let script = match self {
            Self::Bash => include_str!("scripts/bash.sh").to_owned(),
            // zsh expands aliases as it reads, so the user's are off until the script's functions are defined.
            Self::Zsh => format!(
                "__patchbay_aliases=${{options[aliases]}}; \\unsetopt aliases\n{}\noptions[aliases]=$__patchbay_aliases\n",
                include_str!("scripts/zsh.zsh")
            ),
            Self::Fish => include_str!("scripts/fish.fish").to_owned(),
            Self::PowerShell => include_str!("scripts/pwsh.ps1").to_owned(),
        };
        script.replace("@NO_PAGING@", NO_PAGING)
    }

    /// How many characters the script puts on the line to run an offer.
    pub fn submitted_width(self) -> usize {
        match self {
            Self::Bash => r#"__patchbay_take; \eval "$__patchbay_run""#.len(),
            Self::Zsh => r#" __patchbay_take; \eval "$__patchbay_run""#.len(),
            Self::Fish => " __patchbay_take; eval $__patchbay_run".len(),
            Self::PowerShell => 0,
        }
    }

    pub fn runs_apart(self, command: &str) -> bool {
        isolation::needs_subshell(self, command)
    }

    /// What the script is given to run: where, under which tag, and the command.
    pub fn offer(self, tag: &str, command: &str, is_apart: bool) -> String {
        let place = if is_apart || self.runs_apart(command) { "subshell" } else { "shell" };
        format!("{place}\n{tag}\n{command}")
    }

    /// What to put before a command so that it runs in `directory`, or not at all.
    pub fn going_to(self, directory: &str) -> String {
        match self {
            Self::Bash | Self::Zsh => format!("builtin cd '{}' || exit; ", directory.replace('\'', r"'\''")),
            Self::Fish => format!("builtin cd '{}' || exit; ", directory.replace('\\', r"\\").replace('\'', r"\'")),
            Self::PowerShell => {
                // It takes typographic quotes for the plain one.
                let double =
                    |c| std::iter::repeat_n(c, if "'\u{2018}\u{2019}\u{201a}\u{201b}".contains(c) { 2 } else { 1 });
                let quoted: String = directory.chars().flat_map(double).collect();
                format!("Set-Location -LiteralPath '{quoted}' -ErrorAction Stop; ")
            }
        }
    }

    /// Lines that set the pinned variables again. Their values travel in the environment, so none needs quoting.
    fn pins(self, launch: &mut Launch) -> String {
        let pin = |name: &String| {
            let copy = format!("PATCHBAY_PINNED_{name}");
            launch.env.insert(copy.clone().into(), launch.env.get(OsStr::new(name))?.clone());
            Some(match self {
                Self::Bash | Self::Zsh => format!("\\export {name}=\"${copy}\"; \\unset {copy}\n"),
                Self::Fish => format!("set -gx {name} ${copy}; set -e {copy}\n"),
                Self::PowerShell => format!("$env:{name} = $env:{copy}; $env:{copy} = $null\n"),
            })
        };
        launch.pinned.iter().filter_map(pin).collect()
    }

    /// Writes the script into `folder`, and has `launch` read it.
    fn install(self, folder: &Path, launch: &mut Launch) -> io::Result<()> {
        let script = self.pins(launch) + &self.script();
        let args: Vec<OsString> = match self {
            Self::Bash => {
                fs::write(folder.join("bashrc"), [include_str!("scripts/bash-start.sh"), &script].concat())?;
                vec!["--rcfile".into(), folder.join("bashrc").into(), "-i".into()]
            }
            Self::Zsh => {
                for (file, rest) in [(".zshenv", ""), (".zprofile", ""), (".zshrc", &script)] {
                    fs::write(folder.join(file), include_str!("scripts/zsh-start.zsh").replace("@FILE@", file) + rest)?;
                }
                let users = launch.env.insert("ZDOTDIR".into(), folder.into());
                launch.env.extend(users.map(|users| ("PATCHBAY_USER_ZDOTDIR".into(), users)));
                vec![]
            }
            Self::Fish => {
                fs::write(folder.join("init.fish"), script)?;
                vec!["--init-command".into(), format!("source ${DIRECTORY_VARIABLE}/init.fish").into()]
            }
            Self::PowerShell => {
                fs::write(folder.join("init.ps1"), script)?;
                // Read as text, because an execution policy may forbid script files.
                let read = format!("[IO.File]::ReadAllText($env:{DIRECTORY_VARIABLE} + '/init.ps1')");
                vec!["-NoLogo".into(), "-NoExit".into(), "-Command".into(), format!("iex ({read})").into()]
            }
        };
        // Terminals on macOS start login shells. The script for bash stands in for one.
        let login = (cfg!(target_os = "macos") && self != Self::Bash).then(|| "-l".into());
        launch.args.splice(..0, login.into_iter().chain(args));
        launch.env.insert(DIRECTORY_VARIABLE.into(), folder.into());
        Ok(())
    }
}

pub fn nonce() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// Adds the integration to `launch`, if its program has one.
pub fn integrate(launch: &mut Launch, folder: PathBuf) -> io::Result<Option<(Dialect, Mailbox, MarkReader)>> {
    let Some(dialect) = launch.program.file_stem().and_then(Dialect::named) else { return Ok(None) };
    let (mailbox, nonce) = (Mailbox::open(folder), nonce());
    fs::write(mailbox.folder().join("nonce"), format!("{nonce}\n"))?;
    dialect.install(mailbox.folder(), launch)?;
    Ok(Some((dialect, mailbox, MarkReader::new(&nonce))))
}

/// The same for a shell called `name` that an earlier start of the app integrated.
pub fn reopen(name: &str, folder: PathBuf) -> io::Result<Option<(Dialect, Mailbox, MarkReader)>> {
    let Some(dialect) = Dialect::named(name.as_ref()) else { return Ok(None) };
    let nonce = fs::read_to_string(folder.join("nonce"))?;
    Ok(Some((dialect, Mailbox::open(folder), MarkReader::new(nonce.trim_end()))))
}
