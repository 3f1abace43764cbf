//! The live terminals of Terminal nodes and of agents with a TUI.

mod history;
mod sharing;
mod status;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use patchbay_model::api::{Empty, NodeRef, PtyColors, PtyInput, PtyPaths, PtyRead, PtyResize, PtyStatus, PtyText};
use patchbay_model::{Actor, Driver, Error, Kind, Node, NodeId, NodeSettings, Result, limits};
use patchbay_terminal::{Size, Terminal, Viewer};
use tokio::sync::Notify;

use crate::access::Access;
use crate::{Engine, blocking};

const MAX_PATHS: usize = 100;

#[derive(Default)]
pub(crate) struct Ptys {
    live: Mutex<HashMap<NodeId, Arc<Pty>>>,
    colors: Mutex<PtyColors>,
}

impl Ptys {
    fn all(&self) -> Vec<Arc<Pty>> {
        self.live.lock().values().cloned().collect()
    }
}

pub(crate) struct Pty {
    node: NodeId,
    pub terminal: Terminal,
    started: Mutex<Started>,
    /// Held from the end of one process to the start of the next, and while closing.
    lifecycle: Mutex<()>,
    refresh: Notify,
    turned_away: Mutex<Vec<Actor>>,
    /// Whether a run has ended since leftovers were last looked for.
    has_finished_run: AtomicBool,
}

impl Pty {
    pub fn run_finished(&self) {
        self.has_finished_run.store(true, Ordering::SeqCst);
        self.refresh.notify_one();
    }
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
        let pty = self.ptys.live.lock().get(&node.id).cloned();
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
            turned_away: Mutex::default(),
            has_finished_run: AtomicBool::new(false),
        });
        pty.terminal.set_colors(*self.ptys.colors.lock());
        if node.kind() == Kind::Terminal {
            if let Err(error) = self.restore_history(&pty).await {
                tracing::warn!(node = %node.id, %error);
            }
            self.tasks.spawn(self.clone().keep_history(pty.clone()));
        }
        self.prepare_launch(node).await;
        self.ptys.live.lock().insert(node.id.clone(), pty.clone());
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
            launch.pinned = started.variables.keys().cloned().collect();
            let is_same_setting = pty.started.lock().cwd.as_ref().is_none_or(|cwd| *cwd == launch.cwd);
            if launch.share_through.is_some() && is_same_setting && last_directory.is_dir() {
                launch.cwd = last_directory;
            }
            *pty.started.lock() = started;
            pty.terminal.start(launch)
        })
        .await
    }

    pub(crate) fn close_pty(&self, node: &NodeId) {
        if let Some(pty) = self.ptys.live.lock().remove(node) {
            self.tasks.spawn_blocking(move || {
                let _lifecycle = pty.lifecycle.lock();
                pty.terminal.close();
            });
        }
    }

    pub(crate) fn close_all_ptys(&self) {
        self.ptys.all().iter().for_each(|pty| self.close_pty(&pty.node));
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

    pub(crate) async fn pty_set_colors(&self, colors: PtyColors) -> Result<Empty> {
        *self.ptys.colors.lock() = colors;
        self.ptys.all().iter().for_each(|pty| pty.terminal.set_colors(colors));
        Ok(Empty {})
    }

    /// For each path that names a file, from the terminal's directory or the workspace's, the path to give a File node.
    pub(crate) async fn pty_locate(&self, PtyPaths { node, paths }: PtyPaths) -> Result<Vec<Option<String>>> {
        limits::check_count("paths", paths.len(), MAX_PATHS)?;
        let status = self.humans_pty(&node)?.terminal.status(node);
        let is_remote = status.guest.is_some_and(|guest| guest.host.is_some());
        let locate = |path: &String| {
            let file = [Path::new(&status.cwd).join(path), self.absolute(path)].into_iter().find(|it| it.is_file())?;
            let file = dunce::canonicalize(file).ok().filter(|_| !is_remote)?;
            file.strip_prefix(&self.root).unwrap_or(&file).to_str().map(str::to_owned)
        };
        Ok(paths.iter().map(locate).collect())
    }

    pub(crate) async fn pty_restart(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.restart(self.humans_pty(&node)?).await.map(|()| Empty {})
    }
}
