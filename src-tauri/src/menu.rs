//! The menu bar of macOS. A webview gets Cmd-C, Cmd-V and the other editing keys only through its items.

use tauri::menu::{AboutMetadata, Menu, MenuEvent, MenuItem, SubmenuBuilder, WINDOW_SUBMENU_ID};
use tauri::{AppHandle, Result, Wry};

use crate::{closing, window};

const QUIT: &str = "quit";

pub fn build(app: &AppHandle) -> Result<Menu<Wry>> {
    let about = AboutMetadata { version: Some(app.package_info().version.to_string()), ..AboutMetadata::default() };
    // The system's own item would end the app before the page could save, or ask about what is running.
    let quit = MenuItem::with_id(app, QUIT, "Quit Patchbay", true, Some("Cmd+Q"))?;
    let own = SubmenuBuilder::new(app, "Patchbay").about(Some(about)).separator().services().separator();
    let own = own.hide().hide_others().show_all().separator().item(&quit);
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
    let window = SubmenuBuilder::with_id(app, WINDOW_SUBMENU_ID, "Window");
    let window = window.minimize().maximize().fullscreen().separator().close_window();
    Menu::with_items(app, &[&own.build()?, &edit.build()?, &window.build()?])
}

pub fn choose(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT {
        match window::find(app) {
            Some(window) => closing::request(&window.as_ref().window(), closing::Intent::Quit),
            None => app.exit(0),
        }
    }
}
