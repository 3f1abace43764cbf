//! Makes a window, and keeps it on the app's own page.

use std::path::PathBuf;

use tauri::utils::config::BackgroundThrottlingPolicy;
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window};

use crate::microphone;
use crate::notices::Listeners;
use crate::streams::Streams;
use crate::workspaces::Workspaces;

const LABEL: &str = "main";

/// Opens the window at once, and `dir` while the page loads.
pub fn open(app: &AppHandle, dir: Option<PathBuf>) -> tauri::Result<()> {
    if let Some(dir) = dir {
        app.state::<Workspaces>().open_at_launch(app.clone(), LABEL, dir);
    }
    #[cfg(target_os = "linux")]
    crate::graphics::stop_caret_blinking();
    #[cfg(target_os = "linux")]
    if crate::graphics::should_stop_compositing() {
        let parse = |url| Url::parse(url).map_err(tauri::Error::InvalidUrl);
        let page = dev_server(app).map_or_else(|| parse("tauri://localhost"), Ok)?;
        let blank = build(app, WebviewUrl::CustomProtocol(parse("about:blank")?))?;
        return crate::graphics::load_without_compositing(&blank, page);
    }
    build(app, WebviewUrl::default()).map(drop)
}

fn dev_server(app: &AppHandle) -> Option<Url> {
    app.config().build.dev_url.clone().filter(|_| tauri::is_dev())
}

fn build(app: &AppHandle, page: WebviewUrl) -> tauri::Result<WebviewWindow> {
    let dev_server = dev_server(app).map(|url| url.origin());
    let is_own = move |url: &Url| is_embedded(url) || dev_server.as_ref() == Some(&url.origin());
    let window = WebviewWindowBuilder::new(app, LABEL, page)
        .title("Patchbay")
        .inner_size(1280.0, 800.0)
        .min_inner_size(640.0, 420.0)
        .enable_clipboard_access()
        // macOS would suspend the page of a hidden window, which still feeds the tray.
        .background_throttling(BackgroundThrottlingPolicy::Throttle)
        .data_directory(app.state::<Workspaces>().home().webview_folder())
        .on_navigation(is_own.clone())
        .on_permission_request(move |page, kind| microphone::answer(kind, || page.url().is_ok_and(|url| is_own(&url))))
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Started {
                forget_page(&window);
            }
        })
        .build()?;
    #[cfg(target_os = "linux")]
    crate::pinch::forward(&window)?;
    #[cfg(target_os = "linux")]
    microphone::enable(&window)?;
    #[cfg(any(target_os = "linux", windows))]
    crate::revival::watch(&window)?;
    Ok(window)
}

/// Drops what a page that has gone was listening to.
pub fn forget_page(window: &WebviewWindow) {
    window.state::<Streams>().end_all(window.label());
    window.state::<Listeners>().forget(window.label());
}

/// Windows cannot register a scheme, so there the page has a host of its own.
fn is_embedded(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}

pub fn find(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

pub fn hide(window: &Window) -> tauri::Result<()> {
    let position = window.outer_position();
    window.hide()?;
    // An X11 window manager would place it anew when it comes back.
    match position {
        Ok(position) if cfg!(target_os = "linux") => window.set_position(position),
        _ => Ok(()),
    }
}

/// Brings the window back, if it is hidden.
pub fn unhide(app: &AppHandle) {
    let hidden = find(app).filter(|window| !window.is_visible().unwrap_or(true));
    if let Some(Err(error)) = hidden.as_ref().map(raise) {
        tracing::warn!(%error, "the window could not be shown");
    }
}

/// Brings a window forward, or back from the tray, and gives it the keyboard.
pub fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus())?;
    // X11 ignores a request that is older than the last change of focus, and GTK dates its own by the window's last input.
    #[cfg(target_os = "linux")]
    window.run_on_main_thread({
        use gtk::prelude::{Cast, GtkWindowExt, WidgetExt};
        let window = window.clone();
        move || {
            let Ok(window) = window.gtk_window() else { return };
            if let Some(Ok(x11)) = window.window().map(Cast::downcast::<gdkx11::X11Window>) {
                window.present_with_time(gdkx11::x11_get_server_time(&x11));
            }
        }
    })?;
    Ok(())
}
