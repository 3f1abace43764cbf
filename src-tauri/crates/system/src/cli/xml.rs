//! Writes JSON's values as XML: an element for each key, and an `item` for each member of a list.

use serde_json::Value;

pub fn document(root: &str, value: &Value) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", element(root, value, 0))
}

fn element(key: &str, value: &Value, depth: usize) -> String {
    let (indent, name) = ("  ".repeat(depth), name(key));
    let nested = |children: String| format!("\n{children}{indent}");
    let content = match value {
        Value::Object(fields) => nested(fields.iter().map(|(key, value)| element(key, value, depth + 1)).collect()),
        Value::Array(items) => nested(items.iter().map(|item| element("item", item, depth + 1)).collect()),
        Value::String(string) => text(string),
        other => other.to_string(),
    };
    format!("{indent}<{name}>{content}</{name}>\n")
}

fn name(key: &str) -> String {
    let name = key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| !first.is_ascii_digit()) { name } else { format!("_{name}") }
}

fn text(string: &str) -> String {
    // XML has no way to write these, not even as references.
    let is_forbidden =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    // A parser would read a bare carriage return as a line feed.
    quick_xml::escape::escape(string.replace(is_forbidden, "\u{fffd}")).replace('\r', "&#13;")
}
