//! Fills in `${NAME}` and `${response.a[0].b}`, in one pass, so that no value is itself read as a template.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::helper::Request;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(response(?:[.\[][^}]*)?|[A-Za-z_][A-Za-z0-9_]*)\}").expect("a valid pattern"));

pub(super) struct Values<'a> {
    pub request: &'a Request,
    pub responses: Vec<Value>,
}

/// A command line, and the values of its `${1}`, `${2}` and so on.
pub(super) struct Script {
    pub line: String,
    pub args: Vec<String>,
}

impl Values<'_> {
    pub fn text(&self, template: &str) -> String {
        PLACEHOLDER.replace_all(template, |found: &Captures| self.get(&found[1])).into_owned()
    }

    /// A value in the query stays one value. Before that it may be any part of the address, or all of it.
    pub fn address(&self, template: &str) -> String {
        let Some((start, query)) = template.split_once('?') else { return self.text(template) };
        let encoded = |found: &Captures| -> String {
            url::form_urlencoded::byte_serialize(self.get(&found[1]).as_bytes()).collect()
        };
        format!("{}?{}", self.text(start), PLACEHOLDER.replace_all(query, encoded))
    }

    /// For `sh`. No value enters the line: each becomes a reference to an argument or a variable, quoted to suit its
    /// place. So a password is not stored with the menu either.
    pub fn script(&self, template: &str) -> Script {
        let mut args = Vec::new();
        let line = PLACEHOLDER.replace_all(template, |found: &Captures| {
            let name = match response_path(&found[1]) {
                Some(_) => {
                    args.push(self.get(&found[1]).replace('\0', ""));
                    args.len().to_string()
                }
                None => self.request.exported(&found[1]),
            };
            match open_quote(&template[..found.get_match().start()]) {
                Some('"') => format!("${{{name}}}"),
                Some(_) => format!("'\"${{{name}}}\"'"),
                None => format!("\"${{{name}}}\""),
            }
        });
        Script { line: line.into_owned(), args }
    }

    /// For `cmd`, which has no way to keep a value apart from the line. `None` if one could be read as code.
    pub fn plain_line(&self, template: &str) -> Option<String> {
        let is_plain = |value: String| value.chars().all(|it| it.is_alphanumeric() || "-_.:/\\@+".contains(it));
        PLACEHOLDER.captures_iter(template).all(|found| is_plain(self.get(&found[1]))).then(|| self.text(template))
    }

    fn get(&self, name: &str) -> String {
        let Some(path) = response_path(name) else { return self.request.variable(name).unwrap_or_default() };
        let steps: Vec<_> = path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
        match self.responses.iter().find_map(|response| follow(response, &steps)) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        }
    }
}

fn response_path(name: &str) -> Option<&str> {
    name.strip_prefix("response").filter(|path| path.is_empty() || path.starts_with(['.', '[']))
}

fn follow<'a>(value: &'a Value, steps: &[&str]) -> Option<&'a Value> {
    steps.iter().try_fold(value, |value, step| value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?)))
}

/// The quote that is open at the end of a shell's text. Each `$(…)` starts afresh.
fn open_quote(text: &str) -> Option<char> {
    let (mut quote, mut outer, mut chars) = (None, Vec::new(), text.chars().peekable());
    while let Some(next) = chars.next() {
        match (quote, next) {
            (Some('\''), '\'') | (Some('"'), '"') => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = chars.next(),
            (_, '$') if chars.next_if_eq(&'(').is_some() => outer.push(quote.take()),
            (None, '(') => outer.push(None),
            (None, ')') => quote = outer.pop().flatten(),
            (None, '\'' | '"') => quote = Some(next),
            _ => {}
        }
    }
    quote
}
