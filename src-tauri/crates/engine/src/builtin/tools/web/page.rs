//! Turns what a server sent into text for a model.

use std::collections::HashMap;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::node::{Node, Tree};
use patchbay_model::{Error, Result};
use regex::Regex;

use crate::documents::Spelling;

const UNSHOWN: [&str; 7] = ["script", "style", "svg", "template", "iframe", "head", "noscript"];
/// The converter recurses, and a deeper page could overflow the stack.
const MAX_DEPTH: usize = 200;
/// What an element that indents each line in it counts for, since it also multiplies the size.
const INDENT_COST: usize = 10;
/// The parser takes time by the square of these.
const MAX_UNCLOSED: usize = 5_000;
const SELF_ENDING: &str = "area base br col dd dt hr img input li link meta option p path source td th tr wbr";
/// How far into a page its encoding is looked for.
const HEAD_BYTES: usize = 2048;

fn pattern(text: &str) -> Option<Regex> {
    Regex::new(text).ok()
}

static CHARSET: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(r#"charset *= *["']?([a-z0-9_-]+)"#));
static CODE: LazyLock<Option<Regex>> = LazyLock::new(|| pattern("(?s)<script.*?</script>|<style.*?</style>|<![^>]*>"));
static TAG: LazyLock<Option<Regex>> = LazyLock::new(|| pattern("<(/?)([A-Za-z][A-Za-z0-9-]*)[^<>]*>"));

/// `kind` is the `Content-Type`, in lower case.
pub fn text_of(body: &[u8], kind: &str) -> Result<String> {
    let head = String::from_utf8_lossy(&body[..body.len().min(HEAD_BYTES)]).to_lowercase();
    let looks_like_html = ["<!doctype html", "<html"].iter().any(|start| head.trim_start().starts_with(start));
    let is_html = kind.contains("html") || (kind.is_empty() && looks_like_html);
    let named_in = |text: &str| Encoding::for_label(CHARSET.as_ref()?.captures(text)?[1].as_bytes());
    // A page that can be read this far is not in UTF-16, whatever it says.
    let in_page = || named_in(&head).filter(|_| is_html).map(Encoding::output_encoding);
    let text = match named_in(kind).or_else(in_page) {
        Some(encoding) => Some(encoding.decode(body).0.into_owned()).filter(|text| !text.contains('\0')),
        None => Spelling::decode(body).map(|(text, _)| text).filter(|text| !text.starts_with("%PDF-")),
    };
    let binary =
        || Error::unsupported(format!("The answer is {} bytes of binary data ({kind}), not text.", body.len()));
    text.ok_or_else(binary).map(|text| if is_html { markdown(&text) } else { text })
}

/// The text of HTML, however it is nested.
pub fn without_markup(html: &str) -> String {
    let flat = [&CODE, &TAG]
        .into_iter()
        .filter_map(|it| it.as_ref())
        .fold(html.to_owned(), |text, it| it.replace_all(&text, "").into_owned());
    let flat = flat.replace('<', "&lt;");
    let tree = HtmlToMarkdown::new().html_to_tree(&flat).ok();
    let text = |tree: &Tree| Some(tree.root().find(|node| node.text().is_some())?.text()?.to_string());
    tree.as_ref().and_then(text).unwrap_or_default()
}

fn markdown(html: &str) -> String {
    // Its data would fill the model's window.
    let image = |handlers: &dyn Handlers, image: &Element| match image.node.attr("src") {
        Some(source) if source.starts_with("data:") => image.node.attr("alt").map(|alt| alt.to_string().into()),
        _ => handlers.fallback(image),
    };
    let converter = HtmlToMarkdown::builder().skip_tags(UNSHOWN.into()).add_handler(vec!["img"], image);
    let converter =
        converter.add_handler(vec!["table", "thead", "tbody", "tfoot", "tr", "th", "td"], table_part).build();
    let tree = (most_unclosed(html) <= MAX_UNCLOSED).then(|| converter.html_to_tree(html).ok()).flatten();
    let converted =
        tree.filter(|tree| is_within(&tree.root(), MAX_DEPTH)).and_then(|tree| converter.convert(tree).ok());
    converted.unwrap_or_else(|| without_markup(html))
}

/// The converter's own tables pad each cell to the widest in its column, which costs tokens without bound.
fn table_part(handlers: &dyn Handlers, part: &Element) -> Option<HandlerResult> {
    let inner = handlers.walk_children(part.node, part.context).content;
    let text = match part.tag {
        "table" => format!("\n\n{}\n\n", inner.trim()),
        "tr" => format!("|{}\n", inner.trim_end()),
        "th" | "td" => format!(" {} |", inner.trim()),
        _ => inner,
    };
    Some(text.into())
}

fn is_within(node: &Node, depth: usize) -> bool {
    let cost = if matches!(node.tag_name(), Some("li" | "blockquote")) { INDENT_COST } else { 1 };
    depth >= cost && node.children().iter().all(|child| is_within(&child, depth - cost))
}

/// Roughly how many elements are open at once.
fn most_unclosed(html: &str) -> usize {
    let (mut open, mut total, mut most) = (HashMap::<_, usize>::new(), 0, 0);
    for (_, [slash, name]) in TAG.iter().flat_map(|tag| tag.captures_iter(html)).map(|tag| tag.extract()) {
        let count = open.entry(name).or_default();
        if slash.is_empty() && !SELF_ENDING.split(' ').any(|it| it.eq_ignore_ascii_case(name)) {
            (*count, total) = (*count + 1, total + 1);
        } else if *count > 0 {
            (*count, total) = (*count - 1, total - 1);
        }
        most = most.max(total);
    }
    most
}
