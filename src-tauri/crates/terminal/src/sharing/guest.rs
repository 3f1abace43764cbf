//! A program of the human's that agents were let into: ssh, for commands on its host, or any other, for raw keys.

use std::ffi::OsStr;

use patchbay_model::{Error, NodeId, Result, api};
use tokio::sync::oneshot;

use super::{Delivery, SharedShell};
use crate::os::{Backend, Pid, processes};
use crate::screen::Screen;
use crate::shell::{self, Dialect, Mark, MarkReader, remote};

/// Programs whose keys go on to a place that cannot be seen from here.
const TUNNELS: [&str; 4] = ["ssh", "mosh-client", "telnet", "plink"];
const MULTIPLEXERS: [&str; 3] = ["tmux", "screen", "zellij"];
/// Programs that lead to another user or a container.
const DOORS: [&str; 9] = ["sudo", "su", "doas", "docker", "podman", "kubectl", "nsenter", "chroot", "lxc"];
const MAX_HELD_OUTPUT: usize = 256 * 1024;

pub struct Guest {
    pub pid: Pid,
    pub program: String,
    pub host: Option<String>,
    pub granted: Vec<NodeId>,
    /// The shell on the host, once its integration is installed. It stays until ssh ends, to tell of nested shells.
    pub remote: Option<SharedShell>,
    identity: Option<String>,
    installing: Option<Installing>,
}

/// While the integration is typed into the remote shell, the human's keys wait and the echo is hidden.
struct Installing {
    nonce: String,
    marks: MarkReader,
    keys: Vec<Vec<u8>>,
    output: Vec<u8>,
    done: oneshot::Sender<Result<()>>,
}

/// Whether the process, or one that it started, is one of `programs`.
fn has_any(pid: Pid, programs: &[&[&str]]) -> bool {
    // tmux renames its client `tmux: client`.
    let is_listed = |name: &String| programs.concat().contains(&name.split(':').next().unwrap_or(name));
    processes::tree_names(pid).iter().any(is_listed)
}

pub fn leads_elsewhere(pid: Pid) -> bool {
    has_any(pid, &[&TUNNELS, &MULTIPLEXERS])
}

impl Guest {
    pub fn of(pid: Pid) -> Option<Self> {
        let (program, arguments) = processes::name_and_arguments(pid)?;
        if MULTIPLEXERS.contains(&program.as_str()) {
            return None;
        }
        let host = remote::destination(&arguments).filter(|_| program == "ssh").map(str::to_owned);
        Some(Self { pid, program, host, granted: Vec::new(), remote: None, identity: None, installing: None })
    }

    /// Whether keys would now reach something other than what was granted.
    pub fn is_suspended(&self, foreground: Option<Pid>) -> bool {
        // The human may grant `sudo -i` itself, but not what it leads on to.
        let doors: &[&str] = if DOORS.contains(&self.program.as_str()) { &[] } else { &DOORS };
        let has_door = || has_any(self.pid, &[&TUNNELS, &MULTIPLEXERS, doors]);
        foreground != Some(self.pid)
            || match &self.remote {
                Some(remote) => remote.is_humans(),
                None => self.host.is_none() && !self.granted.is_empty() && has_door(),
            }
    }

    pub fn describe(&self, foreground: Option<Pid>) -> api::Guest {
        api::Guest {
            pid: self.pid,
            program: self.program.clone(),
            host: self.host.clone(),
            identity: self.identity.clone(),
            granted: self.granted.clone(),
            suspended: self.is_suspended(foreground),
        }
    }

    pub fn is_installing(&self) -> bool {
        self.installing.is_some()
    }

    pub fn install(&mut self, backend: &dyn Backend) -> Result<oneshot::Receiver<Result<()>>> {
        let (nonce, (done, outcome)) = (shell::nonce(), oneshot::channel());
        backend.write(remote::greeting(&nonce).into_bytes())?;
        let marks = MarkReader::new(&nonce);
        self.installing = Some(Installing { nonce, marks, keys: Vec::new(), output: Vec::new(), done });
        Ok(outcome)
    }

    /// Ends an installation. After a failure the hidden output is shown, since it is what explains it.
    pub fn finish_install(&mut self, outcome: Result<()>, screen: &mut Screen, backend: &dyn Backend) {
        let Some(installing) = self.installing.take() else { return };
        if outcome.is_ok() {
            screen.show(b"\r\x1b[K");
        } else {
            screen.show(&installing.output);
            (self.remote, self.identity) = (None, None);
        }
        for keys in installing.keys {
            if let Err(error) = self.human_typed(keys, backend) {
                tracing::warn!(%error, "held keys could not be delivered");
            }
        }
        // The asker may be gone.
        let _ = installing.done.send(outcome);
    }

    pub fn human_typed(&mut self, keys: Vec<u8>, backend: &dyn Backend) -> Result<()> {
        match (&mut self.installing, &mut self.remote) {
            (Some(installing), _) => installing.keys.push(keys),
            (None, Some(remote)) => remote.human_typed(keys, backend)?,
            (None, None) => backend.write(keys)?,
        }
        Ok(())
    }

    pub fn show(&mut self, bytes: &[u8], screen: &mut Screen) {
        match (&mut self.installing, &mut self.remote) {
            (Some(installing), _) if installing.output.len() < MAX_HELD_OUTPUT => installing.output.extend(bytes),
            (None, Some(remote)) => remote.show(bytes, screen),
            _ => screen.show(bytes),
        }
    }

    pub fn read_osc(&mut self, osc: &[u8], screen: &mut Screen, backend: &dyn Backend) {
        let unsupported =
            |reason: &str| Err(Error::unsupported(format!("Agents cannot run commands there: {reason}.")));
        if let Some(remote) = &mut self.remote {
            let has_prompt = remote.read_osc(osc, screen, backend);
            match remote.unsupported.as_deref().map(unsupported) {
                Some(refusal) => self.finish_install(refusal, screen, backend),
                None if has_prompt => self.finish_install(Ok(()), screen, backend),
                None => {}
            }
        } else if let Some(installing) = &mut self.installing
            && let Some(Mark::Hello { shell, identity }) = installing.marks.read(osc)
        {
            let dialect = Dialect::named(OsStr::new(&shell));
            let script = dialect.map(|dialect| remote::script(dialect, &installing.nonce)).unwrap_or_default();
            match (backend.write(remote::encode(&script)), dialect) {
                (Ok(()), Some(dialect)) => {
                    let marks = MarkReader::new(&installing.nonce);
                    self.remote = Some(SharedShell::new(dialect, Delivery::Remote { unsent: None }, marks));
                    self.identity = Some(identity.chars().take(200).collect());
                }
                (sent, _) => {
                    installing.output = b"\r\n".to_vec();
                    let refusal = sent.and(unsupported("the remote shell is neither bash nor zsh"));
                    self.finish_install(refusal, screen, backend);
                }
            }
        }
    }

    /// The program has ended or was put in the background, and every grant goes with it.
    pub fn end(mut self, screen: &mut Screen, backend: &dyn Backend) {
        self.finish_install(Err(Error::unsupported("The connection ended.")), screen, backend);
        if let Some(remote) = &mut self.remote {
            remote.give_up(screen, backend);
        }
    }
}
