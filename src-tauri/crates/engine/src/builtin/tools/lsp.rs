//! Asks a language server, and tells of the errors in files that were just edited.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use patchbay_extensions::lsp::{Answer, Place as Found, Problem, Query, Server, Spot};
use patchbay_guard::{FileUse, canonical};
use patchbay_model::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use super::files::{Bounds, Place};
use super::{Output, Use};
use crate::documents::read_text;
use crate::extensions::{Language, Start};
use crate::policy::Question;
use crate::{Engine, blocking};

/// With the server's start.
const QUESTION_WAIT: Duration = Duration::from_secs(40);
const DIAGNOSTICS_WAIT: Duration = Duration::from_secs(20);
const EDIT_WAIT: Duration = Duration::from_secs(5);
const MAX_LINES: usize = 200;
const MAX_AFTER_EDIT: usize = 10;
const MAX_EDITED_FILES: usize = 20;
const STILL_AT_WORK: &str = "The server was still at work, so this may be incomplete.";

/// Asks the language server about a file's errors, or a symbol's definition or references. `symbols` outlines the
/// file, or with `symbol` searches the project.
#[derive(Deserialize, JsonSchema)]
pub struct Lsp {
    action: Action,
    /// For a search, any file in the language.
    path: String,
    /// The line where `symbol` is, from 1.
    line: Option<u32>,
    symbol: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Diagnostics,
    Definition,
    References,
    Symbols,
}

impl Use {
    pub(super) async fn lsp(&self, Lsp { action, path, line, symbol }: Lsp) -> Result<Output> {
        let (bounds, place) = self.permit_reading("read", &path, &path).await?;
        let tree = bounds.tree().to_owned();
        let none = || Error::unsupported(format!("You have no language server for {}. Use `grep`.", place.name));
        let language = self.engine.language_for(&self.agent, &tree, &place.real).await.ok_or_else(none)?;
        let (real, symbol) = (place.real.clone(), symbol.as_deref().map(str::trim).filter(|it| !it.is_empty()));
        let text = blocking(move || read_text(&real)).await?;
        let spot = || {
            let (line, symbol) = line.zip(symbol).ok_or_else(|| Error::invalid("This needs `line` and `symbol`."))?;
            Spot::of_symbol(&text, line, symbol)
        };
        let query = match action {
            Action::Diagnostics => None,
            Action::Definition => Some(Query::Definition(spot()?)),
            Action::References => Some(Query::References(spot()?)),
            Action::Symbols => Some(symbol.map_or(Query::Outline, Query::Search)),
        };
        let server = self.permitted_server(&language).await?;
        let asking = async {
            let Some(query) = query else { return diagnosed(&server, &place, &text).await };
            let Answer { found, is_settled } =
                server.query(&place.real, &text, query, Instant::now() + QUESTION_WAIT).await?;
            let (bounds, asked) = (self.engine.bounds(&self.agent, &tree).await?, place.real.clone());
            Ok(Answer { found: blocking(move || Ok(listed(&bounds, &asked, found))).await?, is_settled })
        };
        let answer = self.stop.run_until_cancelled(asking).await;
        let answer = answer.unwrap_or_else(|| Err(Error::new(Code::Busy, "It was stopped.")));
        let Answer { mut found, is_settled } = answer.map_err(|error| error.within(&language.name))?;
        found.extend((!is_settled).then(|| STILL_AT_WORK.to_owned()));
        Ok(found.join("\n").into())
    }

    async fn permitted_server(&self, language: &Language) -> Result<Arc<Server>> {
        let (engine, agent) = (&self.engine, &self.agent);
        loop {
            match &engine.language_server(agent, language).await? {
                Start::Given(server) => return Ok(server.clone()),
                Start::Withheld(judgement) => {
                    let text = &format!("Start the language server {}", language.name);
                    engine
                        .permit(Question { agent, tool: "lsp", node: None, text, run: None, judgement }, &self.stop)
                        .await?;
                    engine.approve_language(language);
                }
            }
        }
    }
}

async fn diagnosed(server: &Server, place: &Place, text: &str) -> Result<Answer<Vec<String>>> {
    let Answer { found, is_settled } =
        server.diagnostics(&[(&place.real, text)], Instant::now() + DIAGNOSTICS_WAIT).await?;
    let late = || Error::new(Code::Busy, "It did not report on the file in time. Try again soon.");
    let problems = found.into_iter().flatten().next().ok_or_else(late)?;
    let lines = problem_lines(place, text, &problems, MAX_LINES);
    Ok(Answer { found: if lines.is_empty() { vec!["No errors or warnings.".to_owned()] } else { lines }, is_settled })
}

