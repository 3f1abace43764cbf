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
    assert!(
        store.apply(&dangling, Default::default()).await.unwrap_err().message.starts_with("Could not save the canvas")
    );
    assert_eq!((store.canvas().await, store.is_new().await), (Ok(Canvas::default()), Ok(true)));

    store.apply(&whole, Default::default()).await.unwrap();
    assert_eq!(store.canvas().await, Ok(canvas.clone()));
    store.apply(&canvas.diff(&Canvas::default()), Default::default()).await.unwrap();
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

#[tokio::test]
async fn runs_and_rules_from_before_verdicts_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let mut database = SqliteConnection::connect(&format!("{}?mode=rwc", path.display())).await.unwrap();
    sqlx::migrate!().run_to(2, &mut database).await.unwrap();
    let rows = "
        INSERT INTO rules (permission, pattern, action) VALUES ('shell', 'make *', 'allow');
        INSERT INTO runs (id, actor, actor_label, terminal, cwd, command, status, exit_code, started_at, ended_at)
        VALUES ('r', 'a', 'Builder', 't', '/shop', 'make', 'exited', 2, '2026-01-01T00:00:00Z', '2026-01-01T00:00:01Z')";
    sqlx::raw_sql(rows).execute(&mut database).await.unwrap();
    database.close().await.unwrap();

    let store = Store::open(&path).await.unwrap();
    let run = json!({
        "id": "r", "actor": "a", "actor_label": "Builder", "terminal": "t", "cwd": "/shop", "command": "make",
        "keys": false, "status": "exited", "exit_code": 2,
        "started_at": "2026-01-01T00:00:00Z", "ended_at": "2026-01-01T00:00:01Z",
    });
    assert_eq!(json!(store.runs(10, None, &Default::default()).await.unwrap()), json!([run]));
    assert_eq!(json!((store.preset().await.unwrap(), store.rules(None).await.unwrap().len())), json!(["careful", 1]));
}

#[tokio::test]
async fn outputs_and_schedules_from_before_evidence_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let mut database = SqliteConnection::connect(&format!("{}?mode=rwc", path.display())).await.unwrap();
    sqlx::migrate!().run_to(5, &mut database).await.unwrap();
    let rows = r#"
        INSERT INTO nodes VALUES (1, 's', 'Plan', 0, 0, 9, 9, '{"kind":"specification","path":"a.md"}'),
            (2, 'c', 'Clock', 0, 0, 9, 9, '{"kind":"schedule","payload":"make","cron":"soon","at":"x","paused":true}');
        INSERT INTO spec_outputs (node, actor, text, at) VALUES ('s', 'a', 'Done', '2026-01-01T00:00:00Z')"#;
    sqlx::raw_sql(rows).execute(&mut database).await.unwrap();
    database.close().await.unwrap();

    let store = Store::open(&path).await.unwrap();
    let output = json!({"id": 1, "actor": "a", "kind": "summary", "text": "Done", "at": "2026-01-01T00:00:00Z"});
    assert_eq!(json!(store.spec_outputs(&"s".into()).await.unwrap()), json!([output]));
    let schedule = json!({"kind": "schedule", "payload": "make", "cron": "soon", "at": "x", "paused": true});
    assert_eq!(json!(store.canvas().await.unwrap().nodes[1].settings), schedule);
}
