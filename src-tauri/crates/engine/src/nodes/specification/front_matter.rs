//! The YAML between the fences at the top of a Specification: its top-level values, and where each is written.

use std::ops::Range;

use patchbay_model::Error;
use saphyr_parser::{Event, Parser};

pub struct FrontMatter<'a> {
    /// The whole file.
    text: &'a str,
    /// The lines between the fences.
    pub lines: Range<usize>,
    /// Where the body starts.
    pub end: usize,
}

pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Each line with its offset, line end included.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split_inclusive(if line_end(text) == "\r" { '\r' } else { '\n' });
    lines.scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

pub fn line_of(text: &str, offset: usize) -> usize {
    lines(text).take_while(|(at, _)| *at <= offset).count().max(1)
}

fn starts_with_key(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| key.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)))
}

/// The opening fence's line. After blank lines it is a rule, unless a key follows.
fn opening(text: &str) -> Option<Range<usize>> {
    let (at, line) = lines(text).find(|(_, line)| !line.trim().is_empty())?;
    let fence = at..at + line.len();
    (line.trim_end() == "---" && (at == 0 || starts_with_key(&text[fence.end..]))).then_some(fence)
}

/// Front matter that is opened and never closed. A rule followed by prose is not that.
pub fn unclosed(text: &str) -> Option<Error> {
    let line = line_of(text, opening(text).filter(|fence| starts_with_key(&text[fence.end..]))?.start);
    Some(Error::invalid(format!("Line {line}: the front matter is never closed. End it with a line of `---`.")))
}

/// The value of a top-level key, if it is a scalar and the YAML is sound up to there.
fn scalar_in(yaml: &str, key: &str) -> Option<String> {
    let (mut depth, mut items) = (0, Vec::new());
    for (event, _) in Parser::new_from_str(yaml).map_while(Result::ok) {
        match event {
            Event::Scalar(value, ..) if depth == 1 => items.push(Some(value)),
            Event::Alias(_) if depth == 1 => items.push(None),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                items.extend((depth == 1).then_some(None));
                depth += 1;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
    }
    items.chunks_exact(2).find(|pair| pair[0].as_deref() == Some(key))?[1].as_deref().map(str::to_owned)
}

impl<'a> FrontMatter<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let start = opening(text)?.end;
        let (at, close) = lines(text).find(|(at, line)| *at >= start && matches!(line.trim_end(), "---" | "..."))?;
        Some(Self { text, lines: start..at, end: at + close.len() })
    }

    /// Where a top-level key's value is written, from just after the colon and without any comment.
    pub fn place_of(&self, key: &str) -> Option<Range<usize>> {
        lines(&self.text[self.lines.clone()]).find_map(|(at, line)| {
            let rest = ["", "\"", "'"].iter().find_map(|quote| line.strip_prefix(&format!("{quote}{key}{quote}")))?;
            let value = rest.trim_start_matches([' ', '\t']).strip_prefix(':')?;
            let start = self.lines.start + at + line.len() - value.len();
            let comment = [" #", "\t#"].iter().filter_map(|mark| value.find(mark)).min();
            Some(start..start + value[..comment.unwrap_or(value.len())].trim_end().len())
        })
    }

    /// Each top-level key with the rest of its line, and each other line that is not blank.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let all = lines(&self.text[self.lines.clone()]).map(|(_, line)| line.trim_end());
        all.filter(|line| !line.is_empty()).map(|line| match line.split_once(':') {
            Some((key, value)) if !line.starts_with([' ', '\t', '#', '-']) => (key.trim_end(), Some(value.trim())),
            _ => (line, None),
        })
    }

    /// A mistake on another line does not hide it.
    pub fn value_of(&self, key: &str) -> Option<String> {
        let on_its_line = || scalar_in(&format!("{key}:{}", &self.text[self.place_of(key)?]), key);
        let value = scalar_in(&self.text[self.lines.clone()], key).or_else(on_its_line)?;
        Some(value.trim().to_owned()).filter(|value| !matches!(&**value, "" | "~" | "null"))
    }

    /// Whether `key` has this value, which is YAML, and no rest of an older one on the lines below.
    pub fn has(&self, key: &str, value: &str) -> bool {
        scalar_in(&self.text[self.lines.clone()], key) == scalar_in(&format!("{key}: {value}"), key)
    }

    /// Why it is not a YAML mapping in which each key comes once.
    pub fn problem(&self) -> Option<Error> {
        let fence = line_of(self.text, self.lines.start - 1);
        let broken =
            |line: usize, why: &str| Some(Error::invalid(format!("Line {}: the front matter {why}.", fence + line)));
        let yaml = &self.text[self.lines.clone()];
        let (mut depth, mut items, mut keys) = (0, 0, Vec::new());
        for event in Parser::new_from_str(yaml) {
            let (event, span) = match event {
                Ok(event) => event,
                Err(error) => {
                    let line = error.marker().line().min(lines(yaml).count());
                    return broken(line, &format!("is not valid YAML ({})", error.info()));
                }
            };
            let is_item = matches!(
                event,
                Event::Scalar(..) | Event::Alias(_) | Event::MappingStart(..) | Event::SequenceStart(..)
            );
            if is_item && depth == 0 && !matches!(event, Event::MappingStart(..)) {
                return broken(span.start.line(), "must be lines of `key: value`");
            }
            items += usize::from(is_item && depth == 1);
            match event {
                Event::Scalar(key, ..) if depth == 1 && items % 2 == 1 => match keys.contains(&key) {
                    true => return broken(span.start.line(), &format!("has `{key}` twice")),
                    false => keys.push(key),
                },
                Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                _ => {}
            }
        }
        None
    }
}
