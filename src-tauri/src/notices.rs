//! Tells a page what the system does to its window: a request to close it, a click in the tray, and
//! files dragged over it.

use std::collections::HashMap;

use parking_lot::Mutex;
use patchbay_model::NodeId;
use serde::Serialize;
use tauri::ipc::Channel;
use tauri::{DragDropEvent, Manager, PhysicalPosition, State, Window, WindowEvent};

use crate::closing;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    CloseRequested,
    QuitRequested,
    GoTo { node: NodeId },
    OpenInbox,
    DragOver { at: Point },
    DragLeft,
    Dropped { at: Point, paths: Vec<String> },
}

/// In CSS pixels from the page's corner.
#[derive(Serialize)]
pub struct Point {
    x: f64,
    y: f64,
}

/// By window, the page that listens.
#[derive(Default)]
pub struct Listeners(Mutex<HashMap<String, Channel<Notice>>>);

impl Listeners {
    pub fn forget(&self, window: &str) {
        self.0.lock().remove(window);
    }
}

#[tauri::command]
pub fn desktop_listen(window: Window, listeners: State<'_, Listeners>, channel: Channel<Notice>) {
    listeners.0.lock().insert(window.label().to_owned(), channel);
}

pub fn forward(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            closing::request(window, closing::Intent::Close);
        }
        WindowEvent::DragDrop(drag) => {
            tell(window, drag_notice(window, drag));
        }
        _ => {}
    }
}

/// Returns whether a page listens.
pub fn tell(window: &Window, notice: Notice) -> bool {
    let channel = window.state::<Listeners>().0.lock().get(window.label()).cloned();
    channel.is_some_and(|channel| channel.send(notice).is_ok())
}

fn drag_notice(window: &Window, drag: &DragDropEvent) -> Notice {
    // Tauri calls every position physical, but GTK and AppKit report logical ones.
    let scale = if cfg!(windows) { window.scale_factor().unwrap_or(1.0) } else { 1.0 };
    let point = |position: &PhysicalPosition<f64>| Point { x: position.x / scale, y: position.y / scale };
    match drag {
        DragDropEvent::Enter { position, .. } | DragDropEvent::Over { position } => {
            Notice::DragOver { at: point(position) }
        }
        DragDropEvent::Drop { paths, position } => Notice::Dropped {
            at: point(position),
            paths: paths.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
        },
        _ => Notice::DragLeft,
    }
}
