//! Runs a program that a sandbox depends on, and gives up on one that hangs.

use std::io::{self, ErrorKind, Read};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub const PATIENCE: Duration = Duration::from_secs(20);

pub fn output(command: &mut Command, patience: Duration) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (pipes, deadline) = ([drain(child.stdout.take()), drain(child.stderr.take())], Instant::now() + patience);
    let [stdout, stderr] = pipes.map(|pipe| pipe.recv_timeout(deadline.saturating_duration_since(Instant::now())));
    if let (Ok(stdout), Ok(stderr)) = (stdout, stderr) {
        return Ok(Output { status: child.wait()?, stdout, stderr });
    }
    child.kill().and_then(|()| child.wait())?;
    Err(io::Error::new(ErrorKind::TimedOut, format!("it did not end within {patience:?}")))
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // What was read before an error is all there is.
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_ended() {
        assert_eq!(output(Command::new("echo").arg("hi"), PATIENCE).unwrap().stdout, b"hi\n");
        let error = output(Command::new("sleep").arg("600"), Duration::from_millis(10)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut);
    }
}
