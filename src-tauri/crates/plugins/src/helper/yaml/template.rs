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
            let place = place_after(&template[..found.get_match().start()]);
            // There bash would run what a variable holds, as in `a[$(…)]`.
            if place == Place::Arithmetic {
                return self.get(&found[1]).trim().parse::<i64>().unwrap_or_default().to_string();
            }
            let name = match response_path(&found[1]) {
                Some(_) => {
                    args.push(self.get(&found[1]).replace('\0', ""));
                    args.len().to_string()
                }
                None => self.request.exported(&found[1]),
            };
            match place {
                Place::DoubleQuoted => format!("${{{name}}}"),
                Place::SingleQuoted => format!("'\"${{{name}}}\"'"),
                _ => format!("\"${{{name}}}\""),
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

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Bare,
    SingleQuoted,
    DoubleQuoted,
    Arithmetic,
}

/// Where the end of a shell's text is. Each `$(…)` starts afresh.
fn place_after(text: &str) -> Place {
    use Place::{Arithmetic, Bare, DoubleQuoted, SingleQuoted};
    let (mut open, mut chars) = (Vec::new(), text.chars().peekable());
    while let Some(next) = chars.next() {
        match (open.last().copied().unwrap_or(Bare), next) {
            (SingleQuoted, '\'') | (DoubleQuoted, '"') | (Bare | Arithmetic, ')') => _ = open.pop(),
            (SingleQuoted, _) => {}
            (_, '\\') => _ = chars.next(),
            (Arithmetic, '(') => open.push(Arithmetic),
            (place, '$' | '(') if (next, place) == ('(', Bare) || (next == '$' && chars.next_if_eq(&'(').is_some()) => {
                open.extend(if chars.next_if_eq(&'(').is_some() { &[Arithmetic; 2][..] } else { &[Bare] });
            }
            (Bare, '\'') => open.push(SingleQuoted),
            (Bare, '"') => open.push(DoubleQuoted),
            _ => {}
        }
    }
    if open.contains(&Arithmetic) { Arithmetic } else { open.pop().unwrap_or(Bare) }
}
