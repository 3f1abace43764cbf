//! The commands that only a desktop has: choosing a workspace, the system's file manager and browser, and alerts.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use patchbay_engine::resolve_folder;
use patchbay_model::api::{RecentWorkspace, Settings};
use patchbay_model::{Error, NodeId, Result};
use serde::Serialize;
use tauri::{AppHandle, Manager, State, Url, UserAttentionType, Window};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_notification::NotificationExt;
use tauri_plugin_shell::ShellExt;

use crate::workspaces::Workspaces;

const FILE_MANAGER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

#[derive(Serialize)]
pub struct Boot {
    open: bool,
    recent: Vec<RecentWorkspace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
    /// For the theme and the language, which the welcome screen has no engine to ask for.
    settings: Settings,
    languages: Vec<String>,
}

/// The most wanted first, as tags such as `pt-PT`. WebKitGTK's own list ignores `LANGUAGE` and `LC_MESSAGES`, and is
/// English unless the locale has been generated.
#[cfg(target_os = "linux")]
fn system_languages() -> Vec<String> {
    let is_tag = |name: &str| !name.contains(['.', '@']) && !matches!(name, "C" | "POSIX");
    gtk::glib::language_names().iter().filter(|name| is_tag(name)).map(|name| name.replace('_', "-")).collect()
}

/// The webview knows them.
#[cfg(not(target_os = "linux"))]
fn system_languages() -> Vec<String> {
    Vec::new()
}

#[tauri::command]
pub async fn desktop_boot(window: Window, workspaces: State<'_, Workspaces>) -> Result<Boot> {
    let state = workspaces.state(window.label()).await;
    if let Some(Ok(engine)) = &state
        && let Err(error) = window.set_title(&format!("{} — Patchbay", engine.name()))
    {
        tracing::warn!(%error, "the window's title could not be set");
    }
    Ok(Boot {
        open: matches!(state, Some(Ok(_))),
        recent: workspaces.home().recent(),
        error: state.and_then(Result::err),
        settings: workspaces.home().settings(),
        languages: system_languages(),
    })
}

#[tauri::command]
pub async fn desktop_open(window: Window, workspaces: State<'_, Workspaces>, path: PathBuf) -> Result<()> {
    workspaces.open(window, path).await
}

/// Each window is a process of its own, so that one which hangs or crashes takes no other's shells with it.
#[tauri::command]
pub fn desktop_open_window(path: Option<PathBuf>) -> Result<()> {
    let failed = |error| Error::internal("open another window", error);
    // An AppImage's own files go away with the process that mounted them.
    let program = std::env::var_os("APPIMAGE").map_or_else(std::env::current_exe, |image| Ok(image.into()));
    let mut command = Command::new(program.map_err(failed)?);
    command.arg("--").args(path.map(|path| resolve_folder(&path)).transpose()?).stdin(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut window = command.spawn().map_err(failed)?;
    std::thread::Builder::new().spawn(move || window.wait()).map(drop).map_err(failed)
}

#[tauri::command]
pub async fn desktop_relink(
    window: Window,
    workspaces: State<'_, Workspaces>,
    from: PathBuf,
    to: PathBuf,
) -> Result<()> {
    workspaces.relink(window, &from, to).await
}

#[tauri::command]
pub async fn desktop_pick_folder(window: Window) -> Option<PathBuf> {
    let (chosen, choice) = tokio::sync::oneshot::channel();
    window.dialog().file().set_parent(&window).pick_folder(|folder| drop(chosen.send(folder)));
    choice.await.ok()??.into_path().ok()
}

/// Only ever opens a folder: opening the file itself could run it.
#[tauri::command]
pub async fn desktop_reveal(window: Window, workspaces: State<'_, Workspaces>, node: NodeId) -> Result<()> {
    let path = workspaces.engine(window.label()).await?.path_of(&node)?;
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir());
    let started = window.shell().command(FILE_MANAGER).args(folder).spawn();
    started.map(drop).map_err(|error| Error::internal(format_args!("start {FILE_MANAGER}"), error))
}

/// Terminals print these addresses, and any other scheme could start a program.
#[tauri::command]
pub async fn desktop_open_link(address: Url) -> Result<()> {
    if !matches!(address.scheme(), "http" | "https" | "mailto") {
        return Err(Error::invalid("Only http, https and mailto links are opened."));
    }
    tauri_plugin_opener::open_url(&address, None::<&str>).map_err(|error| Error::internal("open the link", error))
}

/// Marks the window as urgent and shows a notification, unless the window has the keyboard.
#[tauri::command]
pub fn desktop_request_attention(window: Window, title: String, body: String) -> Result<()> {
    if window.is_focused().unwrap_or(false) {
        return Ok(());
    }
    notify(window.app_handle(), &title, &body);
    let requested = window.request_user_attention(Some(UserAttentionType::Informational));
    requested.map_err(|error| Error::internal("ask for attention", error))
}

/// Both are plain text.
pub fn notify(app: &AppHandle, title: &str, body: &str) {
    // Linux desktops read a notification's body as markup.
    let body = if cfg!(target_os = "linux") { escape_markup(body) } else { body.to_owned() };
    if let Err(error) = app.notification().builder().title(title).body(body).show() {
        tracing::warn!(%error, "a notification could not be shown");
    }
}

pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