fn problem_lines(place: &Place, text: &str, problems: &[Problem], most: usize) -> Vec<String> {
    let line = |Problem { is_warning, spot, message }: &Problem| {
        let severity = if *is_warning { "warning" } else { "error" };
        format!("{}:{}:{}: {severity}: {message:.400}", place.name, spot.line(), spot.column_in(text))
    };
    let rest = (problems.len() > most).then(|| format!("And {} more.", problems.len() - most));
    problems.iter().take(most).map(line).chain(rest).collect()
}

/// A file that the agent may not read is left out. Of one that it would have to ask for, it gets only the line's number.
fn listed(bounds: &Bounds, asked: &Path, found: Vec<Found>) -> Vec<String> {
    let (mut files, mut lines) = (HashMap::new(), Vec::new());
    let (mut denied, mut more) = (0, 0);
    for Found { path, spot, label } in found {
        if lines.len() == MAX_LINES {
            more += 1;
            continue;
        }
        let file = files.entry(path).or_insert_with_key(|path| {
            let place = bounds.place_at(path.clone());
            let is_readable = bounds.judge("read", &place, FileUse::Read).ok()?.is_empty() || place.real == asked;
            Some((place.name, is_readable.then(|| read_text(&place.real).unwrap_or_default())))
        });
        match (&*file, label) {
            (None, _) => denied += 1,
            (Some((name, None)), _) => lines.push(format!("{name}:{}", spot.line())),
            (Some((name, Some(_))), Some(label)) => lines.push(format!("{name}:{}: {label:.200}", spot.line())),
            (Some((name, Some(text))), None) => {
                lines.push(format!(
                    "{name}:{}:{}: {:.200}",
                    spot.line(),
                    spot.column_in(text),
                    spot.line_in(text).trim()
                ));
            }
        }
    }
    lines.extend((more > 0).then(|| format!("And {more} more.")));
    lines.extend((denied > 0).then(|| format!("Left out, in files that you may not read: {denied}.")));
    if lines.is_empty() { vec!["Nothing was found.".to_owned()] } else { lines }
}

impl Engine {
    /// The errors in files that were just written, or nothing. It never asks the human, and waits only so long.
    pub(in crate::builtin) async fn diagnostics_after_edit(&self, call: &Use, paths: &[PathBuf]) -> String {
        let mut by_server: Vec<(Language, Vec<PathBuf>)> = Vec::new();
        let tree = canonical(&call.tree);
        for path in paths.iter().filter(|path| path.starts_with(&tree)).take(MAX_EDITED_FILES) {
            let Some(language) = self.language_for(&call.agent, &tree, path).await else { continue };
            match by_server.iter_mut().find(|(it, _)| *it == language) {
                Some((_, files)) => files.push(path.clone()),
                None => by_server.push((language, vec![path.clone()])),
            }
        }
        let reports = join_all(by_server.into_iter().map(|(language, files)| call.errors_in(language, files)));
        let reports = call.stop.run_until_cancelled(reports).await.unwrap_or_default();
        reports.into_iter().flatten().flatten().collect::<Vec<_>>().join("\n")
    }
}

impl Use {
    async fn errors_in(&self, language: Language, paths: Vec<PathBuf>) -> Result<Vec<String>> {
        let Start::Given(server) = self.engine.language_server(&self.agent, &language).await? else {
            return Ok(Vec::new());
        };
        let bounds = self.engine.bounds(&self.agent, &self.tree).await?;
        let read = move |path| {
            let place = bounds.place_at(path);
            let is_readable = bounds.judge("read", &place, FileUse::Read).ok()?.is_empty();
            is_readable.then(|| read_text(&place.real).ok())?.map(|text| (place, text))
        };
        let files: Vec<_> = blocking(move || Ok(paths.into_iter().filter_map(read).collect())).await?;
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let asked: Vec<_> = files.iter().map(|(place, text)| (place.real.as_path(), text.as_str())).collect();
        let Answer { found, .. } = server.diagnostics(&asked, Instant::now() + EDIT_WAIT).await?;
        let mut lines = Vec::new();
        for ((place, text), problems) in files.iter().zip(found) {
            let errors: Vec<_> = problems.into_iter().flatten().filter(|it| !it.is_warning).collect();
            lines.extend(problem_lines(place, text, &errors, MAX_AFTER_EDIT));
        }
        if !lines.is_empty() {
            lines.insert(0, format!("{} now reports:", language.name));
        }
        Ok(lines)
    }
}
