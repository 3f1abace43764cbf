//! Starts the processes that tools need, with pipes instead of a terminal, and ends each with its whole tree.
//!
//! ```ignore
//! let spawn = Spawn { args: vec!["--stdio".into()], agent: Some(id), ..Spawn::new("pyright-langserver", tree) };
//! let mut child = engine.start_child(spawn).await?;
//! let (input, output) = (child.stdin.take(), child.stdout.take());
//! let exit_code = child.wait().await;
//! ```
//!
//! Keep the [`Child`] for as long as the process is wanted. Its tree is ended, by a hang-up and then a kill, when it is
//! dropped, when its agent is removed and when the engine closes. On Unix it is also killed if Patchbay is.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_guard::confinement::Sandbox;
use patchbay_model::{Code, Error, Node, NodeId, Result};
use patchbay_terminal::detached::{self, Lifeline, Traces};
use patchbay_terminal::{Launch, Terminal};
use tempfile::TempDir;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::confinement::Streams;
use crate::environment::check_interpreter;
use crate::{Engine, blocking};

/// How often the group of a process that has exited is looked at, for as long as something is left in it.
const SURVIVORS_RECHECK: Duration = Duration::from_millis(500);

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

/// A started process. Drop `stdin` to close it, and read both outputs, or it blocks once a pipe is full.
pub(crate) struct Child {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    exit_code: watch::Receiver<Option<i32>>,
    unwanted: DropGuard,
    gone: CancellationToken,
    mark: String,
}

impl Child {
    /// The exit code of the process itself, or 128 plus the signal that ended it. What it started may still be running.
    pub async fn wait(&self) -> i32 {
        self.exit_code.clone().wait_for(Option::is_some).await.ok().and_then(|code| *code).unwrap_or(-1)
    }

    /// Waits until nothing is left of its process group.
    pub async fn gone(&self) {
        self.gone.cancelled().await;
    }

    /// Whether it was told to end, by anyone.
    pub fn was_ended(&self) -> bool {
        self.unwanted.token().is_cancelled()
    }

    /// Ends the whole tree, and waits until it has gone.
    pub async fn end(&self) {
        self.unwanted.token().cancel();
        self.gone().await;
    }

    /// The same, even if it has ended by itself and left only a daemon.
    pub async fn end_with_daemons(self) {
        self.end().await;
        let mark = self.mark;
        // It cannot fail, short of a panic, which is logged.
        let _ = tokio::task::spawn_blocking(move || detached::end(None, &mark)).await;
    }
}

pub(crate) struct Children {
    /// Starts the mark of every process of this engine's.
    mark: String,
    count: AtomicU64,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// By the id of the leader.
    live: BTreeMap<u32, Entry>,
    /// The agents that have had one, and so may have left a daemon.
    owners: HashSet<NodeId>,
    terminals: Vec<Traces>,
    lifeline: Option<Lifeline>,
}

struct Entry {
    agent: Option<NodeId>,
    sandbox: Option<Arc<Sandbox>>,
    unwanted: CancellationToken,
}

/// A process that has been started, and what must last as long as it does.
struct Running {
    process: tokio::process::Child,
    mark: String,
    sandbox: Option<Arc<Sandbox>>,
    _scratch: Option<TempDir>,
    /// Keeps the thread that a sandbox would die with.
    _parent: mpsc::Sender<()>,
}

impl Default for Children {
    fn default() -> Self {
        Self { mark: format!("{}/", uuid::Uuid::new_v4().simple()), count: AtomicU64::new(0), known: Mutex::default() }
    }
}

impl Children {
    fn mark_of(&self, agent: Option<&NodeId>) -> String {
        format!("{}{}/", self.mark, agent.map_or("", NodeId::as_str))
    }

    fn change(&self, change: impl FnOnce(&mut Known)) {
        let known = &mut *self.known.lock();
        change(known);
        let lifeline = known.lifeline.take().map_or_else(|| Lifeline::start(&self.mark), Ok);
        let inform = |mut it: Lifeline| {
            it.watch(known.live.keys().copied()).and_then(|()| it.watch_terminals(&known.terminals)).map(|()| it)
        };
        match lifeline.and_then(inform) {
            Ok(lifeline) => known.lifeline = Some(lifeline),
            Err(error) => tracing::warn!(%error, "tools' processes would outlive a crash"),
        }
    }

