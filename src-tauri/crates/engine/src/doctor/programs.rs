//! The shells, agent CLIs and other programs that are installed.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use futures_util::future::join_all;
use patchbay_model::Result;
use patchbay_model::api::DoctorStatus::{Error, Missing, Warning};
use patchbay_model::api::{DoctorFinding, Empty};

use super::{PATIENCE, found, lacking};
use crate::Engine;
use crate::environment::check_interpreter;

/// Those in which agents can run commands, and from which version.
const SHELLS: [(&str, [u32; 2]); 5] =
    [("bash", [4, 4]), ("zsh", [5, 3]), ("fish", [3, 6]), ("pwsh", [0, 0]), ("powershell", [0, 0])];
const OTHER_SHELLS: [&str; 7] = ["sh", "dash", "ksh", "tcsh", "nu", "elvish", "cmd"];
const GET_A_SHELL: &str = "Give agents a Terminal with bash, zsh, fish or PowerShell.";
const DESKTOP: &str = "patchbay-desktop";

fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_older(version: &str, least: [u32; 2]) -> bool {
    version.split('.').filter_map(|number| number.parse::<u32>().ok()).lt(least)
}

fn located(program: &Path, version: Option<&str>) -> String {
    format!("{}{}", program.display(), version.map(|it| format!(", version {it}")).unwrap_or_default())
}

impl Engine {
    /// The first dotted number that it prints.
    async fn version_of(&self, program: &Path, flag: &str) -> Option<String> {
        let mut command = tokio::process::Command::new(program);
        command.arg(flag).env_clear().envs(self.tool_variables()).stdin(Stdio::null()).kill_on_drop(true);
        patchbay_terminal::detached::hide_console(command.as_std_mut());
        let output = tokio::time::timeout(PATIENCE, command.output()).await.ok()?.ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let numbers = text.split(|it: char| !it.is_ascii_digit() && it != '.').map(|it| it.trim_matches('.'));
        numbers.into_iter().find(|it| it.contains('.')).map(str::to_owned)
    }

    /// The default one comes first.
    pub(super) async fn examine_shells(&self) -> Vec<DoctorFinding> {
        let Some(default) = self.environment.default_shell(&self.root) else {
            return vec![lacking("Shell", Error, "None was found.", "Install bash, or set SHELL to your shell.")];
        };
        let names = SHELLS.iter().map(|(name, _)| *name).chain(OTHER_SHELLS).filter(|it| *it != name_of(&default));
        let others: Vec<PathBuf> = names.filter_map(|name| self.environment.find(name, &self.root)).collect();
        join_all([&default].into_iter().chain(&others).map(|shell| self.examine_shell(shell, *shell == default))).await
    }

    async fn examine_shell(&self, shell: &Path, is_default: bool) -> DoctorFinding {
        let (name, which) = (name_of(shell), if is_default { " The default." } else { "" });
        let Some((_, least)) = SHELLS.iter().find(|(it, _)| *it == name) else {
            let detail = format!("{}.{which} Agents can read it, but cannot run commands.", shell.display());
            return if is_default { lacking(&name, Warning, detail, GET_A_SHELL) } else { found(&name, detail) };
        };
        // Windows PowerShell has no such flag.
        let version = if name == "powershell" { None } else { self.version_of(shell, "--version").await };
        let place = located(shell, version.as_deref());
        match version {
            Some(version) if is_older(&version, *least) => {
                let fix = format!("Install {name} {}.{} or later.", least[0], least[1]);
                lacking(&name, Warning, format!("{place}.{which} It is too old for agents to run commands."), fix)
            }
            None if name != "powershell" => {
                let fix = format!("Run `{name} --version` to see why.");
                lacking(&name, Warning, format!("{place}.{which} It did not tell its version."), fix)
            }
            _ => found(&name, format!("{place}.{which} Agents can run commands.")),
        }
    }

    /// None is started: some take seconds, and some call home.
    pub(super) async fn examine_agents(&self) -> Result<Vec<DoctorFinding>> {
        let findings = self.agents_clis(Empty {}).await?.into_iter().map(|cli| {
            let program = patchbay_agent::cli(cli.driver).and_then(|it| self.environment.find(it.program, &self.root));
            let Some(program) = program else {
                return lacking(&cli.name, Missing, "It is not installed.", format!("Run `{}`.", cli.install));
            };
            match check_interpreter(&program) {
                Err(error) => lacking(&cli.name, Error, error.message, format!("Run `{}`.", cli.install)),
                Ok(()) if cli.set_up.is_empty() => found(&cli.name, program.to_string_lossy()),
                Ok(()) => {
                    let detail = format!("{}. It is not set up for Patchbay yet.", program.display());
                    lacking(&cli.name, Warning, detail, "Add it to a canvas. Its node offers to set it up.")
                }
            }
        });
        Ok(findings.collect())
    }

    pub(super) async fn examine_programs(&self) -> [DoctorFinding; 3] {
        let examine = async |name: &str, flag: &str, least: [u32; 2], status, uses: &str, newer: &str| {
            let Some(program) = self.environment.find_outside(name, &self.root) else {
                let fix = format!("Install {name} with your system's package manager.");
                return lacking(name, status, format!("It is not installed. {uses} need it."), fix);
            };
            let version = self.version_of(&program, flag).await;
            let place = located(&program, version.as_deref());
            if version.is_some_and(|version| is_older(&version, least)) {
                let fix = format!("Install {name} {}.{} or later.", least[0], least[1]);
                return lacking(name, Warning, format!("{place}. {newer} need a newer one."), fix);
            }
            found(name, place)
        };
        let (git, tmux) = tokio::join!(
            examine("git", "--version", [2, 38], Warning, "Worktrees, commits and undoing turns", "Worktrees"),
            examine("tmux", "-V", [3, 2], Missing, "Only durable Terminals", "Durable Terminals")
        );
        let desktop = match desktop_program() {
            Some(program) => found(DESKTOP, program.to_string_lossy()),
            None => {
                let fix = "Install it for a window. `patchbay serve` needs only a browser.";
                lacking(DESKTOP, Missing, "It is not beside this program or on PATH.", fix)
            }
        };
        [git, tmux, desktop]
    }
}

/// Beside this program, or else on `PATH`.
pub fn desktop_program() -> Option<PathBuf> {
    // macOS names the link that this was started by, which is not in the bundle.
    let this = std::env::current_exe().map(|this| patchbay_guard::canonical(&this));
    let beside = this.ok().and_then(|this| which::which(this.with_file_name(DESKTOP)).ok());
    beside.or_else(|| which::which(DESKTOP).ok())
}
