//! What a text of `config.toml` says, and each mistake in it. A mistake spoils only the setting or table that it is in.

use std::ops::Range;
use std::path::Path;

use patchbay_guard::Redactor;
use patchbay_model::api::{ConfigProblem, ConfigSeverity, Rule, Settings};
use patchbay_model::{Error, without_value};
use patchbay_providers::Config;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Map, Value, json};
use toml_edit::{Document, Item};

use super::spelling::{lookalike_in, nearest, permission_meant, unknown_in};
use crate::extensions::check_definition;

const DEFINITIONS: [&str; 3] = ["mcp", "lsp", "tools"];
/// Past this many broken lines, it is not a configuration.
const MOST_SKIPPED: usize = 32;
/// Nor is it past this many unknown keys.
const MOST_UNKNOWN: usize = 100;
const NO_AGENTS: &str = "No agent can act until this is mended.";

#[derive(Default)]
pub struct Reading {
    pub settings: Settings,
    /// `None` if the text is not TOML.
    pub values: Option<Map<String, Value>>,
    pub problems: Vec<ConfigProblem>,
}

impl Reading {
    pub fn of(path: &Path, text: &str) -> Self {
        let mut reader = Reader::new(path, text);
        let (settings, values) = match Document::parse(text) {
            Ok(file) => {
                let settings = reader.settings(file.as_item());
                reader.unknown_keys(file.as_item());
                reader.rules(file.as_item());
                reader.models(file.as_item());
                reader.definitions(file.as_item());
                (settings, Some(json_of(file.as_item()).as_object().cloned().unwrap_or_default()))
            }
            Err(error) => {
                let line = text.lines().nth(line_at(text, error.span().unwrap_or_default().start));
                let cause = sentence(error.message()) + &hint_for(line.unwrap_or_default());
                reader.error(error.span(), format!("This is not TOML: {cause} {NO_AGENTS}"));
                (salvage(path, text), None)
            }
        };
        reader.problems.sort_by_key(|problem| problem.line);
        Self { settings, values, problems: reader.problems }
    }

    pub fn unreadable(path: &Path, error: &Error) -> Self {
        let mut reader = Reader::new(path, "");
        reader.error(None, format!("{} {NO_AGENTS}", sentence(&error.message)));
        Self { problems: reader.problems, ..Self::default() }
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.values.as_ref()?.get(key)
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

/// What the parser does not say of a line that is not TOML.
fn hint_for(line: &str) -> String {
    match lookalike_in(line) {
        Some(lookalike) => format!(" The line has {lookalike}."),
        None if line.contains('"') && line.contains('\\') => {
            r" Put text with backslashes in single quotes, as in 'C:\Users'.".into()
        }
        None if line.starts_with("```") => " Leave out the ``` lines around what was pasted.".into(),
        None => String::new(),
    }
}

/// The settings on the lines that are TOML.
fn salvage(path: &Path, text: &str) -> Settings {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for round in 0..MOST_SKIPPED {
        let text = lines.join("\n");
        let at = match Document::parse(&text) {
            Ok(file) => return Reader::new(path, &text).settings(file.as_item()),
            Err(error) => line_at(&text, error.span().unwrap_or_default().start),
        };
        // What is left open is noticed only further down.
        let Some(line) = lines.iter_mut().take(at + 1).rfind(|line| !line.trim().is_empty()) else { break };
        // The keys under a broken heading must not count for the table above it.
        *line = if line.trim_start().starts_with('[') { format!("[skipped-{round}]") } else { String::new() };
    }
    Settings::default()
}

fn json_of(item: &Item) -> Value {
    item.clone().into_value().ok().and_then(|it| Value::deserialize(it.into_deserializer()).ok()).unwrap_or_default()
}

fn entries(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
    item.as_table_like().into_iter().flat_map(|table| table.iter())
}

/// Where the last of `keys` that exists is written.
fn span_of<'a>(item: &Item, keys: impl IntoIterator<Item = &'a str>) -> Option<Range<usize>> {
    let spans = keys.into_iter().scan(item, |item, key| {
        let (key, inner) = item.as_table_like()?.get_key_value(key)?;
        *item = inner;
        Some(inner.span().or(key.span()))
    });
    spans.flatten().last()
}

/// A value is left out, since it may be a key in the wrong place.
fn sentence(cause: &str) -> String {
    format!("{}.", without_value(cause.trim_end_matches(['.', '\n'])))
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    defaults: Map<String, Value>,
    problems: Vec<ConfigProblem>,
}

impl<'a> Reader<'a> {
    fn new(path: &'a Path, text: &'a str) -> Self {
        let defaults = json!(Settings::default()).as_object().cloned().unwrap_or_default();
        Self { path, text, defaults, problems: Vec::new() }
    }

