//! Reads and edits a Specification's text, leaving every byte alone that it was not asked to change.

use patchbay_model::api::{Claim, SpecStatus};
use patchbay_model::{Error, Result};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use super::front_matter::{FrontMatter, line_end, line_of, unclosed};

pub struct SpecText<'a> {
    text: &'a str,
    front: Option<FrontMatter<'a>>,
}

/// A task-list item.
pub struct Item {
    pub claim: Claim,
    pub line: usize,
}

impl<'a> SpecText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, front: FrontMatter::of(text) }
    }

    pub fn whole(&self) -> &'a str {
        self.text
    }

    fn body_start(&self) -> usize {
        self.front.as_ref().map_or(0, |front| front.end)
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.body_start()..]
    }

    pub fn id(&self) -> Option<String> {
        self.front.as_ref()?.value_of("id")
    }

    pub fn status(&self) -> Result<SpecStatus> {
        let found = self.front.as_ref().and_then(|front| Some((front.value_of("status")?, front)));
        let Some((value, front)) = found else { return Ok(SpecStatus::Draft) };
        serde_json::from_value(value.to_lowercase().replace([' ', '-'], "_").into()).map_err(|_| {
            let line = line_of(self.text, front.place_of("status").map_or(front.lines.start, |place| place.start));
            Error::invalid(format!(
                "Line {line}: \"{value}\" is not a status. Use draft, ready, in_progress, blocked or done."
            ))
        })
    }

    /// What is wrong with the front matter, with its line.
    pub fn problem(&self) -> Option<Error> {
        self.front.as_ref().map_or_else(|| unclosed(self.text), FrontMatter::problem).or(self.status().err())
    }

    pub fn with_status(&self, status: SpecStatus) -> Result<String> {
        match self.status() == Ok(status) {
            true => Ok(self.text.to_owned()),
            false => self.with_value("status", json!(status).as_str().unwrap_or_default()),
        }
    }

    /// Refuses rather than break the front matter, or bury a broken one under another.
    pub fn with_value(&self, key: &str, value: &str) -> Result<String> {
        let end = line_end(self.text);
        let (range, new) = match self.front.as_ref().map(|front| (front.place_of(key), front.lines.end)) {
            Some((Some(place), _)) => (place, format!(" {value}")),
            Some((None, last)) => (last..last, format!("{key}: {value}{end}")),
            None => unclosed(self.text).map_or(Ok((0..0, format!("---{end}{key}: {value}{end}---{end}"))), Err)?,
        };
        let text = [&self.text[..range.start], &new, &self.text[range.end..]].concat();
        let was_broken = self.front.as_ref().is_some_and(|front| front.problem().is_some());
        if !was_broken
            && !FrontMatter::of(&text).is_some_and(|front| front.problem().is_none() && front.has(key, value))
        {
            let message = format!("The front matter is not one `key: value` a line, so set `{key}` in the text.");
            return Err(Error::unsupported(message));
        }
        Ok(text)
    }

    /// Keeps the front matter. If `body` brings its own, that adds and changes keys but takes nothing away.
    pub fn with_body(&self, body: &str) -> Result<String> {
        let (front, new) = (&self.text[..self.body_start()], SpecText::new(body));
        let gap = if front.is_empty() || front.ends_with(['\n', '\r']) { "" } else { line_end(self.text) };
        let Some(brought) = &new.front else { return Ok([front, gap, body].concat()) };
        let names: Vec<_> = brought.entries().map(|(name, _)| name).collect();
        if self.front.iter().flat_map(FrontMatter::entries).all(|(name, _)| names.contains(&name)) {
            return Ok(body.to_owned());
        }
        let mut keys = brought.entries().filter(|(name, _)| !name.starts_with('#'));
        keys.try_fold([front, gap, new.body()].concat(), |text, entry| match entry {
            (key, Some(value)) if !value.is_empty() => SpecText::new(&text).with_value(key, value),
            _ => Err(Error::invalid("`body` would replace the front matter. Leave that out: it is kept as it is.")),
        })
    }

    /// The first heading.
    pub fn title(&self) -> Option<String> {
        let heading = Parser::new(self.body()).skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })));
        let words = heading.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let words =
            words.filter_map(|event| if let Event::Text(it) | Event::Code(it) = event { Some(it) } else { None });
        Some(words.map(|it| it.into_string()).collect::<String>()).filter(|title| !title.trim().is_empty())
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.items().into_iter().map(|item| item.claim).collect()
    }

    /// Every task-list item. One that ends in a code span starting with `$ ` has that command as its check.
    pub fn items(&self) -> Vec<Item> {
        // A no-break space comes with text that was pasted, and would silently make an item or a check into prose.
        let body = self.body().replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let (mut items, mut line, mut counted) = (Vec::new(), line_of(self.text, self.body_start()), 0);
        let (mut open, mut is_line_start) = (None::<OpenItem>, false);
        for (event, range) in Parser::new_ext(&body, Options::ENABLE_TASKLISTS).into_offset_iter() {
            // Markdown runs an item that is indented too far into the line above, whose check would then be lost.
            let is_stray = std::mem::replace(&mut is_line_start, matches!(event, Event::SoftBreak | Event::HardBreak))
                && !body[..range.start].ends_with('\\')
                && after_marker(&body[range.start..]).is_some();
            if is_stray || matches!(event, Event::TaskListMarker(_)) {
                line += body[std::mem::replace(&mut counted, range.start)..range.start].matches('\n').count();
                items.extend(open.replace(OpenItem { line, is_stray, ..OpenItem::default() }).map(OpenItem::close));
            }
            items.extend(open.take_if(|item| !item.take(&event)).map(OpenItem::close));
        }
        items
    }
}

