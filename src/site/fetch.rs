//! The requests that sitetools makes for itself.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use bytes::Bytes;
use futures_util::FutureExt;
use http::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, HOST, USER_AGENT};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tower::{Service, service_fn};
use tower_http::decompression::Decompression;

use super::visitor::{X_FORWARDED_FOR, X_FORWARDED_PROTO, host_header};
use super::{Site, root_cause};
use crate::address::SitePath;

const OUR_USER_AGENT: &str = concat!("sitetools/", env!("CARGO_PKG_VERSION"));
/// Reserved for documentation. A site that trusts its own machine or network must take us for a stranger.
const NOBODYS_ADDRESS: &str = "192.0.2.1";

/// A whole, decompressed response.
#[derive(Debug, Clone)]
pub(crate) struct Fetched {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
}

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum FetchError {
    #[error("the response is larger than {0} bytes")]
    TooLarge(usize),
    #[error("{0}")]
    Unreachable(String),
}

impl Fetched {
    /// Decompresses `response` and reads it to its end.
    pub(crate) async fn read(response: Response, max_bytes: usize) -> Result<Self, FetchError> {
        let (parts, body) = decompress(response).into_parts();
        if let Some(coding) = parts.headers.get(CONTENT_ENCODING) {
            return Err(FetchError::Unreachable(format!(
                "the response has the unknown content coding {coding:?}"
            )));
        }
        match Limited::new(body, max_bytes).collect().await {
            Ok(body) => Ok(Self {
                status: parts.status,
                headers: parts.headers,
                body: body.to_bytes(),
            }),
            Err(error) if error.is::<LengthLimitError>() => Err(FetchError::TooLarge(max_bytes)),
            Err(error) => Err(FetchError::Unreachable(format!(
                "the response broke off: {}",
                root_cause(&*error)
            ))),
        }
    }

    pub(crate) fn content_type(&self) -> Option<&str> {
        self.headers.get(CONTENT_TYPE)?.to_str().ok()
    }

    pub(crate) fn is_html(&self) -> bool {
        has_media_type(&self.headers, "text/html")
            || has_media_type(&self.headers, "application/xhtml+xml")
    }
}

impl Site {
    /// One GET that carries only `headers` and what identifies sitetools. Redirects are not followed.
    pub(crate) async fn fetch(
        &self,
        path: &SitePath,
        headers: HeaderMap,
        max_bytes: usize,
    ) -> Result<Fetched, FetchError> {
        self.request(http::Method::GET, path, headers, Body::empty(), max_bytes)
            .await
    }

    /// As [`Site::fetch`], with any method.
    pub(crate) async fn request(
        &self,
        method: http::Method,
        path: &SitePath,
        mut headers: HeaderMap,
        body: Body,
        max_bytes: usize,
    ) -> Result<Fetched, FetchError> {
        let address = &self.0.address;
        headers.insert(HOST, host_header(address));
        headers.insert(X_FORWARDED_FOR, HeaderValue::from_static(NOBODYS_ADDRESS));
        headers
            .entry(USER_AGENT)
            .or_insert(HeaderValue::from_static(OUR_USER_AGENT));
        headers
            .entry(ACCEPT)
            .or_insert(HeaderValue::from_static("text/html,*/*;q=0.8"));
        headers
            .entry(ACCEPT_ENCODING)
            .or_insert(HeaderValue::from_static("gzip"));
        if address.scheme() == "https" {
            headers.insert(X_FORWARDED_PROTO, HeaderValue::from_static("https"));
        }
        let mut request = Request::new(body);
        *request.method_mut() = method;
        *request.headers_mut() = headers;
        *request.uri_mut() = path
            .as_str()
            .parse()
            .map_err(|error| FetchError::Unreachable(format!("cannot ask for it: {error}")))?;

        let exchange = async {
            let response = self
                .send(request)
                .await
                .map_err(|error| FetchError::Unreachable(error.to_string()))?;
            Fetched::read(response, max_bytes).await
        };
        let limit = self.0.fetch_timeout;
        if limit.is_zero() {
            return exchange.await;
        }
        tokio::time::timeout(limit, exchange)
            .await
            .unwrap_or_else(|_| {
                Err(FetchError::Unreachable(format!(
                    "no whole answer came within {limit:?}"
                )))
            })
    }
}

pub(crate) fn has_media_type(headers: &HeaderMap, media_type: &str) -> bool {
    let written = headers
        .get(CONTENT_TYPE)
        .and_then(|value| value.as_bytes().split(|byte| *byte == b';').next());
    written.is_some_and(|written| {
        written
            .trim_ascii()
            .eq_ignore_ascii_case(media_type.as_bytes())
    })
}

/// Undoes gzip, deflate, br or zstd as the body streams. Any other coding keeps its header and bytes.
pub(crate) fn decompress(mut response: Response) -> Response {
    let mut codings = response.headers().get_all(CONTENT_ENCODING).iter();
    let (Some(coding), None) = (codings.next(), codings.next()) else {
        return response;
    };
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
    let is_empty = http_body::Body::is_end_stream(response.body());

    // tower-http offers its decoders only around a service, so this one hands back the response in hand.
    let echo = service_fn(|request: Request<Response>| {
        std::future::ready(Ok::<_, Infallible>(request.into_body()))
    });
    let Ok(decoded) = Decompression::new(echo)
        .call(Request::new(response))
        .now_or_never()
        .expect("echo is ready");
    decoded.map(|body| {
        if is_empty {
            Body::empty()
        } else {
            Body::new(body)
        }
    })
}