    /// Starts a terminal's program so that a crash ends it, and all that it started, as a quit would.
    pub fn start_terminal(&self, terminal: &Terminal, mut launch: Launch, is_agent: bool) -> Result<()> {
        detached::claim(&mut launch, &self.mark, is_agent);
        self.change(|_| {});
        terminal.start(launch)?;
        let traces = terminal.traces();
        self.change(|known| known.terminals.extend(traces));
        Ok(())
    }

    /// Ends a terminal's program by `stop`. Until that returns, a crash still ends it too.
    pub fn stop_terminal(&self, terminal: &Terminal, stop: fn(&Terminal)) {
        let traces = terminal.traces();
        stop(terminal);
        if let Some(traces) = traces {
            self.change(|known| known.terminals.retain(|it| it.tag != traces.tag));
        }
    }

    /// The sandbox of each process that is running for the agent, or for anyone. `None` is one that has no sandbox.
    pub fn sandboxes(&self, agent: Option<&NodeId>) -> Vec<Option<Arc<Sandbox>>> {
        let known = self.known.lock();
        let entries = known.live.values().filter(|it| agent.is_none() || it.agent.as_ref() == agent);
        entries.map(|it| it.sandbox.clone()).collect()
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

    fn adopt(self: &Arc<Self>, mut running: Running, agent: Option<NodeId>) -> Child {
        let (unwanted, gone) = (self.closing.child_token(), CancellationToken::new());
        let mark = running.mark.clone();
        let (process, (exited, exit_code)) = (&mut running.process, watch::channel(None));
        let (stdin, stdout, stderr) = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        // It has an id until it is waited for.
        if let Some(leader) = process.id() {
            let entry = Entry { agent: agent.clone(), sandbox: running.sandbox.clone(), unwanted: unwanted.clone() };
            self.children.change(|known| {
                known.owners.extend(agent.clone());
                known.live.insert(leader, entry);
            });
            let (engine, unwanted, gone) = (self.clone(), unwanted.clone(), gone.clone().drop_guard());
            self.tasks.spawn(async move {
                let _gone = gone;
                // A guardrail may have been set while it was being started.
                engine.reassess(agent.as_ref());
                running.keep(leader, &unwanted, &exited).await;
                engine.children.change(|known| drop(known.live.remove(&leader)));
                engine.reassess(agent.as_ref());
            });
        }
        Child { stdin, stdout, stderr, exit_code, unwanted: unwanted.drop_guard(), gone, mark }
    }

    /// Only a confined agent's wires can be enforced, so no other's depend on what it has running.
    fn reassess(&self, agent: Option<&NodeId>) {
        if agent.is_some_and(|agent| self.canvas().node(agent).is_ok_and(Node::is_confined)) {
            self.refresh_enforcement();
        }
    }

    /// Ends every process that was started for the agent, with any daemon that one left.
    pub(crate) fn end_children_of(&self, agent: &NodeId) {
        let mut known = self.children.known.lock();
        known.live.values().filter(|it| it.agent.as_ref() == Some(agent)).for_each(|it| it.unwanted.cancel());
        if known.owners.remove(agent) {
            let mark = self.children.mark_of(Some(agent));
            self.tasks.spawn_blocking(move || detached::end(None, &mark));
        }
    }

    /// Ends the daemons that processes left, once those have themselves been ended.
    pub(crate) async fn close_children(&self) {
        let Some(lifeline) = self.children.known.lock().lifeline.take() else { return };
        let mark = self.children.mark.clone();
        let close = move || {
            detached::end(None, &mark);
            lifeline.dismiss().map_err(|error| Error::internal("end a helper process", error))
        };
        blocking(close).await.unwrap_or_else(|error| tracing::warn!(%error));
    }
}

impl Running {
    /// Returns once the process and its group have ended, by themselves or for being unwanted.
    async fn keep(mut self, leader: u32, unwanted: &CancellationToken, exited: &watch::Sender<Option<i32>>) {
        let mark = self.mark.clone();
        let mut reap = async || exited.send_replace(Some(self.process.wait().await.map_or(-1, detached::exit_code)));
        let by_itself = async {
            reap().await;
            while detached::has_survivors(leader) {
                tokio::time::sleep(SURVIVORS_RECHECK).await;
            }
        };
        if unwanted.run_until_cancelled(by_itself).await.is_none() {
            // Once the whole group has gone, the id may be another's.
            let leader = Some(leader).filter(|it| exited.borrow().is_none() || detached::has_survivors(*it));
            // It cannot fail, short of a panic, which is logged.
            let _ = tokio::task::spawn_blocking(move || detached::end(leader, &mark)).await;
            reap().await;
        }
    }
}
