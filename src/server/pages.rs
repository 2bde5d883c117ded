//! The way of a request that the site answers.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Redirect, Response};
use http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING};
use http::{HeaderValue, Method};

use super::accept::{self, Purpose};
use super::warnings::Warning;
use super::{State, compress, inject};
use crate::site::Visitor;

pub(super) async fn serve(state: &Arc<State>, mut request: Request, visitor: &Visitor) -> Response {
    let (uri, is_head) = (request.uri().clone(), request.method() == Method::HEAD);
    let is_read = is_head || request.method() == Method::GET;
    // Angular's service worker checks what it fetches against a hash of the site's own bytes.
    if uri
        .query()
        .is_some_and(|query| query.contains("ngsw-cache-bust"))
    {
        return state.toolbox.site().respond(request, visitor).await;
    }
    let headers = request.headers_mut();
    if state.config.server.trusted_proxies.is_empty()
        && (headers.contains_key("x-forwarded-for") || headers.contains_key("x-forwarded-proto"))
    {
        state
            .warnings
            .once(Warning::UnlistedProxy, "a proxy in front");
    }
    let (purpose, takes_gzip) = (accept::purpose(headers), accept::takes_gzip(headers));
    // Another site could learn a secret in a signed-in page from its compressed size (BREACH).
    let may_compress = takes_gzip
        && !(accept::has_credentials(headers)
            && headers
                .get("sec-fetch-site")
                .is_some_and(|site| site == "cross-site"));
    if purpose == Purpose::Navigation && takes_gzip {
        // A page has to be decoded here: gzip is cheap, and codings that need a dictionary would lock us out.
        headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
    }
    let conditions = state.etags.translate(headers, uri.path(), purpose, is_read);

    let response = state.toolbox.site().respond(request, visitor).await;
    let came_coded = response.headers().contains_key(CONTENT_ENCODING);
    let view = inject::PageRequest {
        state,
        visitor,
        path: uri.path(),
        purpose,
        is_head,
        conditions,
    };
    let mut response = view.change(response).await;
    if is_read {
        super::discovery::advertise(state, &uri, &mut response);
    }
    if state.options.changes.is_some() {
        // Browsers would guess a lifetime from Last-Modified, and miss the next edit.
        response
            .headers_mut()
            .entry(CACHE_CONTROL)
            .or_insert(HeaderValue::from_static("no-cache"));
        super::framing::allow_own_origin(response.headers_mut());
    }
    let was_decoded = came_coded
        && !response.headers().contains_key(CONTENT_ENCODING)
        && response.status().is_success();
    if !state.config.server.compress || !(was_decoded || compress::is_worthwhile(&response)) {
        return response;
    }
    if may_compress {
        state.etags.mark_compressed(response.headers_mut());
    }
    compress::encode(response, may_compress)
}

/// What lies outside the base path is not ours to change.
pub(super) async fn serve_outside(state: &State, request: Request, visitor: &Visitor) -> Response {
    let site = state.toolbox.site();
    if site.folder().is_some() && request.uri().path() == "/" {
        return Redirect::temporary(state.config.site.base_path.as_str()).into_response();
    }
    site.respond(request, visitor).await
}
