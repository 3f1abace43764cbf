//! Which workspace each window shows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_engine::{Engine, Home, Options, RaiseListener};
use patchbay_model::{Code, Error, Result};
use patchbay_server::Server;
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager, Window};
use tokio::sync::RwLock;

/// By window: its workspace, or why the one named at launch did not open.
type Windows = HashMap<String, Result<Shown>>;

struct Shown {
    server: Server,
    _raising: Option<RaiseListener>,
}

pub struct Workspaces {
    home: Home,
    windows: Arc<RwLock<Windows>>,
}

/// The server is there for the agents' tools and for browsers. The window talks to the engine directly.
async fn start(home: Home, app: AppHandle, window: String, folder: PathBuf) -> Result<Shown> {
    let options = Options { home: home.clone(), folder, first_terminal: true, starts_in_turn: true };
    let server = Server::start(options, 0).await?;
    let raise = move || {
        if let Some(Err(error)) = app.get_webview_window(&window).as_ref().map(crate::window::raise) {
            tracing::warn!(%error, "the window could not be raised");
        }
    };
    let raising = home.listen_for_raising(server.engine().root(), raise).inspect_err(|error| tracing::warn!(%error));
    Ok(Shown { server, _raising: raising.ok() })
}

impl Workspaces {
    pub fn new(home: Home) -> Self {
        Self { home, windows: Arc::default() }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Opens `folder` in the background. The window's commands wait until that is settled.
    pub fn open_at_launch(&self, app: AppHandle, window: &str, folder: PathBuf) {
        let mut windows = tauri::async_runtime::block_on(self.windows.clone().write_owned());
        let (window, home) = (window.to_owned(), self.home.clone());
        tauri::async_runtime::spawn(async move {
            windows.insert(window.clone(), start(home, app, window, folder).await);
        });
    }

    /// Switches the window to `folder`. If that cannot be opened, its current workspace stays as it is.
    pub async fn open(&self, window: Window, folder: PathBuf) -> Result<()> {
        let (app, window) = (window.app_handle().clone(), window.label());
        if self.engine(window).await.is_ok_and(|engine| engine.is_open_on(&folder)) {
            return Ok(());
        }
        let (home, asked) = (self.home.clone(), folder.clone());
        if spawn_blocking(move || home.raise_window(&asked)).await.unwrap_or(false) {
            return Err(Error::new(Code::Conflict, format!("{} is open in another window.", folder.display())));
        }
        let shown = start(self.home.clone(), app, window.to_owned(), folder).await?;
        let previous = self.windows.write().await.insert(window.to_owned(), Ok(shown));
        if let Some(Ok(previous)) = previous {
            previous.server.stop().await;
        }
        Ok(())
    }

    /// If the window itself shows `to`, that is closed for the purpose and opened again.
    pub async fn relink(&self, window: Window, from: &Path, to: PathBuf) -> Result<()> {
        if !self.engine(window.label()).await.is_ok_and(|engine| engine.is_open_on(&to)) {
            return self.home.relink(from, &to).await;
        }
        let (mut windows, label) = (self.windows.write().await, window.label().to_owned());
        if let Some(Ok(shown)) = windows.remove(&label) {
            shown.server.stop().await;
        }
        let relinked = self.home.relink(from, &to).await;
        windows.insert(label.clone(), start(self.home.clone(), window.app_handle().clone(), label, to).await);
        relinked
    }

    /// `None` if the window was given no folder.
    pub async fn state(&self, window: &str) -> Option<Result<Arc<Engine>>> {
        let windows = self.windows.read().await;
        Some(windows.get(window)?.as_ref().map(|shown| shown.server.engine().clone()).map_err(Error::clone))
    }

    pub async fn engine(&self, window: &str) -> Result<Arc<Engine>> {
        self.with_server(window, |server| server.engine().clone()).await
    }

    pub async fn with_server<T>(&self, window: &str, read: impl FnOnce(&Server) -> T) -> Result<T> {
        let windows = self.windows.read().await;
        let shown = windows.get(window).ok_or_else(|| Error::new(Code::Conflict, "No workspace is open."))?;
        shown.as_ref().map(|shown| read(&shown.server)).map_err(Error::clone)
    }

    pub async fn close_all(&self) {
        let windows = std::mem::take(&mut *self.windows.write().await);
        for Shown { server, .. } in windows.into_values().flatten() {
            server.stop().await;
        }
    }
}
