//! Reads a text's SGR styling, and drops every other escape sequence.

use patchbay_model::api::{PluginSpan, SpanStyle};
use vte::{Params, Parser, Perform};

use super::label::add_style;

const NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// Splits `marked` further. SGR's styling goes on top of each part's own.
pub(super) fn spans(marked: &[PluginSpan]) -> Vec<PluginSpan> {
    let mut parser = Parser::new();
    let mut painter = Painter::default();
    for span in marked {
        painter.base = PluginSpan { text: String::new(), ..span.clone() };
        painter.continues = false;
        parser.advance(&mut painter, span.text.as_bytes());
    }
    painter.spans
}

#[derive(Default)]
struct Painter {
    spans: Vec<PluginSpan>,
    base: PluginSpan,
    pen: PluginSpan,
    /// Whether the last span has the styling that is now in force.
    continues: bool,
}

impl Perform for Painter {
    fn print(&mut self, c: char) {
        if !std::mem::replace(&mut self.continues, true) {
            let mut span = self.base.clone();
            span.color = self.pen.color.clone().or(span.color);
            span.background = self.pen.background.clone().or(span.background);
            for style in &self.pen.styles {
                add_style(&mut span, *style);
            }
            self.spans.push(span);
        }
        if let Some(span) = self.spans.last_mut() {
            span.text.push(c);
        }
    }

    fn execute(&mut self, byte: u8) {
        self.print(char::from(byte));
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _ignore: bool, action: char) {
        if action != 'm' || !intermediates.is_empty() {
            return;
        }
        self.continues = false;
        let pen = &mut self.pen;
        let mut params = params.iter();
        while let Some(param) = params.next() {
            match *param {
                [0] => *pen = PluginSpan::default(),
                [1] => add_style(pen, SpanStyle::Bold),
                [2] => add_style(pen, SpanStyle::Dim),
                [3] => add_style(pen, SpanStyle::Italic),
                [24] | [4, 0] => pen.styles.retain(|style| *style != SpanStyle::Underline),
                [4, ..] => add_style(pen, SpanStyle::Underline),
                [9] => add_style(pen, SpanStyle::Strike),
                [22] => pen.styles.retain(|style| !matches!(style, SpanStyle::Bold | SpanStyle::Dim)),
                [23] => pen.styles.retain(|style| *style != SpanStyle::Italic),
                [29] => pen.styles.retain(|style| *style != SpanStyle::Strike),
                [code @ 30..=37] => pen.color = indexed(code - 30),
                [code @ 40..=47] => pen.background = indexed(code - 40),
                [code @ 90..=97] => pen.color = indexed(code - 90 + 8),
                [code @ 100..=107] => pen.background = indexed(code - 100 + 8),
                [39] => pen.color = None,
                [49] => pen.background = None,
                [code @ (38 | 48 | 58), ref inline @ ..] => {
                    let color = match inline {
                        [] => extended(params.by_ref().flatten().copied()),
                        // The form with colons may name a colour space.
                        [2, _, red, green, blue] => extended([2, *red, *green, *blue].into_iter()),
                        _ => extended(inline.iter().copied()),
                    };
                    match code {
                        38 => pen.color = color,
                        48 => pen.background = color,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
}

fn extended(mut numbers: impl Iterator<Item = u16>) -> Option<String> {
    match numbers.next()? {
        2 => Some(hex([numbers.next()?, numbers.next()?, numbers.next()?])),
        5 => indexed(numbers.next()?),
        _ => None,
    }
}

/// One of xterm's 256. The first sixteen go by name, bright or not, so that a theme can adapt them.
fn indexed(index: u16) -> Option<String> {
    let level = |step: u16| if step == 0 { 0 } else { 55 + 40 * step };
    Some(match index {
        8 => "gray".to_owned(),
        0..16 => NAMES[usize::from(index % 8)].to_owned(),
        16..232 => hex([36, 6, 1].map(|place| level((index - 16) / place % 6))),
        232..256 => hex([8 + 10 * (index - 232); 3]),
        _ => return None,
    })
}

fn hex(channels: [u16; 3]) -> String {
    let [red, green, blue] = channels.map(|channel| channel.min(255));
    format!("#{red:02x}{green:02x}{blue:02x}")
}
