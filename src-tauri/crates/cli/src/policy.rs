//! `patchbay policy check`: judges one command line by a file's rules alone.

use std::io::Write;
use std::path::Path;

use patchbay_engine::{read_rules, resolve_folder};
use patchbay_guard::{Policy, Situation};
use patchbay_model::api::Rule;
use patchbay_model::{Error, Result};
use serde_json::json;

pub fn rules_in(file: &Path) -> Result<Vec<Rule>> {
    let text = std::fs::read_to_string(file)
        .map_err(|error| Error::internal(format_args!("read {}", file.display()), error))?;
    read_rules(&text).map_err(|error| error.within(file.display()))
}

pub fn check(rules: &Path, workspace: &Path, command: &str) -> Result<()> {
    let policy = Policy::new(rules_in(rules)?);
    let workspace = resolve_folder(workspace)?;
    let situation =
        Situation { directory: workspace.clone(), workspace, home: std::env::home_dir(), ..Situation::default() };
    let judgement = policy.judge_command(command, &situation)?;
    writeln!(std::io::stdout(), "{}", json!(judgement)).map_err(|error| Error::internal("print the verdict", error))
}
