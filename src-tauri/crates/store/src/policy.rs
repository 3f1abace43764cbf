//! The preset, the ordered rules of the workspace and of each agent, and what is always allowed.

use patchbay_model::api::{Allowance, Preset, Rule};
use patchbay_model::{NodeId, Result};
use sqlx::{Row, query, query_as, query_scalar};

use crate::Store;
use crate::columns::{parsed, text};

impl Store {
    pub async fn rules(&self, agent: Option<&NodeId>) -> Result<Vec<Rule>> {
        let rules = query("SELECT * FROM rules WHERE agent IS ? ORDER BY position").bind(text(agent)).try_map(|row| {
            let action = parsed(&row, "action")?;
            Ok(Rule { permission: row.try_get("permission")?, pattern: row.try_get("pattern")?, action })
        });
        self.attempt("load the rules", rules.fetch_all(&self.pool)).await
    }

    pub async fn replace_rules(&self, agent: Option<&NodeId>, rules: &[Rule], preset: Option<Preset>) -> Result<()> {
        self.attempt("save the rules", async {
            let mut transaction = self.pool.begin().await?;
            query("DELETE FROM rules WHERE agent IS ?").bind(text(agent)).execute(&mut *transaction).await?;
            query("UPDATE policy SET preset = coalesce(?, preset)")
                .bind(text(preset))
                .execute(&mut *transaction)
                .await?;
            for rule in rules {
                query("INSERT INTO rules (agent, permission, pattern, action) VALUES (?, ?, ?, ?)")
                    .bind(text(agent))
                    .bind(&rule.permission)
                    .bind(&rule.pattern)
                    .bind(text(rule.action))
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await
        })
        .await
    }

    pub async fn preset(&self) -> Result<Preset> {
        let preset = query("SELECT preset FROM policy").try_map(|row| parsed(&row, "preset"));
        self.attempt("load the preset", preset.fetch_one(&self.pool)).await
    }

    pub async fn has_offered_project(&self) -> Result<bool> {
        self.attempt("load the policy", query_scalar("SELECT has_offered_project FROM policy").fetch_one(&self.pool))
            .await
    }

    pub async fn note_project_offered(&self) -> Result<()> {
        self.attempt("save the policy", query("UPDATE policy SET has_offered_project = 1").execute(&self.pool))
            .await
            .map(drop)
    }

    pub async fn allowances(&self) -> Result<Vec<Allowance>> {
        let all = query_as("SELECT nullif(host, ''), permission, pattern FROM allowances ORDER BY position");
        let rows = self.attempt("load what is always allowed", all.fetch_all(&self.pool)).await?;
        Ok(rows.into_iter().map(|(host, permission, pattern)| Allowance { permission, pattern, host }).collect())
    }

    pub async fn add_allowances(&self, allowances: &[Allowance]) -> Result<()> {
        self.with_each("INSERT OR IGNORE INTO allowances (host, permission, pattern) VALUES (?, ?, ?)", allowances)
            .await
    }

    pub async fn remove_allowances(&self, allowances: &[Allowance]) -> Result<()> {
        self.with_each("DELETE FROM allowances WHERE (host, permission, pattern) = (?, ?, ?)", allowances).await
    }

    async fn with_each(&self, statement: &'static str, allowances: &[Allowance]) -> Result<()> {
        self.attempt("save what is always allowed", async {
            let mut transaction = self.pool.begin().await?;
            for Allowance { permission, pattern, host } in allowances {
                let change = query(statement).bind(host.as_deref().unwrap_or_default()).bind(permission).bind(pattern);
                change.execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await
    }
}
