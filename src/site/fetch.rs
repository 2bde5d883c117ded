//! The requests that sitetools makes for itself.

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use bytes::Bytes;
use http::header::{
    ACCEPT, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, USER_AGENT,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body_util::BodyExt;

use super::visitor::{X_FORWARDED_FOR, X_FORWARDED_PROTO, host_header};
use super::{Site, decompress, is_html_or_xhtml, root_cause};
use crate::address::SitePath;

const OUR_USER_AGENT: &str = concat!("sitetools/", env!("CARGO_PKG_VERSION"));
/// The client address that our own requests claim. It is reserved for documentation, so a site that
/// trusts its own machine or network does not show us pages that only those may see.
pub(crate) const STRANGER_ADDRESS: &str = "192.0.2.1";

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

/// A response that is read a piece at a time, for a caller that may have to pause.
pub(crate) struct PartlyFetched {
    status: StatusCode,
    headers: HeaderMap,
    rest: Body,
    read: Vec<u8>,
    declared_bytes: usize,
    max_bytes: usize,
}

impl PartlyFetched {
    /// Reads the next piece, and says whether there was one.
    pub(crate) async fn read_more(&mut self) -> Result<bool, FetchError> {
        let Some(frame) = self.rest.frame().await else {
            return Ok(false);
        };
        let frame = frame.map_err(|error| {
            FetchError::Unreachable(format!("the response broke off: {}", root_cause(&error)))
        })?;
        if let Some(piece) = frame.data_ref() {
            if self.declared_bytes.max(self.read.len() + piece.len()) > self.max_bytes {
                return Err(FetchError::TooLarge(self.max_bytes));
            }
            self.read.extend_from_slice(piece);
        }
        Ok(true)
    }

    /// The least that the body will come to.
    pub(crate) fn expected_bytes(&self) -> usize {
        self.declared_bytes.max(self.read.len())
    }

    pub(crate) fn finish(self) -> Fetched {
        Fetched {
            status: self.status,
            headers: self.headers,
            // Give back what the buffer grew beyond the body.
            body: self.read.into_boxed_slice().into(),
        }
    }
}

impl Fetched {
    /// Decompresses `response` and reads it to its end. `max_bytes` counts what comes out of the
    /// decoder, so that a small download cannot expand to fill the memory.
    pub(crate) async fn read(response: Response, max_bytes: usize) -> Result<Self, FetchError> {
        let mut download = Self::start(response, max_bytes)?;
        while download.read_more().await? {}
        Ok(download.finish())
    }

    /// As [`Self::read`], a piece at a time.
    pub(crate) fn start(response: Response, max_bytes: usize) -> Result<PartlyFetched, FetchError> {
        let (parts, body) = decompress(response).into_parts();
        if let Some(coding) = parts.headers.get(CONTENT_ENCODING) {
            return Err(FetchError::Unreachable(format!(
                "the response has the unknown content coding {coding:?}"
            )));
        }
        let declared = || {
            parts
                .headers
                .get(CONTENT_LENGTH)?
                .to_str()
                .ok()?
                .parse()
                .ok()
        };
        Ok(PartlyFetched {
            declared_bytes: declared().unwrap_or(0),
            status: parts.status,
            headers: parts.headers,
            rest: body,
            read: Vec::new(),
            max_bytes,
        })
    }

    pub(crate) fn content_type(&self) -> Option<&str> {
        self.headers.get(CONTENT_TYPE)?.to_str().ok()
    }

    /// The lines of `X-Robots-Tag`.
    pub(crate) fn robots_lines(&self) -> Vec<String> {
        let lines = self.headers.get_all("x-robots-tag").iter();
        lines
            .map(|line| String::from_utf8_lossy(line.as_bytes()).into())
            .collect()
    }

    /// Whether it says that the page is as before, while its directives may not be.
    pub(crate) fn may_hide_directives(&self) -> bool {
        self.status == StatusCode::NOT_MODIFIED && !self.robots_lines().is_empty()
    }

    /// Whether the status tells of the site's trouble, and says nothing about the page.
    pub(crate) fn is_failure(&self) -> bool {
        self.status.is_server_error()
            || matches!(
                self.status,
                StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS
            )
    }

    pub(crate) fn is_html(&self) -> bool {
        is_html_or_xhtml(&self.headers)
    }
}

impl Site {
    /// One GET that carries only `headers` and what identifies sitetools. Redirects are not
    /// followed.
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
        headers: HeaderMap,
        body: Body,
        max_bytes: usize,
    ) -> Result<Fetched, FetchError> {
        let read = |response| Fetched::read(response, max_bytes);
        self.exchange(method, path, headers, body, read).await
    }

    /// As [`Site::fetch`], for a caller that reads the response itself.
    pub(crate) async fn fetch_with<T, E: From<FetchError>, F: Future<Output = Result<T, E>>>(
        &self,
        path: &SitePath,
        headers: HeaderMap,
        read: impl FnOnce(Response) -> F,
    ) -> Result<T, E> {
        self.exchange(http::Method::GET, path, headers, Body::empty(), read)
            .await
    }

    async fn exchange<T, E: From<FetchError>, F: Future<Output = Result<T, E>>>(
        &self,
        method: http::Method,
        path: &SitePath,
        mut headers: HeaderMap,
        body: Body,
        read: impl FnOnce(Response) -> F,
    ) -> Result<T, E> {
        self.identify_ourselves(&mut headers);
        let mut request = Request::new(body);
        *request.method_mut() = method;
        *request.headers_mut() = headers;
        *request.uri_mut() = path
            .as_str()
            .parse()
            .map_err(|error| FetchError::Unreachable(format!("cannot ask for it: {error}")))?;

        let exchange = async {
            let response = self.send(request).await?;
            read(response).await
        };
        let limit = self.0.fetch_timeout;
        if limit.is_zero() {
            return exchange.await;
        }
        match tokio::time::timeout(limit, exchange).await {
            Ok(result) => result,
            Err(_) => Err(FetchError::Unreachable(format!(
                "no whole answer came within {limit:?}"
            ))
            .into()),
        }
    }

    /// Sets who asks and at which address, and fills in the preferences that `headers` leave out.
    fn identify_ourselves(&self, headers: &mut HeaderMap) {
        let address = &self.0.address;
        headers.insert(HOST, host_header(address));
        headers.insert(X_FORWARDED_FOR, HeaderValue::from_static(STRANGER_ADDRESS));
        for (name, default) in [
            (USER_AGENT, OUR_USER_AGENT),
            (ACCEPT, "text/html,*/*;q=0.8"),
            (ACCEPT_ENCODING, "gzip"),
        ] {
            headers
                .entry(name)
                .or_insert(HeaderValue::from_static(default));
        }
        if address.scheme() == "https" {
            headers.insert(X_FORWARDED_PROTO, HeaderValue::from_static("https"));
        }
    }
}
