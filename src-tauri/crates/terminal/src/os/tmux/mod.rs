//! A program in a tmux server of its own, which outlives Patchbay.
//!
//! One server to a terminal keeps a flood, a crash or a client attached by hand from touching any other.

mod capture;
mod control;
mod pane;
mod system;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

pub use capture::{Capture, State};
pub use control::{Event, Events};
use patchbay_model::api::PtyColors;
use patchbay_model::{Error, Result};

use super::{Backend, Pid, processes, pty};
use crate::{Launch, Size};

/// The first to have flow control for a control client.
const OLDEST: (u32, u32) = (3, 2);
/// What `sockaddr_un` holds.
const SOCKET_BYTES: usize = if cfg!(target_os = "linux") { 107 } else { 103 };
const PATIENCE: Duration = Duration::from_secs(2);

/// Where a durable terminal's process is kept.
#[derive(Clone, Debug)]
pub struct Durable {
    /// Absent if there is none here, in which case the process can still be ended.
    pub tmux: Option<PathBuf>,
    /// The whole environment of a client, which it passes on to the server.
    pub variables: BTreeMap<OsString, OsString>,
    /// A private folder with a short path, for the socket and the shell's integration.
    pub folder: PathBuf,
    /// The owner's record of it, which is removed once nothing else is left.
    pub record: PathBuf,
}

pub struct Connection {
    pub backend: Box<dyn Backend>,
    pub events: Events,
}

impl Durable {
    /// Fails, with what to do about it, if no process could be kept here.
    pub fn check(&self) -> Result<()> {
        let tmux = self.tmux()?;
        let asked = Command::new(tmux).env_clear().envs(&self.variables).arg("-V").stdin(Stdio::null()).output();
        let answer = asked.map_err(|error| Error::internal(format_args!("run {}", tmux.display()), error))?;
        let version = String::from_utf8_lossy(&answer.stdout);
        if !answer.status.success() || is_too_old(&version) {
            let (major, minor) = OLDEST;
            return Err(Error::unsupported(format!(
                "A durable Terminal needs tmux {major}.{minor} or later, and {} says that it is `{:.40}`.",
                tmux.display(),
                version.trim()
            )));
        }
        let length = self.socket().as_os_str().len();
        if length > SOCKET_BYTES {
            return Err(Error::unsupported(format!(
                "A durable Terminal needs a socket in {}, and its path would have {length} bytes where the system \
                 allows {SOCKET_BYTES}. Set PATCHBAY_HOME to a shorter path.",
                self.folder.parent().unwrap_or(&self.folder).display()
            )));
        }
        Ok(())
    }

    fn tmux(&self) -> Result<&Path> {
        if cfg!(not(unix)) {
            return Err(Error::unsupported("A durable Terminal needs tmux, which does not run on Windows."));
        }
        let missing = "A durable Terminal needs tmux, and none was found on PATH outside the workspace. Install it.";
        self.tmux.as_deref().ok_or_else(|| Error::unsupported(missing))
    }

    pub(crate) fn socket(&self) -> PathBuf {
        self.folder.join("socket")
    }

    /// Whether its server is there, though the program in it may have ended.
    pub fn is_alive(&self) -> bool {
        system::is_listening(&self.socket())
    }

    /// `-N` keeps it from starting a server, with the user's configuration, if this one has gone.
    pub(crate) fn attach_command(&self) -> String {
        let word = |path: &Path| {
            let is_plain = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
            let quote = || String::from_utf8_lossy(&quoted(path.as_os_str())).into_owned();
            path.to_str().filter(is_plain).map_or_else(quote, str::to_owned)
        };
        format!("{} -N -S {} attach", word(self.tmux.as_deref().unwrap_or(Path::new("tmux"))), word(&self.socket()))
    }

    fn client(&self, variables: &BTreeMap<OsString, OsString>) -> Result<Command> {
        let mut command = Command::new(self.tmux()?);
        command.env_clear().envs(variables);
        command.current_dir(&self.folder).args(["-u", "-C", "-f", "tmux.conf", "-S"]).arg(self.socket());
        Ok(command)
    }