    fn report(&mut self, severity: ConfigSeverity, span: Option<Range<usize>>, message: String) {
        // A key may have been pasted where a name or a choice belongs, which the message quotes.
        let message = Redactor::default().redact(&message).into_owned();
        let line = span.map(|span| 1 + line_at(self.text, span.start));
        self.problems.push(ConfigProblem { file: self.path.to_string_lossy().into_owned(), line, severity, message });
    }

    fn error(&mut self, span: Option<Range<usize>>, message: String) {
        self.report(ConfigSeverity::Error, span, message);
    }

    fn known_keys(&self) -> impl Iterator<Item = &str> {
        self.defaults.keys().map(String::as_str).chain(Config::KEYS).chain(DEFINITIONS).chain(["rules"])
    }

    /// Adds what was probably meant to a parser's complaint.
    fn explain(&self, cause: &str) -> String {
        let Some((word, expected)) = unknown_in(cause) else { return sentence(cause) };
        let before = cause.split(", expected").next().unwrap_or(cause);
        match nearest(word, expected) {
            Some(meant) => format!("{before}. Did you mean `{meant}`?"),
            None if cause.contains("unknown field") && (word == "model" || self.defaults.contains_key(word)) => {
                format!("`{word}` belongs at the top of the file, above the first heading.")
            }
            None => sentence(cause),
        }
    }

    fn settings(&mut self, file: &Item) -> Settings {
        let mut good = Map::new();
        for (key, item) in entries(file) {
            let mut value = json_of(item);
            if let Some(shortcuts) = value.as_object_mut().filter(|_| key == "shortcuts") {
                shortcuts.retain(|action, keys| {
                    if !keys.is_string() {
                        let message =
                            format!("The shortcut of `{action}` must be text in quotes. Its default applies.");
                        self.error(span_of(item, [action.as_str()]), message);
                    }
                    keys.is_string()
                });
            }
            let Some(default) = self.defaults.get(key) else { continue };
            match self.setting_mistake(key, &value, default) {
                Some(cause) => self.error(span_of(file, [key]), format!("{cause} The default, {default}, applies.")),
                None => drop(good.insert(key.to_owned(), value)),
            }
        }
        serde_json::from_value(good.into()).unwrap_or_default()
    }

    fn setting_mistake(&self, key: &str, value: &Value, default: &Value) -> Option<String> {
        let complaint = match serde_json::from_value::<Settings>(json!({ key: value })) {
            Ok(settings) => {
                let message = settings.check().err()?.message;
                return Some(if message.contains(key) { message } else { format!("`{key}`: {message}") });
            }
            Err(complaint) => complaint.to_string(),
        };
        Some(match default {
            Value::Number(_) if value.is_u64() => format!("`{key}` is too large."),
            Value::Number(_) if value.is_i64() => format!("`{key}` cannot be negative."),
            Value::Number(_) => format!("`{key}` must be a whole number, without quotes."),
            Value::String(_) if !value.is_string() => format!("`{key}` must be text in quotes."),
            Value::Object(_) => format!("`{key}` must be a table, under the heading [{key}]."),
            _ => format!("`{key}`: {}", self.explain(&complaint)),
        })
    }

