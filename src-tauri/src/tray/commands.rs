//! What a click in the tray does.

use patchbay_model::api::PluginClicked;
use patchbay_model::{Error, NodeId, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tauri::{AppHandle, Manager, Url, WebviewWindow};

use super::feed::call;
use crate::notices::{self, Notice};
use crate::workspaces::Workspaces;
use crate::{closing, desktop, window};

/// A plugin is named by its path.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Show,
    GoTo(NodeId),
    OpenInbox,
    Quit,
    Click {
        path: String,
        action: String,
    },
    Refresh(String),
    /// A menu that shows these plugins is opening.
    Opened(Vec<String>),
}

impl Command {
    /// Returns at once. A failure becomes a notification, since the window may be hidden.
    pub fn start(self, app: &AppHandle) {
        let Some(window) = window::find(app) else { return };
        tauri::async_runtime::spawn(async move {
            if let Err(error) = self.run(&window).await {
                desktop::notify(window.app_handle(), "Patchbay", &error.message);
            }
        });
    }

    async fn run(self, window: &WebviewWindow) -> Result<()> {
        let engine = window.state::<Workspaces>().engine(window.label()).await?;
        match self {
            Self::Show => show(window, None)?,
            Self::GoTo(node) => show(window, Some(Notice::GoTo { node }))?,
            Self::OpenInbox => show(window, Some(Notice::OpenInbox))?,
            Self::Quit => closing::request(&window.as_ref().window(), closing::Intent::Quit),
            Self::Click { path, action } => {
                let PluginClicked { href, terminal, .. } =
                    call(&engine, "plugins_click", json!({ "path": path, "action": action })).await?;
                if let Some(node) = terminal {
                    show(window, Some(Notice::GoTo { node }))?;
                }
                if let Some(href) = href {
                    let address = Url::parse(&href).map_err(|error| Error::invalid(format!("{href}: {error}")))?;
                    desktop::desktop_open_link(address).await?;
                }
            }
            Self::Refresh(path) => drop(engine.call("plugins_refresh", json!({ "path": path })).await?),
            Self::Opened(paths) => {
                let refresh = |path| engine.call("plugins_refresh", json!({ "path": path, "opened": true }));
                // The menu shows a run's failure, and nobody asked for more.
                futures_util::future::join_all(paths.iter().map(refresh)).await;
            }
        }
        Ok(())
    }
}

fn show(window: &WebviewWindow, notice: Option<Notice>) -> Result<()> {
    window::raise(window).map_err(|error| Error::internal("show the window", error))?;
    if let Some(notice) = notice {
        notices::tell(&window.as_ref().window(), notice);
    }
    Ok(())
}
