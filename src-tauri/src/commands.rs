//! A Tauri command for each row of the command table.

use patchbay_model::{Error, Result, command_table};
use serde_json::Value;
use tauri::ipc::{Invoke, InvokeBody, Request};
use tauri::{Manager, Window};

use crate::workspaces::Workspaces;
use crate::{closing, desktop, notices, remote, streams, tray};

/// The engine reads the body itself, so that a mistake gets the same error here as over HTTP.
async fn forward(name: &str, window: &Window, request: Request<'_>) -> Result<Value> {
    let InvokeBody::Json(body) = request.body() else { return Err(Error::invalid("The body must be a JSON object.")) };
    window.state::<Workspaces>().engine(window.label()).await?.call(name, body.clone()).await
}

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident($body:ty) -> $result:ty;)*) => {
        $(
            #[tauri::command]
            async fn $name(window: Window, request: Request<'_>) -> Result<Value> {
                forward(stringify!($name), &window, request).await
            }
        )*

        pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
            tauri::generate_handler![
                $($name,)*
                closing::desktop_close,
                closing::desktop_hide,
                closing::desktop_hold_open,
                desktop::desktop_boot,
                desktop::desktop_open,
                desktop::desktop_open_link,
                desktop::desktop_open_window,
                desktop::desktop_pick_folder,
                desktop::desktop_relink,
                desktop::desktop_request_attention,
                desktop::desktop_reveal,
                notices::desktop_listen,
                remote::desktop_invite,
                remote::desktop_remote,
                streams::events_subscribe,
                streams::viewer_attach,
                streams::viewer_ack,
                streams::viewer_detach,
                tray::desktop_outline_tray
            ]
        }
    };
}
command_table!(commands);
