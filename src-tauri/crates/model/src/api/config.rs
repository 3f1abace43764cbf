//! `config.toml` as a whole: its text, its values and its mistakes.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// It has no `Debug`, since a server's headers may hold a key.
#[derive(Clone, Serialize, TS)]
pub struct ConfigFile {
    pub path: String,
    /// Empty if there is no file yet.
    pub text: String,
    pub version: String,
    /// All that it says, right or wrong. Null if it is not TOML.
    #[ts(type = "Record<string, unknown> | null")]
    pub values: Option<Map<String, Value>>,
    pub problems: Vec<ConfigProblem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ConfigProblem {
    pub file: String,
    /// From 1. Absent if the file could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub severity: ConfigSeverity,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConfigSeverity {
    /// What it is in does not apply.
    Error,
    /// A key that nothing reads.
    Warning,
}

impl ConfigProblem {
    /// As editors and compilers write it.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl fmt::Display for ConfigProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == ConfigSeverity::Error { "error" } else { "warning" };
        write!(formatter, "{}: {severity}: {}", self.place(), self.message)
    }
}

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ConfigText {
    pub text: String,
}

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ConfigWrite {
    pub text: String,
    /// Of the file that the text was made from.
    pub version: String,
}

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ConfigChange {
    /// The way to it, such as `["mcp", "docs"]`.
    pub keys: Vec<String>,
    /// Null removes it.
    #[ts(type = "unknown")]
    #[serde(deserialize_with = "Value::deserialize")]
    pub value: Value,
    /// If given, a file that has another version is left alone.
    pub version: Option<String>,
}
