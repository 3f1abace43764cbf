//! Runs: which await approval or are in progress, and whose they are. `start` begins one and `live` follows it.

mod direct;
mod export;
mod keys;
mod limits;
mod live;
mod manner;
mod record;
mod repeats;
mod start;
mod stopping;
mod waiting;
mod watching;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};

use live::LiveRun;
pub(crate) use manner::{Manner, must_only_read};
use parking_lot::Mutex;
use patchbay_model::api::Run;
use patchbay_model::{Actor, Code, Error, Kind, Node, NodeId, Result, RunId};
pub(crate) use start::Order;
use tokio_util::sync::CancellationToken;
pub(crate) use watching::Watched;

use crate::Engine;
use crate::access::Access;
use crate::ptys::Pty;

#[derive(Default)]
pub(crate) struct Runs {
    /// Those that await approval.
    pending: Mutex<HashMap<RunId, Pending>>,
    /// Those that have started, and whose result is not stored yet.
    live: Mutex<HashMap<RunId, LiveRun>>,
    repeats: repeats::Repeats,
    stop: Mutex<CancellationToken>,
    lines: Mutex<HashMap<NodeId, Weak<tokio::sync::Mutex<()>>>>,
    /// What runs a command that has no Terminal.
    shell: OnceLock<PathBuf>,
}

impl Runs {
    /// Fires at the next "stop everything".
    pub fn stop_signal(&self) -> CancellationToken {
        self.stop.lock().child_token()
    }

    /// A fair lock, at which one agent's commands take turns rather than find each other in the way.
    pub fn line_of(&self, agent: &NodeId) -> Arc<tokio::sync::Mutex<()>> {
        let mut lines = self.lines.lock();
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(agent).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(agent.clone(), Arc::downgrade(&line));
        line
    }

    pub fn in_progress(&self) -> Vec<Run> {
        self.live.lock().values().map(|live| live.started.clone()).collect()
    }

    /// Whether one of the actor's is in progress or awaits approval.
    pub fn has_any_of(&self, actor: &Actor) -> bool {
        let is_pending = self.pending.lock().values().any(|pending| pending.actor == *actor);
        is_pending || self.live.lock().values().any(|live| live.started.actor == *actor)
    }
}

fn stopped() -> Error {
    Error::new(Code::Denied, "The human stopped everything. Wait for them to say what to do next.")
}

#[derive(Clone)]
struct Pending {
    actor: Actor,
    withdrawn: CancellationToken,
    /// Fires once it has started, or the record says why it never will.
    settled: CancellationToken,
}

/// What a command runs in.
#[derive(Clone)]
enum Runner {
    Terminal(Arc<Pty>),
    /// A process of its own, which this ends.
    Process(CancellationToken),
}

impl Runner {
    fn pty(&self) -> Option<&Arc<Pty>> {
        match self {
            Self::Terminal(pty) => Some(pty),
            Self::Process(_) => None,
        }
    }

    fn refresh_status(&self) {
        self.pty().into_iter().for_each(|pty| pty.refresh_status());
    }
}

impl Engine {
    /// Whether the command could end the Terminal's shell, and so runs apart from it.
    pub(crate) fn runs_apart(&self, terminal: &NodeId, command: &str) -> bool {
        let pty = self.canvas().node(terminal).and_then(|node| self.known_pty(node));
        pty.is_ok_and(|pty| pty.terminal.runs_apart(command))
    }

    /// Checks that the run is the actor's to see or to stop. An agent gets one answer for another's run and for none.
    async fn check_run(&self, actor: &Actor, id: &RunId, access: Access) -> Result<()> {
        let run = match self.live_run(id) {
            Some(live) => Some(live.started),
            None => self.store.run(id).await?,
        };
        match (actor, run) {
            (Actor::Human, Some(_)) => Ok(()),
            (Actor::Human, None) => Err(Error::not_found(format!("There is no run with the id \"{id}\"."))),
            (_, Some(run)) if run.actor == *actor => self.check_place(actor, &run, access),
            _ => Err(Error::new(Code::NotReachable, "You have no run with that id. `terminal_run` returns one.")),
        }
    }

    /// Checks that the actor still has the run's Terminal, if it has one.
    fn check_place(&self, actor: &Actor, run: &Run, access: Access) -> Result<()> {
        match actor.is(&run.terminal) {
            true => Ok(()),
            false => self.access(actor, run.terminal.as_str(), &[Kind::Terminal], access).map(drop),
        }
    }

    /// Waiting for the line is no use while a run of the actor's own holds it for an answer.
    pub(crate) fn check_not_at_own_prompt(&self, actor: &Actor, terminal: &Node) -> Result<()> {
        let mut own = self.runs.in_progress().into_iter().filter(|it| it.actor == *actor && it.terminal == terminal.id);
        let Some(Run { id, .. }) = own.find(|run| self.is_at_prompt(&run.id)) else { return Ok(()) };
        let remedy = "Answer it with `terminal_send`, or call `terminal_wait` or `terminal_cancel`.";
        Err(Error::new(Code::Busy, format!("Nothing was run: your run {id} is at a prompt in {terminal}. {remedy}")))
    }
}
