//! Nodes, connections and the viewport.

use patchbay_model::api::Viewport;
use patchbay_model::{Canvas, CanvasDiff, Connection, Geometry, Group, Node, Result};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection, query, query_as, query_scalar};

use crate::columns::{from_json, parsed, text};
use crate::{Steps, Store, removed};

impl Store {
    pub async fn canvas(&self) -> Result<Canvas> {
        self.attempt("load the canvas", async {
            let nodes = query("SELECT * FROM nodes ORDER BY position").try_map(node).fetch_all(&self.pool).await?;
            let connections = query("SELECT * FROM connections ORDER BY position").try_map(connection);
            let groups = query("SELECT * FROM groups ORDER BY position").try_map(group).fetch_all(&self.pool).await?;
            Ok(Canvas { nodes, connections: connections.fetch_all(&self.pool).await?, groups })
        })
        .await
    }

    /// Whether the canvas has never had a node.
    pub async fn is_new(&self) -> Result<bool> {
        let never = query_scalar("SELECT NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'nodes')");
        self.attempt("load the canvas", never.fetch_one(&self.pool)).await
    }

    pub async fn apply(&self, diff: &CanvasDiff, steps: Steps<'_>) -> Result<()> {
        self.attempt("save the canvas", async {
            let mut transaction = self.pool.begin().await?;
            if let Some(step) = steps.made.filter(|_| !diff.removed_nodes.is_empty()) {
                removed::keep(&mut transaction, step, &diff.removed_nodes).await?;
            }
            for id in &diff.removed_connections {
                query("DELETE FROM connections WHERE id = ?").bind(id.as_str()).execute(&mut *transaction).await?;
            }
            for id in &diff.removed_nodes {
                query("DELETE FROM nodes WHERE id = ?").bind(id.as_str()).execute(&mut *transaction).await?;
            }
            for Node { id, label, geometry, settings } in &diff.nodes {
                query(
                    "INSERT INTO nodes (id, label, x, y, width, height, settings) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                     ON CONFLICT (id) DO UPDATE SET label = ?2, x = ?3, y = ?4, width = ?5, height = ?6, settings = ?7",
                )
                .bind(id.as_str())
                .bind(label)
                .bind(geometry.x)
                .bind(geometry.y)
                .bind(geometry.width)
                .bind(geometry.height)
                .bind(serde_json::to_string(settings).map_err(|error| sqlx::Error::Encode(error.into()))?)
                .execute(&mut *transaction)
                .await?;
            }
            for wire in &diff.connections {
                query(
                    "INSERT INTO connections (id, a, b, env, guardrail) VALUES (?1, ?2, ?3, ?4, ?5)
                     ON CONFLICT (id) DO UPDATE SET a = ?2, b = ?3, env = ?4, guardrail = ?5",
                )
                .bind(wire.id.as_str())
                .bind(wire.a.as_str())
                .bind(wire.b.as_str())
                .bind(&wire.env)
                .bind(text(wire.guardrail))
                .execute(&mut *transaction)
                .await?;
            }
            for (heir, maker) in steps.heirs {
                let copy = query(
                    "INSERT INTO rules (agent, permission, pattern, action)
                     SELECT ?, permission, pattern, action FROM rules WHERE agent = ? ORDER BY position",
                );
                copy.bind(heir.as_str()).bind(maker.as_str()).execute(&mut *transaction).await?;
            }
            apply_groups(&mut transaction, diff).await?;
            if let Some(step) = steps.taken_back {
                removed::bring_back(&mut transaction, step).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// Moves the absolute paths that are kept beside the nodes from one folder to another.
    pub async fn move_paths(&self, from: &str, to: &str) -> Result<()> {
        for statement in [
            "UPDATE alerts SET path = ?2 || substr(path, length(?1) + 1) WHERE instr(path, ?1 || ?3) = 1",
            "UPDATE terminal_histories SET cwd = ?2 || substr(cwd, length(?1) + 1) WHERE instr(cwd || ?3, ?1 || ?3) = 1",
        ] {
            let update = query(statement).bind(from).bind(to).bind(std::path::MAIN_SEPARATOR_STR);
            self.attempt("move the canvas's paths", update.execute(&self.pool)).await?;
        }
        Ok(())
    }

    pub async fn viewport(&self) -> Result<Option<Viewport>> {
        let row = query_as("SELECT x, y, zoom FROM viewport").fetch_optional(&self.pool);
        Ok(self.attempt("load the viewport", row).await?.map(|(x, y, zoom)| Viewport { x, y, zoom }))
    }

    pub async fn set_viewport(&self, Viewport { x, y, zoom }: Viewport) -> Result<()> {
        let save = query("REPLACE INTO viewport VALUES (1, ?, ?, ?)").bind(x).bind(y).bind(zoom);
        self.attempt("save the viewport", save.execute(&self.pool)).await.map(drop)
    }
}

async fn apply_groups(database: &mut SqliteConnection, diff: &CanvasDiff) -> sqlx::Result<()> {
    for id in &diff.removed_groups {
        query("DELETE FROM groups WHERE id = ?").bind(id.as_str()).execute(&mut *database).await?;
    }
    for Group { id, label, geometry: Geometry { x, y, width, height } } in &diff.groups {
        let put = query(
            "INSERT INTO groups (id, label, x, y, width, height) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT (id) DO UPDATE SET label = ?2, x = ?3, y = ?4, width = ?5, height = ?6",
        );
        put.bind(id.as_str()).bind(label).bind(x).bind(y).bind(width).bind(height).execute(&mut *database).await?;
    }
    Ok(())
}

fn geometry(row: &SqliteRow) -> sqlx::Result<Geometry> {
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|column| row.try_get(column));
    Ok(Geometry { x: x?, y: y?, width: width?, height: height? })
}

fn group(row: SqliteRow) -> sqlx::Result<Group> {
    Ok(Group { id: parsed(&row, "id")?, label: row.try_get("label")?, geometry: geometry(&row)? })
}

fn node(row: SqliteRow) -> sqlx::Result<Node> {
    Ok(Node {
        id: parsed(&row, "id")?,
        label: row.try_get("label")?,
        geometry: geometry(&row)?,
        settings: from_json(&row, "settings")?,
    })
}

fn connection(row: SqliteRow) -> sqlx::Result<Connection> {
    let (id, a, b) = (parsed(&row, "id")?, parsed(&row, "a")?, parsed(&row, "b")?);
    Ok(Connection::new(id, a, b, row.try_get("env")?, parsed(&row, "guardrail")?))
}
