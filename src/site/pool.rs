//! Keep-alive connections to the origin.
//!
//! A connection has no task of its own: whoever waits for its response drives it. A response that
//! has arrived whole is then passed on whole, in one write, where a general client needs two.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use axum::BoxError;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::HeaderValue;
use http::header::AUTHORIZATION;
use http_body::{Body as _, Frame, SizeHint};
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use tokio::time::{Instant, Sleep};

use super::origin::{Connector, OriginError};
use super::transport::Transport;
use super::upload::Upload;
use super::{has_media_type, root_cause};

/// The largest read, and the limit on a response's headers. Reads grow to this only for long responses.
const BUFFER_BYTES: usize = 256 << 10;
const HEADER_LINES: usize = 1000;
const IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// Origins close idle connections after as little as two seconds. A request that cannot be
/// repeated must not be on its way just then.
const SURELY_OPEN: Duration = Duration::from_secs(1);

pub(super) struct Pool {
    connector: Connector,
    /// How long the origin may be silent.
    timeout: Duration,
    /// The most recently used is last.
    idle: Mutex<Vec<(Connection, Instant)>>,
    is_swept: AtomicBool,
}

struct Connection {
    sender: SendRequest<Body>,
    /// `None` once the connection has closed.
    driver: Option<BoxFuture<'static, hyper::Result<()>>>,
    deadline: Pin<Box<Sleep>>,
    /// Set while a request with a body is under way.
    upload: Option<Arc<Upload>>,
}

impl Pool {
    pub(super) fn new(connector: Connector, timeout: Duration) -> Arc<Self> {
        let timeout = if timeout.is_zero() {
            Duration::MAX
        } else {
            timeout
        }
        .min(Duration::from_secs(u32::MAX.into()));
        Arc::new(Self {
            connector,
            timeout,
            idle: Mutex::default(),
            is_swept: AtomicBool::new(false),
        })
    }

    pub(super) async fn send(
        self: &Arc<Self>,
        mut request: Request,
    ) -> Result<Response, OriginError> {
        let can_repeat = request.method().is_safe() && request.body().is_end_stream();
        let may_share = !request
            .headers()
            .get_all(AUTHORIZATION)
            .iter()
            .any(signs_in_the_connection);
        let mut reused = self.take(can_repeat);
        loop {
            let spare = (can_repeat && reused.is_some()).then(|| {
                (
                    request.method().clone(),
                    request.uri().clone(),
                    request.headers().clone(),
                )
            });
            let mut connection = match reused.take() {
                Some(connection) => connection,
                None => Box::pin(self.connect()).await?,
            };
            match (connection.exchange(request, self.timeout).await, spare) {
                (Ok(response), _) => {
                    let may_pause = has_media_type(response.headers(), "text/event-stream");
                    let lease = Lease {
                        connection: Some(connection),
                        pool: self.clone(),
                        may_share,
                    };
                    return Ok(response.map(|body| {
                        Body::new(Download {
                            body,
                            lease,
                            may_pause,
                            is_waiting: false,
                        })
                    }));
                }
                (Err(OriginError::Failed(_) | OriginError::Abandoned), Some(spare)) => {
                    request = Request::default();
                    (
                        *request.method_mut(),
                        *request.uri_mut(),
                        *request.headers_mut(),
                    ) = spare;
                }
                (Err(error), _) => return Err(error),
            }
        }
    }

    async fn connect(&self) -> Result<Connection, OriginError> {
        let mut builder = http1::Builder::new();
        // As lenient as browsers are with the site's headers.
        builder
            .max_buf_size(BUFFER_BYTES)
            .max_headers(HEADER_LINES)
            .allow_obsolete_multiline_headers_in_responses(true);
        builder
            .allow_spaces_after_header_name_in_responses(true)
            .ignore_invalid_headers_in_responses(true);
        let (sender, driver) = builder
            .handshake(Transport::new(self.connector.connect().await?))
            .await?;
        let deadline = Box::pin(tokio::time::sleep(self.timeout));
        Ok(Connection {
            sender,
            driver: Some(Box::pin(driver.with_upgrades())),
            deadline,
            upload: None,
        })
    }

    /// For a request that can be repeated, finding out whether a connection is still open costs more than trying it.
    fn take(&self, can_repeat: bool) -> Option<Connection> {
        loop {
            let (mut connection, _) = self
                .idle()
                .pop_if(|(_, since)| can_repeat || since.elapsed() < SURELY_OPEN)?;
            if can_repeat || connection.is_ready() {
                return Some(connection);
            }
        }
    }

