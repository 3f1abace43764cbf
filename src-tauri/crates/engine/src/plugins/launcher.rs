//! Hands a click's command to a Terminal's shell without typing it.
//!
//! So no shell's quoting can change an argument, and no password reaches the screen, the history or the record.

use std::ffi::OsStr;
use std::path::PathBuf;

use patchbay_model::{Error, Result};
use patchbay_plugins::runner::Invocation;
use tempfile::TempDir;

/// These describe the terminal, so the shell's own are kept.
const TERMINALS_OWN: [&str; 6] = ["TERM", "COLORTERM", "TERM_PROGRAM", "GPG_TTY", "SHLVL", "PWD"];

pub(super) struct Launcher {
    file: PathBuf,
    #[cfg(unix)]
    script: Vec<u8>,
    _folder: TempDir,
}

fn variables(invocation: &Invocation) -> impl Iterator<Item = (&OsStr, &OsStr)> {
    let all = invocation.variables.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()));
    all.filter(|(name, _)| !TERMINALS_OWN.iter().any(|own| name == own))
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::internal("hand the command to a Terminal", cause)
}

#[cfg(unix)]
impl Launcher {
    /// The script is a pipe, so it is never on disk.
    pub fn new(folder: TempDir, invocation: &Invocation) -> Result<Self> {
        let is_name = |name: &[u8]| {
            name.first().is_some_and(|it| !it.is_ascii_digit())
                && name.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'_')
        };
        let mut script = Vec::new();
        let mut line = |start: &str, words: &[&OsStr], end: &str| {
            let words = shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes())).map_err(failed)?;
            script.extend([start.as_bytes(), &words, end.as_bytes(), b"\n"].concat());
            Ok::<_, Error>(())
        };
        line("cd ", &[invocation.cwd.as_os_str()], " || exit")?;
        for (name, value) in variables(invocation).filter(|(name, _)| is_name(name.as_encoded_bytes())) {
            // With `command`, a variable that is read-only does not end the script.
            line(&format!("command export {}=", name.display()), &[value], " 2>/dev/null")?;
        }
        let words = [invocation.program.as_os_str()].into_iter().chain(invocation.args.iter().map(AsRef::as_ref));
        line("exec ", &words.collect::<Vec<_>>(), "")?;
        let file = folder.path().join("click");
        nix::unistd::mkfifo(&file, nix::sys::stat::Mode::S_IRWXU).map_err(failed)?;
        Ok(Self { file, script, _folder: folder })
    }

    pub fn command_line(&self) -> Result<String> {
        shlex::try_join(["/bin/sh", &self.file.to_string_lossy()]).map_err(failed)
    }

    /// Gives the script to its first reader, and returns with `end`.
    pub async fn serve_until(self, end: impl Future<Output = ()>) {
        use tokio::io::AsyncWriteExt;
        let serve = async {
            // It cannot be opened until it has a reader.
            let mut pipe = loop {
                match tokio::net::unix::pipe::OpenOptions::new().open_sender(&self.file) {
                    Ok(pipe) => break pipe,
                    Err(_) => tokio::time::sleep(std::time::Duration::from_millis(10)).await,
                }
            };
            let _ = std::fs::remove_file(&self.file);
            // The human may have interrupted it.
            let _ = pipe.write_all(&self.script).await;
        };
        let mut end = std::pin::pin!(end);
        tokio::select! {
            () = serve => end.await,
            () = &mut end => {}
        }
    }
}

#[cfg(not(unix))]
impl Launcher {
    /// The script deletes itself first.
    pub fn new(folder: TempDir, invocation: &Invocation) -> Result<Self> {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let text = |text: &OsStr| {
            let encoded = BASE64_STANDARD.encode(text.as_encoded_bytes());
            format!("([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}')))")
        };
        let mut lines = vec![
            "Remove-Item -LiteralPath $PSCommandPath".to_owned(),
            format!("Set-Location -LiteralPath {}", text(invocation.cwd.as_os_str())),
        ];
        let set = |(name, value)| format!("[Environment]::SetEnvironmentVariable({}, {})", text(name), text(value));
        lines.extend(variables(invocation).map(set));
        let args: String = invocation.args.iter().map(|arg| format!(" {}", text(arg))).collect();
        lines.extend([format!("& {}{args}", text(invocation.program.as_os_str())), "exit $LASTEXITCODE".to_owned()]);
        let file = folder.path().join("click.ps1");
        std::fs::write(&file, lines.join("\r\n")).map_err(failed)?;
        Ok(Self { file, _folder: folder })
    }

    pub fn command_line(&self) -> Result<String> {
        let file = self.file.to_string_lossy().replace('\'', "''");
        Ok(format!("powershell -NoProfile -ExecutionPolicy Bypass -File '{file}'"))
    }

    pub async fn serve_until(self, end: impl Future<Output = ()>) {
        end.await;
    }
}
