//! The `<xbar.NAME>` and `<bitbar.NAME>` tags in a plugin's comments.

use std::sync::LazyLock;

use patchbay_model::api::{FieldChoice, FieldKind, PluginAbout, PluginField};
use regex::Regex;

/// Each tag's name and content. A tag that goes over several lines loses their comment marks.
fn tags(source: &str) -> impl Iterator<Item = (String, String)> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)<(?i-u:xbar|bitbar)\.([A-Za-z.]+)>(.*?)</(?i-u:xbar|bitbar)\.").expect("the pattern is valid")
    });
    TAG.captures_iter(source).map(|found| {
        let mut lines = found[2].split(['\r', '\n']).map(str::trim);
        let first = lines.next();
        let others = lines.map(|line| line.trim_start_matches(['#', '/', '*', '-', ';']).trim_start());
        let lines: Vec<&str> = first.into_iter().chain(others).filter(|line| !line.is_empty()).collect();
        (found[1].to_ascii_lowercase(), lines.join(" "))
    })
}

pub(super) fn about(source: &str) -> PluginAbout {
    let mut about = PluginAbout::default();
    for (name, content) in tags(source).filter(|(_, content)| !content.is_empty()) {
        let place = match name.as_str() {
            "title" => &mut about.title,
            "version" => &mut about.version,
            "author" => &mut about.author,
            "author.github" => &mut about.github,
            "desc" => &mut about.description,
            "image" => &mut about.image,
            "abouturl" => &mut about.url,
            "dependencies" => {
                about.dependencies = list(&content).map(str::to_owned).collect();
                continue;
            }
            _ => continue,
        };
        place.get_or_insert(content);
    }
    about
}

pub(super) fn variables(source: &str) -> impl Iterator<Item = PluginField> {
    tags(source).filter(|(name, _)| name == "var").filter_map(|(_, content)| variable(&content))
}

/// Reads `TYPE(NAME=default): description [a, b]`.
fn variable(content: &str) -> Option<PluginField> {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?x) ^([A-Za-z]+) \s* \( \s* ([A-Za-z_][A-Za-z0-9_]*) \s*
               (?: = \s* (?: "(.*?)" | '(.*?)' | (.*?) ) \s* )?
               \) \s* (?: : \s* (.*) )? $"#,
        )
        .expect("the pattern is valid")
    });
    let found = VARIABLE.captures(content)?;
    let mut default = (3..=5).find_map(|group| found.get(group)).map(|it| it.as_str().to_owned());
    let mut description = found.get(6).map_or("", |it| it.as_str());
    let mut choices = Vec::new();
    let kind = match found[1].to_ascii_lowercase().as_str() {
        "number" => FieldKind::Number,
        "boolean" => {
            default = default.map(|it| it.to_ascii_lowercase());
            FieldKind::Checkbox
        }
        "select" => match description.trim_end_matches('.').strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
            Some((before, listed)) => {
                description = before.trim_end();
                choices.extend(list(listed).map(|it| FieldChoice { value: it.to_owned(), label: it.to_owned() }));
                FieldKind::Select
            }
            None => FieldKind::Text,
        },
        _ if names_secret(&found[2]) => FieldKind::Password,
        _ => FieldKind::Text,
    };
    Some(PluginField {
        key: found[2].to_owned(),
        label: label(&found[2]),
        kind,
        width: 100,
        choices,
        default,
        description: (!description.is_empty()).then(|| description.to_owned()),
        ..PluginField::default()
    })
}

/// xbar has no type for a password. Only the name's end counts, since `TOKEN_FILE` and `MAX_TOKENS` hold none.
fn names_secret(name: &str) -> bool {
    const ENDINGS: [&str; 8] =
        ["TOKEN", "PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "APIKEY", "SECRETKEY", "ACCESSKEY"];
    let name = name.to_ascii_uppercase().replace('_', "");
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit());
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(|item| item.trim().trim_matches(['"', '\''])).filter(|item| !item.is_empty())
}

/// `VAR_CITY_NAME` is "City name".
fn label(name: &str) -> String {
    let mut words = name.strip_prefix("VAR_").unwrap_or(name).replace('_', " ").trim().to_ascii_lowercase();
    match words.get_mut(..1) {
        Some(first) => first.make_ascii_uppercase(),
        None => words = name.to_owned(),
    }
    words
}
