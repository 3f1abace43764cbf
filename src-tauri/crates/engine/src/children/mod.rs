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

mod child;
mod spawn;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub(crate) use child::Child;
use parking_lot::Mutex;
use patchbay_guard::confinement::Sandbox;
use patchbay_model::{Error, NodeId, Result};
use patchbay_terminal::detached::{self, Lifeline, Traces};
use patchbay_terminal::{Launch, Terminal};
pub(crate) use spawn::Spawn;
use tokio_util::sync::CancellationToken;

use crate::{Engine, blocking};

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
