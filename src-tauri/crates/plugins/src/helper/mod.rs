//! What Patchbay's own program does as a plugin's process: it runs Lua or YAML, or answers as `crossbar`.

mod lua;
mod storage;
pub(crate) mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use patchbay_model::api::{FailureCause, PluginFailure};
use patchbay_system::web::Response;
use serde::{Deserialize, Serialize};

use crate::language::{BOM, Language};
use crate::runner::Job;
use crate::runner::environment::prefixed;

pub(crate) const RUN_ARGUMENT: &str = "--run-embedded-plugin";
/// The last line of standard error starts with one of these when a run fails.
const NOT_STARTED: &str = "patchbay: not started: ";
const FAILED: &str = "patchbay: failed: ";
const MESSAGE_CHARS: usize = 500;

/// Sent on standard input, so that what runs is the source that was trusted and not the file as it is by then.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    is_lua: bool,
    path: String,
    source: Vec<u8>,
    settings: BTreeMap<String, String>,
    storage: PathBuf,
}

enum Fault {
    NotStarted(String),
    Failed(String),
}

/// Call it first in `main`, and exit with what it gives.
pub fn run_if_asked() -> Option<ExitCode> {
    let mut args = std::env::args_os();
    if Path::new(&args.next()?).file_stem().is_some_and(|name| name == "crossbar") {
        return Some(patchbay_system::cli::run(args));
    }
    args.next().filter(|first| first == RUN_ARGUMENT)?;
    let request = serde_json::from_reader(std::io::stdin().lock());
    let run = |request: Request| if request.is_lua { lua::run(request) } else { yaml::run(&request) };
    let (start, message) = match request.map_err(|error| Fault::NotStarted(error.to_string())).and_then(run) {
        Ok(()) => return Some(ExitCode::SUCCESS),
        Err(Fault::NotStarted(message)) => (NOT_STARTED, message),
        Err(Fault::Failed(message)) => (FAILED, message),
    };
    eprintln!("\n{start}{}", message.replace(['\r', '\n'], " ").chars().take(MESSAGE_CHARS).collect::<String>());
    Some(ExitCode::FAILURE)
}

/// Why a response is no answer, if its status is an error.
fn refusal(response: &Response) -> Option<String> {
    let status = format!("{} {}", response.status, response.status_message);
    (response.status >= 400).then(|| format!("The server answered HTTP {}.", status.trim_end()))
}

/// Puts the reason that the helper gave in the place of its exit code.
pub(crate) fn explain(failure: PluginFailure) -> PluginFailure {
    let (before, last) = failure.stderr.rsplit_once('\n').unwrap_or(("", &failure.stderr));
    let starts = [(NOT_STARTED, FailureCause::NotStarted), (FAILED, FailureCause::Crash)];
    match starts.into_iter().find_map(|(start, cause)| Some((last.strip_prefix(start)?, cause))) {
        Some((message, cause)) if failure.cause == FailureCause::Crash => {
            PluginFailure { cause, message: message.into(), stderr: before.trim_end().into(), at: failure.at }
        }
        _ => failure,
    }
}

impl Request {
    pub fn of(job: &Job) -> Self {
        Self {
            is_lua: job.language == Language::Lua,
            path: job.path.to_string_lossy().into_owned(),
            source: job.source.strip_prefix(BOM).unwrap_or(&job.source).to_vec(),
            settings: job.settings.clone(),
            storage: std::path::absolute(&job.storage).unwrap_or_else(|_| job.storage.clone()),
        }
    }

    /// A setting, or else a variable.
    fn variable(&self, name: &str) -> Option<String> {
        let inherited = || Some(std::env::var_os(name)?.to_string_lossy().into_owned());
        self.settings.get(name).cloned().or_else(inherited)
    }

    /// The name under which a command finds that value in its environment.
    fn exported(&self, name: &str) -> String {
        if self.settings.contains_key(name) { prefixed(name) } else { name.into() }
    }
}
