//! Patchbay's use cases. One engine runs one workspace, for a window or for `patchbay serve`.
//!
//! The human's commands are the methods named in the command table. Agents come in through [`tools`]. Both find every
//! node through `access`, the one place that decides who may do what.

mod access;
mod builtin;
mod canvas;
mod changes;
mod chats;
mod children;
mod config;
mod confinement;
mod doctor;
mod documents;
mod environment;
mod events;
mod exports;
mod extensions;
mod files;
mod git;
mod home;
mod messages;
mod nodes;
mod plugins;
mod policy;
mod providers;
mod ptys;
mod redaction;
mod runs;
mod secret;
mod task;
pub mod tools;
mod trees;
mod turns;
mod workspace;
mod worktrees;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use config::read_rules;
pub use doctor::{desktop_program, report_as_text};
pub use events::Subscription;
use futures_util::future::BoxFuture;
pub use home::{Home, RaiseListener};
pub use nodes::{Check, Headless};
use parking_lot::RwLock;
use patchbay_model::api::*;
use patchbay_model::{Canvas, Change, Code, Error, NodeId, NodeSettings, Result, command_table, parse};
use patchbay_store::Store;
pub use patchbay_terminal::{Acks, Viewer};
pub use secret::Secret;
use serde::Serialize;
use serde_json::Value;
pub use task::{Task, TaskResult};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
pub use workspace::resolve_folder;

pub struct Options {
    pub home: Home,
    pub folder: PathBuf,
    /// Whether a canvas that never had a node starts with a Terminal.
    pub first_terminal: bool,
    /// Whether opening returns before the processes are started, so that a window need not wait for those out of sight.
    pub starts_in_turn: bool,
}

pub struct Engine {
    root: PathBuf,
    home: Home,
    /// Private files of the running shells.
    scratch: PathBuf,
    /// What sandboxes have in place of the user's caches.
    caches: PathBuf,
    mcp_url: String,
    environment: environment::Environment,
    store: Store,
    /// Replaced whole after each stored batch, so a reader always has a consistent one.
    canvas: RwLock<Arc<Canvas>>,
    /// Held while the canvas or a document is read, changed and written back.
    editing: tokio::sync::Mutex<()>,
    past: canvas::Past,
    settings: config::SettingsFile,
    events: events::Events,
    ptys: ptys::Ptys,
    children: Arc<children::Children>,
    runs: runs::Runs,
    approvals: policy::Approvals,
    policy_changes: AtomicU64,
    agents: nodes::Agents,
    chats: chats::Chats,
    messages: messages::Messages,
    providers: providers::Providers,
    confinement: confinement::Confinement,
    watcher: documents::Watcher,
    extensions: extensions::Extensions,
    files: files::Files,
    git: git::Git,
    trees: trees::Trees,
    worktrees: worktrees::Worktrees,
    turns: turns::Turns,
    specs: nodes::Specs,
    schedules: nodes::Schedules,
    plugins: plugins::Plugins,
    tasks: TaskTracker,
    closing: CancellationToken,
    /// The lock that keeps a second process out of this workspace.
    ownership: File,
}

