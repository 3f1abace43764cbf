//! The worktrees that nodes may work in, and what the last one was made with.

use patchbay_model::Result;
use serde_json::json;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use crate::Store;
use crate::columns::from_json;

#[derive(Clone, Debug)]
pub struct SavedWorktree {
    pub path: String,
    /// Where the workspace is below the top of the repository.
    pub folder: String,
    /// The branch that Patchbay made it with. `None` if the user made it.
    pub branch: Option<String>,
    pub first_port: u16,
    /// From the top of the repository.
    pub copied: Vec<String>,
}

pub struct WorktreeRecipe {
    pub copy: Vec<String>,
    pub setup: String,
}

impl Store {
    pub async fn worktrees(&self) -> Result<Vec<SavedWorktree>> {
        let all = query("SELECT * FROM worktrees ORDER BY rowid").try_map(|row: SqliteRow| {
            Ok(SavedWorktree {
                path: row.try_get("path")?,
                folder: row.try_get("folder")?,
                branch: row.try_get("branch")?,
                first_port: row.try_get("first_port")?,
                copied: from_json(&row, "copied")?,
            })
        });
        self.attempt("load the worktrees", all.fetch_all(&self.pool)).await
    }

    pub async fn save_worktree(&self, tree: &SavedWorktree) -> Result<()> {
        let save = query("REPLACE INTO worktrees VALUES (?, ?, ?, ?, ?)").bind(&tree.path).bind(&tree.folder);
        let save = save.bind(&tree.branch).bind(tree.first_port).bind(json!(tree.copied).to_string());
        self.attempt("save the worktree", save.execute(&self.pool)).await.map(drop)
    }

    pub async fn forget_worktree(&self, path: &str) -> Result<()> {
        let forget = query("DELETE FROM worktrees WHERE path = ?").bind(path);
        self.attempt("forget the worktree", forget.execute(&self.pool)).await.map(drop)
    }

    pub async fn worktree_recipe(&self) -> Result<Option<WorktreeRecipe>> {
        let recipe = query("SELECT * FROM worktree_recipe").try_map(|row: SqliteRow| {
            Ok(WorktreeRecipe { copy: from_json(&row, "copy")?, setup: row.try_get("setup")? })
        });
        self.attempt("load the last worktree's set-up", recipe.fetch_optional(&self.pool)).await
    }

    pub async fn save_worktree_recipe(&self, WorktreeRecipe { copy, setup }: &WorktreeRecipe) -> Result<()> {
        let save = query("REPLACE INTO worktree_recipe VALUES (1, ?, ?)").bind(json!(copy).to_string()).bind(setup);
        self.attempt("save the worktree's set-up", save.execute(&self.pool)).await.map(drop)
    }
}
