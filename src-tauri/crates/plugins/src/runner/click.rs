//! The command of a menu's item.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use patchbay_model::api::{FailureCause, PluginCommand};
use patchbay_terminal::detached;

use super::builds::Builds;
use super::environment::find;
use super::process::{STDERR_BYTES, describe, readable};
use super::{Invocation, Job, Outcome, Variables, failure, not_started, script};
use crate::language::{Language, Shebang};

/// No lifeline watches for it, so that an editor that a click opened outlives Patchbay.
const MARK: &str = "plugin-click";
/// Anything larger is started as it is.
const MAX_SCRIPT_BYTES: u64 = 1024 * 1024;

/// A file or a program on `PATH` is started with the arguments. Anything else is a command line.
pub(super) fn plan(builds: &Builds, command: &PluginCommand, job: &Job, variables: Variables) -> Outcome<Invocation> {
    let (named, cwd) = (command.program.trim(), job.folder());
    let direct = |program, variables| Invocation { program, args: Vec::new(), cwd: cwd.into(), variables };
    let in_home = Path::new(named).strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    let file = in_home.unwrap_or_else(|| cwd.join(named));
    let is_path = named.contains(std::path::is_separator);

    let mut invocation = if let Some(program) = (!is_path).then(|| find(named, &variables, cwd)).flatten() {
        direct(program, variables)
    } else if file.is_file() {
        // A plugin often calls itself, and then needs the same help to start.
        match as_script(&file) {
            Some((language, _)) if job.is_pinned && file == job.path => {
                script::plan(builds, &file, &job.source, language, true, cwd, variables)?
            }
            Some((language, source)) => script::plan(builds, &file, &source, language, false, cwd, variables)?,
            None => direct(file, variables),
        }
    } else if named.chars().all(|it| it.is_alphanumeric() || "/\\._-".contains(it)) {
        let name = Path::new(named).file_name().filter(|_| Path::new(named).has_root());
        let program = name.and_then(|name| find(name, &variables, cwd));
        direct(program.ok_or_else(|| not_started(format!("The program `{named}` was not found.")))?, variables)
    } else {
        let (shell, args) = through_shell(named, &command.args, &variables, cwd)?;
        return Ok(Invocation { args, ..direct(shell, variables) });
    };
    invocation.args.extend(command.args.iter().map(Into::into));
    Ok(invocation)
}

fn as_script(file: &Path) -> Option<(Language, Vec<u8>)> {
    use Language::{Node, Perl, PowerShell, Python, Ruby, Shell};
    file.metadata().ok().filter(|it| it.len() <= MAX_SCRIPT_BYTES)?;
    let source = fs::read(file).ok()?;
    let language = Language::of(file, &source, true)?;
    let is_script =
        matches!(language, Shell | Python | Node | Ruby | Perl | PowerShell) || Shebang::of(&source).is_some();
    is_script.then_some((language, source))
}

fn through_shell(line: &str, args: &[String], variables: &Variables, cwd: &Path) -> Outcome<(PathBuf, Vec<OsString>)> {
    if cfg!(windows) {
        // PowerShell reads all of its command line as code, so each argument is decoded from base64 within it.
        let decoded = |arg: &String| {
            let encoded = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, arg);
            format!(" ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}')))")
        };
        let args: String = args.iter().map(decoded).collect();
        let script = format!("& {{ {} }}{args}", with_arguments(line, "@args", !args.is_empty()));
        let shell = find("pwsh", variables, cwd).or_else(|| find("powershell", variables, cwd));
        let shell = shell.ok_or_else(|| not_started("PowerShell was not found on PATH."))?;
        return Ok((shell, ["-NoProfile", "-Command", &script].map(Into::into).into()));
    }
    let script = with_arguments(line, r#""$@""#, !args.is_empty());
    let words = ["-c", "--", &script, "sh"].into_iter().chain(args.iter().map(String::as_str));
    Ok((find("bash", variables, cwd).unwrap_or("/bin/sh".into()), words.map(Into::into).collect()))
}

/// After the end of a command, the first argument would itself be run.
fn with_arguments(line: &str, all: &str, has_any: bool) -> String {
    if has_any && !line.ends_with([';', '&', '|']) { format!("{line} {all}") } else { line.into() }
}

pub(super) async fn run(invocation: Invocation, patience: Duration) -> Outcome<()> {
    let start = || {
        // A file, since what it opens would die of a closed pipe.
        let errors = tempfile::tempfile()?;
        let mut command = invocation.command();
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        detached::detach(command.as_std_mut(), MARK, false);
        Ok((command.spawn()?, errors))
    };
    let (mut child, errors) = start().map_err(|error| invocation.refused(&error))?;
    match tokio::time::timeout(patience, child.wait()).await {
        Ok(Ok(status)) if !status.success() => {
            Err(failure(FailureCause::Crash, describe(status), tail(errors).unwrap_or_default()))
        }
        _ => Ok(()),
    }
}

fn tail(mut file: File) -> io::Result<String> {
    let (mut tail, most) = (Vec::new(), STDERR_BYTES as u64);
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    file.take(most).read_to_end(&mut tail)?;
    Ok(readable(&tail))
}
