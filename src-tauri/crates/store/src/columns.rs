//! Stores the model's values under the same names that they have in the API.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

/// The text form of an id, a time or an enum without fields; `None` for a missing one.
pub fn text(value: impl Serialize) -> Option<String> {
    match serde_json::to_value(value) {
        Ok(Value::String(text)) => Some(text),
        _ => None,
    }
}

/// Reads back what `text` wrote.
pub fn parsed<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    let text: Option<String> = row.try_get(column)?;
    serde_json::from_value(text.into()).map_err(|error| undecodable(column, error))
}

/// Reads a column of JSON, in which NULL stands for `null`.
pub fn from_json<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    let json: Option<&str> = row.try_get(column)?;
    serde_json::from_str(json.unwrap_or("null")).map_err(|error| undecodable(column, error))
}

fn undecodable(column: &str, error: serde_json::Error) -> sqlx::Error {
    sqlx::Error::ColumnDecode { index: column.to_owned(), source: error.into() }
}
