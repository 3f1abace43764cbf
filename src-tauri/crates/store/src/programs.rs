//! Which of a program's own sessions each conversation with an ACP agent or Pi is.

use patchbay_model::{Driver, Result, SessionId};
use sqlx::{Row, query, query_scalar};

use crate::Store;
use crate::columns::{parsed, text};

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSession {
    pub driver: Driver,
    pub folder: String,
    pub id: String,
    pub mode: Option<String>,
    /// The total that the program last reported, in US dollars.
    pub cost: f64,
}

impl Store {
    pub async fn program_session(&self, session: &SessionId) -> Result<Option<ProgramSession>> {
        let find = query("SELECT * FROM program_sessions WHERE session = ?").bind(session.as_str()).try_map(|row| {
            Ok(ProgramSession {
                driver: parsed(&row, "driver")?,
                folder: row.try_get("folder")?,
                id: row.try_get("id")?,
                mode: row.try_get("mode")?,
                cost: row.try_get("cost")?,
            })
        });
        self.attempt("load the conversation", find.fetch_optional(&self.pool)).await
    }

    pub async fn set_program_session(&self, session: &SessionId, it: &ProgramSession) -> Result<()> {
        let set = query("REPLACE INTO program_sessions VALUES (?, ?, ?, ?, ?, ?)").bind(session.as_str());
        let set = set.bind(text(it.driver)).bind(&it.folder).bind(&it.id).bind(&it.mode).bind(it.cost);
        self.attempt("save the conversation", set.execute(&self.pool)).await.map(drop)
    }

    pub async fn program_session_ids(&self) -> Result<Vec<String>> {
        self.attempt("list the conversations", query_scalar("SELECT id FROM program_sessions").fetch_all(&self.pool))
            .await
    }
}
