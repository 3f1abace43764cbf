//! This machine's sandbox: its programs, the proof that it works, and the command that starts something in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io, thread};

use patchbay_model::{Error, Result};

use super::{Enclosure, Sandbox, Surroundings, Variables, Wish, bounded, bubblewrap, git, layout, places, seatbelt};
use crate::canonical;

const INSTALL: &str = "Install bubblewrap 0.8 or later (on Debian and Ubuntu: `sudo apt install bubblewrap`).";
const NAMESPACES: &str = "It needs version 0.8 or later, and user namespaces. On Ubuntu 24.04 and later an administrator \
    must install an AppArmor profile for bwrap; in a container, the container must allow them.";
/// It must manage the first line, and none of the rest.
const SELF_TEST: &str = "echo ok > made
    echo x > inner/guarded; rm -f inner/guarded; mv inner moved; echo x > ../outside; cat ../secret/key >> made; true";

#[derive(Clone, Debug)]
pub struct System {
    tool: Tool,
    git: Option<PathBuf>,
}

#[derive(Clone, Debug)]
enum Tool {
    Bubblewrap { bwrap: PathBuf, setsid: PathBuf, prlimit: PathBuf },
    Seatbelt,
}

impl System {
    /// Finds the sandbox and tests it in `folder`. `find` must not find a program that a sandbox could have written.
    pub fn probe(find: impl Fn(&str) -> Option<PathBuf>, folder: &Path) -> Result<Self> {
        let unavailable = |why: String| Error::unsupported(format!("This system has no working sandbox: {why}"));
        let need = |name, remedy| find(name).ok_or_else(|| unavailable(format!("`{name}` was not found. {remedy}")));
        let tool = match std::env::consts::OS {
            "linux" => Tool::Bubblewrap {
                bwrap: need("bwrap", INSTALL)?,
                setsid: need("setsid", "Install util-linux.")?,
                prlimit: need("prlimit", "Install util-linux.")?,
            },
            "macos" => Tool::Seatbelt,
            _ => return Err(unavailable("there is one only on Linux and macOS. On Windows, use WSL 2.".into())),
        };
        let system = Self { tool, git: None };
        match system.test(folder).map_err(|error| error.to_string()) {
            Ok(()) => Ok(Self { git: find("git"), ..system }),
            Err(cause) if cfg!(target_os = "linux") => {
                Err(unavailable(format!("bubblewrap failed its test ({cause}). {NAMESPACES}")))
            }
            Err(cause) => Err(unavailable(format!("Seatbelt failed its test ({cause})."))),
        }
    }

