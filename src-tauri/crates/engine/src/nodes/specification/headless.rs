//! Verifies a Specification with no workspace open, as CI does. Nothing is stored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::canonical;
use patchbay_model::api::{Criterion, CriterionState, Evidence, Spec};
use patchbay_model::{Error, Result};
use tokio::process::Command;

use super::evidence::{folder_in, judge, of_check};
use super::markdown::SpecText;
use super::report::{Report, tail};
use crate::documents::read_text;
use crate::environment::Environment;
use crate::git::Git;
use crate::trees::{Contents, Trees};
use crate::workspace::{folder_name, short_path};
use crate::{redaction, resolve_folder};

pub struct Headless {
    file: PathBuf,
    folder: PathBuf,
    shell: PathBuf,
    title: String,
    spec: Spec,
    printed: Vec<Option<String>>,
    trees: Trees,
    /// As the last check left it.
    tree: Arc<Contents>,
}

/// A criterion that has a check.
pub struct Check {
    index: usize,
    pub text: String,
    pub command: String,
}

impl Headless {
    /// Checks run in `folder`. By default that is the current one if the file is below it, and otherwise the file's tree.
    pub async fn open(file: &Path, folder: Option<&Path>, shell: Option<&str>) -> Result<Self> {
        let here = resolve_folder(Path::new("."))?;
        let file = canonical(&here.join(file));
        let read = read_text(&file)?;
        let text = SpecText::new(&read);
        text.problem().map_or(Ok(()), |problem| Err(problem.within(short_path(&file, &here))))?;

        let (environment, beside) = (Environment::inherit(), file.parent().unwrap_or(&here));
        let trees_of =
            |folder: &Path| Trees::new(folder.to_owned(), Git::find(&environment, folder, Default::default()));
        let folder = match folder {
            Some(folder) => resolve_folder(folder)?,
            None if file.starts_with(&here) && here.parent().is_some() => here.clone(),
            None => trees_of(beside).root_of(beside).await,
        };
        let shells = shell.map_or(vec!["bash", "sh", "pwsh"], |shell| vec![shell]);
        let missing = || Error::invalid(format!("The shell `{}` was not found. Name another with --shell.", shells[0]));
        let shell = shells.iter().find_map(|shell| environment.find(shell, &here)).ok_or_else(missing)?;

        let unchecked = |claim, line| Criterion {
            claim,
            line,
            state: CriterionState::Unchecked,
            evidence: None,
            changed_since: Vec::new(),
        };
        let spec = Spec {
            id: text.id(),
            status: text.status()?,
            problem: None,
            criteria: text.items().into_iter().map(|item| unchecked(item.claim, item.line)).collect(),
            changes: Vec::new(),
            outputs: Vec::new(),
            verification: None,
        };
        let trees = trees_of(&folder);
        let tree = trees.contents(&trees.root_of(&folder).await).await?;
        let title = text.title().unwrap_or_else(|| folder_name(&file));
        Ok(Self { printed: vec![None; spec.criteria.len()], file, folder, shell, title, spec, trees, tree })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn checks(&self) -> Vec<Check> {
        let check = |(index, it): (usize, &Criterion)| {
            Some(Check { index, text: it.claim.text.clone(), command: it.claim.check.clone()? })
        };
        self.spec.criteria.iter().enumerate().filter_map(check).collect()
    }

    pub fn command(&self, check: &Check) -> Command {
        let mut command = Command::new(&self.shell);
        command.arg("-c").arg(&check.command).current_dir(&self.folder).env("PWD", &self.folder);
        command
    }

    pub async fn record(&mut self, check: &Check, exit_code: i32, output: &str) -> Result<()> {
        let after = self.trees.contents(self.tree.root()).await?;
        let evidence = of_check(&self.trees, &self.file, [&self.tree, &after], exit_code).await;
        self.spec.criteria[check.index].evidence = Some(Evidence {
            actor_label: "patchbay spec verify".to_owned(),
            folder: folder_in(after.root(), &self.folder),
            ..evidence
        });
        self.printed[check.index] = Some(tail(output, &redaction::of_workspace(&self.folder)));
        let fingerprint = after.fingerprint(&self.file);
        for criterion in &mut self.spec.criteria {
            criterion.state = judge(&Vec::from_iter(&criterion.evidence), Some(&fingerprint)).0;
        }
        self.tree = after;
        Ok(())
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    pub fn report(&self) -> String {
        let (path, redactor) = (short_path(&self.file, &self.folder), redaction::of_workspace(&self.folder));
        Report { title: &self.title, path: &path, spec: &self.spec, printed: &self.printed, redactor: &redactor }
            .markdown()
    }
}
