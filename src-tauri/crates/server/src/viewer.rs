//! A terminal's frames over a WebSocket. A browser cannot send a header with one, so its first message has the token.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use patchbay_engine::Viewer;
use patchbay_model::{Code, Error, NodeId, Result};
use serde::Deserialize;
use serde_json::json;

use crate::App;
use crate::failure::Failure;
use crate::guard::{check_human, parse_json};

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_MESSAGE_BYTES: usize = 4096;

#[derive(Deserialize)]
struct Greeting {
    token: String,
    node: NodeId,
    #[serde(default)]
    previews: bool,
    history: Option<bool>,
}

#[derive(Deserialize)]
struct Ack {
    ack: usize,
}

pub async fn attach(
    State(app): State<Arc<App>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Failure> {
    let upgrade = upgrade.map_err(|error| Error::invalid(format!("This address takes a WebSocket: {error}.")))?;
    Ok(upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |mut socket| {
            let outcome = match greet(&app, &mut socket).await {
                Ok(viewer) => stream(viewer, &mut socket).await,
                Err(error) => Err(error),
            };
            // The window may already be gone.
            if let Err(error) = outcome {
                let _ = socket.send(Message::text(json!(error).to_string())).await;
            }
            let _ = socket.send(Message::Close(None)).await;
        },
    ))
}

async fn greet(app: &App, socket: &mut WebSocket) -> Result<Viewer> {
    let Ok(Some(Ok(Message::Text(text)))) = tokio::time::timeout(GREETING_TIMEOUT, socket.recv()).await else {
        return Err(Error::new(Code::Unauthorized, r#"The first message must be {"token", "node"}."#));
    };
    let Greeting { token, node, previews, history } = parse_json(text.as_bytes())?;
    check_human(app, &token)?;
    let viewer = app.engine.viewer(&node)?;
    Ok(if previews { viewer.with_previews(history.unwrap_or(true)) } else { viewer })
}

async fn stream(mut viewer: Viewer, socket: &mut WebSocket) -> Result<()> {
    let acks = viewer.acks();
    loop {
        tokio::select! {
            frame = viewer.next() => {
                let Some(frame) = frame else { return Ok(()) };
                if socket.send(Message::binary(frame)).await.is_err() {
                    return Ok(());
                }
            }
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => acks.acknowledge(parse_json::<Ack>(text.as_bytes())?.ack),
                Some(Ok(Message::Close(_)) | Err(_)) | None => return Ok(()),
                Some(Ok(_)) => {}
            }
        }
    }
}