    fn put(self: &Arc<Self>, connection: Connection) {
        self.idle().push((connection, Instant::now()));
        if self.is_swept.load(Relaxed) || self.is_swept.swap(true, Relaxed) {
            return;
        }
        let pool = Arc::downgrade(self);
        spawn(async move {
            loop {
                tokio::time::sleep(SURELY_OPEN).await;
                let Some(pool) = pool.upgrade() else { return };
                pool.idle().retain_mut(|(connection, since)| {
                    since.elapsed() < IDLE_TIMEOUT && connection.is_ready()
                });
            }
        });
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Connection, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connection {
    async fn exchange(
        &mut self,
        mut request: Request,
        timeout: Duration,
    ) -> Result<Response<Incoming>, OriginError> {
        self.upload = (!request.body().is_end_stream()).then(Arc::default);
        if let Some(upload) = self.upload.clone() {
            request = request.map(|body| upload.watch(body));
        }
        self.deadline.as_mut().reset(Instant::now() + timeout);
        let mut response = std::pin::pin!(tokio::task::coop::unconstrained(
            self.sender.send_request(request)
        ));
        poll_fn(|context| {
            self.drive(context);
            match response.as_mut().poll(&mut without_waking()) {
                Poll::Pending => self.poll_deadline(context, timeout).map(Err),
                answered => answered.map_err(OriginError::from),
            }
        })
        .await
    }

    /// A failure is also reported through the response or its body, and handled there.
    fn drive(&mut self, context: &mut Context<'_>) {
        if self
            .driver
            .as_mut()
            .is_some_and(|driver| driver.as_mut().poll(context).is_ready())
        {
            self.driver = None;
        }
    }

    /// The time starts anew while an upload makes progress.
    fn poll_deadline(&mut self, context: &mut Context<'_>, timeout: Duration) -> Poll<OriginError> {
        if self
            .upload
            .as_ref()
            .is_some_and(|upload| upload.has_moved())
        {
            self.deadline.as_mut().reset(Instant::now() + timeout);
        }
        self.deadline
            .as_mut()
            .poll(context)
            .map(|()| match &self.upload {
                Some(upload) if upload.waits_for_sender() => OriginError::Stalled,
                _ => OriginError::Silent(timeout),
            })
    }

    fn is_ready(&mut self) -> bool {
        self.drive(&mut without_waking());
        self.driver.is_some() && self.sender.is_ready()
    }
}

/// Gives the connection back when the response is done with.
struct Lease {
    connection: Option<Connection>,
    pool: Arc<Pool>,
    may_share: bool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else {
            return;
        };
        if (connection.driver.is_some() && connection.sender.is_ready()) || connection.is_ready() {
            if self.may_share {
                self.pool.put(connection);
            }
        } else if connection.upload.is_some() && connection.driver.is_some() {
            // An origin may answer first and go on reading.
            let timeout = self.pool.timeout;
            spawn(poll_fn(move |context| {
                connection.drive(context);
                let is_over = connection.driver.is_none() || connection.sender.is_ready();
                if is_over {
                    Poll::Ready(())
                } else {
                    connection.poll_deadline(context, timeout).map(drop)
                }
            }));
        }
    }
}

/// `body` is declared first, so that it is dropped before the connection is looked at.
struct Download {
    body: Incoming,
    lease: Lease,
    /// An event stream may be silent for as long as it likes.
    may_pause: bool,
    is_waiting: bool,
}

impl http_body::Body for Download {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Self {
            body,
            lease: Lease {
                connection, pool, ..
            },
            may_pause,
            is_waiting,
        } = self.get_mut();
        let Some(connection) = connection else {
            return Poll::Ready(None);
        };
        let mut frame = Pin::new(&mut *body).poll_frame(&mut without_waking());
        if frame.is_pending() {
            connection.drive(context);
            frame = Pin::new(body).poll_frame(&mut without_waking());
        }
        match frame {
            Poll::Pending if *may_pause => Poll::Pending,
            Poll::Pending => {
                if !std::mem::replace(is_waiting, true) {
                    connection
                        .deadline
                        .as_mut()
                        .reset(Instant::now() + pool.timeout);
                }
                connection
                    .poll_deadline(context, pool.timeout)
                    .map(|error| Some(Err(broke_off(error.into()))))
            }
            frame => {
                *is_waiting = false;
                frame.map_err(|error| broke_off(error.into()))
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// The next visitor on such a connection would be signed in too.
fn signs_in_the_connection(credentials: &HeaderValue) -> bool {
    let scheme = credentials
        .as_bytes()
        .split(|byte| *byte == b' ')
        .next()
        .unwrap_or_default();
    scheme.eq_ignore_ascii_case(b"ntlm") || scheme.eq_ignore_ascii_case(b"negotiate")
}

/// A response and its frames arrive only while their connection is driven, and are asked for right
/// after that. Waking the task for them would only run it once more for nothing.
fn without_waking() -> Context<'static> {
    Context::from_waker(Waker::noop())
}

fn broke_off(error: BoxError) -> BoxError {
    tracing::warn!(
        "a response from the origin broke off: {}",
        root_cause(&*error)
    );
    error
}

/// Bodies are also dropped while the runtime shuts down, when there is nothing left to tidy.
fn spawn(task: impl Future<Output = ()> + Send + 'static) {
    if let Ok(runtime) = tokio::runtime::Handle::try_current() {
        runtime.spawn(task);
    }
}
