//! Reloads the page when the process that draws it dies. The shells are in this process, and notice nothing.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

use crate::window;

/// After so many reloads within the period, the next is left to the user.
const RELOADS: usize = 3;
const PERIOD: Duration = Duration::from_secs(300);

/// When the page died, within the last period.
#[derive(Default)]
pub struct Deaths(Mutex<Vec<Instant>>);

impl Deaths {
    /// Notes one, and says whether to reload without asking.
    fn note(&self) -> bool {
        let mut deaths = self.0.lock();
        deaths.retain(|death| death.elapsed() < PERIOD);
        deaths.push(Instant::now());
        deaths.len() <= RELOADS
    }
}

pub fn revive(app: &AppHandle) {
    let Some(window) = window::find(app) else { return };
    window::forget_page(&window);
    let reload = move || window.reload().unwrap_or_else(|error| tracing::error!(%error, "the page was not reloaded"));
    if app.state::<Deaths>().note() {
        tracing::warn!("the page's process died, so the page is reloaded");
        // Not from within the webview's own callback.
        tauri::async_runtime::spawn(async move { reload() });
        return;
    }
    tracing::error!("the page's process keeps dying");
    app.dialog()
        .message("Your shells and agents are still running. Reload the window to get back to them.")
        .title("Patchbay's window keeps crashing")
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCustom("Reload".into()))
        .show(move |_| reload());
}

#[cfg(target_os = "linux")]
pub fn watch(window: &tauri::WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::WebViewExt;
    let app = window.app_handle().clone();
    window.with_webview(move |webview| {
        webview.inner().connect_web_process_terminated(move |_, _| revive(&app));
    })
}

#[cfg(windows)]
pub fn watch(window: &tauri::WebviewWindow) -> tauri::Result<()> {
    use webview2_com::Microsoft::Web::WebView2::Win32::{
        COREWEBVIEW2_PROCESS_FAILED_KIND, COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED,
    };
    let app = window.app_handle().clone();
    window.with_webview(move |webview| {
        let handler = webview2_com::ProcessFailedEventHandler::create(Box::new(move |_, failure| {
            let mut kind = COREWEBVIEW2_PROCESS_FAILED_KIND::default();
            if let Some(failure) = failure {
                // SAFETY: `kind` outlives the call.
                #[allow(unsafe_code)]
                let known = unsafe { failure.ProcessFailedKind(&mut kind) };
                known?;
            }
            // WebView2 replaces its other helpers by itself.
            if kind == COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED {
                revive(&app);
            }
            Ok(())
        }));
        // SAFETY: this is the webview's thread, and the token outlives the call.
        #[allow(unsafe_code)]
        let added =
            unsafe { webview.controller().CoreWebView2().and_then(|it| it.add_ProcessFailed(&handler, &mut 0)) };
        if let Err(error) = added {
            tracing::warn!(%error, "the page will not be reloaded if its process dies");
        }
    })
}
