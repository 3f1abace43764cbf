//! Lets the app's own page use the microphone for dictation, and never a camera or the screen.

use tauri::webview::{PermissionKind, PermissionResponse};

/// The system may still ask the user, as macOS does.
pub fn answer(kind: PermissionKind, is_own_page: impl FnOnce() -> bool) -> PermissionResponse {
    match kind {
        PermissionKind::Microphone if is_own_page() => PermissionResponse::Allow,
        PermissionKind::Microphone | PermissionKind::Camera | PermissionKind::DisplayCapture => {
            PermissionResponse::Deny
        }
        _ => PermissionResponse::Default,
    }
}

/// Without this setting, WebKitGTK gives a page no `navigator.mediaDevices`.
#[cfg(target_os = "linux")]
pub fn enable(window: &tauri::WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::{SettingsExt, WebViewExt};

    window.with_webview(|webview| {
        if let Some(settings) = webview.inner().settings() {
            settings.set_enable_media_stream(true);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_own_page_gets_the_microphone_and_no_page_a_camera_or_the_screen() {
        assert!(matches!(answer(PermissionKind::Microphone, || true), PermissionResponse::Allow));
        assert!(matches!(answer(PermissionKind::Microphone, || false), PermissionResponse::Deny));
        assert!(matches!(answer(PermissionKind::Camera, || true), PermissionResponse::Deny));
        assert!(matches!(answer(PermissionKind::DisplayCapture, || true), PermissionResponse::Deny));
    }
}