/// What follows a list marker and its box, if `text` starts with them.
fn after_marker(text: &str) -> Option<&str> {
    let numbered = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let marks: &[char] = if numbered.len() < text.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let boxed = numbered.strip_prefix(marks)?.strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
    boxed.strip_prefix('[')?.strip_prefix([' ', 'x', 'X'])?.strip_prefix(']')?.strip_prefix([' ', '\t'])
}

/// An item that is still being read.
#[derive(Default)]
struct OpenItem {
    line: usize,
    /// Its marker is part of its text.
    is_stray: bool,
    text: String,
    /// The command, and where in the text it starts, while nothing has followed it.
    check: Option<(usize, String)>,
}

impl OpenItem {
    /// False if the item's own text has ended.
    fn take(&mut self, event: &Event<'_>) -> bool {
        let (piece, command) = match event {
            // A comment is not shown, so a check before it is still the last thing that a reader sees.
            Event::InlineHtml(html) if html.starts_with("<!--") => return true,
            Event::Text(piece) | Event::InlineHtml(piece) => (piece.to_string(), None),
            Event::Code(code) => (format!("`{code}`"), code.strip_prefix("$ ").map(str::trim)),
            Event::SoftBreak | Event::HardBreak => (" ".to_owned(), None),
            Event::TaskListMarker(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => return true,
            _ => return false,
        };
        if !piece.trim().is_empty() {
            self.check = command.filter(|it| !it.is_empty()).map(|command| (self.text.len(), command.to_owned()));
        }
        self.text += &piece;
        true
    }

    fn close(self) -> Item {
        let (end, check) = self.check.unzip();
        let text = &self.text[..end.unwrap_or(self.text.len())];
        let text = after_marker(text).filter(|_| self.is_stray).unwrap_or(text);
        Item { claim: Claim { text: text.trim().to_owned(), check }, line: self.line }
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
            ("---\ra: b\r---\r", "---\ra: b\rstatus: ready\r---\r"),
            (" \n---\nstatus: draft\n---\n", " \n---\nstatus: ready\n---\n"),
            ("\n---\nA\n---\n", "---\nstatus: ready\n---\n\n---\nA\n---\n"),
            ("# A\r\n", "---\r\nstatus: ready\r\n---\r\n# A\r\n"),
            ("---\nstatus: 'Ready'\n---\n", "---\nstatus: 'Ready'\n---\n"),
        ] {
            assert_eq!(SpecText::new(before).with_status(SpecStatus::Ready).unwrap(), after);
        }
        for unwritable in ["---\n{a: 1}\n---\n", "---\nstatus:\n  done\n---\n", "---\nowner: x\n# Title\n"] {
            assert!(SpecText::new(unwritable).with_status(SpecStatus::Ready).is_err(), "{unwritable}");
        }
    }

