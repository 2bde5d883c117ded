//! Comparing entity tags, and answering conditional requests for what we make ourselves.

use axum::response::{IntoResponse, Response};
use http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use http::{HeaderMap, HeaderValue, StatusCode};

use crate::publish::content_etag;
use crate::site::members;

/// A body of ours under a tag made from it, or 304.
pub(super) fn revalidated(
    request: &HeaderMap,
    body: String,
    content_type: &str,
    cache_control: &str,
) -> Response {
    let tag = content_etag(body.as_bytes());
    tagged(request, &tag, body, content_type, cache_control)
}

/// As [`revalidated`], for a body whose `tag` is known.
pub(super) fn tagged(
    request: &HeaderMap,
    tag: &str,
    body: impl IntoResponse,
    content_type: &str,
    cache_control: &str,
) -> Response {
    let headers = [(ETAG, tag), (CACHE_CONTROL, cache_control)];
    if is_current(request, tag.as_bytes()) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(CONTENT_TYPE, content_type)], body).into_response()
}

/// Whether the client has a copy under `tag`.
pub(super) fn is_current(request: &HeaderMap, tag: &[u8]) -> bool {
    let mut lines = request.get_all(IF_NONE_MATCH).iter();
    lines.any(|tags| lists(tags, tag))
}

/// Whether one line of `If-None-Match` covers `tag`, weak or strong.
pub(super) fn lists(tags: &HeaderValue, tag: &[u8]) -> bool {
    members(tags).any(|listed| listed == b"*" || opaque(listed) == opaque(tag))
}

pub(super) fn is_weak(tag: &HeaderValue) -> bool {
    tag.as_bytes().starts_with(b"W/")
}

/// `abc` for `W/"abc"`, for `"abc"`, and for `abc` from a site that forgot the quotes.
pub(super) fn opaque(tag: &[u8]) -> &[u8] {
    match tag.strip_prefix(b"W/").unwrap_or(tag) {
        [b'"', inside @ .., b'"'] => inside,
        unquoted => unquoted,
    }
}
