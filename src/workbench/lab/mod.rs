//! The lab's page, and the routes behind it. Only `dev` and `demo` have them.

mod markdown;

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderName, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::eval::{ENDPOINT_VARIABLE, MODEL_VARIABLE, Model, ModelError, RETRIES, Tool};
use crate::tools::{ErrorCode, ToolError, Toolbox};

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("../../../web/dist/lab.js");
const STYLE: &str = include_str!("../../../web/dist/lab.css");
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Lab {
    toolbox: Arc<Toolbox>,
    model: Result<Model, ModelError>,
}

/// Its paths follow the site's base path.
pub(crate) fn router(toolbox: Arc<Toolbox>) -> Router {
    let [endpoint, name] = [ENDPOINT_VARIABLE, MODEL_VARIABLE]
        .map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let model = Model::new(endpoint.as_deref(), name.as_deref(), RETRIES);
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
        .route("/_sitetools/lab/state", get(state))
        .route(
            "/_sitetools/lab/markdown",
            post(async |Json(text): Json<String>| Json(markdown::tree(&text))),
        )
        .route("/_sitetools/lab/ask", post(ask))
        .route_layer(from_fn(guard))
        .with_state(Arc::new(Lab { toolbox, model }))
}

/// The lab shows the call log and spends the owner's key. Any site can point a name of its own at
/// 127.0.0.1, so listening on loopback is not enough.
async fn guard(request: Request, next: Next) -> Response {
    let named = request
        .headers()
        .get(HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let Some(host) = named
        .or_else(|| request.uri().authority().cloned())
        .filter(is_loopback)
    else {
        return refusal("the lab answers only at localhost, 127.0.0.1 or [::1]");
    };
    let own = format!("http://{host}");
    if request
        .headers()
        .get_all(ORIGIN)
        .iter()
        .any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
    {
        return refusal("the lab refuses requests from the pages of another origin");
    }
    next.run(request).await
}

fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host().to_ascii_lowercase();
    host.rsplit('.').next() == Some("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

fn refusal(message: &str) -> Response {
    (
        StatusCode::FORBIDDEN,
        Json(ToolError::new(ErrorCode::InvalidArgument, message).to_json()),
    )
        .into_response()
}

async fn page() -> impl IntoResponse {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (HeaderName::from_static("x-robots-tag"), "noindex"),
        // The site's pages get this too, and a frame must agree with its parent.
        (HeaderName::from_static("origin-agent-cluster"), "?1"),
    ];
    (headers, Html(PAGE))
}

async fn state(State(lab): State<Arc<Lab>>) -> Json<Value> {
    let crawl = lab.toolbox.index().map(|index| {
        let (catalog, report) = (index.catalog(), &index.summary.report);
        let collections: Value = catalog
            .collections
            .iter()
            .map(|(name, facts)| (name.clone(), facts.items))
            .collect();
        json!({
            "pages": catalog.pages,
            "collections": collections,
            "skipped": report.skipped,
            "warnings": report.warnings,
            "moreWarnings": report.more_warnings,
        })
    });
    let model = match &lab.model {
        Ok(model) => json!({"name": model.name}),
        Err(error) => json!({"problem": error.to_string()}),
    };
    Json(
        json!({"site": lab.toolbox.site_name(), "crawl": crawl, "model": model, "calls": lab.toolbox.latest_calls()}),
    )
}

#[derive(Deserialize)]
struct Question {
    page: String,
    tools: Vec<Tool>,
    messages: Vec<Value>,
}

async fn ask(
    State(lab): State<Arc<Lab>>,
    Json(Question {
        page,
        tools,
        messages,
    }): Json<Question>,
) -> Response {
    let reply = match &lab.model {
        Ok(model) => model
            .ask(&page, &tools, &messages)
            .await
            .map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    let failure = |message| {
        let error = ToolError::new(ErrorCode::Unavailable, message);
        (error.status(), Json(error.to_json()))
    };
    reply.map(Json).map_err(failure).into_response()
}
