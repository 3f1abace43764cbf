//! Which machine this is, and whose.

use std::path::PathBuf;
use std::process::Command;

use patchbay_model::{Error, Result};
use serde::Serialize;
use sysinfo::System;

/// `linux`, `macos` or `windows`.
pub fn platform() -> &'static str {
    std::env::consts::OS
}

#[derive(Debug, Serialize)]
pub struct Os {
    pub short: &'static str,
    /// The kernel's name and version.
    pub version: String,
    /// The product or distribution, with its release.
    pub name: Option<String>,
}

pub fn os() -> Os {
    Os { short: platform(), version: System::kernel_long_version(), name: System::long_os_version() }
}

pub fn home() -> Result<PathBuf> {
    dirs::home_dir().ok_or_else(|| unknown("home folder"))
}

pub(crate) fn kernel() -> Result<String> {
    System::kernel_version().ok_or_else(|| unknown("kernel version"))
}

pub(crate) fn arch() -> String {
    System::cpu_arch()
}

pub(crate) fn hostname() -> Result<String> {
    System::host_name().ok_or_else(|| unknown("host name"))
}

pub(crate) fn username() -> Result<String> {
    first_set(&["USER", "USERNAME", "LOGNAME"])
        .or_else(|| printed_by("whoami", &[]))
        .ok_or_else(|| unknown("user name"))
}

pub(crate) fn locale() -> String {
    let chosen = first_set(&["LC_ALL", "LC_MESSAGES", "LANG"]).or_else(|| match platform() {
        "macos" => printed_by("defaults", &["read", "-g", "AppleLocale"]),
        "windows" => printed_by("powershell", &["-NoProfile", "-Command", "(Get-Culture).Name"]),
        _ => None,
    });
    chosen.unwrap_or_else(|| "C".into())
}

fn first_set(variables: &[&str]) -> Option<String> {
    variables.iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty())
}

fn printed_by(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn unknown(what: &str) -> Error {
    Error::not_found(format!("The system reports no {what}."))
}