    /// Starts the server and the program. `prologue` is printed first.
    pub(crate) fn start(
        &self,
        launch: &Launch,
        size: Size,
        history: usize,
        colors: PtyColors,
        prologue: &str,
    ) -> Result<Connection> {
        let configuration =
            format!("{}set -g history-limit {history}\n{}\n", include_str!("tmux.conf"), pane::colors_command(colors));
        let files = [("tmux.conf", configuration.into()), ("prologue", prologue.into()), ("start", script(launch))];
        (files.into_iter().try_for_each(|(name, content)| fs::write(self.folder.join(name), content)))
            .map_err(|error| Error::internal(format_args!("write in {}", self.folder.display()), error))?;
        // The server takes this environment for its own, so no value appears in a file or among arguments.
        let mut client = self.client(&launch.env)?;
        client.args(["new-session", "-s", "patchbay", "-x", &size.cols.to_string(), "-y", &size.rows.to_string()]);
        client.args(["/bin/sh", "./start"]);
        control::start(client)
    }

    pub(crate) fn attach(&self) -> Result<(Connection, Capture)> {
        let mut client = self.client(&self.variables)?;
        client.args(["-N", "attach-session"]);
        control::attach(client)
    }

    /// Ends the program's tree and the server, and removes their files. Blocks until they are gone.
    ///
    /// It goes by process ids, because an upgraded tmux may be unable to talk to the old server.
    pub fn end(&self) {
        // The id cannot have gone to a stranger while the server still listens.
        if let Some(server) = self.is_alive().then(|| soon(|| self.server())).flatten() {
            processes::end_trees(processes::children(server));
            system::terminate(server);
            if soon(|| (!self.is_alive()).then_some(())).is_none() {
                processes::end_trees([server]);
            }
        }
        let is_gone = |outcome: io::Result<()>| match outcome {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        };
        let removed = is_gone(fs::remove_dir_all(&self.folder)).and_then(|()| is_gone(fs::remove_file(&self.record)));
        if let Err(error) = removed {
            tracing::warn!(folder = %self.folder.display(), %error, "a durable Terminal's files remain");
        }
    }

    fn server(&self) -> Option<Pid> {
        fs::read_to_string(self.folder.join("server")).ok()?.trim().parse().ok().filter(|pid| *pid > 1)
    }
}

fn soon<T>(look: impl Fn() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match look() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
            found => return found,
        }
    }
}

/// From `tmux 3.3a` or `tmux next-3.5`. A build that has no such number, as on OpenBSD or from git, is taken to be new.
fn is_too_old(version: &str) -> bool {
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|version| version < OLDEST)
}

fn quoted(word: &OsStr) -> Vec<u8> {
    let pieces: Vec<_> = word.as_encoded_bytes().split(|byte| *byte == b'\'').collect();
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}

/// Starts the program as a PTY would: with nothing of tmux in its environment, so that the user's own works inside.
/// It is a file because tmux would read a `#` or a `;` in an argument.
fn script(launch: &Launch) -> Vec<u8> {
    let mut script = b"echo $PPID > server\nPATH=/usr/bin:/bin:$PATH cat prologue\n: > prologue\ncd ".to_vec();
    script.extend(quoted(launch.cwd.as_os_str()));
    script.extend(b" || exit\nunset OLDPWD SHELL TMUX TMUX_PANE TERM_PROGRAM_VERSION\n");
    let shell = launch.env.get(OsStr::new("SHELL")).map(|shell| ("SHELL", shell.as_os_str()));
    for (name, value) in pty::IDENTITY.map(|(name, value)| (name, OsStr::new(value))).into_iter().chain(shell) {
        script.extend([b"export ", name.as_bytes(), b"=", &quoted(value), b"\n"].concat());
    }
    script.extend(b"exec");
    for word in [launch.program.as_os_str()].into_iter().chain(launch.args.iter().map(AsRef::as_ref)) {
        script.push(b' ');
        script.extend(quoted(word));
    }
    script
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_version_below_the_oldest_is_refused() {
        let versions = ["tmux 2.9a", "tmux 3.1c", "tmux 3.2", "tmux 3.10", "tmux next-3.6", "tmux master"];
        assert_eq!(versions.map(is_too_old), [true, true, false, false, false, false]);
    }
}
