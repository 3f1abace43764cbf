//! The desktop app: windows, and forwarding between each window and its workspace's engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod closing;
mod commands;
mod desktop;
#[cfg(target_os = "linux")]
mod graphics;
#[cfg(target_os = "macos")]
mod menu;
mod microphone;
mod notices;
#[cfg(target_os = "linux")]
mod pinch;
mod remote;
mod revival;
mod streams;
mod tray;
mod window;
mod workspaces;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use patchbay_engine::Home;
use tauri::{Manager, RunEvent, async_runtime};
use tauri_plugin_window_state::StateFlags;
use workspaces::Workspaces;

/// Wire coding agents to real terminals on a canvas.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The folder to open; without one, the app offers a picker and the recent workspaces
    dir: Option<PathBuf>,
}

fn main() -> ExitCode {
    if let Some(code) = patchbay_plugins::helper::run_if_asked() {
        return code;
    }
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(%error);
            eprintln!("patchbay-desktop: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { dir }: Arguments) -> Result<(), Box<dyn Error>> {
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        return Err("There is no display to open a window on. `patchbay serve` needs only a browser.".into());
    }
    let home = Home::locate()?;
    home.start_logging();
    if dir.as_ref().is_some_and(|dir| home.raise_window(dir)) {
        return Ok(());
    }
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .with_filename(home.data_path("windows.json").to_string_lossy());
    // The window's class on X11 and its app id on Wayland, by which a desktop finds `patchbay.desktop`.
    #[cfg(target_os = "linux")]
    gtk::glib::set_prgname(Some("patchbay"));
    let builder = tauri::Builder::default();
    #[cfg(target_os = "macos")]
    let builder = builder.menu(menu::build).on_menu_event(menu::choose);
    #[cfg(target_os = "macos")]
    let builder = builder.on_web_content_process_terminate(|page| revival::revive(page.app_handle()));
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(window_state.build())
        .manage(Workspaces::new(home))
        .manage(streams::Streams::default())
        .manage(notices::Listeners::default())
        .manage(closing::Deadlines::default())
        .manage(revival::Deaths::default())
        .on_window_event(notices::forward)
        .invoke_handler(commands::handler())
        .setup(|app| {
            window::open(app.handle(), dir)?;
            tray::start(app.handle());
            Ok(())
        })
        .build(tauri::generate_context!(assets = assets::Embedded))?;

    let stop = async_runtime::block_on(async { patchbay_server::stop_requested() })?;
    let handle = app.handle().clone();
    async_runtime::spawn(async move {
        stop.await;
        handle.exit(0);
    });
    app.run(|app, event| match event {
        RunEvent::Exit => async_runtime::block_on(app.state::<Workspaces>().close_all()),
        // A click in the Dock.
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::unhide(app),
        _ => {}
    });
    Ok(())
}
