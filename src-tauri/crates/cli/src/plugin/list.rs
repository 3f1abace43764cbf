//! `patchbay plugin list`: the plugins in the user's folder, and whether each can run.

use std::path::Path;

use patchbay_model::Result;
use patchbay_model::api::{Plugin, PluginState};
use patchbay_plugins::folder::{self, Script};
use patchbay_plugins::library::Library;
use patchbay_plugins::name::FileName;
use serde_json::json;

use super::{say, say_json, short_path};

pub fn print(library: &Library, json: bool) {
    let files = folder::discover(&library.folder).files;
    let scripts: Vec<_> = files.values().map(|file| Script::read(file)).collect();
    let plugins: Vec<_> = files.keys().zip(&scripts).map(|(path, it)| describe(library, path, it, &scripts)).collect();
    if json {
        return say_json(&json!(plugins).to_string());
    }
    if plugins.is_empty() {
        return say(&format!(
            "There are no plugins in {}. `patchbay plugin init` writes one.",
            library.folder.display()
        ));
    }
    let row = |plugin: &Plugin| {
        [
            short_path(library, Path::new(&plugin.path)),
            json!(plugin.state).as_str().unwrap_or_default().replace('_', " "),
            plugin.interval_ms.map_or("once".to_owned(), interval),
            plugin.language.clone(),
            [Some(&plugin.name), plugin.problem.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>().join(": "),
        ]
    };
    let heading = ["FILE", "STATE", "EVERY", "LANGUAGE", "NAME"].map(str::to_owned);
    let rows: Vec<_> = [heading].into_iter().chain(plugins.iter().map(row)).collect();
    let widths = [0, 1, 2, 3, 4].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in &rows {
        let padded = |(cell, width): (&String, usize)| format!("{cell:width$}  ", width = width.min(80));
        say(row.iter().zip(widths).map(padded).collect::<String>().replace('\n', " ").trim_end());
    }
}

fn interval(milliseconds: u64) -> String {
    let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "m"), (1000, "s")];
    let (size, unit) = units.into_iter().find(|(size, _)| milliseconds.is_multiple_of(*size)).unwrap_or((1, "ms"));
    format!("{}{unit}", milliseconds / size)
}

fn describe(library: &Library, path: &Path, script: &Result<Script>, all: &[Result<Script>]) -> Plugin {
    let summary = script.as_ref().map_err(Clone::clone).and_then(|it| library.service.values().summary(it));
    let script = script.as_ref().ok();
    let (state, problem) = match (&summary, script.and_then(|it| folder::shadowing(it, all.iter().flatten()))) {
        _ if script.is_some_and(Script::is_disabled) => (PluginState::Disabled, None),
        (_, Some(other)) => (PluginState::Shadowed, Some(format!("{} runs in its place.", other.name.enabled_name))),
        (Err(error), _) => (PluginState::Broken, Some(error.message.clone())),
        (Ok(summary), _) if summary.missing.is_empty() => (PluginState::Enabled, None),
        (Ok(summary), _) => {
            (PluginState::NeedsSettings, Some(format!("It needs settings: {}.", summary.missing.join(", "))))
        }
    };
    let manifest = script.and_then(|it| it.manifest.as_ref().ok());
    let about = manifest.map(|it| it.about.clone()).unwrap_or_default();
    let name =
        || FileName::parse(&path.file_name().unwrap_or_default().to_string_lossy(), script.and_then(|it| it.host));
    Plugin {
        path: path.to_string_lossy().into_owned(),
        name: about.title.clone().unwrap_or_else(|| name().name),
        is_users: true,
        state,
        problem,
        language: script.map_or("", |it| it.language.name()).to_owned(),
        interval_ms: script.and_then(Script::interval).and_then(|it| it.as_millis().try_into().ok()),
        about,
        has_settings: manifest.is_some_and(|it| it.inputs().next().is_some()),
        in_tray: summary.ok().is_none_or(|it| it.in_tray),
        nodes: Vec::new(),
    }
}
