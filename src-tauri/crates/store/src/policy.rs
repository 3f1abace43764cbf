//! The ordered rules of the workspace, and of each agent.

use patchbay_model::api::Rule;
use patchbay_model::{NodeId, Result};
use sqlx::{Row, query};

use crate::columns::{parsed, text};
use crate::{Store, attempt};

impl Store {
    pub async fn rules(&self, agent: Option<&NodeId>) -> Result<Vec<Rule>> {
        let rules = query("SELECT * FROM rules WHERE agent IS ? ORDER BY position").bind(text(agent)).try_map(|row| {
            let action = parsed(&row, "action")?;
            Ok(Rule { permission: row.try_get("permission")?, pattern: row.try_get("pattern")?, action })
        });
        attempt("load the rules", rules.fetch_all(&self.pool)).await
    }

    pub async fn replace_rules(&self, agent: Option<&NodeId>, rules: &[Rule]) -> Result<()> {
        attempt("save the rules", async {
            let mut transaction = self.pool.begin().await?;
            query("DELETE FROM rules WHERE agent IS ?").bind(text(agent)).execute(&mut *transaction).await?;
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
}
