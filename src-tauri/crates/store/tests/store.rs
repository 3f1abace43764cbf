//! The database, on real files.

use patchbay_model::{Canvas, api::Batch, parse};
use patchbay_store::Store;
use serde_json::json;
use sqlx::{Connection, SqliteConnection};

#[tokio::test]
async fn a_batch_that_fails_half_way_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("db")).await.unwrap();
    let batch = json!({"changes": [
        {"op": "add_node", "id": "a", "kind": "agent", "driver": "external"},
        {"op": "add_node", "id": "n", "kind": "note"},
        {"op": "connect", "a": "a", "b": "n"},
    ]});
    let canvas = Canvas::default().with_changes(parse::<Batch>(batch).unwrap().changes).unwrap();
    let whole = Canvas::default().diff(&canvas);

    let mut dangling = whole.clone();
    dangling.nodes.pop();
    assert!(store.apply(&dangling).await.unwrap_err().message.starts_with("Could not save the canvas"));
    assert_eq!((store.canvas().await, store.is_new().await), (Ok(Canvas::default()), Ok(true)));

    store.apply(&whole).await.unwrap();
    assert_eq!(store.canvas().await, Ok(canvas.clone()));
    store.apply(&canvas.diff(&Canvas::default())).await.unwrap();
    assert_eq!((store.canvas().await, store.is_new().await), (Ok(Canvas::default()), Ok(false)));
}

#[tokio::test]
async fn a_database_from_a_newer_version_or_a_broken_one_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (newer, broken) = (folder.path().join("newer"), folder.path().join("broken"));
    Store::open(&newer).await.unwrap().close().await;
    let mut database = SqliteConnection::connect(newer.to_str().unwrap()).await.unwrap();
    let future = "INSERT INTO _sqlx_migrations VALUES (9999, 'later', CURRENT_TIMESTAMP, 1, x'00', 0)";
    sqlx::query(future).execute(&mut database).await.unwrap();
    database.close().await.unwrap();
    std::fs::write(&broken, "not a database, but somebody's text").unwrap();

    for (path, cause) in [(newer, "a newer Patchbay"), (broken, "not a database")] {
        let before = std::fs::read(&path).unwrap();
        let error = Store::open(&path).await.err().unwrap();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
