//! Gives the page a touchpad's pinch, which WebKitGTK would keep for magnifying the whole window.

use std::cell::Cell;

use gtk::gdk::EventTouchpadPinch;
use gtk::gdk::ffi::{GDK_TOUCHPAD_GESTURE_PHASE_UPDATE, GdkEventTouchpadPinch};
use gtk::glib::Propagation;
use gtk::prelude::WidgetExt;
use tauri::WebviewWindow;

pub fn forward(window: &WebviewWindow) -> tauri::Result<()> {
    let page = window.clone();
    window.with_webview(move |webview| {
        // Each event has the scale since the fingers came down.
        let last = Cell::new(1.0);
        webview.inner().connect_event(move |_, event| {
            let Some(pinch) = event.downcast_ref::<EventTouchpadPinch>() else { return Propagation::Proceed };
            let ((x, y), factor) = (pinch.position(), pinch.scale() / last.replace(pinch.scale()));
            let raw: &GdkEventTouchpadPinch = pinch.as_ref();
            if i32::from(raw.phase) == GDK_TOUCHPAD_GESTURE_PHASE_UPDATE && factor.is_normal() {
                let detail = serde_json::json!({"x": x, "y": y, "factor": factor});
                if let Err(error) =
                    page.eval(format!("dispatchEvent(new CustomEvent('patchbay-pinch', {{detail: {detail}}}))"))
                {
                    tracing::warn!(%error, "a pinch did not reach the page");
                }
            }
            Propagation::Stop
        });
    })
}
