//! `POST /_sitetools/refresh`, by which the owner tells us of changes.

use std::sync::Arc;

use axum::Extension;
use axum::Json;
use axum::extract::{Request, State as With};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::State;
use super::calls::{self, Arguments, refusal};
use crate::address::SitePath;
use crate::site::{Site, Visitor};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pushed {
    paths: Option<Vec<String>>,
}

/// Lets the owner past the limits on calls, so that an import may push each of its pages. Anyone
/// else counts against them, which slows down guessing.
pub(super) async fn guard(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let token = state.config.server.refresh_token.as_deref();
    if !token.is_some_and(|token| is_bearer_of(token, request.headers())) {
        if let Err(refused) = state.limiter.admit(&state, &visitor, request.headers()) {
            return refused.into_response();
        }
        let message = "send Authorization: Bearer with the value of server.refresh_token";
        return (
            [(WWW_AUTHENTICATE, "Bearer")],
            refusal(StatusCode::UNAUTHORIZED, message),
        )
            .into_response();
    }
    match calls::objection(&state, &request, &visitor) {
        Some(refused) => refused,
        None => next.run(request).await,
    }
}

fn is_bearer_of(token: &str, request: &HeaderMap) -> bool {
    let sent = request
        .get(AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    // Compare digests, so that the time taken tells nothing of the token.
    sent.is_some_and(|(scheme, sent)| {
        scheme.eq_ignore_ascii_case("bearer")
            && Sha256::digest(sent.trim()) == Sha256::digest(token)
    })
}

pub(super) async fn accept(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    Arguments(body): Arguments,
) -> Response {
    if state.config.index.read_only {
        let message =
            "this is a replica, which never crawls; send this to the sitetools that indexes";
        return refusal(StatusCode::CONFLICT, message);
    }
    let inbox = state.toolbox.inbox();
    let accepted = match paths(body, state.toolbox.site(), &visitor) {
        Err(problem) => return refusal(StatusCode::BAD_REQUEST, &problem),
        Ok(None) => {
            inbox.crawl.notify_one();
            json!({"accepted": "site"})
        }
        Ok(Some(paths)) => {
            let count = paths.len();
            inbox.push(paths);
            json!({"accepted": count})
        }
    };
    (StatusCode::ACCEPTED, Json(accepted)).into_response()
}

fn paths(body: Value, site: &Site, visitor: &Visitor) -> Result<Option<Vec<SitePath>>, String> {
    let pushed: Pushed = serde_json::from_value(body).map_err(|error| {
        format!(r#"send {{"paths": ["/a"]}}, or {{}} for the whole site: {error}"#)
    })?;
    let path = |text: &String| {
        path_of(text, site, visitor).ok_or_else(|| {
            format!("{text:?} is not on this site; write a path such as \"/jobs/1\"")
        })
    };
    pushed
        .paths
        .map(|texts| texts.iter().map(path).collect())
        .transpose()
}

/// Takes a whole address too, since that is what a publishing hook usually has. It may name the
/// host that the hook has called.
fn path_of(text: &str, site: &Site, visitor: &Visitor) -> Option<SitePath> {
    if let Some(path) = SitePath::parse(text) {
        return Some(path);
    }
    let url = Url::parse(text).ok()?;
    let is_called_host = |host: &str| host.eq_ignore_ascii_case(url.authority());
    if visitor.hosts().any(is_called_host) {
        SitePath::of(&url)
    } else {
        site.local(&url)
    }
}
