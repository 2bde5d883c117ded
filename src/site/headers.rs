//! Reading headers, without allocating.

use std::time::{Duration, SystemTime};

use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderMap, HeaderName, HeaderValue};

pub(super) const HTML_MEDIA_TYPES: [&str; 2] = ["text/html", "application/xhtml+xml"];

/// The members of a comma-separated header.
pub(crate) fn members(list: &HeaderValue) -> impl Iterator<Item = &[u8]> {
    list.as_bytes()
        .split(|byte| *byte == b',')
        .map(<[u8]>::trim_ascii)
}

/// Whether any line of the comma-separated header `name` lists `wanted`, in any letter case.
pub(crate) fn has_member(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    let mut listed = headers.get_all(name).into_iter().flat_map(members);
    listed.any(|member| member.eq_ignore_ascii_case(wanted.as_bytes()))
}

/// `Content-Type` as it is written, without its parameters.
pub(crate) fn media_type(headers: &HeaderMap) -> Option<&[u8]> {
    let content_type = headers.get(CONTENT_TYPE)?.as_bytes();
    content_type.split(|byte| *byte == b';').next()
}

pub(crate) fn has_media_type(headers: &HeaderMap, wanted: &str) -> bool {
    media_type(headers)
        .is_some_and(|written| written.trim_ascii().eq_ignore_ascii_case(wanted.as_bytes()))
}

/// Whether the body can be read as a page. Only `text/html` also gets the script tag.
pub(crate) fn is_html_or_xhtml(headers: &HeaderMap) -> bool {
    HTML_MEDIA_TYPES
        .iter()
        .any(|html| has_media_type(headers, html))
}

pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    date.duration_since(SystemTime::now()).ok()
}
