//! Makes a window, and keeps it on the app's own page.

use std::path::PathBuf;

use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder};

use crate::notices::Listeners;
use crate::streams::Streams;
use crate::workspaces::Workspaces;

const LABEL: &str = "main";

/// Opens the window at once, and `dir` while the page loads.
pub fn open(app: &AppHandle, dir: Option<PathBuf>) -> tauri::Result<()> {
    let workspaces = app.state::<Workspaces>();
    if let Some(dir) = dir {
        workspaces.open_at_launch(LABEL, dir);
    }
    let dev_server = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Patchbay")
        .inner_size(1280.0, 800.0)
        .min_inner_size(640.0, 420.0)
        .data_directory(workspaces.home().data_path("webview"))
        .on_navigation(move |url| {
            is_embedded(url) || dev_server.as_ref().is_some_and(|dev| dev.origin() == url.origin())
        })
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Started {
                window.state::<Streams>().end_all(window.label());
                window.state::<Listeners>().forget(window.label());
            }
        })
        .build()
        .map(drop)
}

/// Windows cannot register a scheme, so there the page has a host of its own.
fn is_embedded(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}
