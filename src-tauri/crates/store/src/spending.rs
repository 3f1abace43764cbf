//! What agents have used of their models, and their caps.

use patchbay_model::api::Spending;
use patchbay_model::{NodeId, Result};
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use crate::Store;
use crate::columns::from_json;

impl Store {
    /// Only those that have used something or have a cap.
    pub async fn spending(&self) -> Result<Vec<Spending>> {
        let all = query("SELECT * FROM spending ORDER BY node").try_map(|row: SqliteRow| {
            let node: &str = row.try_get("node")?;
            let node = (!node.is_empty()).then(|| NodeId::from(node));
            Ok(Spending { node, usage: from_json(&row, "usage")?, cap: from_json(&row, "cap")? })
        });
        self.attempt("load the usage", all.fetch_all(&self.pool)).await
    }

    pub async fn save_spending(&self, all: &[Spending]) -> Result<()> {
        let save = query(
            "REPLACE INTO spending
             SELECT coalesce(value ->> 'node', ''), value -> 'usage', value -> 'cap' FROM json_each(?)",
        );
        self.attempt("save the usage", save.bind(json!(all).to_string()).execute(&self.pool)).await.map(drop)
    }
}
