//! What a plugin prints, whichever format it is in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PluginOutput {
    /// Shown in turn.
    pub titles: Vec<PluginItem>,
    pub menu: Vec<PluginEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum PluginEntry {
    Separator { separator: bool },
    Item(Box<PluginItem>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct PluginItem {
    /// Plain: emoji are expanded, styling is taken out, and it is cut to its `length`.
    pub text: String,
    /// The same text in parts, if it has ANSI or Pango styling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spans: Option<Vec<PluginSpan>>,
    /// As the plugin wrote it, if that is a CSS name, `#RGB`, `#RGBA`, `#RRGGBB` or `#RRGGBBAA`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font: Option<String>,
    /// In points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tooltip: Option<String>,
    /// A character or two that go before the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
    /// An icon of the desktop's theme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<PluginImage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<PluginCommand>,
    /// Whether a click runs the plugin again, after the rest.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub refresh: bool,
    /// For `plugins_click`, if a click does anything. It is a digest of what that is, so a click on a menu that has
    /// since changed does what was shown or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub disabled: bool,
    /// As in `CmdOrCtrl+k`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Takes this one's place while Alt is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternate: Option<Box<PluginItem>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<PluginEntry>>")]
    pub submenu: Vec<PluginEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct PluginSpan {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SpanStyle>>")]
    pub styles: Vec<SpanStyle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpanStyle {
    Bold,
    Dim,
    Italic,
    Underline,
    Strike,
    Monospace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginImage {
    /// Base64 that has been checked.
    pub data: String,
    /// Told from the bytes, as in `image/png`.
    pub mime: String,
    /// Only its shape counts, and it takes the text's colour.
    pub template: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PluginCommand {
    /// A program, or else a command line for the shell.
    pub program: String,
    /// Each is one argument, whatever it holds.
    pub args: Vec<String>,
    /// Whether it is to run where the human can see it.
    pub terminal: bool,
}
