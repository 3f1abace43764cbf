//! `patchbay doctor` and `patchbay logs export`.

use std::io::Write;
use std::path::PathBuf;

use patchbay_engine::{Home, report_as_text};
use patchbay_model::{Error, Result};
use serde_json::json;

pub async fn report(as_json: bool) -> Result<()> {
    let report = Home::locate()?.doctor().await?;
    let text = if as_json { format!("{:#}\n", json!(report)) } else { report_as_text(&report) };
    print(&text)
}

pub async fn export_logs(file: Option<PathBuf>) -> Result<()> {
    let path = file.map(std::path::absolute).transpose().map_err(|error| Error::invalid(format!("FILE: {error}.")))?;
    let written = Home::locate()?.export_logs(path.map(|path| path.to_string_lossy().into_owned())).await?;
    print(&format!("{}\n", written.path))
}

fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Error::internal("print", error)),
        _ => Ok(()),
    }
}
