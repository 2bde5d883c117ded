//! Addresses that we answer only where the site has nothing of its own.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::Response;
use http::{HeaderMap, Method, StatusCode, Uri};

use super::accept::{self, Purpose};
use super::{State, discovery, markdown, pages};
use crate::address::SitePath;
use crate::publish::discovery::FILES;
use crate::site::{Visitor, has_media_type};

/// Whether [`ours`] may have an answer for `route`, which follows the base path.
pub(super) fn has_route(route: &str, request: &Request) -> bool {
    (route.ends_with(".md") || FILES.contains(&route))
        && matches!(*request.method(), Method::GET | Method::HEAD)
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
    let (uri, headers) = (request.uri().clone(), request.headers().clone());
    let theirs = pages::serve(state, request, visitor).await;
    let is_missing = match theirs.status() {
        // Many applications answer every path with their HTML shell, but a code host has real pages here.
        StatusCode::OK if has_media_type(theirs.headers(), "text/html") => {
            let is_signed_in_visit = accept::has_credentials(&headers)
                && accept::purpose(&headers) == Purpose::Navigation;
            !is_signed_in_visit && !is_indexed(state, &uri).await
        }
        StatusCode::NOT_MODIFIED
        | StatusCode::PRECONDITION_FAILED
        | StatusCode::RANGE_NOT_SATISFIABLE => false,
        status if status.is_redirection() => !leads_to_same_name(&theirs, &uri),
        status => !status.is_success(),
    };
    if !is_missing {
        return theirs;
    }
    match ours(state, &uri, &headers, visitor).await {
        Some(ours) if ours.status().as_u16() < 400 => ours,
        // A redirect or a page that the site would have given counts for more than an error of ours.
        Some(ours) if matches!(theirs.status().as_u16(), 404 | 406 | 410) => ours,
        _ => theirs,
    }
}

/// The site keeps its own file elsewhere, as opposed to sending every unknown path to one page.
fn leads_to_same_name(redirect: &Response, uri: &Uri) -> bool {
    let name = uri
        .path()
        .rfind('/')
        .map_or("", |slash| &uri.path()[slash..]);
    let target = redirect
        .headers()
        .get(http::header::LOCATION)
        .and_then(|target| target.to_str().ok());
    let target = target
        .and_then(|target| target.split('?').next())
        .unwrap_or_default();
    target.ends_with(name) && target != uri.path()
}

async fn is_indexed(state: &State, uri: &Uri) -> bool {
    let Some(path) = uri
        .path_and_query()
        .and_then(|path| SitePath::parse(path.as_str()))
    else {
        return false;
    };
    let toolbox = state.toolbox.clone();
    state
        .in_background(async move { toolbox.read(&path).await.is_ok() })
        .await
}
