//! The workspace's icons in the system's tray.
//!
//! The page sends an [`Outline`] in its own words, `feed` follows the engine's plugins, `describe` joins the two, and a
//! back end shows the result.

mod commands;
mod describe;
mod feed;
mod glyphs;
mod icons;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod native;
mod panel;
mod pictures;
mod turn;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_engine::{Engine, Subscription};
use patchbay_model::Result;
use patchbay_model::api::TrayMode;
use tauri::{AppHandle, Manager, WebviewWindow, Window};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use self::describe::{Outline, describe};
use self::feed::Feed;
use self::icons::Icons;
#[cfg(target_os = "linux")]
use self::linux as backend;
#[cfg(not(target_os = "linux"))]
use self::native as backend;
use self::turn::Turn;
use crate::workspaces::Workspaces;
use crate::{desktop, window};

/// Changes that come this close together are shown as one.
const SETTLING: Duration = Duration::from_millis(100);

pub struct Tray {
    has_host: watch::Receiver<bool>,
    is_dark: watch::Receiver<bool>,
    link: Mutex<Option<Link>>,
}

/// To the task that keeps one workspace's icons. It ends when this is dropped, or the workspace closes.
struct Link {
    engine: Weak<Engine>,
    outline: watch::Sender<Outline>,
    is_shown: Arc<AtomicBool>,
}

/// Call it on the main thread, once the window is there.
pub fn start(app: &AppHandle) {
    app.manage(Tray { has_host: backend::start(app), is_dark: panel::follow(app), link: Mutex::default() });
}

/// Whether there is an icon that would bring a hidden window back.
pub fn is_shown(window: &Window) -> bool {
    window.state::<Tray>().link.lock().as_ref().is_some_and(|link| link.is_shown.load(Ordering::SeqCst))
}

/// Says where the window has gone, the first time that any goes there.
pub fn explain_once(window: &Window) {
    let words = window.state::<Tray>().link.lock().as_ref().map(|link| link.outline.borrow().words.clone());
    let marker = window.state::<Workspaces>().home().data_path("tray-explained");
    if let Some(words) = words
        && std::fs::File::create_new(marker).is_ok()
    {
        desktop::notify(window.app_handle(), &words.hidden_title, &words.hidden_text);
    }
}

#[tauri::command]
pub async fn desktop_outline_tray(window: WebviewWindow, outline: Outline) -> Result<()> {
    let (workspaces, tray) = (window.state::<Workspaces>(), window.state::<Tray>());
    let open = workspaces.engine(window.label()).await?;
    let engine = Arc::downgrade(&open);
    let mut link = tray.link.lock();
    if let Some(link) = link.as_ref().filter(|link| link.engine.ptr_eq(&engine)) {
        link.outline.send_replace(outline);
        return Ok(());
    }
    let (sender, outline) = watch::channel(outline);
    let keeper = Keeper {
        window: window.clone(),
        events: open.subscribe(),
        feed: Feed::new(engine.clone()),
        outline,
        has_host: tray.has_host.clone(),
        is_dark: tray.is_dark.clone(),
        is_shown: Arc::default(),
    };
    *link = Some(Link { engine, outline: sender, is_shown: keeper.is_shown.clone() });
    tauri::async_runtime::spawn(keeper.run(workspaces.home().data_path("tray.lock")));
    Ok(())
}

struct Keeper {
    window: WebviewWindow,
    events: Subscription,
    feed: Feed,
    outline: watch::Receiver<Outline>,
    has_host: watch::Receiver<bool>,
    is_dark: watch::Receiver<bool>,
    is_shown: Arc<AtomicBool>,
}

impl Keeper {
    async fn run(mut self, lock: PathBuf) {
        let mut icons = Icons::new(self.window.app_handle().clone());
        let mut turn = Turn::new(lock);
        let mut due = None;
        loop {
            tokio::select! {
                event = self.events.next() => match event.map(|event| self.feed.note(event)) {
                    Some(true) => {}
                    Some(false) => continue,
                    None => break,
                },
                changed = self.outline.changed() => if changed.is_err() { break },
                Ok(()) = self.has_host.changed() => {}
                Ok(()) = self.is_dark.changed() => {}
                () = turn.comes() => {}
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    due = None;
                    self.update(&mut icons, &mut turn).await;
                    continue;
                }
            }
            due.get_or_insert_with(|| Instant::now() + SETTLING);
        }
        self.note_shown(false);
        icons.show(Vec::new(), false).await;
    }

    async fn update(&mut self, icons: &mut Icons, turn: &mut Turn) {
        let mode = self.feed.mode().await;
        let is_wanted = mode != TrayMode::Off && *self.has_host.borrow();
        turn.want(is_wanted);
        let mut described = Vec::new();
        if is_wanted {
            let monitors = self.outline.borrow().monitors.clone();
            let plugins = self.feed.plugins(turn.is_ours(), &monitors).await;
            described = describe(&self.outline.borrow(), &plugins, mode);
        }
        let is_dark = *self.is_dark.borrow();
        let is_shown = icons.show(described, is_dark).await;
        self.note_shown(is_shown);
    }

    /// A hidden window must not be left with no way back.
    fn note_shown(&self, is_shown: bool) {
        let has_gone = self.is_shown.swap(is_shown, Ordering::SeqCst) && !is_shown;
        if has_gone {
            window::unhide(self.window.app_handle());
        }
    }
}
