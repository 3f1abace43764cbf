//! Cuts long text down to what a model should be given at once.

use std::ops::Range;

use patchbay_model::limits::{MODEL_OUTPUT_BYTES, MODEL_OUTPUT_LINES};
use serde_json::{Value, json};

/// Room for the line that stands in for what was left out.
const NOTICE: (usize, usize) = (3, 200);

pub struct Page {
    pub text: String,
    /// The bytes that were given without a gap.
    pub range: Range<usize>,
    /// The `offset` of the next page, if there is one.
    pub next: Option<usize>,
}

impl Page {
    /// All of `text` if it fits, or else its start and end. With an `offset`, as much as fits from there on.
    pub fn of(text: &str, offset: Option<usize>) -> Self {
        Self::within(text, offset, MODEL_OUTPUT_BYTES, "")
    }

    /// The same in `room` bytes. `tool` is said before the `offset`, if that is for another tool.
    pub fn within(text: &str, offset: Option<usize>, room: usize, tool: &str) -> Self {
        let start = text.floor_char_boundary(offset.unwrap_or(0));
        let end = start + head(&text[start..], MODEL_OUTPUT_LINES, room);
        if offset.is_some() || end == text.len() {
            return Self {
                text: text[start..end].to_owned(),
                range: start..end,
                next: (end < text.len()).then_some(end),
            };
        }
        let (lines, bytes) = ((MODEL_OUTPUT_LINES - NOTICE.0) / 2, room.saturating_sub(NOTICE.1) / 2);
        let (end, resume) = (head(text, lines, bytes), tail(text, lines, bytes));
        let notice = format!("\n[{} bytes omitted. Read them with {tool}`offset`: {end}.]\n", resume - end);
        Self { text: [&text[..end], &notice, &text[resume..]].concat(), range: 0..end, next: Some(end) }
    }

    /// Adds the page to a result, as `field`.
    pub fn put(self, field: &str, mut result: Value) -> Value {
        result[field] = json!(self.text);
        result["truncated"] = json!(self.next.is_some() || result["truncated"] == true);
        if let Some(next) = self.next {
            result["next_offset"] = json!(next);
        }
        result
    }
}

/// Where the longest start of `text` within both limits ends: at the end of a line, if there is one.
fn head(text: &str, lines: usize, bytes: usize) -> usize {
    let within = &text[..text.floor_char_boundary(bytes)];
    let ends = || within.match_indices('\n').map(|(at, _)| at + 1);
    let last_whole = || ends().next_back().filter(|_| within.len() < text.len());
    ends().nth(lines - 1).or_else(last_whole).unwrap_or(within.len())
}

/// Where the longest end of `text` within both limits starts.
fn tail(text: &str, lines: usize, bytes: usize) -> usize {
    let from = text.ceil_char_boundary(text.len().saturating_sub(bytes));
    let starts = text[from..].rmatch_indices('\n').map(|(at, _)| from + at + 1).filter(|at| *at < text.len());
    starts.take(lines).last().unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_stay_within_the_limits_and_add_up_to_the_whole() {
        let numbered: String = (0..9_000).map(|n| format!("{n}\n")).collect();
        for text in [numbered, "é".repeat(70_000), format!("{}\n", "x".repeat(99)).repeat(1_500), "\n".repeat(2_001)] {
            let first = Page::of(&text, None);
            assert!(first.text.len() <= MODEL_OUTPUT_BYTES && first.text.lines().count() <= MODEL_OUTPUT_LINES);
            assert!(first.text.contains("bytes omitted") && first.text.ends_with(&text[text.len() - 100..]));

            let (mut whole, mut next) = (text[first.range].to_owned(), first.next);
            while next.is_some() {
                let page = Page::of(&text, next);
                assert!(page.text.len() <= MODEL_OUTPUT_BYTES && page.text.lines().count() <= MODEL_OUTPUT_LINES);
                whole += &page.text;
                next = page.next;
            }
            assert_eq!(whole, text);
        }
    }

    #[test]
    fn text_that_fits_is_untouched() {
        for text in [String::new(), "a\nb".to_owned(), "x\n".repeat(MODEL_OUTPUT_LINES)] {
            let page = Page::of(&text, None);
            assert_eq!((page.text, page.next), (text, None));
        }
    }
}
