//! What a browser needs to open the window's workspace, on this machine or through a tunnel.

use patchbay_model::{Error, Result};
use patchbay_server::INVITATION_LIFE;
use qrcodegen::{QrCode, QrCodeEcc};
use serde::Serialize;
use sysinfo::System;
use tauri::{State, Window};

use crate::workspaces::Workspaces;

/// Holds no secret.
#[derive(Serialize)]
pub struct Remote {
    url: String,
    /// This account and this machine, as `ssh` would name them.
    user: Option<String>,
    host: Option<String>,
    invitation_minutes: u64,
}

#[derive(Serialize)]
pub struct Invitation {
    address: String,
    /// The address as a QR code: its rows, with `true` for dark.
    code: Vec<Vec<bool>>,
}

#[tauri::command]
pub async fn desktop_remote(window: Window, workspaces: State<'_, Workspaces>) -> Result<Remote> {
    Ok(Remote {
        url: workspaces.with_server(window.label(), |server| server.url().to_owned()).await?,
        user: ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok()),
        host: System::host_name(),
        invitation_minutes: INVITATION_LIFE.as_secs() / 60,
    })
}

#[tauri::command]
pub async fn desktop_invite(window: Window, workspaces: State<'_, Workspaces>) -> Result<Invitation> {
    let address = workspaces.with_server(window.label(), patchbay_server::Server::invite).await?;
    let qr = QrCode::encode_text(&address, QrCodeEcc::Low).map_err(|error| Error::internal("draw the code", error))?;
    let code = (0..qr.size()).map(|y| (0..qr.size()).map(|x| qr.get_module(x, y)).collect()).collect();
    Ok(Invitation { address, code })
}
