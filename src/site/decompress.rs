//! Undoing a response's content coding.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::FutureExt;
use http::HeaderValue;
use http::header::CONTENT_ENCODING;
use http_body::Body as _;
use tower::{Service, service_fn};
use tower_http::decompression::Decompression;

/// Undoes gzip, deflate, br or zstd as the body streams. Any other coding keeps its header and
/// bytes, and so do several codings on top of each other.
pub(crate) fn decompress(mut response: Response) -> Response {
    let mut codings = response.headers().get_all(CONTENT_ENCODING).iter();
    let Some(coding) = codings.next() else {
        return response;
    };
    if codings.next().is_some() {
        return response;
    }
    // Respell the coding: tower-http knows each by its standard name in lower case only.
    let coding = match coding.as_bytes().to_ascii_lowercase().as_slice() {
        b"gzip" | b"x-gzip" => "gzip",
        b"deflate" => "deflate",
        b"br" => "br",
        b"zstd" => "zstd",
        b"identity" | b"" => {
            response.headers_mut().remove(CONTENT_ENCODING);
            return response;
        }
        _ => return response,
    };
    response
        .headers_mut()
        .insert(CONTENT_ENCODING, HeaderValue::from_static(coding));
    let is_empty = response.body().is_end_stream();

    // Wrap a service that hands the response back: tower-http offers its decoders no other way.
    let echo = service_fn(|request: Request<Response>| {
        std::future::ready(Ok::<_, Infallible>(request.into_body()))
    });
    let Ok(decoded) = Decompression::new(echo)
        .call(Request::new(response))
        .now_or_never()
        .expect("echo is ready");
    if is_empty {
        // Keep an empty body, as after HEAD, from the decoder: it would call the stream cut short.
        return decoded.map(|_| Body::empty());
    }
    decoded.map(Body::new)
}
