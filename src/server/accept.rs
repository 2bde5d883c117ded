//! What a request's headers say about who asks and for what.

use http::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, COOKIE};
use http::{HeaderMap, HeaderName};

use crate::site::members;

const SEC_FETCH_DEST: HeaderName = HeaderName::from_static("sec-fetch-dest");
const X_REQUESTED_WITH: HeaderName = HeaderName::from_static("x-requested-with");
const HX_REQUEST: HeaderName = HeaderName::from_static("hx-request");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A browser is going to show the answer as a page.
    Navigation,
    /// A page's script wants it.
    Script,
    /// An image, a style sheet or the like.
    Resource,
    Unknown,
}

/// Browsers send `Sec-Fetch-Dest` only to secure origins, so the older signs count too.
pub(super) fn purpose(headers: &HeaderMap) -> Purpose {
    match headers
        .get(SEC_FETCH_DEST)
        .map(|destination| destination.as_bytes())
    {
        Some(b"document" | b"iframe" | b"frame") => Purpose::Navigation,
        // A service worker passes navigations on with this destination.
        Some(b"empty")
            if headers
                .get("sec-fetch-mode")
                .is_some_and(|mode| mode == "navigate") =>
        {
            Purpose::Navigation
        }
        Some(b"empty") => Purpose::Script,
        Some(_) => Purpose::Resource,
        None if headers.contains_key(HX_REQUEST) => Purpose::Script,
        None if headers
            .get(X_REQUESTED_WITH)
            .is_some_and(|with| with == "XMLHttpRequest") =>
        {
            Purpose::Script
        }
        None => match headers.get(ACCEPT).map(|accept| accept.as_bytes()) {
            Some(accept) if accept.starts_with(b"text/html") => Purpose::Navigation,
            None | Some(b"*/*") => Purpose::Unknown,
            Some(_) => Purpose::Resource,
        },
    }
}

pub(super) fn prefers_markdown(headers: &HeaderMap) -> bool {
    quality(headers, ACCEPT, "text/markdown").is_some_and(|markdown| {
        markdown > 0.0 && weighted(headers, ACCEPT).all(|(_, other)| other <= markdown)
    })
}

pub(super) fn takes_html(headers: &HeaderMap) -> bool {
    ["text/html", "text/*", "*/*"]
        .iter()
        .find_map(|range| quality(headers, ACCEPT, range))
        .is_some_and(|q| q > 0.0)
}

pub(super) fn takes_gzip(headers: &HeaderMap) -> bool {
    ["gzip", "*"]
        .iter()
        .find_map(|coding| quality(headers, ACCEPT_ENCODING, coding))
        .is_some_and(|q| q > 0.0)
}

pub(super) fn has_credentials(headers: &HeaderMap) -> bool {
    headers.contains_key(COOKIE) || headers.contains_key(AUTHORIZATION)
}

/// The `q` that the header `name` gives to exactly `wanted`.
fn quality(headers: &HeaderMap, name: HeaderName, wanted: &str) -> Option<f32> {
    weighted(headers, name)
        .find(|(value, _)| value.eq_ignore_ascii_case(wanted.as_bytes()))
        .map(|(_, weight)| weight)
}

fn weighted(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = (&[u8], f32)> {
    headers
        .get_all(name)
        .into_iter()
        .flat_map(members)
        .map(|member| {
            let mut parts = member.split(|byte| *byte == b';').map(<[u8]>::trim_ascii);
            let value = parts.next().unwrap_or_default();
            let weight = parts.find_map(|part| {
                part.strip_prefix(b"q=")
                    .or_else(|| part.strip_prefix(b"Q="))
            });
            (
                value,
                weight
                    .and_then(|weight| str::from_utf8(weight).ok()?.parse().ok())
                    .unwrap_or(1.0),
            )
        })
}
