//! Which of the workspace's own definitions and plugins the human has trusted.

use patchbay_model::Result;
use sqlx::{query, query_as, query_scalar};

use crate::Store;

impl Store {
    pub async fn trusted_digest(&self) -> Result<Option<String>> {
        self.attempt("load the trust", query_scalar("SELECT digest FROM trust").fetch_optional(&self.pool)).await
    }

    pub async fn set_trusted_digest(&self, digest: Option<&str>) -> Result<()> {
        let change = match digest {
            Some(digest) => query("INSERT OR REPLACE INTO trust (only, digest) VALUES (1, ?)").bind(digest),
            None => query("DELETE FROM trust"),
        };
        self.attempt("save the trust", change.execute(&self.pool)).await.map(drop)
    }

    /// Each plugin's path, and its digest.
    pub async fn trusted_plugins(&self) -> Result<Vec<(String, String)>> {
        self.attempt("load the trust", query_as("SELECT path, digest FROM trusted_plugins").fetch_all(&self.pool)).await
    }

    pub async fn set_trusted_plugin(&self, path: &str, digest: Option<&str>) -> Result<()> {
        let change = match digest {
            Some(digest) => query("INSERT OR REPLACE INTO trusted_plugins (digest, path) VALUES (?, ?)").bind(digest),
            None => query("DELETE FROM trusted_plugins WHERE path = ?"),
        };
        self.attempt("save the trust", change.bind(path).execute(&self.pool)).await.map(drop)
    }
}
