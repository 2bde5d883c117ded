//! The lab's page, and the routes behind it. Only `dev` and `demo` have them.

mod ask;
mod cases;
mod markdown;
mod state;

use std::io;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderName, StatusCode};
use tokio::sync::watch;

use super::eval::{Model, ModelError};
use crate::tools::{ErrorCode, ToolError, Toolbox};

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("../../../web/dist/lab.js");
const STYLE: &str = include_str!("../../../web/dist/lab.css");
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

struct Lab {
    toolbox: Arc<Toolbox>,
    /// The site's own, in the state folder.
    folder: PathBuf,
    /// Why the configuration's last edit is not in use.
    config_problem: watch::Receiver<Option<String>>,
    model: Result<Model, ModelError>,
}

/// Its paths follow the site's base path.
pub(crate) fn router(
    toolbox: Arc<Toolbox>,
    folder: PathBuf,
    config_problem: watch::Receiver<Option<String>>,
) -> Router {
    let model = ask::model_from_environment();
    Router::new()
        .route("/webmcp-lab", get(page))
        .route(
            "/_sitetools/lab.js",
            get(([(CONTENT_TYPE, "text/javascript; charset=utf-8")], SCRIPT)),
        )
        .route(
            "/_sitetools/lab.css",
            get(([(CONTENT_TYPE, "text/css; charset=utf-8")], STYLE)),
        )
        .route("/_sitetools/lab/state", get(state::state))
        .route("/_sitetools/lab/left-out", get(state::left_out))
        .route("/_sitetools/lab/cases", get(cases::read).post(cases::save))
        .route(
            "/_sitetools/lab/markdown",
            post(async |Json(text): Json<String>| Json(markdown::tree(&text))),
        )
        .route("/_sitetools/lab/ask", post(ask::answer))
        .route_layer(from_fn(guard))
        .with_state(Arc::new(Lab {
            toolbox,
            folder,
            config_problem,
            model,
        }))
}

/// Refuses other hosts and origins, since the lab shows the call log and spends the owner's key.
/// Listening on loopback is not enough: any site can point a name of its own at 127.0.0.1.
async fn guard(request: Request, next: Next) -> Response {
    let Some(host) = requested_host(&request).filter(is_loopback) else {
        return refusal("the lab answers only at localhost, 127.0.0.1 or [::1]");
    };
    let own = format!("http://{host}");
    let is_cross_origin = request
        .headers()
        .get_all(ORIGIN)
        .iter()
        .any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()));
    if is_cross_origin {
        return refusal("the lab refuses requests from the pages of another origin");
    }
    next.run(request).await
}

fn requested_host(request: &Request) -> Option<Authority> {
    request
        .headers()
        .get(HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        .or_else(|| request.uri().authority().cloned())
}

fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host().to_ascii_lowercase();
    if host == "localhost" || host.ends_with(".localhost") {
        return true;
    }
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    address.is_ok_and(|address| address.is_loopback())
}

fn refusal(message: &str) -> Response {
    let error = ToolError::new(ErrorCode::InvalidArgument, message);
    (StatusCode::FORBIDDEN, Json(error.to_json())).into_response()
}

/// Answers with what `work` gives, or with `failure` and its cause.
async fn with_files<T: serde::Serialize + Send + 'static>(
    failure: &str,
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Response {
    let outcome = tokio::task::spawn_blocking(work).await;
    match outcome.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(answer) => Json(answer).into_response(),
        Err(cause) => {
            let error = ToolError::new(ErrorCode::Unavailable, format!("{failure}: {cause}"));
            (error.status(), Json(error.to_json())).into_response()
        }
    }
}

async fn page() -> impl IntoResponse {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (HeaderName::from_static("x-robots-tag"), "noindex"),
        // Send this as the site's pages do, since a frame must agree with its parent.
        (HeaderName::from_static("origin-agent-cluster"), "?1"),
    ];
    (headers, Html(PAGE))
}