    fn unknown_keys(&mut self, file: &Item) {
        let unknown = entries(file).map(|(key, _)| key).filter(|key| self.known_keys().all(|known| known != *key));
        for key in Vec::from_iter(unknown.take(MOST_UNKNOWN)) {
            let message = match nearest(key, self.known_keys()) {
                Some(meant) => format!("`{key}` is not a setting, and is ignored. Did you mean `{meant}`?"),
                None => format!("`{key}` is not a setting, and is ignored."),
            };
            self.report(ConfigSeverity::Warning, span_of(file, [key]), message);
        }
        // An action's name may be anything, so nothing else would notice a setting that was added below the heading.
        for (key, _) in file.get("shortcuts").into_iter().flat_map(entries) {
            if key == "model" || self.defaults.contains_key(key) {
                let message = format!("`{key}` is ignored here. It belongs above the first heading.");
                self.report(ConfigSeverity::Warning, span_of(file, ["shortcuts", key]), message);
            }
        }
    }

    fn rules(&mut self, file: &Item) {
        let Some(rules) = file.get("rules") else { return };
        let earlier = self.problems.len();
        for item in (0..).map_while(|index: usize| rules.get(index)) {
            let Ok(written) = item.clone().into_value() else { continue };
            let (span, cause) = match Rule::deserialize(written.into_deserializer()) {
                Err(error) => (error.span(), self.explain(error.message())),
                Ok(rule) if patchbay_guard::check_rules(std::slice::from_ref(&rule)).is_ok() => {
                    self.slips_in(&rule, item, file);
                    continue;
                }
                Ok(_) => (None, "it needs a permission and a pattern; `*` matches all.".into()),
            };
            self.error(span.or(item.span()), format!("[[rules]]: {cause} {NO_AGENTS}"));
        }
        if let Some(error) = super::read_rules(self.text).err().filter(|_| self.problems.len() == earlier) {
            let is_list = rules.is_array() || rules.is_array_of_tables();
            let cause = if is_list { &error.message } else { "Each rule goes under a heading [[rules]]." };
            self.error(span_of(file, ["rules"]), format!("{cause} {NO_AGENTS}"));
        }
    }

    /// Such a rule is valid but matches nothing, so one that denies would protect nothing without a word.
    fn slips_in(&mut self, rule: &Rule, item: &Item, file: &Item) {
        let is_own_tool = file.get("tools").is_some_and(|tools| tools.get(&rule.permission).is_some());
        if let Some(meant) = permission_meant(&rule.permission).filter(|_| !is_own_tool) {
            let message = format!("[[rules]]: `{}` is not a permission. Did you mean `{meant}`?", rule.permission);
            self.report(ConfigSeverity::Warning, span_of(item, ["permission"]), message);
        }
        if let Some(lookalike) = lookalike_in(&rule.pattern) {
            let message = format!("[[rules]]: the pattern has {lookalike}, and matches only text that has the same.");
            self.report(ConfigSeverity::Warning, span_of(item, ["pattern"]), message);
        }
    }

    fn models(&mut self, file: &Item) {
        let Ok(config) = Config::parse(self.text) else { return };
        for flaw in &config.flaws {
            let place = if flaw.part == "model" { "`model`".into() } else { format!("[{}]", flaw.part) };
            let cause = self.explain(&flaw.cause);
            let message = if cause.starts_with(&place) { cause } else { format!("{place}: {cause}") };
            self.error(flaw.span.clone().or_else(|| span_of(file, flaw.part.splitn(2, '.'))), message);
        }
        let is_set = config.model.as_ref().is_some_and(|model| !model.trim().is_empty());
        if let Some(error) = config.choose(None).err().filter(|_| is_set && config.flaws.is_empty()) {
            self.report(ConfigSeverity::Warning, span_of(file, ["model"]), error.message);
        }
    }

    fn definitions(&mut self, file: &Item) {
        for (table, all) in entries(file).filter(|(key, _)| DEFINITIONS.contains(key)) {
            if !all.is_table_like() {
                self.error(span_of(file, [table]), format!("Each of `{table}` is a table, as in [{table}.NAME]."));
            }
            for (name, item) in entries(all) {
                let folder = self.path.parent().unwrap_or(self.path);
                let Err(Error { message, .. }) = check_definition(table, name, &json_of(item), folder) else {
                    continue;
                };
                let field = message.split('`').nth(1).unwrap_or_default().split(['.', '[']);
                let cause = message.find("unknown field").map_or(message.as_str(), |at| &message[at..]);
                let said = format!("[{table}.{name}]: {}", self.explain(cause));
                self.error(span_of(all, [name].into_iter().chain(field)), said);
            }
        }
    }
}
