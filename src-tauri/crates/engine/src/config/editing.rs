//! Sets one key or table of `config.toml`, touching only what differs.

use std::collections::BTreeMap;

use patchbay_model::{Error, Result};
use patchbay_providers::editing::{heading, keep_comments, put, remove_at_top};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

/// Null removes it.
pub fn set(file: &mut DocumentMut, keys: &[String], value: &Value) -> Result<()> {
    let (key, parents) = keys.split_last().ok_or_else(|| Error::invalid("`keys` must name at least one key."))?;
    if parents.is_empty() && value.is_null() {
        remove_at_top(file, key);
        return Ok(());
    }
    let mut table: &mut dyn TableLike = file.as_table_mut();
    for name in parents {
        let inner = table.entry(name).or_insert_with(|| heading(true)).as_table_like_mut();
        table = inner.ok_or_else(|| Error::invalid(format!("`{name}` in config.toml must be a table.")))?;
    }
    match value {
        Value::Null => {
            let removed = table.remove(key);
            keep_comments(file, removed.as_ref());
        }
        Value::Array(rows) if parents.is_empty() && rows.iter().all(Value::is_object) => put_rows(file, key, rows)?,
        _ => put(table, key, &item_of(value)?, usize::from(keys.len() <= 2)),
    }
    Ok(())
}

fn item_of(value: &Value) -> Result<Item> {
    let unwritable = |error| Error::invalid(format!("The value cannot be written as TOML: {error}."));
    let document = toml_edit::ser::to_document(&BTreeMap::from([("it", value)])).map_err(unwritable)?;
    Ok(document.into_table().remove("it").unwrap_or_default())
}

/// For `[[rules]]`. A row keeps its comments when it is moved or changed.
fn put_rows(file: &mut DocumentMut, key: &str, rows: &[Value]) -> Result<()> {
    let old = file.get(key).and_then(Item::as_array_of_tables).cloned().unwrap_or_default();
    if old.is_empty() {
        remove_at_top(file, key);
    }
    let mut old: Vec<Table> = old.into_iter().collect();
    let mut places = old.iter().map(Table::position).collect::<Vec<_>>().into_iter();
    let says = |table: &Table, row: &Value| {
        let written = toml_edit::Value::from(table.clone().into_inline_table());
        Value::deserialize(written.into_deserializer()).is_ok_and(|it| it == *row)
    };
    let same: Vec<_> = rows.iter().map(|row| Some(old.remove(old.iter().position(|it| says(it, row))?))).collect();
    let (mut spare, mut tables) = (old.into_iter(), ArrayOfTables::new());
    for (row, same) in rows.iter().zip(same) {
        let mut holder = Table::from_iter([(key, Item::Table(same.or_else(|| spare.next()).unwrap_or_default()))]);
        put(&mut holder, key, &item_of(row)?, 1);
        let mut table = holder.remove(key).and_then(|it| it.into_table().ok()).unwrap_or_default();
        table.set_position(places.next().flatten());
        tables.push(table);
    }
    spare.for_each(|gone| keep_comments(file, Some(&Item::Table(gone))));
    file.insert(key, Item::ArrayOfTables(tables));
    Ok(())
}
