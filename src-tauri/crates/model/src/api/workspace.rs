//! The workspace itself, and the user's settings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, limits};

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
    /// Lines that a Terminal keeps above its screen.
    pub history_lines: usize,
    /// The terminals' font. Empty for the bundled one.
    pub font_family: String,
    /// In CSS pixels, from 6 to 72.
    pub font_size: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self { theme: Theme::System, history_lines: 10_000, font_family: String::new(), font_size: 13 }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        if !(6..=72).contains(&self.font_size) {
            return Err(Error::invalid(format!("`font_size` must be from 6 to 72, not {}.", self.font_size)));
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
    pub history_lines: Option<usize>,
    pub font_family: Option<String>,
    pub font_size: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Dark,
    Light,
    Black,
}
