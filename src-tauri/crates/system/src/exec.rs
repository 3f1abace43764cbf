//! Runs a command line in the system's shell.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};

use patchbay_model::{Code, Error, Result};
use serde::Serialize;

/// The most that is held in memory of a command's output, a file or a response.
pub(crate) const SIZE_LIMIT: usize = 16 << 20;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Execution {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
    pub success: bool,
}

/// Waits for `line` to end. Its output is not trimmed.
pub fn exec(line: &str) -> Result<Execution> {
    execute(&mut shell(line))
}

/// The same for any program.
pub fn execute(command: &mut Command) -> Result<Execution> {
    let program = command.get_program().to_owned();
    let failed = |error| Error::internal(format_args!("run {}", program.display()), error);
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let streams = std::thread::scope(|scope| {
        let stderr = scope.spawn(|| read_limited(stderr.ok_or(io::ErrorKind::BrokenPipe)?));
        let stdout = stdout.ok_or(io::ErrorKind::BrokenPipe.into()).and_then(read_limited);
        if stdout.is_err() {
            // It may have ended already, from the closed pipe.
            let _ = child.kill();
        }
        [stdout, stderr.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
    });
    let status = child.wait().map_err(failed)?;
    let [stdout, stderr] = streams.map(|stream| match stream {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => Err(Error::new(Code::TooLarge, format!("Could not keep the command's output: {error}"))),
    });
    Ok(Execution { stdout: stdout?, stderr: stderr?, exit_code: exit_code(status), success: status.success() })
}

#[cfg(not(windows))]
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // cmd has its own rules for quotes: with /S it strips the outer pair and keeps the rest.
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /S /C \"{line}\""));
    command
}

/// As a shell reports it, with 128 added to the number of a fatal signal.
pub fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

pub(crate) fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > SIZE_LIMIT {
        return Err(io::Error::other(format!("it is over {} MiB", SIZE_LIMIT >> 20)));
    }
    Ok(bytes)
}

/// A program that outlives its caller. It holds none of a plugin's pipes, and leaves the plugin's process group.
pub(crate) fn detached(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}
