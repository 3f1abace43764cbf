//! Reads Pango markup, which Argos's plugins style their text with.

use patchbay_model::api::{PluginSpan, SpanStyle};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::color;
use super::label::add_style;

/// None if it is not markup, as in `a < b` or `<none>`: such a text is shown as it is.
pub(super) fn spans(text: &str) -> Option<Vec<PluginSpan>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<PluginSpan> = Vec::new();
    let mut spans: Vec<PluginSpan> = Vec::new();
    let mut continues = false;
    loop {
        let text = match reader.read_event().ok()? {
            Event::Text(text) => text.into_inner().into_owned(),
            Event::GeneralRef(name) => {
                let written = format!("&{};", name.into_inner());
                unescape(&written).map_or_else(|_| written.clone(), |text| text.into_owned())
            }
            Event::Start(tag) => {
                open.push(styled(open.last().cloned().unwrap_or_default(), &tag)?);
                continues = false;
                continue;
            }
            Event::End(_) => {
                open.pop();
                continues = false;
                continue;
            }
            Event::Eof => return open.is_empty().then_some(spans),
            _ => return None,
        };
        match spans.last_mut() {
            Some(last) if continues => last.text.push_str(&text),
            _ => spans.push(PluginSpan { text, ..open.last().cloned().unwrap_or_default() }),
        }
        continues = true;
    }
}

fn styled(mut span: PluginSpan, tag: &BytesStart) -> Option<PluginSpan> {
    match tag.name().0 {
        "b" => add_style(&mut span, SpanStyle::Bold),
        "i" => add_style(&mut span, SpanStyle::Italic),
        "u" => add_style(&mut span, SpanStyle::Underline),
        "s" => add_style(&mut span, SpanStyle::Strike),
        "tt" => add_style(&mut span, SpanStyle::Monospace),
        "big" | "small" | "sub" | "sup" | "markup" => {}
        "span" => {
            for attribute in tag.attributes().with_checks(false) {
                let attribute = attribute.ok()?;
                apply(&mut span, attribute.key.0, &attribute.value);
            }
        }
        _ => return None,
    }
    Some(span)
}

fn apply(span: &mut PluginSpan, attribute: &str, value: &str) {
    let word = value.to_ascii_lowercase();
    let is_heavy = || word.contains("bold") || word.contains("heavy") || word.parse().is_ok_and(|it: u32| it >= 600);
    let (style, is_on) = match attribute {
        "color" | "foreground" | "fgcolor" => {
            span.color = color::checked(value, None);
            return;
        }
        "background" | "bgcolor" => {
            span.background = color::checked(value, None);
            return;
        }
        "weight" | "font_weight" => (SpanStyle::Bold, is_heavy()),
        "style" | "font_style" => (SpanStyle::Italic, word != "normal"),
        "underline" => (SpanStyle::Underline, word != "none"),
        "strikethrough" => (SpanStyle::Strike, word == "true"),
        "font" | "font_desc" | "font_family" | "face" => (SpanStyle::Monospace, word.contains("mono")),
        _ => return,
    };
    span.styles.retain(|other| *other != style);
    span.styles.extend(is_on.then_some(style));
}
