//! Opens a workspace where it was left, and closes it.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::RwLock;
use patchbay_model::api::Viewport;
use patchbay_model::{Canvas, Change, Code, Error, NodeSettings, Result};
use patchbay_store::Store;
use tokio_util::sync::CancellationToken;

use crate::{Engine, Home, config, environment, extensions, git, plugins, trees, turns, workspace};

pub struct Options {
    pub home: Home,
    pub folder: PathBuf,
    /// Whether a canvas that never had a node starts with a Terminal.
    pub first_terminal: bool,
    /// Whether opening returns before the processes are started, so that a window need not wait for those out of sight.
    pub starts_in_turn: bool,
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
}
