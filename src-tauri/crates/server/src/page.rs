//! The UI in a browser. A page gets the token only by a key: the one in `/open/KEY`, or an invitation.

use std::sync::Arc;
use std::time::SystemTime;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, Uri};
use axum::response::{Html, IntoResponse};
use patchbay_model::{Code, Error};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::App;
use crate::failure::{Failure, no_route};
use crate::guard::{header, parse_json, read_body};

#[derive(Deserialize)]
struct Joining {
    key: String,
}

/// The token, and the key with which the page gets it again after a reload.
fn admission(app: &App) -> Value {
    json!({"token": app.token.reveal(), "key": app.page_key.reveal()})
}

/// The page with its secrets in it.
pub async fn open(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Result<impl IntoResponse, Failure> {
    let is_invited = uri.path().strip_prefix("/open/").is_some_and(|key| app.page_key.matches(key));
    if !is_invited {
        return Err(no_route().await);
    }
    page(headers, admission(&app)).await
}

/// The page with none, which must [`join`].
pub async fn blank(headers: HeaderMap) -> Result<impl IntoResponse, Failure> {
    page(headers, json!({})).await
}

pub async fn join(State(app): State<Arc<App>>, body: Body) -> Result<impl IntoResponse, Failure> {
    let Joining { key } = parse_json(&read_body(body).await?)?;
    if !app.page_key.matches(&key) && !app.invitations.redeem(&key, SystemTime::now()) {
        return Err(Error::new(Code::Unauthorized, "This address was used already, or is out of date.").into());
    }
    Ok(([(CACHE_CONTROL, "no-store")], Json(admission(&app))))
}

async fn page(headers: HeaderMap, mut boot: Value) -> Result<impl IntoResponse, Failure> {
    let Some(page) = patchbay_assets::get("index.html") else { return Err(no_route().await) };
    // Through a tunnel, the address that works is the one that the browser used. The guard has checked its form.
    let host = header(&headers, &HOST).unwrap_or_default();
    boot["url"] = json!(format!("http://{host}"));
    let boot = format!(r#"<script type="application/json" id="boot">{boot}</script></head>"#);
    let policy = format!(
        "default-src 'self'; connect-src 'self' ws://{host}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         font-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    Ok((
        [(CACHE_CONTROL, "no-store"), (REFERRER_POLICY, "no-referrer"), (X_CONTENT_TYPE_OPTIONS, "nosniff")],
        [(CONTENT_SECURITY_POLICY, policy)],
        Html(String::from_utf8_lossy(&page).replacen("</head>", &boot, 1)),
    ))
}

/// The path is only ever a key into the UI's files, so `..` and its encodings find nothing.
pub async fn asset(uri: Uri) -> Result<impl IntoResponse, Failure> {
    let Some(bytes) = patchbay_assets::get(&uri.path()[1..]) else { return Err(no_route().await) };
    let kind = mime_guess::from_path(uri.path()).first_raw().unwrap_or("application/octet-stream");
    // Each name holds a hash of its contents.
    let cache = "max-age=31536000, immutable";
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, cache), (X_CONTENT_TYPE_OPTIONS, "nosniff")], bytes))
}
