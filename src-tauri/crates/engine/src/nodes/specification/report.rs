//! Writes a Specification's evidence as Markdown, for a review or a pull request.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use patchbay_guard::Redactor;
use patchbay_model::api::{
    Claim, Criterion, CriterionChange, CriterionState, Evidence, FilePath, NodeRef, OutputKind, Spec, SpecExport,
    SpecOutput, SpecReport,
};
use patchbay_model::{Actor, Result};
use serde::Serialize;

use super::markdown::SpecText;
use crate::exports::write_new;
use crate::workspace::folder_name;
use crate::{Engine, blocking};

/// How much of the end of each run's output is quoted.
const TAIL: (usize, usize) = (40, 8 * 1024);

pub(super) struct Report<'a> {
    pub title: &'a str,
    pub path: &'a str,
    pub spec: &'a Spec,
    /// What each criterion's run printed, if that is still in the record.
    pub printed: &'a [Option<String>],
    pub redactor: &'a Redactor,
}

impl Engine {
    pub(crate) async fn specs_report(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<SpecReport> {
        let (spec, opened, _) = self.read_spec(&Actor::Human, node.as_str()).await?;
        let title = SpecText::new(&opened.existing()?.text).title().unwrap_or_else(|| folder_name(&opened.path));
        let (redactor, mut printed) = (Arc::new(self.redactor()), Vec::new());
        for run in spec.criteria.iter().map(|criterion| criterion.evidence.as_ref()?.run.as_ref()) {
            let (details, redactor) = (
                futures_util::future::OptionFuture::from(run.map(|run| self.store.run_details(run))).await,
                redactor.clone(),
            );
            printed.push(
                blocking(move || Ok(details.and_then(Result::ok).map(|run| tail(&run.output, &redactor)))).await?,
            );
        }
        let path = self.spec_key(&opened.path);
        Ok(SpecReport {
            content: Report { title: &title, path: &path, spec: &spec, printed: &printed, redactor: &redactor }
                .markdown(),
        })
    }

    pub(crate) async fn specs_export(self: &Arc<Self>, SpecExport { node, path }: SpecExport) -> Result<FilePath> {
        let subject = self.path_of(&node)?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (path, report) =
            (self.export_path(path, &subject, "evidence", "md"), self.specs_report(NodeRef { node }).await?);
        self.check_stays_inside(&path)?;
        write_new(&path, |to| to.write_all(report.content.as_bytes()))?;
        Ok(FilePath { path: path.to_string_lossy().into_owned() })
    }
}

/// Secrets go before the text is cut, so that none is given away in part.
pub(super) fn tail(output: &str, redactor: &Redactor) -> String {
    let clean = redactor.redact(output);
    let clean = clean.trim_end();
    let by_lines = clean.rmatch_indices('\n').nth(TAIL.0 - 1).map_or(0, |(at, _)| at + 1);
    match by_lines.max(clean.ceil_char_boundary(clean.len().saturating_sub(TAIL.1))) {
        0 => clean.to_owned(),
        start => format!("[{start} bytes omitted]\n{}", &clean[start..]),
    }
}

/// More backticks than `text` has in a row.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn block(text: &str) -> String {
    let fence = ticks(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

fn name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().replace('_', " ")
}

fn time(at: DateTime<Utc>) -> String {
    at.format("%Y-%m-%d %H:%M:%S UTC").to_string()
}

impl Report<'_> {
    /// On one line, and with nothing in it that Markdown would act on.
    fn words(&self, text: &str) -> String {
        let escape = |it: char| if "\\`*_[]<>#|&~!$@".contains(it) { format!("\\{it}") } else { it.to_string() };
        self.redactor.redact(text).replace(['\n', '\r'], " ").chars().map(escape).collect()
    }

    fn code(&self, text: &str) -> String {
        let text = self.redactor.redact(text).replace(['\n', '\r'], " ");
        let (ticks, gap) = (ticks(&text, 1), if text.contains('`') { " " } else { "" });
        format!("{ticks}{gap}{text}{gap}{ticks}")
    }

    fn claim(&self, Claim { text, check }: &Claim) -> String {
        check.iter().fold(self.words(text), |text, check| format!("{text} {}", self.code(&format!("$ {check}"))))
    }

