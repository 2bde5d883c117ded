//! Keep-alive connections to the origin.
//!
//! They are counted here, because the count of visitors' connections does not bound them: one
//! HTTP/2 connection carries hundreds of requests, and each needs a socket of its own.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::BoxError;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use bytes::Bytes;
use http::header::{AUTHORIZATION, COOKIE};
use http::{HeaderMap, Method, StatusCode, Uri};
use http_body::{Body as _, Frame, SizeHint};
use hyper::body::Incoming;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use super::connection::{Connection, without_waking};
use super::{Connector, OriginError};
use crate::address::{self, Acts, SitePath};
use crate::site::{has_media_type, root_cause};

const IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// Only this many stay idle for that long. The rest of a burst goes after [`SURPLUS_TIMEOUT`].
const KEPT_IDLE: usize = 32;
const SURPLUS_TIMEOUT: Duration = Duration::from_secs(1);
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);
/// A request that cannot be repeated takes no connection that has been idle for longer. Origins
/// close theirs after as little as two seconds, and a request on its way just then would be lost.
const SURELY_OPEN: Duration = Duration::from_secs(1);
/// Stands for no timeout. `Duration::MAX` would overflow when it is added to the present.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);

pub(in crate::site) struct Pool {
    connector: Connector,
    /// How long the origin may be silent.
    timeout: Duration,
    /// The most connections, in use or idle.
    capacity: usize,
    /// One is taken for each connection in use.
    places: Arc<Semaphore>,
    /// The most recently used is last.
    idle: Mutex<Vec<IdleConnection>>,
    has_sweeper: AtomicBool,
}

/// In the extensions of a response that opens a tunnel, which must keep it while it is open.
#[derive(Clone)]
pub(super) struct TunnelPlace {
    _place: Arc<OwnedSemaphorePermit>,
}

struct IdleConnection {
    connection: Connection,
    since: Instant,
}

impl Pool {
    /// A `timeout` of zero means none.
    pub(super) fn new(connector: Connector, timeout: Duration, capacity: usize) -> Arc<Self> {
        let capacity = capacity.min(Semaphore::MAX_PERMITS);
        let timeout = if timeout.is_zero() {
            LONGEST_TIMEOUT
        } else {
            timeout.min(LONGEST_TIMEOUT)
        };
        Arc::new(Self {
            connector,
            timeout,
            capacity,
            places: Arc::new(Semaphore::new(capacity)),
            idle: Mutex::default(),
            has_sweeper: AtomicBool::new(false),
        })
    }

    /// Sends `request` on an idle connection or a new one. If the idle one turns out to be closed,
    /// a request that changes nothing is repeated on a new one.
    pub(in crate::site) async fn send(
        self: &Arc<Self>,
        mut request: Request,
    ) -> Result<Response, OriginError> {
        let can_repeat = changes_nothing(&request);
        let may_share = !signs_in_the_connection(request.headers());
        let place = match self.places.clone().try_acquire_owned() {
            Ok(place) => place,
            // Boxed, so that the future of the usual request stays small.
            Err(_) => Box::pin(self.wait_for_place()).await?,
        };
        let mut reused = self.take(can_repeat);
        loop {
            let copy = (can_repeat && reused.is_some()).then(|| RequestCopy::of(&request));
            let mut connection = match reused.take() {
                Some(connection) => connection,
                None => Box::pin(self.open()).await?,
            };
            let error = match connection.exchange(request).await {
                Ok(mut response) => {
                    let mut lease = Lease {
                        place: Some(place),
                        connection: Some(connection),
                        pool: self.clone(),
                        may_share,
                    };
                    if response.status() == StatusCode::SWITCHING_PROTOCOLS
                        && let Some(place) = lease.place.take()
                    {
                        let _place = Arc::new(place);
                        response.extensions_mut().insert(TunnelPlace { _place });
                    }
                    return Ok(Download::attach(response, lease));
                }
                Err(error) => error,
            };
            let may_have_closed = matches!(error, OriginError::Failed(_) | OriginError::Abandoned);
            match copy {
                Some(copy) if may_have_closed => request = copy.into_request(),
                _ => return Err(error),
            }
        }
    }

    async fn wait_for_place(&self) -> Result<OwnedSemaphorePermit, OriginError> {
        match tokio::time::timeout(self.timeout, self.places.clone().acquire_owned()).await {
            Ok(Ok(place)) => Ok(place),
            _ => Err(OriginError::Crowded(self.capacity)),
        }
    }

