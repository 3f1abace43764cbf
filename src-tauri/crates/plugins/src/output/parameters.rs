//! The `key=value` pairs after a line's first pipe. Each host quotes them in its own way.

use std::collections::BTreeMap;

use patchbay_model::api::PluginHost;
use patchbay_model::{Error, Result};

const MAX_ARGUMENTS: usize = 100;
/// Those whose unquoted value may go on over several words, whatever the host is taken to be.
const PHRASES: [&str; 4] = ["bash", "shell", "font", "tooltip"];

/// By their keys in lower case. The last of a key counts.
#[derive(Default)]
pub(super) struct Parameters(BTreeMap<String, String>);

impl<K: AsRef<str>> FromIterator<(K, String)> for Parameters {
    fn from_iter<T: IntoIterator<Item = (K, String)>>(pairs: T) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.as_ref().to_ascii_lowercase(), value)).collect())
    }
}

impl Parameters {
    pub fn parse(text: &str, host: Option<PluginHost>) -> Self {
        let as_shell = (host == Some(PluginHost::Argos)).then(|| split_as_shell(text)).flatten();
        as_shell.unwrap_or_else(|| split(text, host).into_iter().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Trimmed, and None if nothing is left.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_ascii_lowercase().as_str() {
            "true" | "t" | "1" | "yes" => Some(true),
            "false" | "f" | "0" | "no" => Some(false),
            _ => None,
        }
    }

    /// A number above zero, with or without a unit after it.
    pub fn size(&self, key: &str) -> Option<f32> {
        let number: f32 = self.text(key)?.trim_end_matches(char::is_alphabetic).parse().ok()?;
        (number.is_finite() && number > 0.0).then_some(number)
    }

    /// `param1` and those after it. Argos stops at a gap, and the others leave an empty argument there.
    pub fn arguments(&self, host: Option<PluginHost>) -> Result<Vec<String>> {
        let numbered: BTreeMap<usize, &String> =
            self.0.iter().filter_map(|(key, value)| Some((key.strip_prefix("param")?.parse().ok()?, value))).collect();
        let count = match host {
            Some(PluginHost::Argos) => (1..).take_while(|number| numbered.contains_key(number)).count(),
            _ => numbered.keys().next_back().copied().unwrap_or_default(),
        };
        if count > MAX_ARGUMENTS {
            return Err(Error::invalid(format!("A command has param{count}, and the last is param{MAX_ARGUMENTS}.")));
        }
        Ok((1..=count).map(|number| numbered.get(&number).map(|it| (*it).clone()).unwrap_or_default()).collect())
    }
}

/// None if a quote is left open or a space is beside an `=`, which `split` makes sense of.
fn split_as_shell(text: &str) -> Option<Parameters> {
    let words = shlex::split(text).filter(|words| !words.iter().any(|word| word.starts_with('=')))?;
    let pairs = words.iter().filter_map(|word| word.split_once('=')).filter(|(_, value)| !value.is_empty());
    Some(pairs.map(|(key, value)| (key.trim_start_matches('|'), value.to_owned())).collect())
}

fn split(mut rest: &str, host: Option<PluginHost>) -> Vec<(&str, String)> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    // Whether a word with no key belongs to the last value.
    let mut goes_on = false;
    loop {
        rest = rest.trim_start();
        if rest.is_empty() {
            return pairs;
        }
        if let Some(after) = rest.strip_prefix('|') {
            (rest, goes_on) = (after, false);
        } else if let Some((key, after)) = key_of(rest) {
            let spaced = after.trim_start();
            // In `param1= param2=x` the first is empty.
            let start = if spaced.len() < after.len() && key_of(spaced).is_some() { after } else { spaced };
            let value;
            (value, rest) = value_of(start, host);
            goes_on = !start.starts_with(['"', '\''])
                && (host == Some(PluginHost::Crossbar) || host.is_none() && PHRASES.contains(&key));
            pairs.push((key, value));
        } else {
            let after = value_of(rest, host).1;
            if let Some((_, value)) = pairs.last_mut().filter(|_| goes_on) {
                value.push(' ');
                value.push_str(&rest[..rest.len() - after.len()]);
            }
            rest = after;
        }
    }
}

/// The key that `text` starts with, and what follows its `=`.
fn key_of(text: &str) -> Option<(&str, &str)> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let value = after.trim_start().strip_prefix('=')?;
    text.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| (&text[..text.len() - after.len()], value))
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || c == '|'
}

/// The value that `text` starts with, and what follows it. Only a quote at its start opens anything, and one that is
/// left open runs to the end of the line.
fn value_of(text: &str, host: Option<PluginHost>) -> (String, &str) {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        let (value, rest) = text.split_at(text.find(ends_value).unwrap_or(text.len()));
        return (value.to_owned(), rest);
    };
    let mut value = String::new();
    let mut rest = text[1..].chars();
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        let is_escape = c == '\\'
            && match host {
                Some(PluginHost::Xbar) => false,
                Some(PluginHost::Crossbar) => after.starts_with([quote, '\\']),
                // `"C:\logs\"` ends at its last quote.
                _ => after.strip_prefix(quote).is_some_and(|after| is_closed_later(after, quote)),
            };
        if is_escape {
            value.extend(rest.next());
        } else if c != quote {
            value.push(c);
        } else if let Some(after) = after.strip_prefix("\\''").filter(|_| host != Some(PluginHost::Xbar)) {
            // A shell's way to put an apostrophe between single quotes.
            value.push('\'');
            rest = after.chars();
        } else {
            break;
        }
    }
    (value, rest.as_str())
}

/// Whether the next quote could close this value, as it does not open another.
fn is_closed_later(text: &str, quote: char) -> bool {
    text.split_once(quote).is_some_and(|(between, _)| !between.ends_with('='))
}
