//! The policy, against real folders and a real bash.

#![cfg(unix)]

mod commands;
mod fuzz;
mod presets;
mod rules;

use std::fs;
use std::path::Path;

use patchbay_guard::{Policy, Situation, canonical};
use patchbay_model::api::{Rule, RuleAction};
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/policy");

/// A workspace `shop` beside a home and a folder `other`.
struct Place {
    root: TempDir,
    situation: Situation,
}

impl Place {
    fn new() -> Self {
        let root = TempDir::new().expect("a temporary folder");
        for file in ["shop/src/a.rs", "shop/src/b.rs", "shop/README.md", "shop/.env", "other/secret", "home/.npmrc"] {
            let path = root.path().join(file);
            (path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, ""))).expect("a file");
        }
        let [workspace, home] = ["shop", "home"].map(|name| canonical(&root.path().join(name)));
        let situation = Situation { directory: workspace.clone(), workspace, home: Some(home), ..Situation::default() };
        Self { root, situation }
    }

    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.situation.workspace.join(name)).expect("a link");
    }

    /// Each line is a verdict and a command, in which `⏎` is a line end.
    #[track_caller]
    fn check(&self, policy: &Policy, table: &str) {
        let mut wrong = Vec::new();
        for (expected, command) in table.lines().filter_map(|line| line.trim().split_once(' ')) {
            let judgement =
                policy.judge_command(&command.trim().replace('⏎', "\n"), &self.situation).expect("a verdict");
            if judgement.verdict != action(expected) {
                let parts: Vec<_> =
                    judgement.parts.iter().map(|it| format!("{:?} {}: {}", it.verdict, it.text, it.reason)).collect();
                wrong.push(format!("expected {expected} {command}\n    {}", parts.join("\n    ")));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

fn action(name: &str) -> RuleAction {
    serde_json::from_value(name.into()).expect("allow, ask or deny")
}

/// Each line is an action, a permission and a pattern.
fn rules(table: &str) -> Vec<Rule> {
    let rule = |line: &str| {
        let (verdict, rest) = line.trim().split_once(' ')?;
        let (permission, pattern) = rest.trim().split_once(' ')?;
        Some(Rule { permission: permission.to_owned(), pattern: pattern.trim().to_owned(), action: action(verdict) })
    };
    table.lines().filter_map(rule).collect()
}

fn sample_rules() -> Vec<Rule> {
    #[derive(serde::Deserialize)]
    struct File {
        rules: Vec<Rule>,
    }
    let text = fs::read_to_string(Path::new(FIXTURES).join("rules.toml")).expect("the fixture");
    toml_edit::de::from_str::<File>(&text).expect("valid rules").rules
}
