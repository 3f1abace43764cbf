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
mod dispatch;
mod doctor;
mod documents;
mod environment;
mod events;
mod exports;
mod extensions;
mod files;
mod git;
mod home;
mod lifecycle;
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
pub use lifecycle::Options;
pub use nodes::{Check, Headless};
use parking_lot::RwLock;
use patchbay_model::{Canvas, Error, Result};
use patchbay_store::Store;
pub use patchbay_terminal::{Acks, Viewer};
pub use secret::Secret;
use serde::Serialize;
use serde_json::Value;
pub use task::{Task, TaskResult};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
pub use workspace::resolve_folder;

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

impl Engine {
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
