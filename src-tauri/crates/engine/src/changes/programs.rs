//! What git would run on a repository's say-so. An agent may have written it, so the human is asked first.

use std::path::Path;

use patchbay_model::{Code, Error, Result};

use crate::git::Git;

const COMMIT_HOOKS: [&str; 7] = [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-index-change",
    "reference-transaction",
    "pre-auto-gc",
];

/// Staging without a filter would store the wrong bytes, such as a secret that was to be encrypted.
pub(super) async fn check_staging(git: &Git, root: &Path) -> Result<()> {
    refuse("Staging", settings(git, root, &["filter."]).await?)
}

pub(super) async fn check_commit(git: &Git, root: &Path) -> Result<()> {
    let hooks = git.call(root, ["rev-parse", "--git-path", "hooks"]).with_hooks().text().await?;
    let present = COMMIT_HOOKS.iter().filter(|hook| root.join(&hooks).join(hook).is_file());
    let mut programs: Vec<_> = present.map(|hook| format!("{hooks}/{hook}")).collect();
    programs.extend(settings(git, root, &["filter.", "gpg.", "hook.", "trailer."]).await?);
    refuse("Committing", programs)
}

/// The repository's own settings in these sections that name a program.
async fn settings(git: &Git, root: &Path, sections: &[&str]) -> Result<Vec<String>> {
    let all = git.call(root, ["config", "--list", "--show-scope", "--null"]).text().await?;
    let all: Vec<_> = all.split('\0').collect();
    let own = all.chunks_exact(2).filter(|it| !["system", "global", "command"].contains(&it[0]));
    let is_program = |key: &str| {
        sections.iter().any(|section| key.starts_with(section))
            && [".clean", ".process", ".program", "command", ".cmd"].iter().any(|end| key.ends_with(end))
    };
    let programs = own.filter_map(|it| it[1].split_once('\n')).filter(|(key, _)| is_program(key));
    Ok(programs.map(|(key, program)| format!("{key} = {program}")).collect())
}

fn refuse(doing: &str, programs: Vec<String>) -> Result<()> {
    if programs.is_empty() {
        return Ok(());
    }
    let message =
        format!("{doing} can run what this repository defines, outside any sandbox:\n{}", programs.join("\n"));
    Err(Error::new(Code::Denied, message))
}
