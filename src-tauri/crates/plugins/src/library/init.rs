//! Writes a small working plugin to start from.

use std::path::{Path, PathBuf};

use patchbay_model::{Code, Error, Result};

use super::files::NewFile;
use crate::folder::locate;

pub struct Template {
    /// The first is the usual one.
    pub names: &'static [&'static str],
    extension: &'static str,
    comment: &'static str,
    text: &'static str,
    /// What goes between a command's arguments, and how the setting `URL` is read, where `crossbar` is called.
    call: (&'static str, &'static str),
}

/// What a new plugin shows.
pub struct Kind {
    pub name: &'static str,
    interval: &'static str,
    description: &'static str,
    /// `crossbar`'s.
    command: &'static str,
    lua: &'static str,
    unit: &'static str,
    /// The keys of `source`, and the title's template.
    yaml: (&'static str, &'static str),
}

macro_rules! template {
    ($names:expr, $extension:literal, $comment:literal, $call:expr) => {
        Template {
            names: &$names,
            extension: $extension,
            comment: $comment,
            text: include_str!(concat!("../../templates/", $extension, ".txt")),
            call: $call,
        }
    };
}

pub const TEMPLATES: &[Template] = &[
    template!(["lua"], "lua", "--", ("", "")),
    template!(["shell", "bash", "sh"], "sh", "#", (" ", "\"$URL\"")),
    template!(["python", "py"], "py", "#", (", ", "os.environ[\"URL\"]")),
    template!(["node", "js", "javascript"], "js", "//", (", ", "process.env.URL")),
    template!(["dart"], "dart", "//", (", ", "Platform.environment[\"URL\"]!")),
    template!(["go"], "go", "//", (", ", "os.Getenv(\"URL\")")),
    template!(["rust", "rs"], "rs", "//", (", ", "&std::env::var(\"URL\")?")),
    template!(["yaml", "yml"], "yaml", "#", ("", "")),
];

const URL_SETTING: &str = "<xbar.var>string(URL=\"http://localhost:8080/health\"): The address to ask.</xbar.var>";

pub const KINDS: &[Kind] = &[
    Kind {
        name: "custom",
        interval: "1m",
        description: "Today's date, until you give it something else to show.",
        command: "date",
        lua: "crossbar.date(\"yyyy-MM-dd\")",
        unit: "",
        yaml: ("type: system\n  command: date", "${response.value}"),
    },
    Kind {
        name: "clock",
        interval: "10s",
        description: "The time of day.",
        command: "time",
        lua: "crossbar.time(\"HH:mm\")",
        unit: "",
        yaml: ("type: system\n  command: time", "${response.value}"),
    },
    Kind {
        name: "monitor",
        interval: "10s",
        description: "How busy the processors are.",
        command: "cpu",
        lua: "crossbar.cpu()",
        unit: "%",
        yaml: ("type: system\n  command: cpu", "${response.percent}"),
    },
    Kind {
        name: "status",
        interval: "30s",
        description: "How long this machine has been up.",
        command: "uptime",
        lua: "crossbar.uptime()",
        unit: "",
        yaml: ("type: system\n  command: uptime", "${response.value}"),
    },
    Kind {
        name: "api",
        interval: "5m",
        description: "What a server answers.",
        command: "web",
        lua: "crossbar.web(crossbar.configGet(\"URL\"), { raw = true })\nif type(value) == \"table\" then\n  error(value.message, 0)\nend",
        unit: "",
        yaml: ("type: http\n  url: ${URL}", "${response}"),
    },
];

/// Writes it into `folder`, and gives its path. Blocks.
pub fn write(folder: &Path, language: &str, kind: &str, name: &str) -> Result<PathBuf> {
    let template = TEMPLATES.iter().find(|template| template.names.contains(&language));
    let template = template.ok_or_else(|| Error::invalid(format!("There is no template for {language}.")))?;
    let kind =
        KINDS.iter().find(|it| it.name == kind).ok_or_else(|| Error::invalid(format!("There is no type {kind}.")))?;
    // It goes into a file's name and into a string in any of the languages.
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) {
        return Err(Error::invalid("A name starts with a letter or digit, and has only those, spaces, - and _."));
    }
    let path = folder.join(format!("{name}.{}.{}", kind.interval, template.extension));
    if let Some(present) = locate(&path) {
        return Err(Error::new(
            Code::Conflict,
            format!("{} is already there. Choose another name.", present.display()),
        ));
    }

    let is_api = kind.command == "web";
    let tags = [format!("<xbar.title>{name}</xbar.title>"), format!("<xbar.desc>{}</xbar.desc>", kind.description)];
    let tags = tags.iter().map(String::as_str).chain(is_api.then_some(URL_SETTING));
    let tags: Vec<_> = tags.map(|tag| format!("{} {tag}", template.comment)).collect();
    let (between, url) = template.call;
    let arguments = format!("\"{}\"{}", kind.command, if is_api { [between, url].concat() } else { String::new() });
    let join = if template.extension == "lua" { ".." } else { "+" };
    let blanks = [
        ("@TAGS@", &*tags.join("\n")),
        ("@NAME@", name),
        ("@ARGUMENTS@", &arguments),
        ("@LUA@", kind.lua),
        ("@SOURCE@", kind.yaml.0),
        ("@VALUE@", kind.yaml.1),
        ("@UNIT@", kind.unit),
        ("@AND_UNIT@", &if kind.unit.is_empty() { String::new() } else { format!(" {join} {:?}", kind.unit) }),
    ];
    let text = blanks.iter().fold(template.text.to_owned(), |text, (blank, filling)| text.replace(blank, filling));
    let mode = if matches!(template.extension, "lua" | "yaml") { 0o644 } else { 0o755 };
    NewFile { path: path.clone(), content: text.into(), mode }.write().map(|()| path)
}
