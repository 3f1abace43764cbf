//! `patchbay spec verify`: runs a Specification's checks with no window.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use clap::Args;
use parking_lot::Mutex;
use patchbay_engine::{Check, Headless};
use patchbay_model::api::Criterion;
use patchbay_model::{Error, Result};
use patchbay_system::exit_code;
use serde_json::json;

/// How long output is still read once the check has ended. A server that it left behind keeps the pipe open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// The end of the output is kept for the report.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct Verify {
    /// The Specification, a Markdown file
    file: PathBuf,
    /// Where the checks run [default: here if FILE is below, or else FILE's repository]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The shell that runs them [default: bash]
    #[arg(long, value_name = "PROGRAM")]
    shell: Option<String>,
    /// Write the evidence report to this file, as Markdown
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print the result as JSON, and everything else on standard error
    #[arg(long)]
    json: bool,
}

/// A reader that has gone away does not change the result.
fn show(is_json: bool, text: &[u8]) {
    let _ = match is_json {
        true => io::stderr().write_all(text),
        false => io::stdout().write_all(text).and_then(|()| io::stdout().flush()),
    };
}

pub async fn verify(Verify { file, workspace, shell, report, json }: Verify) -> Result<()> {
    let mut headless = Headless::open(&file, workspace.as_deref(), shell.as_deref()).await?;
    // The file's text must not drive the terminal, or start a line that a CI runner would act on.
    let say = |line: String| show(json, format!("{}\n", line.replace(char::is_control, " ")).as_bytes());
    let checks = headless.checks();
    say(format!("Verifying {} in {}", file.display(), headless.folder().display()));
    for (index, check) in checks.iter().enumerate() {
        say(String::new());
        say(format!("[{}/{}] {}", index + 1, checks.len(), check.text));
        say(format!("$ {}", check.command));
        let (code, output) =
            run(&headless, check, json).await.map_err(|error| Error::internal("run the check", error))?;
        if output.last().is_some_and(|last| *last != b'\n') {
            say(String::new());
        }
        headless.record(check, code, &String::from_utf8_lossy(&output)).await?;
    }

    let criteria = &headless.spec().criteria;
    say(String::new());
    criteria.iter().map(summary).for_each(say);
    let mut changed: Vec<_> =
        criteria.iter().filter_map(|it| it.evidence.as_ref()).flat_map(|it| it.changed_during.clone()).collect();
    changed.sort();
    changed.dedup();
    if !changed.is_empty() {
        say(format!("Changed while the checks ran, so their evidence is stale: {}", changed.join(", ")));
    }
    if let Some(path) = report {
        std::fs::write(&path, headless.report())
            .map_err(|error| Error::internal(format_args!("write {}", path.display()), error))?;
    }
    if json {
        show(false, format!("{}\n", json!(headless.spec())).as_bytes());
    }
    match (criteria.iter().filter(|it| it.evidence.as_ref().is_some_and(|it| !it.is_pass())).count(), checks.len()) {
        (0, 0) => say("No criterion has a check, so nothing was proven.".to_owned()),
        (0, all) => say(format!("{all} of {all} checks passed.")),
        (failed, all) => return Err(Error::invalid(format!("{failed} of {all} checks failed."))),
    }
    Ok(())
}

fn summary(Criterion { claim, line, evidence, .. }: &Criterion) -> String {
    match evidence.as_ref().and_then(|it| it.exit_code) {
        Some(0) => format!("passed     {}", claim.text),
        Some(code) => format!("FAILED     {} (line {line}, exit code {code})", claim.text),
        None => format!("unchecked  {} (it has no check)", claim.text),
    }
}

/// Shows the output as it comes. Returns the exit code, and the end of the output.
async fn run(headless: &Headless, check: &Check, is_json: bool) -> io::Result<(i32, Vec<u8>)> {
    let (mut reader, writer) = io::pipe()?;
    let mut child = headless.command(check).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let (kept, (reading, has_ended)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel::<()>());
    let output = kept.clone();
    std::thread::spawn(move || {
        let (_reading, mut buffer) = (reading, [0; 16 * 1024]);
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            show(is_json, &buffer[..count]);
            let mut output = output.lock();
            output.extend(&buffer[..count]);
            if output.len() > 2 * KEPT_BYTES {
                output.drain(..KEPT_BYTES);
            }
        }
    });
    let status = child.wait().await?;
    let _ = has_ended.recv_timeout(LAST_OUTPUT);
    Ok((exit_code(status), std::mem::take(&mut *kept.lock())))
}
