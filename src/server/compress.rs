//! Compressing text on its way to the visitor.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::FutureExt;
use http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, ETAG, VARY,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body::Body as _;
use tower::{Service, service_fn};
use tower_http::CompressionLevel;
use tower_http::compression::Compression;
use tower_http::compression::predicate::SizeAbove;

use crate::config::Config;
use crate::site::members;

/// Anything smaller fits in one packet as it is.
const SMALLEST_BYTES: u64 = 1024;
const GZIP_LEVEL: i32 = 3;

/// For what we make ourselves, whose tags are all weak.
pub(super) fn apply(response: Response, takes_gzip: bool, config: &Config) -> Response {
    if config.server.compress && is_worthwhile(&response) {
        encode(response, takes_gzip)
    } else {
        response
    }
}

pub(super) fn encode(mut response: Response, takes_gzip: bool) -> Response {
    vary(response.headers_mut(), "accept-encoding");
    if !takes_gzip {
        return response;
    }
    // tower-http offers its encoders only around a service, so this one hands back the response in hand.
    let echo = service_fn(|request: Request<Response>| {
        std::future::ready(Ok::<_, Infallible>(request.into_body()))
    });
    let mut request = Request::new(response);
    request
        .headers_mut()
        .insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
    let mut gzip = Compression::new(echo)
        .quality(CompressionLevel::Precise(GZIP_LEVEL))
        .compress_when(SizeAbove::new(0));
    let Ok(response) = gzip.call(request).now_or_never().expect("echo is ready");
    response.map(Body::new)
}

pub(super) fn is_worthwhile(response: &Response) -> bool {
    let headers = response.headers();
    let Some(content_type) = headers.get(CONTENT_TYPE) else {
        return false;
    };
    let is_text = match content_type
        .as_bytes()
        .split(|byte| *byte == b';')
        .next()
        .unwrap_or_default()
    {
        b"text/html" | b"text/css" | b"text/javascript" | b"text/plain" | b"text/markdown" => true,
        b"application/javascript" | b"application/wasm" | b"image/svg+xml" => true,
        b"application/json"
        | b"application/xml"
        | b"text/xml"
        | b"application/rss+xml"
        | b"application/atom+xml" => {
            // An API's clients may expect its own tag.
            headers
                .get(ETAG)
                .is_none_or(|tag| tag.as_bytes().starts_with(b"W/"))
        }
        _ => false,
    };
    let length = || {
        response
            .body()
            .size_hint()
            .exact()
            .or_else(|| headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok())
    };
    is_text
        && response.status() != StatusCode::PARTIAL_CONTENT
        && !headers.contains_key(CONTENT_ENCODING)
        && length().is_none_or(|length| length >= SMALLEST_BYTES)
        && !headers
            .get_all(CACHE_CONTROL)
            .iter()
            .flat_map(members)
            .any(|rule| rule.eq_ignore_ascii_case(b"no-transform"))
}

/// Adds `name` to `Vary`, on one line, because some caches read only one.
pub(super) fn vary(headers: &mut HeaderMap, name: &'static str) {
    let lines = headers.get_all(VARY);
    let line = match lines.iter().next() {
        None => HeaderValue::from_static(name),
        Some(_)
            if lines
                .iter()
                .flat_map(members)
                .any(|old| old == b"*" || old.eq_ignore_ascii_case(name.as_bytes())) =>
        {
            return;
        }
        Some(only)
            if only == "accept" && name == "accept-encoding" && lines.iter().count() == 1 =>
        {
            HeaderValue::from_static("accept, accept-encoding")
        }
        Some(_) => {
            let names: Vec<&[u8]> = lines
                .iter()
                .map(HeaderValue::as_bytes)
                .chain([name.as_bytes()])
                .collect();
            let Ok(line) = HeaderValue::try_from(names.join(&b", "[..])) else {
                return;
            };
            line
        }
    };
    headers.insert(VARY, line);
}
