//! `patchbay plugin list`: the plugins in the user's folder, and whether each can run.

use std::path::Path;

use patchbay_engine::Home;
use patchbay_model::api::Plugin;
use patchbay_plugins::library::Library;
use serde_json::json;

use super::{say, say_json, short_path};

pub fn print(home: &Home, library: &Library, json: bool) {
    let plugins = home.plugins(library.service.values());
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
