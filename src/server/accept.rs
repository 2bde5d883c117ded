//! What a request's headers say about who asks and for what.

use http::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue, Method};

use crate::site::members;

const SEC_FETCH_DEST: HeaderName = HeaderName::from_static("sec-fetch-dest");
const SEC_FETCH_MODE: HeaderName = HeaderName::from_static("sec-fetch-mode");
pub(super) const SEC_FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");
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

pub(super) fn purpose(headers: &HeaderMap) -> Purpose {
    let Some(destination) = headers.get(SEC_FETCH_DEST) else {
        return purpose_by_older_signs(headers);
    };
    match destination.as_bytes() {
        b"document" | b"iframe" | b"frame" => Purpose::Navigation,
        // A service worker passes navigations on with this destination.
        b"empty" if has_value(headers, SEC_FETCH_MODE, "navigate") => Purpose::Navigation,
        b"empty" => Purpose::Script,
        _ => Purpose::Resource,
    }
}

/// Needed because browsers send `Sec-Fetch-Dest` only to secure origins.
fn purpose_by_older_signs(headers: &HeaderMap) -> Purpose {
    if headers.contains_key(HX_REQUEST) || has_value(headers, X_REQUESTED_WITH, "XMLHttpRequest") {
        return Purpose::Script;
    }
    match headers.get(ACCEPT).map(HeaderValue::as_bytes) {
        Some(accept) if accept.starts_with(b"text/html") => Purpose::Navigation,
        None | Some(b"*/*") => Purpose::Unknown,
        Some(_) => Purpose::Resource,
    }
}

pub(super) fn is_read(method: &Method) -> bool {
    matches!(*method, Method::GET | Method::HEAD)
}

/// Whether Markdown is named, and nothing is preferred to it.
pub(super) fn prefers_markdown(headers: &HeaderMap) -> bool {
    quality(headers, ACCEPT, "text/markdown").is_some_and(|markdown| {
        markdown > 0.0 && qualities(headers, ACCEPT).all(|(_, other)| other <= markdown)
    })
}

pub(super) fn takes_html(headers: &HeaderMap) -> bool {
    takes(headers, ACCEPT, &["text/html", "text/*", "*/*"])
}

pub(super) fn takes_gzip(headers: &HeaderMap) -> bool {
    takes(headers, ACCEPT_ENCODING, &["gzip", "*"])
}

pub(super) fn has_credentials(headers: &HeaderMap) -> bool {
    headers.contains_key(COOKIE) || headers.contains_key(AUTHORIZATION)
}

pub(super) fn has_value(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    headers.get(name).is_some_and(|value| value == wanted)
}

/// The first of `ranges` that the header lists decides, so the most specific must come first.
fn takes(headers: &HeaderMap, name: HeaderName, ranges: &[&str]) -> bool {
    ranges
        .iter()
        .find_map(|range| quality(headers, name.clone(), range))
        .is_some_and(|quality| quality > 0.0)
}

/// The `q` that the header `name` gives to exactly `wanted`.
fn quality(headers: &HeaderMap, name: HeaderName, wanted: &str) -> Option<f32> {
    qualities(headers, name)
        .find(|(value, _)| value.eq_ignore_ascii_case(wanted.as_bytes()))
        .map(|(_, quality)| quality)
}

fn qualities(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = (&[u8], f32)> {
    let lines = headers.get_all(name).into_iter();
    lines.flat_map(members).map(split_quality)
}

/// `text/html` and 0.9 for `text/html;q=0.9`. A `q` that is missing or unreadable is 1.
fn split_quality(member: &[u8]) -> (&[u8], f32) {
    let mut parts = member.split(|byte| *byte == b';').map(<[u8]>::trim_ascii);
    let value = parts.next().unwrap_or_default();
    let written = parts.find_map(|part| match part {
        [b'q' | b'Q', b'=', number @ ..] => Some(number),
        _ => None,
    });
    let quality = written.and_then(|number| str::from_utf8(number).ok()?.parse().ok());
    (value, quality.unwrap_or(1.0))
}
