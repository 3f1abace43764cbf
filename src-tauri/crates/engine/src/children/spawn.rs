//! Starts a process, in its agent's sandbox if it has one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};

use patchbay_guard::confinement::Sandbox;
use patchbay_model::{Code, Error, NodeId, Result};
use patchbay_terminal::{Launch, detached};
use tempfile::TempDir;
use tokio::process::Command;

use super::child::{Child, Running};
use crate::confinement::Streams;
use crate::environment::check_interpreter;
use crate::{Engine, blocking};

/// What to start.
pub(crate) struct Spawn {
    /// A name on `PATH`, or a path, which may be relative to `cwd` or start with `~`.
    pub program: OsString,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// Changes to the variables that every tool gets. `None` removes one.
    pub env: Vec<(OsString, Option<OsString>)>,
    /// Whom it works for. It gets that agent's sandbox, or does not start, and the ports of its worktree.
    pub agent: Option<NodeId>,
    /// Whether stdin is a pipe, as it is by default, rather than empty.
    pub takes_input: bool,
    /// Whether stderr goes into stdout, in order. On Windows it does not, so read both.
    pub joins_output: bool,
    /// A folder in the engine's scratch with files for it, which its sandbox shows and which goes with it.
    pub scratch: Option<TempDir>,
}

impl Spawn {
    pub fn new(program: impl Into<OsString>, cwd: impl Into<PathBuf>) -> Self {
        let (program, cwd) = (program.into(), cwd.into());
        let (args, env) = (Vec::new(), Vec::new());
        Self { program, cwd, args, env, agent: None, takes_input: true, joins_output: false, scratch: None }
    }
}

impl Engine {
    pub(crate) async fn start_child(self: &Arc<Self>, spawn: Spawn) -> Result<Child> {
        // Closing waits for this, so nothing is started behind its back.
        let in_flight = self.tasks.token();
        if self.closing.run_until_cancelled(self.environment.load_login()).await.is_none() {
            return Err(Error::new(Code::Conflict, "Patchbay is closing, so nothing was started."));
        }
        let engine = self.clone();
        // If the caller hangs up, the `Child` is still made, and dropped.
        blocking(move || {
            let (_in_flight, agent) = (in_flight, spawn.agent.clone());
            engine.spawn_process(spawn).map(|running| engine.adopt(running, agent))
        })
        .await
    }

    fn spawn_process(&self, spawn: Spawn) -> Result<Running> {
        let Spawn { program, args, cwd, env, agent, takes_input, joins_output, scratch: mut _scratch } = spawn;
        if !cwd.is_dir() {
            return Err(Error::invalid(format!("There is no folder {} to run in.", cwd.display())));
        }
        let missing = || Error::invalid(format!("The program `{}` was not found on PATH.", program.display()));
        let program = self.environment.find(&program, &cwd).ok_or_else(missing)?;
        check_interpreter(&program)?;
        let mut launch = Launch::new(program, args, cwd, self.tool_variables());
        for (name, value) in env {
            launch.env.remove(&name);
            launch.env.extend(value.map(|value| (name, value)));
        }
        let sandbox = agent.as_ref().map_or(Ok(None), |it| self.fit_to_agent(it, &mut launch, &mut _scratch))?;

        let Launch { program, args, cwd, env, wrapper, .. } = launch;
        let wrapped = wrapper.iter().flat_map(|it| it.command.iter().cloned());
        let words: Vec<_> = wrapped.chain([program.clone().into()]).chain(args).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&cwd).env_clear().envs(env).env("PWD", &cwd);
        command.stdin(if takes_input { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let number = self.children.count.fetch_add(1, Ordering::SeqCst);
        let mark = format!("{}{number}/", self.children.mark_of(agent.as_ref()));
        detached::detach(command.as_std_mut(), &mark, joins_output);

        // The lifeline is there first, so that there is no moment at which a crash would leave the process behind.
        self.children.change(|_| {});
        let (runtime, (_parent, end)) = (tokio::runtime::Handle::current(), mpsc::channel());
        let mut start = move || {
            let _context = runtime.enter();
            command.spawn().map_err(|error| error.to_string())
        };
        let process = match wrapper {
            Some(wrapper) => detached::start_apart(wrapper.prepare_thread, start, end),
            None => start(),
        };
        let process = process.map_err(|error| Error::internal(format_args!("start {}", program.display()), error))?;
        Ok(Running { process, mark, sandbox: sandbox.map(Arc::new), _scratch, _parent })
    }

    /// Gives the launch the ports of the agent's worktree, and the agent's sandbox if it is confined.
    fn fit_to_agent(
        &self,
        agent: &NodeId,
        launch: &mut Launch,
        scratch: &mut Option<TempDir>,
    ) -> Result<Option<Sandbox>> {
        let (node, cwd) = (self.canvas().node(agent)?.clone(), launch.cwd.clone());
        self.enter_worktree(&node, Some(launch))?;
        launch.cwd = cwd.clone();
        if !node.is_confined() {
            return Ok(None);
        }
        self.check_confinement(&node)?;
        let folder = scratch.take().map_or_else(|| self.folder_for_process(), Ok)?;
        let scratch = scratch.insert(folder);
        let sandbox = self.confine(&node, launch, scratch.path(), Streams::Pipes)?;
        if launch.cwd != cwd {
            return Err(Error::new(Code::Denied, format!("The sandbox of {node} hides {}.", cwd.display())));
        }
        Ok(sandbox)
    }

    pub(crate) fn folder_for_process(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.scratch).map_err(|error| Error::internal("make a folder for the process", error))
    }
}
