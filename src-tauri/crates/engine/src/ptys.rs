//! The live terminals of Terminal nodes and of agents with a TUI.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::{Empty, NodeRef, PtyInput, PtyProcess, PtyRead, PtyResize, PtyStatus, PtyText};
use patchbay_model::{Actor, Driver, Error, EventBody, Kind, Node, NodeId, NodeSettings, Result};
use patchbay_terminal::{Size, Terminal, Viewer};
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::access::Access;
use crate::{Engine, blocking};

/// A status is published at most this often.
const STATUS_PACE: Duration = Duration::from_millis(100);
/// A command can be replaced by another without printing anything, so a busy terminal is looked at this often.
const BUSY_RECHECK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Ptys(Mutex<HashMap<NodeId, Arc<Pty>>>);

pub(crate) struct Pty {
    node: NodeId,
    pub terminal: Terminal,
    started: Mutex<Started>,
    /// Held from the end of one process to the start of the next, and while closing.
    lifecycle: Mutex<()>,
    refresh: Notify,
}

/// What the current process was given.
#[derive(Default)]
struct Started {
    variables: BTreeMap<String, PathBuf>,
    /// The directory that the node's settings asked for.
    cwd: Option<PathBuf>,
}

fn has_pty(node: &Node) -> bool {
    match &node.settings {
        NodeSettings::Terminal(_) => true,
        NodeSettings::Agent(agent) => agent.driver != Driver::External,
        _ => false,
    }
}

impl Engine {
    pub(crate) fn pty(&self, node: &Node) -> Result<Arc<Pty>> {
        let pty = self.ptys.0.lock().get(&node.id).cloned();
        pty.ok_or_else(|| Error::invalid(format!("{node} has no terminal of its own.")))
    }

    fn humans_pty(&self, node: &NodeId) -> Result<Arc<Pty>> {
        self.pty(&self.access(&Actor::Human, node.as_str(), &[Kind::Terminal, Kind::Agent], Access::Write)?)
    }

    /// Starts the node's process if it should have one and has none. Changed settings wait for a restart.
    pub(crate) async fn ensure_pty(self: &Arc<Self>, node: &Node) {
        if !has_pty(node) {
            return self.close_pty(&node.id);
        }
        if self.pty(node).is_ok() {
            return;
        }
        let pty = Arc::new(Pty {
            node: node.id.clone(),
            terminal: Terminal::new(self.settings.get().history_lines),
            started: Mutex::default(),
            lifecycle: Mutex::default(),
            refresh: Notify::new(),
        });
        self.ptys.0.lock().insert(node.id.clone(), pty.clone());
        // The node stays, and shows the reason beside a restart button.
        if let Err(error) = self.restart(pty.clone()).await {
            pty.terminal.fail(&error);
            tracing::warn!(node = %node.id, %error, "a process could not be started");
        }
        self.spawn_until_closed(self.clone().publish_statuses(pty));
    }

    /// Replaces the process. If the new one cannot even be planned, the old one is left running.
    async fn restart(self: &Arc<Self>, pty: Arc<Pty>) -> Result<()> {
        let engine = self.clone();
        blocking(move || {
            let _lifecycle = pty.lifecycle.lock();
            let launch = engine.launch(engine.canvas().node(&pty.node)?)?;
            let Some(mut launch) = launch.filter(|_| !pty.terminal.is_closed()) else { return Ok(()) };
            pty.terminal.stop();

            let started = Started { variables: engine.wired_variables(&pty.node), cwd: Some(launch.cwd.clone()) };
            launch.env.extend(started.variables.iter().map(|(name, path)| (name.into(), path.into())));
            let last_directory = PathBuf::from(pty.terminal.status(pty.node.clone()).cwd);
            if pty.started.lock().cwd == started.cwd && last_directory.is_dir() {
                launch.cwd = last_directory;
            }
            *pty.started.lock() = started;
            pty.terminal.start(launch)
        })
        .await
    }

