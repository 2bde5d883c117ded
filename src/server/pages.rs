//! The way of a request that the site answers.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Redirect, Response};
use http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING};
use http::{HeaderMap, HeaderValue, Method, Uri};

use super::accept::{self, Purpose, SEC_FETCH_SITE};
use super::inject::PageRequest;
use super::warnings::Warning;
use super::{State, compress, discovery, framing};
use crate::site::{Visitor, X_FORWARDED_FOR, X_FORWARDED_PROTO};

pub(super) async fn serve(state: &Arc<State>, mut request: Request, visitor: &Visitor) -> Response {
    let site = state.toolbox.site();
    if is_checked_against_hash(request.uri()) {
        return site.respond(request, visitor).await;
    }
    let uri = request.uri().clone();
    let is_head = request.method() == Method::HEAD;
    let is_read = accept::is_read(request.method());
    let headers = request.headers_mut();
    warn_of_unlisted_proxy(state, headers);
    let purpose = accept::purpose(headers);
    let takes_gzip = accept::takes_gzip(headers);
    let may_compress = takes_gzip && !size_may_leak_secrets(headers);
    if purpose == Purpose::Navigation && takes_gzip {
        // Ask only for gzip, since a page has to be decoded here: gzip is cheap, and a coding that
        // needs the browser's dictionary could not be undone.
        headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
    }
    let page_request = PageRequest {
        state,
        visitor,
        path: uri.path(),
        purpose,
        is_head,
        conditions: state.etags.translate(headers, uri.path(), purpose, is_read),
    };

    let response = site.respond(request, visitor).await;
    let came_compressed = response.headers().contains_key(CONTENT_ENCODING);
    let mut response = page_request.inject(response).await;
    if is_read {
        discovery::advertise(state, &uri, &mut response);
    }
    if state.is_dev() {
        adapt_to_dev(response.headers_mut());
    }

    // Compress again whatever we decoded, even if we would not have chosen to: the site did.
    let was_decoded = came_compressed
        && !response.headers().contains_key(CONTENT_ENCODING)
        && response.status().is_success();
    let is_compressible =
        state.config.server.compress && (was_decoded || compress::is_worthwhile(&response));
    if !is_compressible {
        return response;
    }
    if may_compress {
        state.etags.mark_compressed(response.headers_mut());
    }
    compress::encode(response, may_compress)
}

/// Such a response must stay as it is. Angular's service worker checks it against a hash of the
/// site's own bytes, and stops working offline if they differ.
fn is_checked_against_hash(uri: &Uri) -> bool {
    uri.query()
        .is_some_and(|query| query.contains("ngsw-cache-bust"))
}

/// Such a response must not be compressed. Another site that makes the visitor's browser ask for a
/// signed-in page could learn a secret in it from the compressed size (BREACH).
fn size_may_leak_secrets(request: &HeaderMap) -> bool {
    accept::has_credentials(request) && accept::has_value(request, SEC_FETCH_SITE, "cross-site")
}

pub(super) fn warn_of_unlisted_proxy(state: &State, request: &HeaderMap) {
    if state.config.server.trusted_proxies.is_empty()
        && (request.contains_key(X_FORWARDED_FOR) || request.contains_key(X_FORWARDED_PROTO))
    {
        state
            .warnings
            .once(Warning::UnlistedProxy, "a proxy in front");
    }
}

fn adapt_to_dev(response: &mut HeaderMap) {
    // Make browsers ask each time: they would guess a lifetime from `Last-Modified`, and miss the
    // next edit.
    response
        .entry(CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-cache"));
    framing::allow_own_origin(response);
}

/// What lies outside the base path is not ours to change.
pub(super) async fn serve_outside(state: &State, request: Request, visitor: &Visitor) -> Response {
    let site = state.toolbox.site();
    // A folder has nothing outside the base path, so lead from the bare address to its home page.
    if site.folder().is_some() && request.uri().path() == "/" {
        return Redirect::temporary(state.config.site.base_path.as_str()).into_response();
    }
    site.respond(request, visitor).await
}
