//! The command table over HTTP, and the event stream.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use futures_util::stream;
use patchbay_model::{COMMANDS, Error};
use serde_json::{Value, json};

use crate::App;
use crate::failure::Failure;
use crate::guard::{parse_json, read_body};

pub fn routes() -> Router<Arc<App>> {
    let mut router = Router::new()
        .route("/global/health", get(async || Json(json!({"healthy": true, "version": env!("CARGO_PKG_VERSION")}))))
        .route("/global/event", get(events))
        .route("/api/{*rest}", any(no_command));
    for name in COMMANDS {
        let handler = move |app, body| call(name, app, body);
        router = router.route(&format!("/api/{}", name.replacen('_', "/", 1)), post(handler));
        if let Some(group) = name.strip_suffix("_list") {
            router = router.route(&format!("/api/{group}"), get(handler));
        }
    }
    router
}

async fn call(name: &str, State(app): State<Arc<App>>, body: Body) -> Result<Json<Value>, Failure> {
    let body = read_body(body).await?;
    let body = if body.is_empty() { json!({}) } else { parse_json(&body)? };
    Ok(Json(app.engine.call(name, body).await?))
}

async fn no_command(uri: axum::http::Uri) -> Failure {
    Error::not_found(format!("There is no command at {}.", uri.path())).into()
}

async fn events(State(app): State<Arc<App>>) -> impl IntoResponse {
    let events = stream::unfold(app.engine.subscribe(), async |mut subscription| {
        let event = subscription.next().await?;
        Some((sse::Event::default().json_data(event), subscription))
    });
    Sse::new(events).keep_alive(KeepAlive::default())
}