// The public methods return boxed futures. An `async fn`, with all that it awaits, is compiled anew in each crate that
// calls it, which for these is minutes.
impl Engine {
    /// Opens a workspace and starts its Terminals and agents, which will find their tools at `mcp_url`.
    pub fn open(options: Options, mcp_url: String) -> BoxFuture<'static, Result<Arc<Self>>> {
        Box::pin(Self::start_up(options, mcp_url))
    }

    async fn start_up(options: Options, mcp_url: String) -> Result<Arc<Self>> {
        let Options { home, folder, first_terminal, starts_in_turn } = options;
        patchbay_terminal::return_large_blocks();
        let root = workspace::resolve_folder(&folder)?;
        let data = home.claim_workspace(&root)?;
        let store = match home.is_for_one_task() {
            true => Store::open_throwaway(&data.database).await?,
            false => Store::open(&data.database).await?,
        };
        let viewport = store.viewport().await?;
        let (environment, closing) = (environment::Environment::inherit(), CancellationToken::new());
        let git = git::Git::find(&environment, &root, closing.clone());
        let (canvas, trusted, trusted_plugins) =
            (store.canvas().await?, store.trusted_digest().await?, store.trusted_plugins().await?);
        // The first write, so a canvas that cannot be read is left as it is.
        store.lose_unfinished_runs().await?;
        let engine = Arc::new_cyclic(|engine| Self {
            canvas: RwLock::new(Arc::new(canvas)),
            extensions: extensions::Extensions::new(trusted),
            plugins: plugins::Plugins::new(engine.clone(), home.plugin_folders(), trusted_plugins),
            settings: config::SettingsFile::open(home.config_folder()),
            trees: trees::Trees::new(root.clone(), git.clone()),
            turns: turns::Turns::new(data.snapshots),
            scratch: data.scratch,
            caches: data.caches,
            ownership: data.lock,
            editing: Default::default(),
            events: Default::default(),
            ptys: Default::default(),
            children: Default::default(),
            runs: Default::default(),
            approvals: Default::default(),
            policy_changes: Default::default(),
            agents: Default::default(),
            chats: Default::default(),
            messages: Default::default(),
            providers: Default::default(),
            confinement: Default::default(),
            watcher: Default::default(),
            worktrees: Default::default(),
            past: Default::default(),
            files: Default::default(),
            tasks: Default::default(),
            specs: Default::default(),
            schedules: Default::default(),
            closing,
            environment,
            git,
            root,
            home,
            mcp_url,
            store,
        });
        if engine.is_unattended() {
            // Its canvas is empty, and will have one agent. It has the variables of the shell that started it.
            engine.environment.do_without_login();
            return Ok(engine);
        }
        if let Err(error) = Self::take_up(&engine, viewport, first_terminal, starts_in_turn).await {
            // Its tasks would otherwise keep it, and its lock, from the next attempt.
            engine.closing.cancel();
            engine.chats.is_mended.cancel();
            engine.close().await;
            return Err(error);
        }
        Ok(engine)
    }

    /// Goes on from where the workspace was left.
    async fn take_up(
        engine: &Arc<Self>,
        viewport: Option<Viewport>,
        first_terminal: bool,
        starts_in_turn: bool,
    ) -> Result<()> {
        engine.home.change_recent(None, &engine.root);
        engine.load_worktrees().await?;
        engine.load_alerts().await?;
        engine.refresh_enforcement();
        engine.realise(&Canvas::default().diff(&engine.canvas()));
        engine.adopt_durable_processes();
        engine.look_at_guarded_files(&engine.begin_editing().await?).await;
        engine.watch_specs().await;
        engine.watch_documents();
        engine.mend_conversations().await?;
        engine.resume_messages(|_| true).await?;
        engine.chats.is_mended.cancel();
        engine.start_schedules().await?;
        engine.spawn_until_closed(engine.clone().follow_plugins());
        engine.spawn_until_closed(engine.clone().keep_looking_at_guarded_files());
        engine.spawn_until_closed(engine.clone().keep_pruning_runs());
        engine.spawn_until_closed(engine.clone().prepare_providers());
        engine.spawn_until_closed(engine.clone().keep_sweeping_turns());
        match starts_in_turn {
            true => engine.spawn_until_closed(engine.clone().start_ptys_in_turn(viewport)),
            false => engine.start_ptys(&engine.canvas().nodes).await,
        }
        if first_terminal && engine.store.is_new().await? {
            let terminal = Change::AddNode(NodeSettings::Terminal(Default::default()).into());
            if let Err(error) = engine.apply(&engine.begin_editing().await?, vec![terminal]).await {
                tracing::warn!(%error, "the first Terminal could not be added");
            }
        }
        tracing::info!(workspace = %engine.root.display(), "opened");
        Ok(())
    }

    /// Ends every process, records the runs that this cuts short, and lets go of the workspace.
    pub fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.wind_up())
    }

    async fn wind_up(&self) {
        self.stop_chats().await;
        self.end_all_turns().await;
        let editing = self.editing.lock().await;
        self.closing.cancel();
        self.reject_approvals(|_| Some(Error::new(Code::Denied, "Patchbay was closed before the human answered.")));
        self.close_all_ptys().await;
        drop(editing);
        self.plugins.service.close().await;
        self.tasks.close();
        self.tasks.wait().await;
        self.close_children().await;
        self.forget_programs();
        self.store.close().await;
        if let Err(error) = self.ownership.unlock() {
            tracing::warn!(%error, "the workspace could not be unlocked");
        }
        tracing::info!(workspace = %self.root.display(), "closed");
    }

    /// Whether nobody is there to answer, as in `patchbay agent run`.
    pub(crate) fn is_unattended(&self) -> bool {
        self.home.is_for_one_task()
    }

    fn canvas(&self) -> Arc<Canvas> {
        self.canvas.read().clone()
    }

    /// Runs work in the background until it ends or the engine closes.
    fn spawn_until_closed(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(work));
    }
}

macro_rules! dispatch {
    ($($(#[doc = $doc:literal])* $name:ident($body:ty) -> $result:ty;)*) => {
        impl Engine {
            /// Runs one of the human's commands by name.
            pub fn call<'a>(self: &Arc<Self>, name: &'a str, body: Value) -> BoxFuture<'a, Result<Value>> {
                let engine = self.clone();
                match name {
                    $(stringify!($name) => {
                        to_end(async move { to_json::<$result>(engine.$name(parse::<$body>(body)?).await?) })
                    })*
                    _ => Box::pin(async move { Err(Error::not_found(format!("There is no command `{name}`."))) }),
                }
            }
        }
    };
}
command_table!(dispatch);

/// Runs work to its end even if the caller hangs up, so that nothing is left half applied.
fn to_end<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> BoxFuture<'static, Result<T>> {
    // Boxed, so that the task's code is compiled once rather than for each command.
    fn spawned<T: Send + 'static>(work: BoxFuture<'static, Result<T>>) -> BoxFuture<'static, Result<T>> {
        Box::pin(async { tokio::spawn(work).await.map_err(|error| Error::internal("finish the command", error))? })
    }
    spawned(Box::pin(work))
}

/// Runs work that blocks, off the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::internal("finish the command", error))?
}

fn to_json<T: Serialize>(value: T) -> Result<Value> {
    serde_json::to_value(value).map_err(|error| Error::internal("write the result as JSON", error))
}
