//! Keeps a started process for as long as it is wanted, then ends its tree.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use patchbay_guard::confinement::Sandbox;
use patchbay_model::{Node, NodeId};
use patchbay_terminal::detached;
use tempfile::TempDir;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::Entry;
use crate::Engine;

/// How often the group of a process that has exited is looked at, for as long as something is left in it.
const SURVIVORS_RECHECK: Duration = Duration::from_millis(500);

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

/// A process that has been started, and what must last as long as it does.
pub(super) struct Running {
    pub process: tokio::process::Child,
    pub mark: String,
    pub sandbox: Option<Arc<Sandbox>>,
    pub _scratch: Option<TempDir>,
    /// Keeps the thread that a sandbox would die with.
    pub _parent: mpsc::Sender<()>,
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

impl Engine {
    pub(super) fn adopt(self: &Arc<Self>, mut running: Running, agent: Option<NodeId>) -> Child {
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
}
