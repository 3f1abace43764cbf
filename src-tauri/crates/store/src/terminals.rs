//! What each Terminal showed, and where its shell was.

use patchbay_model::{NodeId, Result};
use sqlx::{query, query_as};

use crate::Store;

pub struct SavedTerminal {
    pub cols: u16,
    pub rows: u16,
    pub cwd: String,
    pub text: String,
}

impl Store {
    pub async fn saved_terminal(&self, node: &NodeId) -> Result<Option<SavedTerminal>> {
        let row = query_as("SELECT cols, rows, cwd, text FROM terminal_histories WHERE node = ?").bind(node.as_str());
        let row = self.attempt("load the Terminal's history", row.fetch_optional(&self.pool)).await?;
        Ok(row.map(|(cols, rows, cwd, text)| SavedTerminal { cols, rows, cwd, text }))
    }

    pub async fn forget_directory(&self, node: &NodeId) -> Result<()> {
        let forget = query("UPDATE terminal_histories SET cwd = '' WHERE node = ?").bind(node.as_str());
        self.attempt("forget the Terminal's directory", forget.execute(&self.pool)).await.map(drop)
    }

    /// Does nothing if the node has been removed meanwhile.
    pub async fn save_terminal(&self, node: &NodeId, saved: SavedTerminal) -> Result<()> {
        let save = query("REPLACE INTO terminal_histories SELECT id, ?, ?, ?, ? FROM nodes WHERE id = ?")
            .bind(saved.cols)
            .bind(saved.rows)
            .bind(saved.cwd)
            .bind(saved.text)
            .bind(node.as_str());
        self.attempt("save the Terminal's history", save.execute(&self.pool)).await.map(drop)
    }
}
