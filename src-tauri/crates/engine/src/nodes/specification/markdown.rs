//! Reads and edits a Specification's text, leaving every byte alone that it was not asked to change.

use std::ops::Range;

use patchbay_model::api::{Criterion, CriterionState, SpecStatus};
use patchbay_model::{Error, Result};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

pub struct SpecText<'a> {
    text: &'a str,
    /// The lines between the fences, if there is front matter.
    front: Option<Range<usize>>,
    body_start: usize,
}

/// Each line with its offset, line end included.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

impl<'a> SpecText<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = lines(text);
        let opening = lines.next().filter(|(_, line)| line.trim_end() == "---");
        match opening.zip(lines.find(|(_, line)| matches!(line.trim_end(), "---" | "..."))) {
            Some(((_, open), (at, close))) => Self { text, front: Some(open.len()..at), body_start: at + close.len() },
            None => Self { text, front: None, body_start: 0 },
        }
    }

    pub fn whole(&self) -> &'a str {
        self.text
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.body_start..]
    }

    /// Where the value of the top-level `status` key is, without any comment after it.
    fn status_value(&self) -> Option<Range<usize>> {
        let front = self.front.clone()?;
        lines(&self.text[front.clone()]).find_map(|(at, line)| {
            let value = line.strip_prefix("status")?.trim_start_matches([' ', '\t']).strip_prefix(':')?;
            let start = front.start + at + line.len() - value.len();
            Some(start..start + value.split('#').next()?.trim_end().len())
        })
    }

    pub fn status(&self) -> Result<SpecStatus> {
        let Some(range) = self.status_value() else { return Ok(SpecStatus::Draft) };
        let value = self.text[range.clone()].trim().trim_matches(['"', '\'']);
        if value.is_empty() {
            return Ok(SpecStatus::Draft);
        }
        serde_json::from_value(value.to_lowercase().replace([' ', '-'], "_").into()).map_err(|_| {
            let line = self.text[..range.start].matches('\n').count() + 1;
            Error::invalid(format!(
                "Line {line}: \"{value}\" is not a status. Use draft, ready, in_progress, blocked or done."
            ))
        })
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn with_status(&self, status: SpecStatus) -> String {
        let (name, end) = (json!(status), self.newline());
        let name = name.as_str().unwrap_or_default();
        let (range, new) = match (self.status_value(), &self.front) {
            _ if self.status() == Ok(status) => (0..0, String::new()),
            (Some(value), _) => (value, format!(" {name}")),
            (None, Some(front)) => (front.end..front.end, format!("status: {name}{end}")),
            (None, None) => (0..0, format!("---{end}status: {name}{end}---{end}")),
        };
        [&self.text[..range.start], &new, &self.text[range.end..]].concat()
    }

    /// Keeps the front matter, unless `body` brings its own.
    pub fn with_body(&self, body: &str) -> String {
        let front = if SpecText::new(body).front.is_some() { "" } else { &self.text[..self.body_start] };
        let gap = if front.is_empty() || front.ends_with('\n') { "" } else { self.newline() };
        [front, gap, body].concat()
    }

    /// Every task-list item. One that ends in a code span starting with `$ ` has that command as its check.
    pub fn criteria(&self) -> Vec<Criterion> {
        let mut events = Parser::new_ext(self.body(), Options::ENABLE_TASKLISTS);
        let mut criteria = Vec::new();
        while events.any(|event| matches!(event, Event::TaskListMarker(_))) {
            let mut text = String::new();
            let mut check = None;
            for event in events.by_ref() {
                let (piece, command) = match &event {
                    Event::Text(piece) | Event::InlineHtml(piece) => (piece.to_string(), None),
                    Event::Code(code) => (format!("`{code}`"), code.strip_prefix("$ ")),
                    Event::SoftBreak | Event::HardBreak => (" ".to_owned(), None),
                    Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
                    | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => continue,
                    _ => break,
                };
                if !piece.trim().is_empty() {
                    check = command.map(|command| (text.len(), command.trim().to_owned()));
                }
                text += &piece;
            }
            text.truncate(check.as_ref().map_or(text.len(), |(start, _)| *start));
            let check = check.map(|(_, command)| command);
            criteria.push(Criterion { text: text.trim().to_owned(), check, state: CriterionState::Unchecked });
        }
        criteria
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_status_changes_only_its_own_value() {
        for (before, after) in [
            (
                "---\n# why\nowner: x\nstatus: draft # soon\n---\nA",
                "---\n# why\nowner: x\nstatus: ready # soon\n---\nA",
            ),
            ("---\r\nstatus:\r\n---\r\n", "---\r\nstatus: ready\r\n---\r\n"),
            ("---\nmeta:\n  status: x\n---\n", "---\nmeta:\n  status: x\nstatus: ready\n---\n"),
            ("# A\r\n", "---\r\nstatus: ready\r\n---\r\n# A\r\n"),
            ("---\nstatus: 'Ready'\n---\n", "---\nstatus: 'Ready'\n---\n"),
        ] {
            assert_eq!(SpecText::new(before).with_status(SpecStatus::Ready), after);
        }
    }

    #[test]
    fn an_unknown_status_is_named_with_its_line() {
        assert_eq!(SpecText::new("---\nstatus: In Progress\n---\n").status(), Ok(SpecStatus::InProgress));
        let error = SpecText::new("---\na: b\nstatus: nearly\n---\n").status().unwrap_err();
        assert!(error.message.starts_with("Line 3: \"nearly\""), "{error}");
    }

    #[test]
    fn task_items_are_criteria_however_they_are_written() {
        let text = "- [ ] Keeps **every** row `$ ./check.sh`  \r\n  * [X] Nested `x` y\r\n\r\n\
                    1. [x] `$ not last` then words\r\n\r\n```\r\n- [ ] in a fence\r\n```\r\n";
        let found: Vec<_> = SpecText::new(text).criteria().into_iter().map(|it| (it.text, it.check)).collect();
        let expected =
            [("Keeps every row", Some("./check.sh")), ("Nested `x` y", None), ("`$ not last` then words", None)];
        assert_eq!(found, expected.map(|(text, check)| (text.to_owned(), check.map(str::to_owned))));
    }
}
