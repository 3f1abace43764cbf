//! The live terminals of Terminal nodes and of agents with a TUI.

mod durable;
mod history;
mod sharing;
mod start;
mod status;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use patchbay_guard::confinement::Sandbox;
use patchbay_model::api::{Empty, PtyColors, PtyInput, PtyPaths, PtyRead, PtyResize, PtyStatus, PtyText};
use patchbay_model::{Actor, Driver, Error, Kind, Node, NodeId, NodeSettings, Result, limits};
use patchbay_terminal::{Keyboard, Size, Terminal, Viewer};
use tempfile::TempDir;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::nodes::Hosted;
use crate::{Engine, blocking};

const MAX_PATHS: usize = 100;

#[derive(Default)]
pub(crate) struct Ptys {
    live: Mutex<HashMap<NodeId, Arc<Pty>>>,
    colors: Mutex<PtyColors>,
    keyboard: Keyboard,
    /// By program, what fires once the first of a CLI that must start alone is up.
    first_starts: Mutex<HashMap<&'static str, CancellationToken>>,
}

impl Ptys {
    fn all(&self) -> Vec<Arc<Pty>> {
        self.live.lock().values().cloned().collect()
    }
}

pub(crate) struct Pty {
    pub node: NodeId,
    pub terminal: Terminal,
    /// These fire when the first process is asked for, and once it has been started or has failed to.
    wanted: CancellationToken,
    begun: CancellationToken,
    /// Set at once, where closing the terminal takes a while.
    is_removed: AtomicBool,
    started: Mutex<Option<Arc<Started>>>,
    /// A durable process from an earlier start of the app, until it is re-attached.
    adopted: Mutex<Option<durable::Record>>,
    /// Held from the end of one process to the start of the next, and while closing.
    lifecycle: Mutex<()>,
    refresh: Notify,
    turned_away: Mutex<Vec<Actor>>,
    /// Whether a run has ended since leftovers were last looked for.
    has_finished_run: AtomicBool,
}

impl Pty {
    async fn begin(&self) {
        self.wanted.cancel();
        self.begun.cancelled().await;
    }

    fn is_removed(&self) -> bool {
        self.is_removed.load(Ordering::SeqCst)
    }

    pub fn run_finished(&self) {
        self.has_finished_run.store(true, Ordering::SeqCst);
        self.refresh_status();
    }

    pub fn refresh_status(&self) {
        self.refresh.notify_one();
    }

    pub fn started(&self) -> Option<Arc<Started>> {
        self.started.lock().clone()
    }

    pub fn hosted(&self) -> Option<Arc<Hosted>> {
        self.started()?.hosted.clone()
    }
}

/// What the current process was given.
pub(crate) struct Started {
    variables: BTreeMap<String, PathBuf>,
    /// The directory that the node's settings asked for.
    cwd: PathBuf,
    pub sandbox: Option<Sandbox>,
    /// For an agent.
    hosted: Option<Arc<Hosted>>,
    /// Its private folder, which goes with it. A durable process has one that lasts instead.
    _scratch: Option<TempDir>,
}

fn has_pty(node: &Node) -> bool {
    match &node.settings {
        NodeSettings::Terminal(_) => true,
        NodeSettings::Agent(agent) => agent.driver != Driver::External && !node.is_chat(),
        _ => false,
    }
}

impl Engine {
    /// The node's terminal, which may still be waiting for its turn to start.
    pub(crate) fn known_pty(&self, node: &Node) -> Result<Arc<Pty>> {
        let pty = self.ptys.live.lock().get(&node.id).cloned();
        pty.ok_or_else(|| Error::invalid(format!("{node} has no terminal of its own.")))
    }

    /// The node's terminal, started now if it has not been.
    pub(crate) async fn pty(&self, node: &Node) -> Result<Arc<Pty>> {
        let pty = self.known_pty(node)?;
        pty.begin().await;
        Ok(pty)
    }

