//! Which workspace each window shows.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use patchbay_engine::{Engine, Home, Options};
use patchbay_model::{Code, Error, Result};
use patchbay_server::Server;
use tokio::sync::RwLock;

/// By window: its workspace, or why the one named at launch did not open.
type Windows = HashMap<String, Result<Server>>;

pub struct Workspaces {
    home: Home,
    windows: Arc<RwLock<Windows>>,
}

/// The server is there for the agents' tools. The window talks to the engine directly.
async fn start(home: Home, folder: PathBuf) -> Result<Server> {
    Server::start(Options { home, folder, first_terminal: true, starts_in_turn: true }, 0).await
}

impl Workspaces {
    pub fn new(home: Home) -> Self {
        Self { home, windows: Arc::default() }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Opens `folder` in the background. The window's commands wait until that is settled.
    pub fn open_at_launch(&self, window: &str, folder: PathBuf) {
        let mut windows = tauri::async_runtime::block_on(self.windows.clone().write_owned());
        let (window, home) = (window.to_owned(), self.home.clone());
        tauri::async_runtime::spawn(async move {
            windows.insert(window, start(home, folder).await);
        });
    }

    /// Switches the window to `folder`. If that cannot be opened, its current workspace stays as it is.
    pub async fn open(&self, window: &str, folder: PathBuf) -> Result<()> {
        if self.engine(window).await.is_ok_and(|engine| engine.is_open_on(&folder)) {
            return Ok(());
        }
        let server = start(self.home.clone(), folder).await?;
        let previous = self.windows.write().await.insert(window.to_owned(), Ok(server));
        if let Some(Ok(previous)) = previous {
            previous.stop().await;
        }
        Ok(())
    }

    /// `None` if the window was given no folder.
    pub async fn state(&self, window: &str) -> Option<Result<Arc<Engine>>> {
        let windows = self.windows.read().await;
        Some(windows.get(window)?.as_ref().map(|server| server.engine().clone()).map_err(Error::clone))
    }

    pub async fn engine(&self, window: &str) -> Result<Arc<Engine>> {
        self.state(window).await.unwrap_or_else(|| Err(Error::new(Code::Conflict, "No workspace is open.")))
    }

    pub async fn close_all(&self) {
        let windows = std::mem::take(&mut *self.windows.write().await);
        for server in windows.into_values().flatten() {
            server.stop().await;
        }
    }
}
