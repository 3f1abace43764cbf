//! What ordinary work on a project needs: edits, and its own test, build and lint commands.

use std::fs;
use std::path::Path;

use patchbay_model::api::Allowance;
use serde_json::Value;

/// Their paths are judged too, so these can edit only inside the workspace.
const EDITORS: [&str; 5] = ["cp", "mkdir", "mv", "tee", "touch"];
const TASKS: [&str; 5] = ["test", "build", "lint", "check", "typecheck"];
const BY_FILE: [(&str, &[&str]); 4] = [
    ("Cargo.toml", &["cargo test", "cargo build", "cargo check", "cargo clippy", "cargo fmt"]),
    ("go.mod", &["go test", "go build", "go vet"]),
    ("pyproject.toml", &["pytest", "python3 -m pytest", "python -m pytest", "ruff check", "mypy"]),
    ("pytest.ini", &["pytest", "python3 -m pytest", "python -m pytest"]),
];
const LOCK_FILES: [(&str, &str); 3] = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")];

pub fn allowances(root: &Path) -> Vec<Allowance> {
    let has = |file: &str| root.join(file).is_file();
    let read = |file: &str| has(file).then(|| fs::read_to_string(root.join(file)).ok()).flatten().unwrap_or_default();
    let known = BY_FILE.iter().filter(|(file, _)| has(file)).flat_map(|(_, commands)| *commands);
    let mut commands: Vec<_> = known.map(|command| (*command).to_owned()).collect();

    let package: Value = serde_json::from_str(read("package.json").trim_start_matches('\u{feff}')).unwrap_or_default();
    let runner = LOCK_FILES.iter().find(|(file, _)| has(file)).map_or("npm", |(_, runner)| runner);
    let makefile = read("Makefile");
    for task in TASKS {
        if package["scripts"][task].is_string() {
            commands.extend((task == "test").then(|| format!("{runner} test")));
            commands.push(format!("{runner} run {task}"));
        }
        let is_target = |line: &str| line.strip_prefix(task).is_some_and(|rest| rest.trim_start().starts_with(':'));
        commands.extend(makefile.lines().any(is_target).then(|| format!("make {task}")));
    }
    commands.extend(EDITORS.map(str::to_owned));

    let allow = |permission: &str, pattern| Allowance { permission: permission.to_owned(), pattern, host: None };
    let mut all = vec![allow("edit", "*".to_owned())];
    for allowance in commands.into_iter().map(|command| allow("shell", format!("{command} *"))) {
        if !all.contains(&allowance) {
            all.push(allowance);
        }
    }
    all
}