    fn humans_node(&self, node: &NodeId) -> Result<Node> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Terminal, Kind::Agent], Access::Write)
    }

    async fn humans_pty(&self, node: &NodeId) -> Result<Arc<Pty>> {
        self.pty(&self.humans_node(node)?).await
    }

    /// Gives the node a terminal if it should have one and has none. Changed settings wait for a restart.
    pub(crate) fn ensure_pty(self: &Arc<Self>, node: &Node) {
        if !has_pty(node) {
            return self.close_pty(&node.id);
        }
        if self.known_pty(node).is_ok() {
            return;
        }
        let pty = Arc::new(Pty {
            node: node.id.clone(),
            terminal: Terminal::new(self.settings.get().history_lines, self.ptys.keyboard.clone()),
            wanted: CancellationToken::new(),
            begun: CancellationToken::new(),
            is_removed: AtomicBool::new(false),
            started: Mutex::default(),
            adopted: Mutex::default(),
            lifecycle: Mutex::default(),
            refresh: Notify::new(),
            turned_away: Mutex::default(),
            has_finished_run: AtomicBool::new(false),
        });
        pty.terminal.set_colors(*self.ptys.colors.lock());
        self.ptys.live.lock().insert(node.id.clone(), pty.clone());
        self.tasks.spawn(self.clone().begin_when_wanted(node.clone(), pty));
    }

    pub(crate) fn close_pty(&self, node: &NodeId) {
        self.drop_pty(node, Terminal::close);
    }

    fn drop_pty(&self, node: &NodeId, close: fn(&Terminal)) {
        if let Some(pty) = self.ptys.live.lock().remove(node) {
            pty.is_removed.store(true, Ordering::SeqCst);
            pty.wanted.cancel();
            let children = self.children.clone();
            self.tasks.spawn_blocking(move || {
                let _lifecycle = pty.lifecycle.lock();
                children.stop_terminal(&pty.terminal, close);
            });
        }
    }

    pub(crate) async fn close_all_ptys(&self) {
        for pty in self.ptys.all() {
            self.keep_conversation(&pty).await;
            self.drop_pty(&pty.node, Terminal::leave);
        }
    }

    pub(crate) fn any_sandbox(&self, holds: impl FnMut(&Sandbox) -> bool) -> bool {
        let started: Vec<_> = self.ptys.all().into_iter().filter_map(|pty| pty.started()).collect();
        let children = self.children.sandboxes(None);
        started
            .iter()
            .filter_map(|it| it.sandbox.as_ref())
            .chain(children.iter().filter_map(Option::as_deref))
            .any(holds)
    }

    /// Attaches a window to a terminal.
    pub fn viewer(&self, node: &NodeId) -> Result<Viewer> {
        let pty = self.known_pty(&self.humans_node(node)?)?;
        pty.wanted.cancel();
        Ok(pty.terminal.viewer())
    }

    pub(crate) async fn pty_list(&self, _: Empty) -> Result<Vec<PtyStatus>> {
        Ok(self
            .canvas()
            .nodes
            .iter()
            .filter_map(|node| self.known_pty(node).ok())
            .map(|pty| self.pty_status(&pty))
            .collect())
    }

    pub(crate) async fn pty_input(self: &Arc<Self>, PtyInput { node, data, binary }: PtyInput) -> Result<Empty> {
        let keys = match binary {
            Some(true) => (data.chars().map(u8::try_from).collect::<Result<_, _>>())
                .map_err(|_| Error::invalid("With `binary`, each character of `data` must be below U+0100."))?,
            _ => data.into_bytes(),
        };
        let pty = self.humans_pty(&node).await?;
        pty.terminal.started().await;
        if keys.iter().any(|key| b"\r\n".contains(key)) {
            self.human_presses_enter(&self.humans_node(&node)?).await;
        }
        pty.terminal.input(keys).map(|()| Empty {})
    }

    pub(crate) async fn pty_read(&self, PtyRead { node, view, lines }: PtyRead) -> Result<PtyText> {
        let pty = self.humans_pty(&node).await?;
        blocking(move || Ok(PtyText { text: pty.terminal.read(view, lines).0 })).await
    }

    pub(crate) async fn pty_resize(&self, PtyResize { node, cols, rows }: PtyResize) -> Result<Empty> {
        let (pty, size) = (self.humans_pty(&node).await?, Size::new(cols, rows)?);
        blocking(move || pty.terminal.resize(size).map(|()| Empty {})).await
    }

    /// By the colours that the UI last gave the terminals, since only it knows the system's theme.
    pub(crate) fn looks_dark(&self) -> bool {
        self.ptys.colors.lock().background.iter().all(|channel| *channel < 0x80)
    }

    pub(crate) async fn pty_set_colors(&self, colors: PtyColors) -> Result<Empty> {
        *self.ptys.colors.lock() = colors;
        self.ptys.all().iter().for_each(|pty| pty.terminal.set_colors(colors));
        Ok(Empty {})
    }

    /// For each path that names a file, from the terminal's directory or the workspace's, the path to give a File node.
    pub(crate) async fn pty_locate(&self, PtyPaths { node, paths }: PtyPaths) -> Result<Vec<Option<String>>> {
        limits::check_count("paths", paths.len(), MAX_PATHS)?;
        let status = self.humans_pty(&node).await?.terminal.status(node);
        let is_remote = status.guest.is_some_and(|guest| guest.host.is_some());
        let locate = |path: &String| {
            let file = [Path::new(&status.cwd).join(path), self.absolute(path)].into_iter().find(|it| it.is_file())?;
            let file = dunce::canonicalize(file).ok().filter(|_| !is_remote)?;
            file.to_str().map(|_| crate::workspace::short_path(&file, &self.root))
        };
        Ok(paths.iter().map(locate).collect())
    }
}
