//! Events and terminal frames, over Tauri channels.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use patchbay_engine::Acks;
use patchbay_model::{Event, NodeId, Result};
use tauri::ipc::{Channel, InvokeResponseBody};
use tauri::{Manager, State, Window};
use tokio_util::task::AbortOnDropHandle;

use crate::workspaces::Workspaces;

#[derive(Default)]
pub struct Streams {
    next: AtomicU32,
    open: Mutex<HashMap<u32, Stream>>,
}

struct Stream {
    window: String,
    acks: Option<Acks>,
    _task: AbortOnDropHandle<()>,
}

impl Streams {
    fn start(&self, window: &Window, acks: Option<Acks>, send: impl Future<Output = ()> + Send + 'static) -> u32 {
        let id = self.next.fetch_add(1, Ordering::Relaxed);
        let _task = AbortOnDropHandle::new(tokio::spawn(send));
        self.open.lock().insert(id, Stream { window: window.label().to_owned(), acks, _task });
        id
    }

    /// A channel does not know when its page is gone, so a new page ends the old one's streams.
    pub fn end_all(&self, window: &str) {
        self.open.lock().retain(|_, stream| stream.window != window);
    }
}

#[tauri::command]
pub async fn events_subscribe(window: Window, channel: Channel<Event>) -> Result<()> {
    let mut events = window.state::<Workspaces>().engine(window.label()).await?.subscribe();
    window.state::<Streams>().start(&window, None, async move {
        while events.next().await.is_some_and(|event| channel.send(event).is_ok()) {}
    });
    Ok(())
}

#[tauri::command]
pub async fn viewer_attach(
    window: Window,
    node: NodeId,
    history: bool,
    channel: Channel<InvokeResponseBody>,
) -> Result<u32> {
    let mut viewer = window.state::<Workspaces>().engine(window.label()).await?.viewer(&node)?.with_previews(history);
    Ok(window.state::<Streams>().start(&window, Some(viewer.acks()), async move {
        while viewer.next().await.is_some_and(|frame| channel.send(InvokeResponseBody::Raw(frame)).is_ok()) {}
    }))
}

#[tauri::command]
pub fn viewer_ack(streams: State<'_, Streams>, viewer: u32, bytes: usize) {
    if let Some(Stream { acks: Some(acks), .. }) = streams.open.lock().get(&viewer) {
        acks.acknowledge(bytes);
    }
}

#[tauri::command]
pub fn viewer_detach(streams: State<'_, Streams>, viewer: u32) {
    streams.open.lock().remove(&viewer);
}
