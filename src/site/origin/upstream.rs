//! Sending a request to the origin, on a connection that is safe for it.
//!
//! Requests are counted here, because the count of visitors' connections does not bound them: one
//! HTTP/2 connection carries hundreds, and each needs a socket of its own.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use http::header::{AUTHORIZATION, COOKIE};
use http::{HeaderMap, Method, StatusCode, Uri};
use http_body::Body as _;
use hyper::body::Incoming;
use hyper_util::client::legacy::{self, Client};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::deadline::Deadline;
use super::download::Download;
use super::upload::Upload;
use super::{Connector, OriginError};
use crate::address::{self, Acts, SitePath};

const IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// A request that cannot be repeated takes no connection that has been idle for longer. Origins
/// close theirs after as little as two seconds, and a request on its way just then would be lost.
const SURELY_OPEN: Duration = Duration::from_secs(1);
/// One connection is kept idle for this many places. Idle ones take no place, so they have to fit
/// among the files that are kept back.
const PLACES_PER_IDLE: usize = 16;
/// More would tie up the origin's workers after a burst.
const MOST_IDLE: usize = 256;
/// The largest read, and the limit on a response's headers. Reads grow to this only for long
/// responses.
const BUFFER_BYTES: usize = 256 << 10;
const HEADER_LINES: usize = 1000;

pub(in crate::site) struct Upstream {
    address: Uri,
    for_reads: Client<Connector, Body>,
    for_changes: Client<Connector, Body>,
    /// Opens a connection for each request.
    unshared: Client<Connector, Body>,
    /// How long the origin may be silent.
    timeout: Duration,
    /// The most requests at once.
    capacity: usize,
    places: Arc<Semaphore>,
}

/// Is shared by all that may keep a request's socket open: its upload, its response's body and, by
/// way of the response's extensions, its tunnel.
#[derive(Clone)]
pub(super) struct Place {
    _permit: Arc<OwnedSemaphorePermit>,
}

impl Upstream {
    pub(super) fn new(connector: &Connector, capacity: usize) -> Self {
        let capacity = capacity.min(Semaphore::MAX_PERMITS);
        let kept_idle = capacity.div_ceil(PLACES_PER_IDLE).min(MOST_IDLE);
        let keeping_idle_for = |time: Duration| {
            let mut builder = client_builder();
            builder.pool_max_idle_per_host(kept_idle);
            builder.pool_idle_timeout(time).build(connector.clone())
        };
        Self {
            address: connector.address.clone(),
            for_reads: keeping_idle_for(IDLE_TIMEOUT),
            for_changes: keeping_idle_for(SURELY_OPEN),
            unshared: (client_builder().pool_max_idle_per_host(0)).build(connector.clone()),
            timeout: connector.timeout,
            capacity,
            places: Arc::new(Semaphore::new(capacity)),
        }
    }

    pub(in crate::site) async fn send(
        &self,
        mut request: Request,
    ) -> Result<Response, OriginError> {
        let permit = match self.places.clone().try_acquire_owned() {
            Ok(permit) => permit,
            // Boxed, so that the future of the usual request stays small.
            Err(_) => Box::pin(self.wait_for_place()).await?,
        };
        let place = Place {
            _permit: Arc::new(permit),
        };
        *request.uri_mut() = self.whole_address(request.uri());
        let upload = Upload::watch(&mut request, &place);
        let mut deadline = Deadline::start(self.timeout, upload);
        let mut response = deadline.bound(self.exchange(request)).await?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            response.extensions_mut().insert(place.clone());
        }
        Ok(Download::attach(response, deadline, place))
    }

    async fn wait_for_place(&self) -> Result<OwnedSemaphorePermit, OriginError> {
        match tokio::time::timeout(self.timeout, self.places.clone().acquire_owned()).await {
            Ok(Ok(place)) => Ok(place),
            _ => Err(OriginError::Crowded(self.capacity)),
        }
    }

    /// Takes only the path and query of `target`.
    fn whole_address(&self, target: &Uri) -> Uri {
        let mut parts = self.address.clone().into_parts();
        if let Some(path) = target.path_and_query() {
            parts.path_and_query = Some(path.clone());
        }
        Uri::from_parts(parts).expect("it has a scheme, a host and a path")
    }

    /// Waits for the response's headers. A kept connection may turn out to be closed, so a request
    /// that changes nothing is then repeated on a new one.
    async fn exchange(&self, request: Request) -> Result<Response<Incoming>, OriginError> {
        if signs_in_the_connection(request.headers()) {
            return Ok(self.unshared.request(request).await?);
        }
        if !changes_nothing(&request) {
            return Ok(self.for_changes.request(request).await?);
        }
        let copy = RequestCopy::of(&request);
        match self.for_reads.request(request).await {
            Err(error) if !error.is_connect() => {
                Ok(self.unshared.request(copy.into_request()).await?)
            }
            answer => Ok(answer?),
        }
    }
}

/// Is as lenient with the site's headers as browsers are, or a page that works without us would
/// give 502.
fn client_builder() -> legacy::Builder {
    let mut builder = Client::builder(TokioExecutor::new());
    builder
        .pool_timer(TokioTimer::new())
        .set_host(false)
        .http1_max_buf_size(BUFFER_BYTES)
        .http1_max_headers(HEADER_LINES)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true);
    builder
}

/// Do not trust the method alone: a link such as `/?add-to-cart=7` changes the visitor's cart.
fn changes_nothing(request: &Request) -> bool {
    let acts_on_a_session = || {
        let path = request.uri().path_and_query();
        request.headers().contains_key(COOKIE)
            && (path.and_then(|path| SitePath::parse(path.as_str())))
                .is_some_and(|path| address::acts(&path) == Acts::Surely)
    };
    request.method().is_safe() && request.body().is_end_stream() && !acts_on_a_session()
}

/// NTLM and Negotiate sign in the connection, not the request. Such a connection is never reused,
/// or the next visitor on it would be signed in too.
fn signs_in_the_connection(request: &HeaderMap) -> bool {
    request.get_all(AUTHORIZATION).iter().any(|credentials| {
        let mut words = credentials.as_bytes().split(|byte| *byte == b' ');
        let scheme = words.next().unwrap_or_default();
        scheme.eq_ignore_ascii_case(b"ntlm") || scheme.eq_ignore_ascii_case(b"negotiate")
    })
}

/// All that it takes to repeat a request without a body.
struct RequestCopy {
    method: Method,
    uri: Uri,
    headers: HeaderMap,
}

impl RequestCopy {
    fn of(request: &Request) -> Self {
        Self {
            method: request.method().clone(),
            uri: request.uri().clone(),
            headers: request.headers().clone(),
        }
    }

    fn into_request(self) -> Request {
        let mut request = Request::default();
        *request.method_mut() = self.method;
        *request.uri_mut() = self.uri;
        *request.headers_mut() = self.headers;
        request
    }
}
