//! A workspace on loopback: the human's API and page, and the agents' MCP endpoint.

mod api;
mod failure;
mod guard;
mod invitations;
mod mcp;
mod page;
mod signals;
mod viewer;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::SystemTime;

use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
pub use invitations::INVITATION_LIFE;
use invitations::Invitations;
use patchbay_engine::{Engine, Options, Secret};
use patchbay_model::{Error, Result};
pub use signals::stop_requested;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

/// An open workspace and its server.
pub struct Server {
    app: Arc<App>,
    url: String,
    stopping: CancellationToken,
}

struct App {
    engine: Arc<Engine>,
    /// The human's token.
    token: Secret,
    /// The unguessable part of the page's address.
    page_key: Secret,
    invitations: Invitations,
}

impl Server {
    /// Opens a workspace and serves it on 127.0.0.1. Port 0 takes a free one.
    pub async fn start(options: Options, port: u16) -> Result<Self> {
        let cannot_listen = |error| Error::internal(format_args!("listen on 127.0.0.1:{port}"), error);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(cannot_listen)?;
        let url = format!("http://{}", listener.local_addr().map_err(cannot_listen)?);
        let engine = Engine::open(options, format!("{url}/mcp")).await.inspect_err(|error| tracing::error!(%error))?;
        let app = Arc::new(App {
            engine,
            token: Secret::generate(),
            page_key: Secret::generate(),
            invitations: Invitations::default(),
        });
        let stopping = CancellationToken::new();

        // Without this, an echoed key waits for the previous packet's acknowledgement.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, router(&app, &stopping));
        tokio::spawn(serving.with_graceful_shutdown(stopping.clone().cancelled_owned()).into_future());
        tracing::info!(%url, "listening");
        Ok(Self { app, url, stopping })
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.app.engine
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn token(&self) -> &Secret {
        &self.app.token
    }

    /// The address for a browser. Whoever has it can get the token.
    pub fn open_url(&self) -> String {
        format!("{}/open/{}", self.url, self.app.page_key.reveal())
    }

    /// An address that lets one browser in. Its key is in the fragment, which is never sent as part of an address.
    pub fn invite(&self) -> String {
        format!("{}/join#{}", self.url, self.app.invitations.issue(SystemTime::now()).reveal())
    }

    pub async fn stop(&self) {
        self.app.engine.close().await;
        self.stopping.cancel();
    }
}

fn router(app: &Arc<App>, stopping: &CancellationToken) -> Router {
    let human = api::routes().route_layer(middleware::from_fn_with_state(app.clone(), guard::human_only));
    let agents =
        mcp::routes(app, stopping).route_layer(middleware::from_fn_with_state(app.clone(), guard::agents_only));
    Router::new()
        .merge(human)
        .merge(agents)
        .route("/global/pty", get(viewer::attach))
        .route("/open/{key}", get(page::open))
        .route("/join", get(page::blank))
        .route("/global/join", post(page::join))
        .route("/assets/{*path}", get(page::asset))
        .fallback(failure::no_route)
        .method_not_allowed_fallback(failure::wrong_method)
        .layer(middleware::from_fn(guard::loopback_only))
        .with_state(app.clone())
}
