//! The workspace itself, and the user's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, limits};

const LANGUAGES: [&str; 9] = ["system", "en", "pt-BR", "es", "ja", "zh-CN", "ar", "bn", "hi"];

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct Workspace {
    pub name: String,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Where the canvas was last looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Viewport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Viewport {
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
}

/// Below this zoom the window draws cards, and shows no terminal.
pub const CARD_ZOOM: f64 = 0.45;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RecentWorkspace {
    pub name: String,
    pub path: String,
    /// False if the folder was moved or deleted.
    pub exists: bool,
}

/// The user's settings, kept in `config.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    /// What the theme `system` shows while the system is dark.
    pub dark_theme: DarkTheme,
    /// `system`, or one of en, pt-BR, es, ja, zh-CN, ar, bn and hi.
    pub language: String,
    /// Lines that a Terminal keeps above its screen.
    pub history_lines: usize,
    /// The terminals' font. Empty for the bundled one.
    pub font_family: String,
    /// In CSS pixels, from 6 to 72.
    pub font_size: u16,
    /// A run is stopped after this many seconds. For this and the settings below, 0 is no limit.
    pub run_seconds: u32,
    /// A run is stopped once it has printed this many MiB.
    pub run_output_mib: u32,
    /// The MiB that each process in a confined Terminal may allocate.
    pub sandbox_memory_mib: u32,
    /// The processes and threads that one sandbox may have.
    pub sandbox_processes: u32,
    /// A run is deleted from the record this many days after it started.
    pub keep_runs_days: u32,
    pub tray: TrayMode,
    /// By action, the keys that replace its own. An empty string leaves it without any.
    pub shortcuts: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            dark_theme: DarkTheme::Dark,
            language: "system".into(),
            history_lines: 10_000,
            font_family: String::new(),
            font_size: 13,
            run_seconds: 3600,
            run_output_mib: 1024,
            sandbox_memory_mib: 0,
            sandbox_processes: 4096,
            keep_runs_days: 0,
            tray: TrayMode::One,
            shortcuts: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        if !LANGUAGES.contains(&self.language.as_str()) {
            return Err(Error::invalid(format!("`language` must be one of {}.", LANGUAGES.join(", "))));
        }
        if !(6..=72).contains(&self.font_size) {
            return Err(Error::invalid(format!("`font_size` must be from 6 to 72, not {}.", self.font_size)));
        }
        for (name, value, least) in
            [("sandbox_memory_mib", self.sandbox_memory_mib, 64), ("sandbox_processes", self.sandbox_processes, 16)]
        {
            if (1..least).contains(&value) {
                return Err(Error::invalid(format!(
                    "A shell needs `{name}` to be at least {least}, or 0 for no limit."
                )));
            }
        }
        limits::check_count("lines of history", self.history_lines, limits::HISTORY_LINES)
    }
}

/// The settings to change.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SettingsChange {
    pub theme: Option<Theme>,
    pub dark_theme: Option<DarkTheme>,
    pub language: Option<String>,
    pub history_lines: Option<usize>,
    pub font_family: Option<String>,
    pub font_size: Option<u16>,
    pub run_seconds: Option<u32>,
    pub run_output_mib: Option<u32>,
    pub sandbox_memory_mib: Option<u32>,
    pub sandbox_processes: Option<u32>,
    pub keep_runs_days: Option<u32>,
    pub tray: Option<TrayMode>,
    /// Replaces all of them.
    pub shortcuts: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Dark,
    Light,
    Black,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DarkTheme {
    Dark,
    Black,
}

/// The icons that a desktop window puts in the system's tray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrayMode {
    /// The workspace's, with the plugins in its menu.
    One,
    /// The workspace's, and another for each plugin.
    Each,
    Off,
}
