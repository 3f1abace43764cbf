//! What agents attached to Specifications.

use patchbay_model::api::SpecOutput;
use patchbay_model::{NodeId, Result};
use sqlx::{Row, query};

use crate::columns::{parsed, text};
use crate::{Store, attempt};

impl Store {
    pub async fn spec_outputs(&self, node: &NodeId) -> Result<Vec<SpecOutput>> {
        let outputs = query("SELECT * FROM spec_outputs WHERE node = ? ORDER BY position").bind(node.as_str());
        let outputs = outputs.try_map(|row| {
            Ok(SpecOutput { actor: parsed(&row, "actor")?, text: row.try_get("text")?, at: parsed(&row, "at")? })
        });
        attempt("load the Specification's outputs", outputs.fetch_all(&self.pool)).await
    }

    pub async fn add_spec_output(&self, node: &NodeId, output: &SpecOutput) -> Result<()> {
        let add = query("INSERT INTO spec_outputs (node, actor, text, at) VALUES (?, ?, ?, ?)")
            .bind(node.as_str())
            .bind(text(&output.actor))
            .bind(&output.text)
            .bind(text(output.at));
        attempt("save the output", add.execute(&self.pool)).await.map(drop)
    }
}
