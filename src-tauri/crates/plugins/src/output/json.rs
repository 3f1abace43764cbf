//! Crossbar's JSON output. An item may also have any of the text format's parameters.

use patchbay_model::api::{PluginEntry, PluginHost, PluginItem, PluginOutput};
use patchbay_model::{Error, Result};
use serde_json::{Map, Value};

use super::parameters::Parameters;
use super::{Budget, SEPARATOR, item};

/// A title such as `{3}` is not, though it is in braces.
pub(super) fn is_meant(printed: &str) -> bool {
    let inside = printed.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '\'']))
}

pub(super) fn parse(printed: &str) -> Result<PluginOutput> {
    let root: Map<String, Value> = serde_json::from_str(printed.trim())
        .map_err(|cause| Error::invalid(format!("The output is not valid JSON: {cause}.")))?;
    let mut title = item_of(&root)?;
    title.tooltip = root.get("tray_tooltip").and_then(scalar).or(title.tooltip);
    let titles = if title == PluginItem::default() { Vec::new() } else { vec![title] };
    Ok(PluginOutput { titles, menu: menu_of(&root, "menu", 0, &mut Budget::default())? })
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn item_of(object: &Map<String, Value>) -> Result<PluginItem> {
    let parameters: Parameters = object.iter().filter_map(|(key, value)| Some((key, scalar(value)?))).collect();
    let text = object.get("text").and_then(scalar).unwrap_or_default();
    let icon = parameters.text("icon").map(|icon| icon.replace(char::is_control, ""));
    Ok(PluginItem { icon, ..item::build(&text, &parameters, Some(PluginHost::Crossbar))? })
}

fn menu_of(parent: &Map<String, Value>, key: &str, depth: usize, budget: &mut Budget) -> Result<Vec<PluginEntry>> {
    let entries = match parent.get(key) {
        Some(Value::Array(entries)) => entries,
        None | Some(Value::Null) => return Ok(Vec::new()),
        // Lua cannot tell an empty list from an empty object.
        Some(Value::Object(object)) if object.is_empty() => return Ok(Vec::new()),
        Some(_) => return Err(Error::invalid(format!("The output's \"{key}\" is not a list."))),
    };
    let mut menu = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.is_null()) {
        budget.spend(depth)?;
        let Value::Object(object) = entry else {
            return Err(Error::invalid(format!("An entry of the output's \"{key}\" is not an object.")));
        };
        menu.push(if object.get("separator") == Some(&Value::Bool(true)) {
            SEPARATOR
        } else {
            let submenu = menu_of(object, "submenu", depth + 1, budget)?;
            PluginEntry::Item(Box::new(PluginItem { submenu, ..item_of(object)? }))
        });
    }
    Ok(menu)
}
