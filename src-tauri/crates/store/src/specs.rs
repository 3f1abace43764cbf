//! What is known of Specifications beyond their text: evidence, agents' changes, and outputs.

use patchbay_model::api::{Claim, CriterionChange, Evidence, SpecOutput};
use patchbay_model::{NodeId, Result};
use serde_json::json;
use sqlx::{Row, query};

use crate::Store;
use crate::columns::{from_json, parsed, text};

/// Older results are kept so that reverting a change brings its result back.
const RESULTS_PER_CRITERION: u32 = 20;
const RESULTS_PER_SPEC: u32 = 20_000;

#[derive(Clone, Default, PartialEq)]
pub struct SavedSpec {
    pub id: Option<String>,
    pub claims: Vec<Claim>,
    pub changes: Vec<CriterionChange>,
    pub previewed: Vec<String>,
}

impl Store {
    pub async fn spec(&self, path: &str) -> Result<SavedSpec> {
        let found = query("SELECT * FROM specs WHERE path = ?").bind(path).try_map(|row| {
            Ok(SavedSpec {
                id: row.try_get("id")?,
                claims: from_json(&row, "claims")?,
                changes: from_json(&row, "changes")?,
                previewed: from_json(&row, "previewed")?,
            })
        });
        Ok(self.attempt("load the Specification's record", found.fetch_optional(&self.pool)).await?.unwrap_or_default())
    }

    pub async fn save_spec(&self, path: &str, SavedSpec { id, claims, changes, previewed }: &SavedSpec) -> Result<()> {
        let save = (query("REPLACE INTO specs VALUES (?, ?, ?, ?, ?)").bind(path).bind(id))
            .bind(json!(claims).to_string())
            .bind(json!(changes).to_string())
            .bind(json!(previewed).to_string());
        self.attempt("save the Specification's record", save.execute(&self.pool)).await.map(drop)
    }

    pub async fn move_spec(&self, from: &str, to: &str) -> Result<()> {
        self.attempt("move the Specification's record", async {
            let mut transaction = self.pool.begin().await?;
            for statement in [
                "UPDATE OR REPLACE specs SET path = ?2 WHERE path = ?1",
                "UPDATE spec_evidence SET spec = ?2 WHERE spec = ?1",
            ] {
                query(statement).bind(from).bind(to).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// Newest first.
    pub async fn evidence(&self, path: &str) -> Result<Vec<(Claim, Evidence)>> {
        let all =
            query("SELECT * FROM spec_evidence WHERE spec = ? ORDER BY position DESC").bind(path).try_map(|row| {
                Ok((Claim { text: row.try_get("text")?, check: row.try_get("command")? }, from_json(&row, "evidence")?))
            });
        self.attempt("load the evidence", all.fetch_all(&self.pool)).await
    }

    pub async fn add_evidence(&self, path: &str, claim: &Claim, evidence: &Evidence) -> Result<()> {
        self.attempt("save the evidence", async {
            let mut transaction = self.pool.begin().await?;
            let about = |statement| query(statement).bind(path).bind(&claim.text).bind(&claim.check);
            let add = about("INSERT INTO spec_evidence (spec, text, command, evidence) VALUES (?, ?, ?, ?)");
            add.bind(json!(evidence).to_string()).execute(&mut *transaction).await?;
            let prune = about(
                "DELETE FROM spec_evidence WHERE position IN (
                     SELECT position FROM spec_evidence WHERE spec = ?1 AND text = ?2 AND command IS ?3
                     ORDER BY position DESC LIMIT -1 OFFSET ?4)
                 OR position IN (
                     SELECT position FROM spec_evidence WHERE spec = ?1 ORDER BY position DESC LIMIT -1 OFFSET ?5)",
            );
            prune.bind(RESULTS_PER_CRITERION).bind(RESULTS_PER_SPEC).execute(&mut *transaction).await?;
            transaction.commit().await
        })
        .await
    }

    pub async fn remove_attestations(&self, path: &str, text: &str) -> Result<()> {
        let remove = query("DELETE FROM spec_evidence WHERE spec = ? AND text = ? AND command IS NULL");
        self.attempt("remove the attestation", remove.bind(path).bind(text).execute(&self.pool)).await.map(drop)
    }

    /// `None` until the human has chosen them.
    pub async fn spec_roots(&self) -> Result<Option<Vec<String>>> {
        let roots = query("SELECT roots FROM spec_roots").try_map(|row| from_json(&row, "roots"));
        self.attempt("load the Specifications' folders", roots.fetch_optional(&self.pool)).await
    }

    pub async fn set_spec_roots(&self, roots: &[String]) -> Result<()> {
        let save = query("REPLACE INTO spec_roots VALUES (1, ?)").bind(json!(roots).to_string());
        self.attempt("save the Specifications' folders", save.execute(&self.pool)).await.map(drop)
    }

    pub async fn spec_outputs(&self, node: &NodeId) -> Result<Vec<SpecOutput>> {
        let outputs = query("SELECT * FROM spec_outputs WHERE node = ? ORDER BY position").bind(node.as_str());
        let outputs = outputs.try_map(|row| {
            Ok(SpecOutput {
                id: row.try_get("position")?,
                actor: parsed(&row, "actor")?,
                kind: parsed(&row, "kind")?,
                text: row.try_get("text")?,
                detail: row.try_get("detail")?,
                at: parsed(&row, "at")?,
            })
        });
        self.attempt("load the Specification's outputs", outputs.fetch_all(&self.pool)).await
    }

    /// The database gives it its id.
    pub async fn add_spec_output(&self, node: &NodeId, output: &SpecOutput) -> Result<()> {
        let add = query("INSERT INTO spec_outputs (node, actor, kind, text, detail, at) VALUES (?, ?, ?, ?, ?, ?)")
            .bind(node.as_str())
            .bind(text(&output.actor))
            .bind(text(output.kind))
            .bind(&output.text)
            .bind(&output.detail)
            .bind(text(output.at));
        self.attempt("save the output", add.execute(&self.pool)).await.map(drop)
    }

    /// False if it has no such output.
    pub async fn remove_spec_output(&self, node: &NodeId, id: u32) -> Result<bool> {
        let remove = query("DELETE FROM spec_outputs WHERE node = ? AND position = ?").bind(node.as_str()).bind(id);
        Ok(self.attempt("remove the output", remove.execute(&self.pool)).await?.rows_affected() > 0)
    }
}
