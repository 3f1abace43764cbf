//! A plugin's settings, from its `.schema.json` or its `<xbar.var>` tags.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginForm {
    pub fields: Vec<PluginField>,
    /// What has been saved, as the plugin gets it. Passwords are left out.
    pub values: BTreeMap<String, String>,
    /// The keys of the passwords that are in the keyring.
    pub secrets: Vec<String>,
    /// Why no password can be saved, if the form has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyring_problem: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PluginValues {
    pub path: String,
    /// Only those that change. Null goes back to the default.
    pub values: BTreeMap<String, Option<String>>,
}

/// Every value is a string: `true` or `false` for a checkbox, and items joined by commas for a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginField {
    pub key: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: FieldKind,
    pub required: bool,
    /// The share of a row, from 1 to 100.
    pub width: u8,
    pub choices: Vec<FieldChoice>,
    /// Those inside a `group` or an `accordion`. The fields of `tabs` are groups, one a tab.
    pub fields: Vec<PluginField>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FieldChoice {
    pub value: String,
    pub label: String,
}

/// The control for a field. Several of Crossbar's types share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Text,
    Textarea,
    Password,
    Hidden,
    Number,
    Slider,
    Checkbox,
    Select,
    Radio,
    Multiselect,
    Tags,
    Color,
    File,
    Directory,
    Date,
    Time,
    Datetime,
    Url,
    Email,
    Phone,
    Group,
    Accordion,
    Tabs,
    Separator,
    Info,
}