    #[test]
    fn a_body_with_front_matter_of_its_own_takes_nothing_away() {
        let old = SpecText::new("---\n# why\nid: 1\nstatus: draft\n---\nOld");
        let merged = old.with_body("---\nstatus: ready\nowner: x\n---\nNew").unwrap();
        assert_eq!(merged, "---\n# why\nid: 1\nstatus: ready\nowner: x\n---\nNew");
        let whole = "---\n# why\nid: 1\nstatus: ready\ntags:\n  - a\n---\nNew";
        assert_eq!(old.with_body(whole).unwrap(), whole);
        assert!(old.with_body("---\ntags:\n  - a\n---\nNew").is_err());
    }

    #[test]
    fn broken_front_matter_is_named_with_its_line() {
        for (text, start) in [
            ("---\na: 1\nb: c: d\n---\n", "Line 3: the front matter is not valid YAML"),
            ("---\r\na: 1\r\nb: [1,\r\n---\r\n", "Line 3: the front matter is not valid YAML"),
            ("---\nstatus: done\nx: {status: 1}\nstatus: draft\n---\n", "Line 4: the front matter has `status` twice"),
            ("\n\n---\na: 1\nb: c: d\n---\n", "Line 5: the front matter is not valid YAML"),
            ("---\n\nJust words\n---\n", "Line 3: the front matter must be lines"),
            ("---\nstatus: done\n\n# Title\n", "Line 1: the front matter is never closed"),
        ] {
            let problem = SpecText::new(text).problem().unwrap().message;
            assert!(problem.starts_with(start), "{problem}");
        }
        for sound in ["---\n---\n", "---\n# note\n---\n", "---\na: a\nb: [a, a]\n...\n", "---\nSee this: a rule\n", ""]
        {
            assert_eq!(SpecText::new(sound).problem(), None, "{sound}");
        }
    }

    #[test]
    fn an_unknown_status_is_named_with_its_line() {
        assert_eq!(SpecText::new("---\nstatus: In Progress\n---\n").status(), Ok(SpecStatus::InProgress));
        let error = SpecText::new("---\na: b\nstatus: nearly\n---\n").status().unwrap_err();
        assert!(error.message.starts_with("Line 3: \"nearly\""), "{error}");
    }

    #[test]
    fn a_status_is_read_in_any_form_of_yaml() {
        for yaml in
            ["status:\n  done", "  id: 1\n  status: done", "{a: [status, x], status: done}", "a: b: c\nstatus: done"]
        {
            assert_eq!(SpecText::new(&format!("---\n{yaml}\n---\n")).status(), Ok(SpecStatus::Done), "{yaml}");
        }
    }

    #[test]
    fn task_items_are_criteria_however_they_are_written() {
        let text = "- [ ] Keeps **every** row `$ ./check.sh`  \r\n  * [X] Nested `x` y\r\n\r\n\
                    1. [x] `$ not last` then words\r\n\r\n```\r\n- [ ] in a fence\r\n```\r\n";
        let found: Vec<_> = SpecText::new(text).claims().into_iter().map(|it| (it.text, it.check)).collect();
        let expected =
            [("Keeps every row", Some("./check.sh")), ("Nested `x` y", None), ("`$ not last` then words", None)];
        assert_eq!(found, expected.map(|(text, check)| (text.to_owned(), check.map(str::to_owned))));
        let lines: Vec<_> = SpecText::new(&format!("---\n---\n{text}")).items().iter().map(|it| it.line).collect();
        assert_eq!(lines, [3, 4, 6]);
    }
}
