//! Hides or closes a window once its page has saved and asked, or has failed to answer.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::{Error, Result};
use tauri::{Manager, State, WebviewWindow, Window, async_runtime};
use tokio_util::task::AbortOnDropHandle;

use crate::notices::{self, Notice};
use crate::{tray, window};

/// How long a page has to answer before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Intent {
    /// The window goes to the tray if there is one, and otherwise quits.
    Close,
    Quit,
}

/// By window, the timers that will carry out what was asked of it.
#[derive(Default)]
pub struct Deadlines(Mutex<HashMap<(String, Intent), AbortOnDropHandle<()>>>);

/// Leaves the request to the page, if one listens. A repeated request keeps the first one's deadline.
pub fn request(window: &Window, intent: Intent) {
    let closing = window.clone();
    let close_later = async move {
        tokio::time::sleep(PATIENCE).await;
        tracing::warn!("the page did not answer a request to close");
        carry_out(closing, intent);
    };
    let start = || AbortOnDropHandle::new(async_runtime::handle().inner().spawn(close_later));
    window.state::<Deadlines>().0.lock().entry((window.label().to_owned(), intent)).or_insert_with(start);
    let notice = match intent {
        Intent::Close => Notice::CloseRequested,
        Intent::Quit => Notice::QuitRequested,
    };
    if !notices::tell(window, notice) {
        carry_out(window.clone(), intent);
    }
}

fn carry_out(window: Window, intent: Intent) {
    let is_hidden = intent == Intent::Close && desktop_hide(window.clone()).unwrap_or(false);
    if !is_hidden && let Err(error) = desktop_close(window) {
        tracing::error!(%error);
    }
}

/// Returns false, and leaves the window as it is, if there is no tray to bring it back.
#[tauri::command]
pub fn desktop_hide(window: Window) -> Result<bool> {
    if !tray::is_shown(&window) {
        return Ok(false);
    }
    window::hide(&window).map_err(|error| Error::internal("hide the window", error))?;
    window.state::<Deadlines>().0.lock().remove(&(window.label().to_owned(), Intent::Close));
    // The tray may have gone in between, and found nothing to bring back.
    if tray::is_shown(&window) {
        tray::explain_once(&window);
    } else {
        window::unhide(window.app_handle());
    }
    Ok(true)
}

/// The page is showing its question, which the user must be able to see.
#[tauri::command]
pub fn desktop_hold_open(window: WebviewWindow, deadlines: State<'_, Deadlines>) -> Result<()> {
    deadlines.0.lock().retain(|(label, _), _| label != window.label());
    window::raise(&window).map_err(|error| Error::internal("raise the window", error))
}

#[tauri::command]
pub fn desktop_close(window: Window) -> Result<()> {
    window.destroy().map_err(|error| Error::internal("close the window", error))
}
