//! The tool that replaces exact text, and says what is there when that fails.

use std::collections::HashMap;

use patchbay_guard::REDACTED;
use patchbay_model::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::changes::{Draft, Plan};
use super::read::{missing, numbered};
use super::{counted, line_ends};
use crate::builtin::tools::{Output, Use};

const MAX_NAMED_LINES: usize = 10;
const MAX_QUOTED_LINES: usize = 12;

/// Replaces exact text in a file. `old` must occur once, so include the lines around it, without line numbers.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    #[serde(alias = "file_path", alias = "filePath", alias = "file")]
    path: String,
    #[serde(alias = "old_string", alias = "oldString", alias = "old_str", alias = "old_text", alias = "oldText")]
    old: String,
    #[serde(alias = "new_string", alias = "newString", alias = "new_str", alias = "new_text", alias = "newText")]
    new: String,
    /// Replace every occurrence.
    #[serde(alias = "replace_all", alias = "replaceAll")]
    all: Option<bool>,
}

impl Plan for Edit {
    const TOOL: &str = "edit";

    fn paths(&self) -> Vec<&str> {
        vec![&self.path]
    }

    fn apply(&self, drafts: &mut [Draft], _: &[usize]) -> Result<String> {
        let draft = &mut drafts[0];
        let (name, original) = (&draft.place.name, &draft.before.as_ref().ok_or_else(|| missing(&draft.place))?.text);
        let (text, [old, new]) =
            (line_ends::plain(original), [&self.old, &self.new].map(|it| it.replace("\r\n", "\n")));
        let mut starts: Vec<_> = text.match_indices(&old).map(|(at, _)| at).collect();
        if let ([only], None | Some(false)) = (&starts[..], self.all) {
            // `aa` is in `aaa` twice.
            let next = text.ceil_char_boundary(only + 1);
            starts.extend(text[next..].find(&old).map(|at| next + at));
        }
        let summary = match (starts.len(), self.all) {
            (0, _) => {
                return Err(Error::new(Code::Conflict, format!("`old` is not in {name}. {}", nearest(&text, &old))));
            }
            (count @ 2.., None | Some(false)) => {
                let lines = lines_at(&text, &starts);
                return Err(Error::invalid(format!(
                    "`old` occurs {count} times in {name}, at {lines}. Add the text around the one you mean, or set `all`."
                )));
            }
            (1, _) => format!("Edited {name} at {}.", lines_at(&text, &starts)),
            (count, _) => format!("Edited {name} in {}.", counted(count, "place")),
        };
        let grown = starts.len().saturating_mul(new.len().saturating_sub(old.len()));
        patchbay_model::limits::check_bytes("The new text", grown, patchbay_model::limits::EDITABLE_FILE_BYTES)?;
        draft.set_text(line_ends::restore(original, text.replace(&old, &new)));
        Ok(summary)
    }
}

impl Use {
    pub(crate) async fn edit(&self, edit: Edit) -> Result<Output> {
        match &edit.old {
            old if old.is_empty() => Err(Error::invalid("`old` is empty. To create or replace a file, use `write`.")),
            old if *old == edit.new => Err(Error::invalid("`old` and `new` are the same, so there is nothing to do.")),
            _ => self.change_files(edit).await,
        }
    }
}

/// "line 3", "lines 3, 8".
fn lines_at(text: &str, starts: &[usize]) -> String {
    let line_of = |at: &usize| (text[..*at].matches('\n').count() + 1).to_string();
    let mut lines: Vec<_> = starts.iter().take(MAX_NAMED_LINES).map(line_of).collect();
    lines.dedup();
    let more = if starts.len() > MAX_NAMED_LINES { " and more" } else { "" };
    format!("{} {}{more}", if lines.len() == 1 { "line" } else { "lines" }, lines.join(", "))
}

/// Shows the part of `text` that is most like `wanted`, which is not in it.
pub fn nearest(text: &str, wanted: &str) -> String {
    if wanted.contains(REDACTED) {
        return format!("`{REDACTED}` stands for a secret and is not in the file. Match only the text around it.");
    }
    let (lines, wanted): (Vec<_>, Vec<_>) = (text.lines().collect(), wanted.lines().collect());
    let Some(start) = by_lines(&lines, &wanted).or_else(|| by_words(&lines, &wanted)) else {
        return "Nothing there is like it. Read the file again.".to_owned();
    };
    let found = &lines[start..lines.len().min(start + wanted.len())];
    let is_alike =
        found.iter().flat_map(|it| it.split_whitespace()).eq(wanted.iter().flat_map(|it| it.split_whitespace()));
    let first_difference = found.iter().zip(&wanted).position(|(a, b)| a != b).unwrap_or_default();
    let skipped = first_difference.saturating_sub(2).min(found.len().saturating_sub(MAX_QUOTED_LINES));
    let quoted =
        (start + 1..).zip(found).skip(skipped).take(MAX_QUOTED_LINES).map(|(at, line)| numbered(at, line, 300));
    let lead = if is_alike { "This differs only in spaces, tabs or line ends" } else { "The nearest text is" };
    format!("{lead}:\n{}", quoted.collect::<String>())
}

/// Where the most of the wanted lines would fall on their likes. A lone brace is like too many.
fn by_lines(lines: &[&str], wanted: &[&str]) -> Option<usize> {
    let telling = wanted.iter().enumerate().filter(|(_, line)| line.contains(char::is_alphanumeric));
    let places: HashMap<_, _> = telling.map(|(index, line)| (line.trim(), index)).collect();
    let mut votes = vec![0_usize; lines.len()];
    for (index, line) in lines.iter().enumerate() {
        places.get(line.trim()).into_iter().for_each(|place| votes[index.saturating_sub(*place)] += 1);
    }
    best(votes.into_iter(), 1)
}

/// The same by the words of the longest wanted line, of which half must be there.
fn by_words(lines: &[&str], wanted: &[&str]) -> Option<usize> {
    let (place, longest) = wanted.iter().enumerate().max_by_key(|(_, line)| line.trim().len())?;
    let words: Vec<_> = longest.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).take(32).collect();
    let scores = lines.iter().map(|line| words.iter().filter(|word| line.contains(**word)).count());
    best(scores, words.len().div_ceil(2).max(1)).map(|index| index.saturating_sub(place))
}

fn best(scores: impl Iterator<Item = usize>, least: usize) -> Option<usize> {
    let enough = scores.enumerate().filter(|(_, score)| *score >= least);
    enough.min_by_key(|(_, score)| std::cmp::Reverse(*score)).map(|(index, _)| index)
}
