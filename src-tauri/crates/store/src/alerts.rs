//! The earlier contents of guarded files, kept until the human has restored them or accepted the change.

use patchbay_model::{NodeId, Result};
use serde_json::json;
use sqlx::{Row, query};

use crate::Store;
use crate::columns::{from_json, parsed};

pub struct SavedAlert {
    pub node: NodeId,
    pub path: String,
    pub agents: Vec<NodeId>,
    /// `None` if the file did not exist.
    pub original: Option<Vec<u8>>,
}

impl Store {
    pub async fn alerts(&self) -> Result<Vec<SavedAlert>> {
        let all = query("SELECT * FROM alerts").try_map(|row| {
            Ok(SavedAlert {
                node: parsed(&row, "node")?,
                path: row.try_get("path")?,
                agents: from_json(&row, "agents")?,
                original: row.try_get("original")?,
            })
        });
        self.attempt("load the alerts", all.fetch_all(&self.pool)).await
    }

    pub async fn save_alert(&self, SavedAlert { node, path, agents, original }: SavedAlert) -> Result<()> {
        let save = query("REPLACE INTO alerts VALUES (?, ?, ?, ?)").bind(node.as_str()).bind(path);
        self.attempt("save the alert", save.bind(json!(agents).to_string()).bind(original).execute(&self.pool))
            .await
            .map(drop)
    }

    pub async fn remove_alert(&self, node: &NodeId) -> Result<()> {
        let remove = query("DELETE FROM alerts WHERE node = ?").bind(node.as_str());
        self.attempt("remove the alert", remove.execute(&self.pool)).await.map(drop)
    }
}
