//! What this machine has and lacks, and the logs for a bug report.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoctorReport {
    pub version: String,
    pub platform: String,
    pub shells: Vec<DoctorFinding>,
    pub agents: Vec<DoctorFinding>,
    pub confinement: Vec<DoctorFinding>,
    pub providers: Vec<DoctorFinding>,
    /// git, tmux, the keyring, the desktop program and the data folder.
    pub system: Vec<DoctorFinding>,
    pub configuration: Vec<DoctorFinding>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct DoctorFinding {
    pub name: String,
    pub status: DoctorStatus,
    pub detail: String,
    /// What to do about it, unless it is `ok`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DoctorStatus {
    Ok,
    /// It is not there, and only what uses it needs it.
    Missing,
    Warning,
    Error,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct LogExport {
    /// A file that does not exist yet. By default, a new one in the user's downloads folder.
    pub path: Option<String>,
}
