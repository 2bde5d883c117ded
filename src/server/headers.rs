//! Response headers that several routes read or set.

use axum::body::Body;
use axum::response::Response;
use http::header::{CACHE_CONTROL, CONTENT_LENGTH, VARY, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderMap, HeaderValue};
use http_body::Body as _;

use crate::site::has_member;

/// The length of `body`, if it or its headers tell.
pub(super) fn known_length(headers: &HeaderMap, body: &Body) -> Option<u64> {
    let declared = || headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok();
    body.size_hint().exact().or_else(declared)
}

/// Adds `name` to `Vary`, on one line, because some caches read only one.
pub(super) fn vary(headers: &mut HeaderMap, name: &'static str) {
    let lines = headers.get_all(VARY);
    let Some(first) = lines.iter().next() else {
        headers.insert(VARY, HeaderValue::from_static(name));
        return;
    };
    // Nearly every page takes this step, so it is spared the allocations below.
    if first == "accept" && name == "accept-encoding" && lines.iter().count() == 1 {
        headers.insert(VARY, HeaderValue::from_static("accept, accept-encoding"));
        return;
    }
    if has_member(headers, VARY, "*") || has_member(headers, VARY, name) {
        return;
    }
    let mut names: Vec<&[u8]> = lines.iter().map(HeaderValue::as_bytes).collect();
    names.push(name.as_bytes());
    if let Ok(line) = HeaderValue::try_from(names.join(b", ".as_slice())) {
        headers.insert(VARY, line);
    }
}

/// Keeps a browser from taking the site's text in one of our responses for HTML or a script.
pub(super) fn forbid_sniffing(headers: &mut HeaderMap) {
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
}

/// For a failure of ours at one of the site's addresses, which a cache would serve in its place.
pub(super) fn uncached(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