    pub fn markdown(&self) -> String {
        let Spec { status, problem, criteria, changes, outputs, .. } = self.spec;
        let passed = criteria.iter().filter(|criterion| criterion.state == CriterionState::Passed).count();
        let mut parts = vec![
            format!("# Evidence: {}", self.words(self.title)),
            format!(
                "{} has the status **{}**. As of {}, **{passed} of {}** criteria are proven.",
                self.code(self.path),
                name(status),
                time(Utc::now()),
                criteria.len()
            ),
        ];
        parts.extend(problem.as_deref().map(|problem| self.words(problem)));
        let mut section = |heading: &str, items: Vec<String>, gap: &str| {
            parts.extend((!items.is_empty()).then(|| format!("## {heading}\n\n{}", items.join(gap))));
        };
        section(
            "Changes to the criteria that the human has not accepted",
            changes.iter().map(|it| self.change(it)).collect(),
            "\n",
        );
        section("Criteria", criteria.iter().enumerate().map(|(index, it)| self.criterion(index, it)).collect(), "\n\n");
        section("Outputs", outputs.iter().map(|it| self.output(it)).collect(), "\n");
        parts.join("\n\n") + "\n"
    }

    fn change(&self, CriterionChange { before, after, agents, is_certain, .. }: &CriterionChange) -> String {
        let agents = self.words(&agents.join(", "));
        let who = if *is_certain { format!("by {agents}") } else { format!("with {agents} at work") };
        match after {
            Some(after) => format!("- Changed {who}: {} → {}", self.claim(before), self.claim(after)),
            None => format!("- Removed {who}: {}", self.claim(before)),
        }
    }

    fn criterion(&self, index: usize, Criterion { claim, state, evidence, changed_since, .. }: &Criterion) -> String {
        let mut facts = Vec::from_iter(claim.check.as_ref().map(|check| format!("Check: {}", self.code(check))));
        let files = |names: &[String]| names.iter().map(|name| self.code(name)).collect::<Vec<_>>().join(", ");
        match evidence {
            None => {
                facts.push(if claim.check.is_some() { "Not run." } else { "No check, and not attested." }.to_owned())
            }
            Some(Evidence { actor_label, at, run, exit_code, note, tree, folder, changed_during, .. }) => {
                let when = format!("by {} at {}", self.words(actor_label), time(*at));
                facts.push(
                    exit_code
                        .map_or_else(|| format!("Attested {when}"), |code| format!("Exit code {code}, run {when}")),
                );
                facts.extend(run.as_ref().map(|run| format!("Run: `{run}`")));
                facts.extend(note.as_ref().map(|note| format!("Note: {}", self.words(note))));
                let known = [
                    ("path", Some(&tree.path)),
                    ("in its folder", folder.as_ref()),
                    ("branch", tree.branch.as_ref()),
                    ("commit", tree.commit.as_ref()),
                    ("fingerprint", Some(&tree.fingerprint)),
                ];
                let known: Vec<_> =
                    known.iter().filter_map(|(what, it)| Some(format!("{what} {}", self.code((*it)?)))).collect();
                facts.push(format!("Tree: {}", known.join(", ")));
                for (when, names) in [("while it ran", changed_during), ("since", changed_since)] {
                    facts.extend((!names.is_empty()).then(|| format!("Changed {when}: {}", files(names))));
                }
            }
        }
        let printed = self.printed.get(index).and_then(Option::as_deref).filter(|printed| !printed.is_empty());
        let printed = printed.map(|printed| format!("\n\n{}", block(printed))).unwrap_or_default();
        format!(
            "### {}. {}: {}\n\n- {}{printed}",
            index + 1,
            name(state).to_uppercase(),
            self.words(&claim.text),
            facts.join("\n- ")
        )
    }

    fn output(&self, SpecOutput { kind, text, detail, at, .. }: &SpecOutput) -> String {
        let text = if *kind == OutputKind::Summary { self.words(text) } else { self.code(text) };
        let detail = detail.as_ref().map(|detail| format!(" {}", self.words(detail))).unwrap_or_default();
        format!("- {}, {}: {text}{detail}", time(*at), name(kind))
    }
}
