//! The routes that are ours alone. Handlers can extract `Extension<Visitor>`.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State as With};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, VARY};
use http::{HeaderMap, HeaderValue, StatusCode};
use serde_json::json;

use super::headers::forbid_sniffing;
use super::{OUR_FOLDER, State, accept, beside, calls, dev, discovery, etag, mcp, refresh};
use crate::ingest::Inbox;
use crate::tools::{ErrorCode, ToolError};

/// Whether `route`, which follows the base path, belongs to [`router`].
pub(super) fn is_ours(route: &str, state: &State) -> bool {
    route.starts_with(OUR_FOLDER) || (route == "webmcp-lab" && state.options.lab.is_some())
}

pub(super) fn router(state: &Arc<State>) -> Router {
    // Whatever takes a POST goes here, behind the checks of origin, type and rate.
    let mut guarded = Router::new()
        .route("/_sitetools/tools/{name}", post(calls::call))
        .route("/_sitetools/mcp", any(mcp::serve))
        .route("/_sitetools/mcp/research", any(mcp::serve_research))
        .route("/_sitetools/log", post(calls::report))
        .route_layer(from_fn_with_state(state.clone(), calls::guard));
    guarded = guarded.route(
        "/_sitetools/refresh",
        match state.config.server.refresh_token {
            Some(_) => {
                post(refresh::accept).route_layer(from_fn_with_state(state.clone(), refresh::guard))
            }
            None => any(async || not_found()),
        },
    );
    let routes = Router::new()
        .route("/_sitetools/health", get(health))
        .route("/_sitetools/ready", get(ready))
        .route("/_sitetools/tools.json", get(calls::manifest))
        .route("/_sitetools/mcp/server-card", discovery::card_route())
        .route("/_sitetools/changes", get(dev::changes))
        .route("/_sitetools/{file}", get(asset))
        .merge(state.options.lab.clone().unwrap_or_default().with_state(()))
        .merge(guarded.layer(DefaultBodyLimit::max(state.config.limits.argument_bytes)));
    let routes = match state.config.site.base_path.as_str().trim_end_matches('/') {
        "" => routes,
        base => Router::new().nest(base, routes),
    };
    let routes = routes.method_not_allowed_fallback(wrong_method);
    let routes = match &state.options.beside {
        Some(site) => beside::surround(routes, site, state),
        None => routes.fallback(async || not_found()),
    };
    routes
        .layer(map_response(with_default_headers))
        .with_state(state.clone())
}

async fn health() -> Json<serde_json::Value> {
    Json(json!({"alive": true}))
}

/// Stays 200 through an incident: the site comes first, and a balancer would stop sending it pages.
async fn ready(With(state): With<Arc<State>>) -> Response {
    let index = match state.toolbox.index() {
        Some(index) if !index.is_unfinished => index,
        preview => {
            let pages = preview.map_or(0, |index| index.catalog().pages);
            return not_ready(pages, state.toolbox.inbox());
        }
    };
    let summary = &index.summary;
    let mut body =
        json!({"ready": true, "pages": summary.catalog.pages, "crawled_at": summary.crawled_at});
    if let Some(incident) = &summary.incident {
        body["problem"] = json!(incident.problem);
        body["held_back"] = incident.held_back.into();
    }
    if let Some(meaning) = state.toolbox.meaning() {
        body["meaning"] = meaning.status(&index);
    }
    Json(body).into_response()
}

/// `pages` are those that the tools answer from meanwhile.
fn not_ready(pages: usize, inbox: &Inbox) -> Response {
    let mut body = json!({"ready": false, "pages": pages, "crawled_at": null});
    if let Some(progress) = inbox.progress() {
        body["progress"] = json!(progress);
    }
    if let Some(problem) = inbox.problem() {
        body["problem"] = problem.into();
    }
    (StatusCode::SERVICE_UNAVAILABLE, Json(body)).into_response()
}

async fn asset(
    With(state): With<Arc<State>>,
    Path(file): Path<String>,
    request: HeaderMap,
) -> Response {
    let Some(asset) = state.assets.get(&file) else {
        return not_found();
    };
    // Make browsers revalidate on each use: the names are fixed, so a cached file could otherwise
    // meet one from another version.
    let headers = [
        (ETAG, asset.etag()),
        (CACHE_CONTROL, "no-cache"),
        (VARY, "accept-encoding"),
    ];
    let content_type = [(CONTENT_TYPE, asset.content_type())];
    if etag::is_current(&request, asset.etag().as_bytes()) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else if accept::takes_gzip(&request) {
        let coding = [(CONTENT_ENCODING, "gzip")];
        (headers, content_type, coding, asset.gzipped()).into_response()
    } else {
        (headers, content_type, asset.body.clone()).into_response()
    }
}

pub(super) fn not_found() -> Response {
    calls::failure(&ToolError::new(
        ErrorCode::NotFound,
        "sitetools has no such route; tools.json lists the tools",
    ))
}

async fn wrong_method() -> Response {
    calls::refusal(
        StatusCode::METHOD_NOT_ALLOWED,
        "this route does not take that method; tools are called with POST",
    )
}

/// Nothing is stored unless its route says so, because a result may be meant for one visitor.
async fn with_default_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers
        .entry(CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    forbid_sniffing(headers);
    response
}
