//! Turns an item's text into what is shown: escapes, markup, ANSI, emoji, trimming and length, in that order.

use std::borrow::Cow;
use std::sync::LazyLock;

use patchbay_model::api::{PluginHost, PluginSpan, SpanStyle};
use regex::{Captures, Regex};

use super::parameters::Parameters;
use super::{ansi, markup};

/// A text in more parts than this is shown plain.
const MAX_SPANS: usize = 512;

pub(super) struct Label {
    pub text: String,
    pub spans: Option<Vec<PluginSpan>>,
    /// The text before it was cut, if it was.
    pub whole: Option<String>,
}

impl Label {
    pub fn read(text: &str, parameters: &Parameters, host: Option<PluginHost>) -> Self {
        let is_argos = host == Some(PluginHost::Argos);
        let is_on = |key, default| parameters.flag(key).unwrap_or(default);

        let text = if is_on("unescape", is_argos) { unescape(text) } else { Cow::Borrowed(text) };
        let marked = is_on("usemarkup", is_argos).then(|| markup::spans(&text)).flatten();
        let mut spans = marked.unwrap_or_else(|| vec![PluginSpan { text: text.into_owned(), ..PluginSpan::default() }]);
        if is_on("ansi", true) && spans.iter().any(|span| span.text.contains('\x1b')) {
            spans = ansi::spans(&spans);
        }
        for span in &mut spans {
            span.text.retain(|c| !c.is_control() || matches!(c, '\t' | '\n'));
            if is_on("emojize", true) && span.text.contains(':') {
                span.text = emojize(&span.text);
            }
        }
        if is_on("trim", true) {
            trim(&mut spans);
        }
        let whole = parameters.size("length").and_then(|length| cut(&mut spans, length.max(1.0) as usize));
        spans.retain(|span| !span.text.is_empty());

        let is_styled =
            |span: &PluginSpan| span.color.is_some() || span.background.is_some() || !span.styles.is_empty();
        let keeps_spans = spans.len() <= MAX_SPANS && spans.iter().any(is_styled);
        Self { text: plain(&spans), spans: keeps_spans.then_some(spans), whole }
    }
}

pub(super) fn add_style(span: &mut PluginSpan, style: SpanStyle) {
    if !span.styles.contains(&style) {
        span.styles.push(style);
    }
}

fn plain(spans: &[PluginSpan]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

/// C's escapes. An octal one is a byte, so several may make one character.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.bytes().peekable();
    while let Some(byte) = rest.next() {
        let escaped = if byte == b'\\' { rest.next() } else { None };
        bytes.push(match escaped {
            None => byte,
            Some(b'n') => b'\n',
            Some(b't') => b'\t',
            Some(b'e') => 0x1b,
            Some(b'b' | b'f' | b'r' | b'v') => continue,
            Some(first @ b'0'..=b'7') => std::iter::from_fn(|| rest.next_if(|digit| matches!(digit, b'0'..=b'7')))
                .take(2)
                .fold(first - b'0', |value, digit| value.wrapping_mul(8).wrapping_add(digit - b'0')),
            Some(other) => other,
        });
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

fn emojize(text: &str) -> String {
    static SHORTCODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("([0-9]?):([A-Za-z0-9_+-]+):").expect("the pattern is valid"));
    let expand = |found: &Captures| match emojis::get_by_shortcode(&found[2].to_ascii_lowercase()) {
        // `1:100:5` is made of numbers, though `:100:` is an emoji.
        Some(emoji) if found[1].is_empty() || found[2].parse::<u32>().is_err() => format!("{}{emoji}", &found[1]),
        _ => found[0].to_owned(),
    };
    SHORTCODE.replace_all(text, expand).into_owned()
}

fn trim(spans: &mut [PluginSpan]) {
    for span in spans.iter_mut() {
        span.text = span.text.trim_start().to_owned();
        if !span.text.is_empty() {
            break;
        }
    }
    for span in spans.iter_mut().rev() {
        span.text.truncate(span.text.trim_end().len());
        if !span.text.is_empty() {
            break;
        }
    }
}

/// Keeps `length` characters, of which the ellipsis is one, and gives the whole text if that cut it.
fn cut(spans: &mut Vec<PluginSpan>, length: usize) -> Option<String> {
    let whole = plain(spans);
    whole.chars().nth(length)?;
    let mut left = whole.char_indices().nth(length - 1)?.0;
    let last = spans.iter().position(|span| match left.checked_sub(span.text.len()) {
        Some(rest) => {
            left = rest;
            false
        }
        None => true,
    })?;
    spans.truncate(last + 1);
    spans[last].text.replace_range(left.., "…");
    Some(whole)
}
