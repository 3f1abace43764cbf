//! Changes what `config.toml` says about models, keeping its comments and its order.

use patchbay_model::api::{ProviderSettings, VoiceSettings};
use patchbay_model::{Error, Result};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use crate::config::{Mistake, check};

/// A provider, its models and each of those get a heading. What is deeper, such as a price, takes one line.
const HEADED_LEVELS: usize = 3;

pub fn set_provider(file: &mut DocumentMut, name: &str, settings: &ProviderSettings) -> Result<()> {
    check(name, settings).map_err(refusal)?;
    put(section(file, "providers")?, name, &table_of(settings)?, HEADED_LEVELS);
    Ok(())
}

pub fn remove_provider(file: &mut DocumentMut, name: &str) -> Result<()> {
    let removed = section(file, "providers")?.remove(name);
    keep_comments(file, removed.as_ref());
    let model = file.get("model").and_then(Item::as_str).and_then(|model| model.split_once('/'));
    if model.is_some_and(|(provider, _)| provider == name) {
        set_default_model(file, None);
    }
    Ok(())
}

pub fn set_default_model(file: &mut DocumentMut, model: Option<&str>) {
    match model {
        Some(model) => put(file.as_table_mut(), "model", &value(model), 0),
        None => remove_at_top(file, "model"),
    }
}

/// Removes a top-level key or table, but not the comments that may be about something else.
pub fn remove_at_top(file: &mut DocumentMut, name: &str) {
    let above = file.key(name).and_then(|key| key.leaf_decor().prefix()?.as_str()).unwrap_or_default();
    // The first key carries the comments at the top of the file.
    let above = format!("{above}{}", file.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default());
    let removed = file.remove(name);
    file.decor_mut().set_prefix(above);
    keep_comments(file, removed.as_ref());
}

pub fn set_catalogue_refresh(file: &mut DocumentMut, refresh: bool) -> Result<()> {
    put(section(file, "catalogue")?, "refresh", &value(refresh), 0);
    Ok(())
}

pub fn check_voice(settings: &VoiceSettings) -> Result<()> {
    crate::speech::check(settings).map_err(refusal)
}

pub fn set_voice(file: &mut DocumentMut, settings: &VoiceSettings) -> Result<()> {
    put(file.as_table_mut(), "voice", &table_of(settings)?, 1);
    Ok(())
}

pub fn remove_voice(file: &mut DocumentMut) {
    remove_at_top(file, "voice");
}

fn refusal((_, cause): Mistake) -> Error {
    Error::invalid(format!("Nothing was changed: {cause}."))
}

fn table_of(settings: &impl Serialize) -> Result<Item> {
    let unwritable = |error| Error::invalid(format!("The provider cannot be written as TOML: {error}."));
    Ok(Item::Table(toml_edit::ser::to_document(settings).map_err(unwritable)?.into_table()))
}

/// A comment that a blank line parts from a removed table's heading is about something else.
pub fn keep_comments(file: &mut DocumentMut, removed: Option<&Item>) {
    let above = removed.and_then(Item::as_table).and_then(|table| table.decor().prefix()?.as_str());
    if let Some((apart, _)) = above.and_then(|above| above.rsplit_once("\n\n")).filter(|it| it.0.contains('#')) {
        file.set_trailing(format!("{}{apart}\n", file.trailing().as_str().unwrap_or_default()));
    }
}

fn section<'a>(file: &'a mut DocumentMut, name: &str) -> Result<&'a mut dyn TableLike> {
    let table = file.entry(name).or_insert_with(|| heading(true)).as_table_like_mut();
    table.ok_or_else(|| Error::invalid(format!("`{name}` in config.toml must be a table.")))
}

pub fn heading(is_implicit: bool) -> Item {
    let mut table = Table::new();
    table.set_implicit(is_implicit);
    Item::Table(table)
}

/// Makes `parent[key]` say what `new` says, touching only what differs.
pub fn put(parent: &mut dyn TableLike, key: &str, new: &Item, headed_levels: usize) {
    let is_table = parent.get(key).map(Item::is_table_like);
    match new.as_table_like().filter(|_| is_table.unwrap_or(headed_levels > 0)) {
        Some(new) => {
            if is_table.is_none() {
                // Within an inline table this becomes one too.
                parent.insert(key, heading(!new.is_empty()));
            }
            let Some(old) = parent.get_mut(key).and_then(Item::as_table_like_mut) else { return };
            let gone = Vec::from_iter(old.iter().map(|(key, _)| key.to_owned()).filter(|key| !new.contains_key(key)));
            gone.iter().for_each(|key| drop(old.remove(key)));
            new.iter().for_each(|(key, item)| put(old, key, item, headed_levels.saturating_sub(1)));
        }
        None => match (parent.get_mut(key).and_then(Item::as_value_mut), new.as_value()) {
            (Some(old), Some(new)) if old.as_integer().is_some() && old.as_integer() == new.as_integer() => {}
            (Some(old), Some(new)) => {
                let decor = old.decor().clone();
                *old = new.clone();
                *old.decor_mut() = decor;
            }
            _ => drop(parent.insert(key, new.clone())),
        },
    }
}
