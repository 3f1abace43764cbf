//! Spares WebKitGTK needless drawing: compositing on an emulated GPU, and a caret that blinks unseen.

use std::fs::{self, File};
use std::path::Path;

use gtk::prelude::GtkSettingsExt;
use tauri::{Url, WebviewWindow};
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

/// With any of these set, the user has chosen.
const OVERRIDES: [&str; 4] = [
    "WEBKIT_DISABLE_COMPOSITING_MODE",
    "WEBKIT_FORCE_COMPOSITING_MODE",
    "WEBKIT_DISABLE_DMABUF_RENDERER",
    "WEBKIT_FORCE_DMABUF_RENDERER",
];

/// NVIDIA's own driver and WSL can offer a GPU without a render node.
const OTHER_GPUS: [&str; 2] = ["nvidiactl", "dxg"];

/// A terminal takes keys in a hidden text field, whose blinking would be most of an idle app's work.
pub fn stop_caret_blinking() {
    if let Some(settings) = gtk::Settings::default() {
        // With blinking turned off, WebKitGTK 2.50 updates the page at every frame instead. So one blink lasts days.
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(i32::MAX);
    }
}

/// Without a GPU, compositing pans at a third of the speed.
pub fn should_stop_compositing() -> bool {
    OVERRIDES.iter().all(|name| std::env::var_os(name).is_none()) && !has_gpu(Path::new("/dev"))
}

/// For a window that has loaded nothing yet: a page that began with compositing would get no wheel events without it.
///
/// This is a setting rather than one of the variables, which every shell would inherit.
pub fn load_without_compositing(window: &WebviewWindow, page: Url) -> tauri::Result<()> {
    tracing::info!("there is no GPU, so the window is drawn without compositing");
    window.with_webview(move |webview| {
        let webview = webview.inner();
        if let Some(settings) = webview.settings() {
            settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        }
        webview.load_uri(page.as_str());
    })
}

/// A render node counts only if this user may open it.
fn has_gpu(devices: &Path) -> bool {
    let nodes = fs::read_dir(devices.join("dri")).into_iter().flatten().flatten();
    let mut render_nodes = nodes.filter(|node| node.file_name().to_string_lossy().starts_with("renderD"));
    render_nodes.any(|node| File::options().read(true).write(true).open(node.path()).is_ok())
        || OTHER_GPUS.iter().any(|name| devices.join(name).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_gpu_among(names: &[&str]) -> std::io::Result<bool> {
        let devices = tempfile::tempdir()?;
        fs::create_dir(devices.path().join("dri"))?;
        for name in names {
            File::create(devices.path().join(name))?;
        }
        Ok(has_gpu(devices.path()))
    }

    #[test]
    fn a_render_node_or_a_vendors_device_is_a_gpu_and_a_bare_display_is_not() -> std::io::Result<()> {
        assert!(has_gpu_among(&["dri/card0", "dri/renderD128"])?);
        assert!(has_gpu_among(&["nvidiactl"])?);
        assert!(!has_gpu_among(&["dri/card0"])?);
        assert!(!has_gpu(Path::new("/nonexistent")));
        Ok(())
    }
}
