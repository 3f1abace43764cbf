//! The tray as StatusNotifierItems on the session bus.

use futures_util::{StreamExt, stream};
use ksni::menu::{StandardItem, SubMenu};
use ksni::{Handle, MenuItem, Status, ToolTip, TrayMethods};
use tauri::AppHandle;
use tokio::sync::watch;
use zbus::proxy::{Builder, CacheProperties, Proxy};

use super::commands::Command;
use super::describe::{Entry, Icon, Picture};
use super::glyphs::Glyph;
use super::pictures::{Bitmap, decode};
use crate::desktop::escape_markup;

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
/// The panel picks the nearest.
const SIZES: [u32; 6] = [16, 22, 24, 32, 48, 64];

/// Tells whether anything shows icons.
pub fn start(_: &AppHandle) -> watch::Receiver<bool> {
    let (has_host, receiver) = watch::channel(false);
    tauri::async_runtime::spawn(async move {
        if let Err(error) = follow_host(&has_host).await {
            tracing::debug!(%error, "there is no tray");
        }
        has_host.send_replace(false);
    });
    receiver
}

/// ksni follows only the watcher, which may outlive the panel that shows its icons.
async fn follow_host(has_host: &watch::Sender<bool>) -> zbus::Result<()> {
    let bus = zbus::Connection::session().await?;
    let watcher = Builder::new(&bus).destination(WATCHER)?.path("/StatusNotifierWatcher")?.interface(WATCHER)?;
    let watcher: Proxy = watcher.cache_properties(CacheProperties::No).build().await?;
    let (owners, signals) = (watcher.receive_owner_changed().await?, watcher.receive_all_signals().await?);
    let mut changes = stream::select(owners.map(drop), signals.map(drop));
    loop {
        has_host.send_replace(watcher.get_property("IsStatusNotifierHostRegistered").await.unwrap_or(false));
        if changes.next().await.is_none() {
            return Ok(());
        }
    }
}

pub struct Shown {
    icon: Icon,
    is_dark: bool,
    handle: Handle<Item>,
}

/// Adds an icon, or changes the one that had its key.
pub async fn show(app: &AppHandle, before: Option<Shown>, icon: Icon, is_dark: bool) -> Result<Shown, ksni::Error> {
    let item = |pixmaps| Item { app: app.clone(), icon: icon.clone(), is_dark, pixmaps };
    let Some(before) = before.filter(|before| !before.handle.is_closed()) else {
        // A sandbox such as Flatpak's may not own the name, and no watcher needs it.
        let handle = item(pixmaps(&icon, is_dark)).disable_dbus_name(true).spawn().await?;
        return Ok(Shown { icon, is_dark, handle });
    };
    if (&before.icon, before.is_dark) != (&icon, is_dark) {
        let look = (before.icon.glyph, &before.icon.picture, before.is_dark);
        let redrawn = (look != (icon.glyph, &icon.picture, is_dark)).then(|| pixmaps(&icon, is_dark));
        let replace = |old: &mut Item| *old = item(redrawn.unwrap_or_else(|| std::mem::take(&mut old.pixmaps)));
        before.handle.update(replace).await;
    }
    Ok(Shown { icon, is_dark, handle: before.handle })
}

pub async fn remove(shown: Shown) {
    shown.handle.shutdown().await;
}

struct Item {
    app: AppHandle,
    icon: Icon,
    is_dark: bool,
    pixmaps: Vec<ksni::Icon>,
}

impl ksni::Tray for Item {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        if self.icon.key.is_empty() { "patchbay".into() } else { format!("patchbay-{}", self.icon.name) }
    }

    fn title(&self) -> String {
        self.icon.name.clone()
    }

    fn x_ayatana_label(&self) -> String {
        self.icon.label.clone()
    }

    fn tool_tip(&self) -> ToolTip {
        ToolTip { title: self.title(), description: escape_markup(&self.icon.tooltip), ..ToolTip::default() }
    }

    fn status(&self) -> Status {
        if self.icon.glyph == Glyph::Attention { Status::NeedsAttention } else { Status::Active }
    }

    fn icon_name(&self) -> String {
        self.icon.picture.theme_name.clone().unwrap_or_default()
    }

    fn icon_pixmap(&self) -> Vec<ksni::Icon> {
        self.pixmaps.clone()
    }

    fn attention_icon_pixmap(&self) -> Vec<ksni::Icon> {
        if self.icon.glyph == Glyph::Attention { self.icon_pixmap() } else { Vec::new() }
    }

    fn secondary_activate(&mut self, _x: i32, _y: i32) {
        Command::Show.start(&self.app);
    }

    fn menu_about_to_show(&mut self) {
        self.icon.on_opening.clone().start(&self.app);
    }

    fn menu(&self) -> Vec<MenuItem<Self>> {
        menu(&self.icon.menu, self.is_dark)
    }
}

fn menu(entries: &[Entry], is_dark: bool) -> Vec<MenuItem<Item>> {
    let face = |text: &str, Picture { theme_name, image }: &Picture| {
        let png = image.as_ref().and_then(|image| decode(image, is_dark)?.into_png());
        // A single underscore would mark an access key.
        (text.replace('_', "__"), theme_name.clone().unwrap_or_default(), png.unwrap_or_default())
    };
    let item = |entry: &Entry| match entry {
        Entry::Separator => MenuItem::Separator,
        Entry::Item { text, picture, command } => {
            let ((label, icon_name, icon_data), command) = (face(text, picture), command.clone());
            let enabled = command.is_some();
            let activate = Box::new(move |item: &mut Item| {
                if let Some(command) = command.clone() {
                    command.start(&item.app);
                }
            });
            StandardItem { label, icon_name, icon_data, enabled, activate, ..StandardItem::default() }.into()
        }
        Entry::Submenu { text, picture, entries } => {
            let (label, icon_name, icon_data) = face(text, picture);
            SubMenu { label, icon_name, icon_data, submenu: menu(entries, is_dark), ..SubMenu::default() }.into()
        }
    };
    entries.iter().map(item).collect()
}

fn pixmaps(icon: &Icon, is_dark: bool) -> Vec<ksni::Icon> {
    let to_argb = |Bitmap { width, height, rgba: mut data }| {
        data.chunks_exact_mut(4).for_each(|pixel| pixel.rotate_right(1));
        ksni::Icon { width: width.cast_signed(), height: height.cast_signed(), data }
    };
    match icon.picture.image.as_ref().and_then(|image| decode(image, is_dark)) {
        Some(bitmap) => vec![to_argb(bitmap)],
        None => SIZES.map(|size| to_argb(icon.glyph.draw(size, is_dark))).into(),
    }
}
