//! Addresses that we answer only where the site has nothing of its own.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::Response;
use http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_REQUEST_METHOD, LOCATION};
use http::{HeaderMap, Method, StatusCode, Uri};

use super::accept::{self, Purpose};
use super::{State, discovery, markdown, pages, site_path};
use crate::publish::discovery::FILES;
use crate::site::{Visitor, has_media_type};

/// Whether [`ours`] may have an answer for `route`, which follows the base path.
pub(super) fn has_route(route: &str, request: &Request) -> bool {
    if is_preflight(request) {
        return discovery::FOR_ANY_PAGE.contains(&route);
    }
    (route.ends_with(".md") || FILES.contains(&route)) && accept::is_read(request.method())
}

fn is_preflight(request: &Request) -> bool {
    request.method() == Method::OPTIONS
        && request
            .headers()
            .contains_key(ACCESS_CONTROL_REQUEST_METHOD)
}

/// Keeps the site's answer only if it grants something, since many sites answer any `OPTIONS` with
/// success. Ours exposes no file of the site's: that would need CORS headers of its own.
async fn preflight(state: &Arc<State>, request: Request, visitor: &Visitor) -> Response {
    let theirs = pages::serve(state, request, visitor).await;
    let is_granted = theirs.headers().contains_key(ACCESS_CONTROL_ALLOW_ORIGIN);
    if is_granted && theirs.status().is_success() {
        return theirs;
    }
    discovery::preflight(state).unwrap_or(theirs)
}

async fn ours(
    state: &Arc<State>,
    uri: &Uri,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let route = state.config.site.base_path.strip(uri.path());
    match FILES.into_iter().find(|file| Some(*file) == route) {
        Some(file) => discovery::file(state, file, request, visitor).await,
        None => markdown::at_md_address(state, uri, request, visitor).await,
    }
}

pub(super) async fn serve(state: &Arc<State>, request: Request, visitor: &Visitor) -> Response {
    if is_preflight(&request) {
        return preflight(state, request, visitor).await;
    }
    let uri = request.uri().clone();
    let headers = request.headers().clone();
    let theirs = pages::serve(state, request, visitor).await;
    if site_has_it(state, &uri, &headers, theirs.status(), theirs.headers()).await {
        return theirs;
    }
    let Some(ours) = ours(state, &uri, &headers, visitor).await else {
        return theirs;
    };
    // Let an error of ours replace only the site's "not here". A redirect or a page from the site
    // is of more use.
    let has_failed = ours.status() >= StatusCode::BAD_REQUEST;
    let is_not_here = matches!(
        theirs.status(),
        StatusCode::NOT_FOUND | StatusCode::NOT_ACCEPTABLE | StatusCode::GONE
    );
    if has_failed && !is_not_here {
        theirs
    } else {
        ours
    }
}

/// Whether the site's response shows that it has something of its own at `uri`.
async fn site_has_it(
    state: &State,
    uri: &Uri,
    request: &HeaderMap,
    status: StatusCode,
    response: &HeaderMap,
) -> bool {
    match status {
        // Doubt HTML, since many applications answer every path with their shell. A code host has
        // real pages here, though: those in the index, and those that a signed-in person opens.
        StatusCode::OK if has_media_type(response, "text/html") => {
            let is_signed_in_visit =
                accept::has_credentials(request) && accept::purpose(request) == Purpose::Navigation;
            is_signed_in_visit || is_indexed(state, uri).await
        }
        // Only a file that exists can meet or fail a condition.
        StatusCode::NOT_MODIFIED
        | StatusCode::PRECONDITION_FAILED
        | StatusCode::RANGE_NOT_SATISFIABLE => true,
        status if status.is_redirection() => leads_to_same_name(response, uri.path()),
        status => status.is_success(),
    }
}

/// A redirect to a file of the same name means that the site keeps its own elsewhere. Any other is
/// taken for a site that sends every unknown path to one page.
fn leads_to_same_name(redirect: &HeaderMap, path: &str) -> bool {
    let slash_and_name = path.rfind('/').map_or("", |slash| &path[slash..]);
    let target = redirect
        .get(LOCATION)
        .and_then(|location| location.to_str().ok()?.split('?').next())
        .unwrap_or_default();
    target.ends_with(slash_and_name) && target != path
}

async fn is_indexed(state: &State, uri: &Uri) -> bool {
    let Some(path) = site_path(uri) else {
        return false;
    };
    let toolbox = state.toolbox.clone();
    state
        .in_background(async move { toolbox.read(&path).await.is_ok() })
        .await
}