    async fn open(&self) -> Result<Connection, OriginError> {
        self.close_idle_beyond_capacity();
        Connection::open(&self.connector, self.timeout).await
    }

    /// Makes room for a request that could take none of the idle connections.
    fn close_idle_beyond_capacity(&self) {
        let mut idle = self.idle();
        let surplus = idle.len().saturating_sub(self.places.available_permits());
        idle.drain(..surplus);
    }

    fn take(&self, can_repeat: bool) -> Option<Connection> {
        // Do not check that it is still open: that costs more than the rare repeat.
        if can_repeat {
            return self.idle().pop().map(|idle| idle.connection);
        }
        loop {
            let mut recent = self
                .idle()
                .pop_if(|idle| idle.since.elapsed() < SURELY_OPEN)?;
            if recent.connection.check_ready() {
                return Some(recent.connection);
            }
        }
    }

    fn put(self: &Arc<Self>, connection: Connection) {
        self.idle().push(IdleConnection {
            connection,
            since: Instant::now(),
        });
        // Load before swapping, so that the usual request writes nothing that threads share.
        if !self.has_sweeper.load(Relaxed) && !self.has_sweeper.swap(true, Relaxed) {
            spawn(sweep(Arc::downgrade(self)));
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<IdleConnection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Drops the idle connections that are old or closed, for as long as the pool lives.
async fn sweep(pool: Weak<Pool>) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        let Some(pool) = pool.upgrade() else { return };
        let mut idle = pool.idle();
        let surplus = idle.len().saturating_sub(KEPT_IDLE);
        let unused =
            idle[..surplus].partition_point(|idle| idle.since.elapsed() >= SURPLUS_TIMEOUT);
        idle.drain(..unused);
        idle.retain_mut(|idle| {
            idle.since.elapsed() < IDLE_TIMEOUT && idle.connection.check_ready()
        });
    }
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

/// Gives the connection back when the response is done with.
struct Lease {
    /// Taken on drop.
    connection: Option<Connection>,
    /// Freed after the connection is back, so that the request that waits for it finds that.
    place: Option<OwnedSemaphorePermit>,
    pool: Arc<Pool>,
    may_share: bool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else {
            return;
        };
        if connection.was_ready() || connection.check_ready() {
            if self.may_share {
                self.pool.put(connection);
            }
        } else if connection.may_be_uploading() {
            // Do not cut the upload off: an origin may answer first and go on reading.
            let place = self.place.take();
            spawn(async move {
                connection.finish_upload().await;
                drop(place);
            });
        }
    }
}

/// A response's body, which drives its connection as it is read.
struct Download {
    /// Declared before `lease`, so that it is dropped before the lease looks at the connection.
    body: Incoming,
    lease: Lease,
    /// An event stream may be silent for as long as it likes.
    may_pause: bool,
    /// The deadline for the next frame is running.
    is_waiting: bool,
}

impl Download {
    fn attach(response: Response<Incoming>, lease: Lease) -> Response {
        let may_pause = has_media_type(response.headers(), "text/event-stream");
        response.map(|body| {
            Body::new(Self {
                body,
                lease,
                may_pause,
                is_waiting: false,
            })
        })
    }
}

impl http_body::Body for Download {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let this = self.get_mut();
        let Some(connection) = &mut this.lease.connection else {
            return Poll::Ready(None);
        };
        let mut frame = Pin::new(&mut this.body).poll_frame(&mut without_waking());
        if frame.is_pending() {
            connection.drive(context);
            frame = Pin::new(&mut this.body).poll_frame(&mut without_waking());
        }
        if frame.is_ready() {
            this.is_waiting = false;
            return frame.map_err(|error| log_break(error.into()));
        }
        if this.may_pause {
            return Poll::Pending;
        }
        // Start the clock only now, so that the time a slow visitor takes is not the origin's.
        if !this.is_waiting {
            this.is_waiting = true;
            connection.restart_deadline();
        }
        let error = ready!(connection.poll_deadline(context));
        Poll::Ready(Some(Err(log_break(error.into()))))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

fn log_break(error: BoxError) -> BoxError {
    tracing::warn!(
        "a response from the origin broke off: {}",
        root_cause(&*error)
    );
    error
}

/// Does nothing outside a runtime, where `tokio::spawn` would panic: bodies are also dropped during
/// shutdown, when there is nothing left to tidy.
fn spawn(task: impl Future<Output = ()> + Send + 'static) {
    if let Ok(runtime) = tokio::runtime::Handle::try_current() {
        runtime.spawn(task);
    }
}