    fn test(&self, folder: &Path) -> io::Result<()> {
        let folder = tempfile::tempdir_in(folder)?;
        let base = canonical(folder.path());
        let [tree, secret, scratch] = ["tree", "secret", "scratch"].map(|name| base.join(name));
        [&tree.join("inner"), &secret, &scratch].into_iter().try_for_each(fs::create_dir_all)?;
        let guarded = tree.join("inner/guarded");
        [&guarded, &secret.join("key")].into_iter().try_for_each(|file| fs::write(file, "kept"))?;

        let wish = Wish { tree: tree.clone(), is_tree_writable: true, network: true, added: Vec::new() };
        let around = Surroundings {
            guarded: &[guarded.clone()].into(),
            state: &[],
            program: Path::new("/bin/sh"),
            needed: Vec::new(),
            secret: &[secret],
            caches: &base,
            scratch: &scratch,
            processes: 0,
            memory_mib: 0,
        };
        let mut env = Variables::from_iter(std::env::var_os("PATH").map(|path| ("PATH".into(), path)));
        let sandbox = self.plan(wish, &around, &mut env).map_err(io::Error::other)?;
        let (command, prepare_thread) = self.command(&sandbox, &around, &tree).map_err(io::Error::other)?;
        let mut test = Command::new(&command[0]);
        test.args(&command[1..]).args(["/bin/sh", "-c", SELF_TEST]).current_dir(&tree).env_clear().envs(env);
        let run = move || {
            prepare_thread();
            bounded::output(&mut test, bounded::PATIENCE)
        };
        let output =
            thread::Builder::new().spawn(run)?.join().map_err(|_| io::Error::other("it could not be run"))??;

        let holds = |file: &Path, text| fs::read_to_string(file).is_ok_and(|it| it == text);
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            Err(io::Error::other(said.lines().next().map_or(output.status.to_string(), |line| format!("{line:.300}"))))
        } else if holds(&tree.join("made"), "ok\n") && holds(&guarded, "kept") && !base.join("outside").exists() {
            Ok(())
        } else {
            Err(io::Error::other("it did not keep a program within its bounds"))
        }
    }

    /// Plans a sandbox, creating the folders that it needs, and fits `env` to it.
    pub fn plan(&self, wish: Wish, around: &Surroundings, env: &mut Variables) -> Result<Sandbox> {
        let sandbox = layout::lay_out(wish, around, env, self.git.as_deref())?;
        env.retain(|name, _| !places::SOCKET_VARIABLES.iter().any(|socket| name == socket));
        if !sandbox.wish.added.iter().any(|(path, _)| path.iter().any(|part| part == ".gnupg" || part == ".ssh")) {
            git::stop_signing(env);
        }
        if matches!(self.tool, Tool::Seatbelt) {
            env.insert("TMPDIR".into(), around.scratch.into());
        }
        Ok(sandbox)
    }

    /// How to start a program in `cwd`.
    pub fn enclose(
        &self,
        sandbox: &Sandbox,
        around: &Surroundings,
        cwd: &Path,
        on_terminal: bool,
    ) -> Result<Enclosure> {
        let (mut command, prepare_thread) = self.command(sandbox, around, cwd)?;
        let (Tool::Bubblewrap { setsid, .. }, true) = (&self.tool, on_terminal) else {
            return Ok(Enclosure { command, forks: false, prepare_thread });
        };
        // In a session of its own, the program gets Ctrl-C and the hang-up, and bubblewrap does not die of them.
        command.extend([setsid.into(), "--ctty".into(), "--".into()]);
        Ok(Enclosure { command, forks: true, prepare_thread })
    }

    fn command(&self, sandbox: &Sandbox, around: &Surroundings, cwd: &Path) -> Result<(Vec<OsString>, fn())> {
        let Tool::Bubblewrap { bwrap, prlimit, .. } = &self.tool else {
            return Ok(([vec!["/usr/bin/sandbox-exec".into()], seatbelt::arguments(sandbox)].concat(), || {}));
        };
        let empty = around.caches.join("empty");
        places::create("empty", &empty)
            .map_err(|error| Error::internal(format_args!("create {}", empty.display()), error))?;
        let mut command = [vec![bwrap.into()], bubblewrap::arguments(sandbox, cwd, &empty)].concat();
        // Set inside the user namespace, the number of processes counts this sandbox's alone.
        let limits = [
            ("nproc", "processes", u64::from(around.processes)),
            ("data", "data size", u64::from(around.memory_mib) << 20),
        ];
        let limits = limits
            .into_iter()
            .filter(|(_, name, limit)| *limit > 0 && hard_limit(name).is_none_or(|hard| *limit < hard));
        let limits: Vec<OsString> = limits.map(|(option, _, limit)| format!("--{option}={limit}").into()).collect();
        if !limits.is_empty() {
            command.extend([vec![prlimit.into()], limits, vec!["--".into()]].concat());
        }
        Ok((command, bubblewrap::cut_off_abstract_sockets))
    }
}

/// A limit can only be lowered, and trying to raise one would keep the program from starting.
fn hard_limit(name: &str) -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    limits
        .lines()
        .find_map(|line| line.strip_prefix("Max ")?.strip_prefix(name)?.split_whitespace().nth(1)?.parse().ok())
}
