//! Whether the panel that holds the tray is dark. It follows the system's theme, not the one chosen for the app.

use tauri::AppHandle;
use tokio::sync::watch;

/// Tauri's theme is only the settings portal's, and many desktops choose a dark GTK theme by its name.
#[cfg(target_os = "linux")]
pub fn follow(_: &AppHandle) -> watch::Receiver<bool> {
    use gtk::prelude::ObjectExt;

    const PREFERS_DARK: &str = "gtk-application-prefer-dark-theme";
    const THEME: &str = "gtk-theme-name";

    // GNOME's top bar is black in the light theme too.
    let is_gnome = std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|names| names.split(':').any(|name| name == "GNOME"));
    let Some(settings) = gtk::Settings::default().filter(|_| !is_gnome) else { return watch::channel(true).1 };
    let is_dark = |settings: &gtk::Settings| {
        let theme = settings.property::<Option<String>>(THEME).unwrap_or_default();
        settings.property::<bool>(PREFERS_DARK) || theme.to_lowercase().contains("dark")
    };
    let (sender, receiver) = watch::channel(is_dark(&settings));
    for property in [PREFERS_DARK, THEME] {
        let sender = sender.clone();
        settings.connect_notify_local(Some(property), move |settings, _| {
            sender.send_replace(is_dark(settings));
        });
    }
    receiver
}

#[cfg(not(target_os = "linux"))]
pub fn follow(app: &AppHandle) -> watch::Receiver<bool> {
    let Some(window) = crate::window::find(app) else { return watch::channel(true).1 };
    let (sender, receiver) = watch::channel(window.theme().map_or(true, is_dark));
    window.on_window_event(move |event| {
        if let tauri::WindowEvent::ThemeChanged(theme) = event {
            sender.send_replace(is_dark(*theme));
        }
    });
    receiver
}

#[cfg(not(target_os = "linux"))]
fn is_dark(theme: tauri::Theme) -> bool {
    // The taskbar has a theme of its own, which is dark under light apps by default in Windows 10.
    #[cfg(windows)]
    if let Ok(is_light) = winreg::RegKey::predef(winreg::enums::HKEY_CURRENT_USER)
        .open_subkey(r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize")
        .and_then(|key| key.get_value::<u32, _>("SystemUsesLightTheme"))
    {
        return is_light == 0;
    }
    theme == tauri::Theme::Dark
}
