//! The declarative form: a source of data, and templates for the title and the menu. It prints Crossbar's JSON.

mod template;

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use patchbay_system::{self as system, web};
use serde::Deserialize;
use serde_json::{Value, json};

use self::template::{Script, Values};
use super::{Fault, Request, refusal};
use crate::language::BOM;

/// Shorter than a run's, so that the failure names the server.
const HTTP_TIMEOUT: Duration = Duration::from_secs(25);
const NOT_PLAIN: &str = "A value in the command has a space or a character that cmd would read as code.";

#[derive(Deserialize)]
struct Plugin {
    name: Option<String>,
    interval: Option<String>,
    requires: Option<Requires>,
    source: Option<Source>,
    output: Option<Output>,
    menu: Option<Vec<Entry>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`requires` must be a name or a list of names")]
enum Requires {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    #[serde(rename = "type")]
    kind: Kind,
    url: Option<String>,
    method: Option<String>,
    headers: BTreeMap<String, String>,
    command: Option<String>,
    data: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Static,
    Http,
    Exec,
    System,
}

#[derive(Default, Deserialize)]
struct Output {
    text: Option<String>,
    icon: Option<String>,
    color: Option<String>,
    tooltip: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an entry of `menu` must be `separator` or have a `title`")]
enum Entry {
    Word(String),
    Item { title: Value, action: Option<String> },
    Separator { separator: bool },
}

fn parse(source: &[u8]) -> Result<Plugin, String> {
    let text = String::from_utf8_lossy(source.strip_prefix(BOM).unwrap_or(source));
    // Further lines draw the place.
    serde_saphyr::from_str(&text).map_err(|error| error.to_string().lines().next().unwrap_or_default().to_owned())
}

pub(crate) fn interval(source: &[u8]) -> Option<Duration> {
    let text = parse(source).ok()?.interval?;
    let (number, unit) = text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let units = [("ms", 0.001), ("", 1.0), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    let seconds = number.trim().parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1;
    (seconds > 0.0).then(|| Duration::from_secs_f64(seconds.clamp(1.0, 365.0 * 86_400.0)))
}

pub(super) fn run(request: &Request) -> Result<(), Fault> {
    let plugin = parse(&request.source).map_err(|why| Fault::NotStarted(format!("Its YAML cannot be read: {why}")))?;
    let required = match plugin.requires {
        Some(Requires::One(name)) => vec![name],
        Some(Requires::Many(names)) => names,
        None => Vec::new(),
    };
    let is_there = |name: &str| request.variable(name).is_some_and(|it| !it.is_empty()) || which::which(name).is_ok();
    if let Some(missing) = required.iter().find(|name| !is_there(name)) {
        let message = format!("It requires `{missing}`, which is no setting, variable or program on PATH.");
        return Err(Fault::NotStarted(message));
    }
    let mut values = Values { request, responses: Vec::new() };
    values.responses = fetch(plugin.source.unwrap_or_default(), &values)?;

    let output = plugin.output.unwrap_or_default();
    let filled = |template: Option<String>| template.map(|it| values.text(&it));
    let menu = plugin.menu.into_iter().flatten().map(|it| entry(it, &values)).collect::<Result<Vec<_>, _>>()?;
    let printed = json!({
        "text": filled(output.text).or(plugin.name).unwrap_or_default(),
        "icon": filled(output.icon),
        "color": filled(output.color),
        "tray_tooltip": filled(output.tooltip),
        "menu": menu,
    });
    writeln!(std::io::stdout(), "{printed}").map_err(|error| Fault::Failed(error.to_string()))
}

/// The shapes that `response` may have, in the order in which a path is tried on them.
fn fetch(source: Source, values: &Values) -> Result<Vec<Value>, Fault> {
    let needed = |key, value: Option<String>| value.ok_or(Fault::NotStarted(format!("Its `source` needs a `{key}`.")));
    match source.kind {
        Kind::Static => Ok(vec![source.data]),
        Kind::Http => {
            let usual = web::Request::new(values.address(&needed("url", source.url)?));
            let request = web::Request {
                method: source.method.unwrap_or(usual.method),
                headers: source.headers.into_iter().map(|(name, value)| (name, values.text(&value))).collect(),
                timeout: HTTP_TIMEOUT,
                ..usual
            };
            let response = request.send().map_err(|error| Fault::Failed(error.message))?;
            // Later versions of Crossbar put the body under `data`.
            refusal(&response)
                .map_or_else(|| Ok(vec![response.data(), response.to_json()]), |why| Err(Fault::Failed(why)))
        }
        Kind::Exec => output_of(&needed("command", source.command)?, values).map(|it| vec![json!({ "output": it })]),
        Kind::System => fact(&needed("command", source.command)?).map(|fact| vec![fact]),
    }
}

fn output_of(template: &str, values: &Values) -> Result<String, Fault> {
    let mut command = if cfg!(windows) {
        system::shell(&values.plain_line(template).ok_or(Fault::NotStarted(NOT_PLAIN.into()))?)
    } else {
        let Script { line, args } = values.script(template);
        let mut command = system::shell(&line);
        command.arg("sh").args(args);
        command
    };
    let done = system::execute(&mut command).map_err(|error| Fault::Failed(error.message))?;
    if !done.success {
        eprintln!("{}", done.stderr);
        return Err(Fault::Failed(format!("Its command exited with code {}.", done.exit_code)));
    }
    Ok(done.stdout.trim().into())
}

fn fact(name: &str) -> Result<Value, Fault> {
    Ok(match name {
        "cpu" => {
            let percent = system::cpu();
            json!({ "value": percent, "percent": percent })
        }
        "memory" => {
            let memory = system::memory();
            let mut fact = json!(memory);
            fact["free"] = (((memory.total - memory.used) * 10.0).round() / 10.0).into();
            fact
        }
        "battery" => json!(system::battery()),
        "time" => json!({ "value": system::time(None) }),
        "date" => json!({ "value": system::date(None) }),
        "uptime" => json!({ "value": system::uptime().text }),
        "network" => json!(system::network()),
        other => {
            let known = "cpu, memory, battery, time, date, uptime or network";
            return Err(Fault::NotStarted(format!("There is no system source `{other}`. Use {known}.")));
        }
    })
}

fn entry(entry: Entry, values: &Values) -> Result<Value, Fault> {
    let (title, action) = match entry {
        Entry::Word(word) if word != "separator" => (word, None),
        Entry::Word(_) => return Ok(json!({ "separator": true })),
        Entry::Separator { separator } => return Ok(json!({ "separator": separator })),
        Entry::Item { title: Value::String(title), action } => (title, action),
        Entry::Item { title, action } => (title.to_string(), action),
    };
    let mut item = json!({ "text": values.text(&title) });
    let Some(action) = action else { return Ok(item) };
    // The kind is read before anything is filled in, so a response cannot choose it.
    let (kind, template) = action.split_once(':').unwrap_or((&action, ""));
    match (kind.trim(), template.trim()) {
        ("refresh", "") => item["refresh"] = true.into(),
        ("url", template) => item["href"] = values.address(template).into(),
        ("exec", template) => {
            let Some(words) = command(template, values) else {
                item["tooltip"] = NOT_PLAIN.into();
                return Ok(item);
            };
            for (place, word) in words.into_iter().enumerate() {
                item[if place == 0 { "shell".into() } else { format!("param{place}") }] = word.into();
            }
            item["terminal"] = false.into();
        }
        _ => return Err(Fault::NotStarted(format!("The action `{action}` is not `url:…`, `exec:…` or `refresh`."))),
    }
    Ok(item)
}

fn command(template: &str, values: &Values) -> Option<Vec<String>> {
    if cfg!(windows) {
        return values.plain_line(template).map(|line| vec![line]);
    }
    let Script { line, args } = values.script(template);
    Some(["/bin/sh".into(), "-c".into(), line, "sh".into()].into_iter().chain(args).collect())
}