    pub(crate) fn close_pty(&self, node: &NodeId) {
        if let Some(pty) = self.ptys.0.lock().remove(node) {
            self.tasks.spawn_blocking(move || {
                let _lifecycle = pty.lifecycle.lock();
                pty.terminal.close();
            });
        }
    }

    pub(crate) fn close_all_ptys(&self) {
        let nodes: Vec<_> = self.ptys.0.lock().keys().cloned().collect();
        nodes.iter().for_each(|node| self.close_pty(node));
    }

    pub(crate) fn refresh_pty_statuses(&self) {
        self.ptys.0.lock().values().for_each(|pty| pty.refresh.notify_one());
    }

    /// The variables on which the running shell and its wires disagree.
    pub(crate) fn stale_variables(&self, pty: &Pty) -> Vec<String> {
        let (wired, started) = (self.wired_variables(&pty.node), pty.started.lock());
        let names: BTreeSet<_> = wired.keys().chain(started.variables.keys()).collect();
        names.into_iter().filter(|name| wired.get(*name) != started.variables.get(*name)).cloned().collect()
    }

    pub(crate) fn pty_status(&self, pty: &Pty) -> PtyStatus {
        let mut status = pty.terminal.status(pty.node.clone());
        if status.process == PtyProcess::Running {
            status.stale_variables = self.stale_variables(pty);
        }
        status
    }

    async fn publish_statuses(self: Arc<Self>, pty: Arc<Pty>) {
        let mut changes = pty.terminal.changes();
        let mut published = None;
        loop {
            changes.mark_unchanged();
            if pty.terminal.is_closed() {
                return;
            }
            let status = self.pty_status(&pty);
            let is_new = published.as_ref() != Some(&status);
            // A command's mark comes just before its process, so a new command is looked at again at once.
            let recheck = status.foreground.as_ref().map(|_| if is_new { Duration::ZERO } else { BUSY_RECHECK });
            if is_new {
                self.events.publish(EventBody::Pty { status: status.clone() });
                published = Some(status);
            }
            sleep(STATUS_PACE).await;
            tokio::select! {
                _ = changes.changed() => {}
                () = pty.refresh.notified() => {}
                () = sleep(recheck.unwrap_or_default()), if recheck.is_some() => {}
            }
        }
    }

    /// Attaches a window to a terminal.
    pub fn viewer(&self, node: &NodeId) -> Result<Viewer> {
        Ok(self.humans_pty(node)?.terminal.viewer())
    }

    pub(crate) async fn pty_list(&self, _: Empty) -> Result<Vec<PtyStatus>> {
        Ok(self.canvas().nodes.iter().filter_map(|node| self.pty(node).ok()).map(|pty| self.pty_status(&pty)).collect())
    }

    pub(crate) async fn pty_input(&self, PtyInput { node, data, binary }: PtyInput) -> Result<Empty> {
        let keys = match binary {
            Some(true) => (data.chars().map(u8::try_from).collect::<Result<_, _>>())
                .map_err(|_| Error::invalid("With `binary`, each character of `data` must be below U+0100."))?,
            _ => data.into_bytes(),
        };
        self.humans_pty(&node)?.terminal.input(keys).map(|()| Empty {})
    }

    pub(crate) async fn pty_read(&self, PtyRead { node, view, lines }: PtyRead) -> Result<PtyText> {
        let pty = self.humans_pty(&node)?;
        blocking(move || Ok(PtyText { text: pty.terminal.read(view, lines).0 })).await
    }

    pub(crate) async fn pty_resize(&self, PtyResize { node, cols, rows }: PtyResize) -> Result<Empty> {
        let (pty, size) = (self.humans_pty(&node)?, Size::new(cols, rows)?);
        blocking(move || pty.terminal.resize(size).map(|()| Empty {})).await
    }

    pub(crate) async fn pty_restart(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.restart(self.humans_pty(&node)?).await.map(|()| Empty {})
    }
}
