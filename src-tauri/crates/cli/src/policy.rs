//! `patchbay policy check`: judges one command line by a file's rules alone.

use std::io::Write;
use std::path::Path;

use patchbay_engine::{read_rules, resolve_folder};
use patchbay_guard::{Policy, Situation};
use patchbay_model::{Error, Result};
use serde_json::json;

pub fn check(rules: &Path, workspace: &Path, command: &str) -> Result<()> {
    let text = std::fs::read_to_string(rules)
        .map_err(|error| Error::internal(format_args!("read {}", rules.display()), error))?;
    let policy = Policy::new(read_rules(&text).map_err(|error| error.within(rules.display()))?);
    let workspace = resolve_folder(workspace)?;
    let situation =
        Situation { directory: workspace.clone(), workspace, home: std::env::home_dir(), ..Situation::default() };
    let judgement = policy.judge_command(command, &situation)?;
    writeln!(std::io::stdout(), "{}", json!(judgement)).map_err(|error| Error::internal("print the verdict", error))
}
