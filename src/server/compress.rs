//! Compressing text on its way to the visitor.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::FutureExt;
use http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, ETAG};
use http::{HeaderMap, HeaderValue, StatusCode};
use tower::{Service, service_fn};
use tower_http::CompressionLevel;
use tower_http::compression::Compression;
use tower_http::compression::predicate::SizeAbove;

use super::etag;
use super::headers::{known_length, vary};
use crate::config::Config;
use crate::site::{has_member, media_type};

/// Anything smaller fits in one packet as it is.
const SMALLEST_BYTES: u64 = 1024;
const GZIP_LEVEL: i32 = 3;

/// Compresses a response that we made ourselves. Its `ETag` is weak, and so needs no mark.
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
    // Wrap a service that hands the response back: tower-http offers its encoders no other way.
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
    // Leave a range alone: its positions count the bytes of the uncompressed body.
    let is_range = response.status() == StatusCode::PARTIAL_CONTENT;
    has_compressible_type(headers)
        && !is_range
        && !headers.contains_key(CONTENT_ENCODING)
        && known_length(headers, response.body()).is_none_or(|length| length >= SMALLEST_BYTES)
        && !has_member(headers, CACHE_CONTROL, "no-transform")
}

fn has_compressible_type(headers: &HeaderMap) -> bool {
    match media_type(headers).unwrap_or_default() {
        b"text/html" | b"text/css" | b"text/javascript" | b"text/plain" | b"text/markdown" => true,
        b"application/javascript" | b"application/wasm" | b"image/svg+xml" => true,
        // Leave data under a strong tag alone: compressing changes the tag, and an API's clients
        // may expect the site's own.
        b"application/json"
        | b"application/xml"
        | b"text/xml"
        | b"application/rss+xml"
        | b"application/atom+xml" => headers.get(ETAG).is_none_or(etag::is_weak),
        _ => false,
    }
}
