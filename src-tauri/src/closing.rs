//! Closes a window once its page has saved and asked, or has failed to answer.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::{Error, Result};
use tauri::{Manager, State, Window, async_runtime};
use tokio_util::task::AbortOnDropHandle;

/// How long a page has to answer before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(5);

/// By window, the timer that will close it.
#[derive(Default)]
pub struct Deadlines(Mutex<HashMap<String, AbortOnDropHandle<()>>>);

/// A repeated request keeps the first one's deadline.
pub fn close_unless_held(window: Window) {
    let closing = window.clone();
    let close_later = async move {
        tokio::time::sleep(PATIENCE).await;
        tracing::warn!("the page did not answer a request to close");
        if let Err(error) = desktop_close(closing) {
            tracing::error!(%error);
        }
    };
    let deadlines = window.state::<Deadlines>();
    let start = || AbortOnDropHandle::new(async_runtime::handle().inner().spawn(close_later));
    deadlines.0.lock().entry(window.label().to_owned()).or_insert_with(start);
}

/// The page is showing its question, which the user must be able to see.
#[tauri::command]
pub fn desktop_hold_open(window: Window, deadlines: State<'_, Deadlines>) -> Result<()> {
    deadlines.0.lock().remove(window.label());
    window.unminimize().and_then(|()| window.set_focus()).map_err(|error| Error::internal("raise the window", error))
}

#[tauri::command]
pub fn desktop_close(window: Window) -> Result<()> {
    window.destroy().map_err(|error| Error::internal("close the window", error))
}
