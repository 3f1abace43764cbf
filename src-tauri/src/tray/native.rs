//! The tray of macOS and Windows, through Tauri.

use tauri::image::Image;
use tauri::menu::{IconMenuItem, Menu, MenuItemKind, PredefinedMenuItem, Submenu};
use tauri::tray::{MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Result, Wry};
use tokio::sync::watch;

use super::commands::Command;
use super::describe::{Entry, Icon, Picture};
use super::pictures::{Bitmap, decode};

/// The menu bar draws 18 points at twice the density, and the taskbar 16 pixels at up to twice.
const SIZE: u32 = if cfg!(target_os = "macos") { 36 } else { 32 };

/// Tells whether anything shows icons, which here is always so.
pub fn start(app: &AppHandle) -> watch::Receiver<bool> {
    // An item's id is its command, so a click on a menu that has since been replaced still does what it said.
    app.on_menu_event(|app, event| {
        if let Ok(command) = serde_json::from_str::<Command>(&event.id().0) {
            command.start(app);
        }
    });
    watch::channel(true).1
}

pub struct Shown {
    icon: Icon,
    is_dark: bool,
    tray: TrayIcon,
    menu: Menu<Wry>,
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.tray.app_handle().remove_tray_by_id(self.tray.id());
    }
}

/// Adds an icon, or changes the one that had its key.
pub async fn show(app: &AppHandle, before: Option<Shown>, icon: Icon, is_dark: bool) -> Result<Shown> {
    // Each of Tauri's calls waits for the main thread.
    tokio::task::block_in_place(|| match before {
        Some(shown) => shown.change(icon, is_dark),
        None => Shown::new(app, icon, is_dark),
    })
}

pub async fn remove(shown: Shown) {
    drop(shown);
}

impl Shown {
    fn new(app: &AppHandle, icon: Icon, is_dark: bool) -> Result<Self> {
        let menu = menu(app, &icon.menu, is_dark)?;
        let tray = TrayIconBuilder::new().menu(&menu).build(app)?;
        let shown = Self { icon, is_dark, tray, menu };
        shown.draw()?;
        shown.label()?;
        Ok(shown)
    }

    fn change(mut self, icon: Icon, is_dark: bool) -> Result<Self> {
        let before = std::mem::replace(&mut self.icon, icon);
        let is_recoloured = std::mem::replace(&mut self.is_dark, is_dark) != is_dark;
        if before == self.icon && !is_recoloured {
            return Ok(self);
        }
        if is_recoloured || (before.glyph, &before.picture) != (self.icon.glyph, &self.icon.picture) {
            self.draw()?;
        }
        // Replacing a menu closes it if it is open, which a plugin that runs each second would always do.
        if is_recoloured || !reword(&self.menu.items()?, &before.menu, &self.icon.menu)? {
            self.menu = menu(self.tray.app_handle(), &self.icon.menu, is_dark)?;
            self.tray.set_menu(Some(self.menu.clone()))?;
        }
        self.label()?;
        Ok(self)
    }

    fn draw(&self) -> Result<()> {
        let own = self.icon.picture.image.as_ref().and_then(|it| Some((decode(it, self.is_dark)?, it.template)));
        match own.unwrap_or_else(|| (self.icon.glyph.draw(SIZE, self.is_dark), true)) {
            (bitmap, true) => self.tray.set_icon_templated(Some(image(bitmap))),
            (bitmap, false) => self.tray.set_icon(Some(image(bitmap))),
        }
    }

    fn label(&self) -> Result<()> {
        let Icon { name, label, tooltip, on_opening, .. } = self.icon.clone();
        self.tray.on_tray_icon_event(move |tray, event| {
            if let TrayIconEvent::Click { button_state: MouseButtonState::Down, .. } = event {
                on_opening.clone().start(tray.app_handle());
            }
        });
        self.tray.set_title(Some(label))?;
        self.tray.set_tooltip(Some(format!("{name}\n{tooltip}").trim_end()))
    }
}

fn menu(app: &AppHandle, entries: &[Entry], is_dark: bool) -> Result<Menu<Wry>> {
    let menu = Menu::new(app)?;
    entries.iter().try_for_each(|entry| menu.append(&item(app, entry, is_dark)?))?;
    Ok(menu)
}

fn item(app: &AppHandle, entry: &Entry, is_dark: bool) -> Result<MenuItemKind<Wry>> {
    let image_of = |picture: &Picture| picture.image.as_ref().and_then(|it| decode(it, is_dark)).map(image);
    Ok(match entry {
        Entry::Separator => MenuItemKind::Predefined(PredefinedMenuItem::separator(app)?),
        Entry::Item { text, picture, command } => {
            let (id, is_enabled) = (serde_json::to_string(command)?, command.is_some());
            MenuItemKind::Icon(IconMenuItem::with_id(
                app,
                id,
                escape(text),
                is_enabled,
                image_of(picture),
                None::<&str>,
            )?)
        }
        Entry::Submenu { text, picture, entries } => {
            let submenu = Submenu::new_with_icon(app, escape(text), true, image_of(picture))?;
            entries.iter().try_for_each(|entry| submenu.append(&item(app, entry, is_dark)?))?;
            MenuItemKind::Submenu(submenu)
        }
    })
}

/// Changes the items' text in place. Returns false if more than that differs.
fn reword(items: &[MenuItemKind<Wry>], before: &[Entry], after: &[Entry]) -> Result<bool> {
    if before.len() != after.len() {
        return Ok(false);
    }
    for (item, (before, after)) in items.iter().zip(before.iter().zip(after)) {
        match (item, before, after) {
            _ if before == after => {}
            (
                MenuItemKind::Icon(item),
                Entry::Item { picture: old_picture, command: old_command, .. },
                Entry::Item { text, picture, command },
            ) if (old_picture, old_command) == (picture, command) => item.set_text(escape(text))?,
            (
                MenuItemKind::Submenu(submenu),
                Entry::Submenu { picture: old_picture, entries: old_entries, .. },
                Entry::Submenu { text, picture, entries },
            ) if old_picture == picture && reword(&submenu.items()?, old_entries, entries)? => {
                submenu.set_text(escape(text))?;
            }
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// A single ampersand would mark an access key.
fn escape(text: &str) -> String {
    text.replace('&', "&&")
}

fn image(Bitmap { width, height, rgba }: Bitmap) -> Image<'static> {
    Image::new_owned(rgba, width, height)
}
