//! One visitor's connection, which is closed when the visitor leaves it unused or unread.
//!
//! A timer for every read and write would cost more than the checks are worth. Instead the
//! connection notes its progress, and one slow timer looks at that. Without it, clients that do
//! nothing could hold every place.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use http_body::Body as _;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep};

use super::Listener;
use super::activity::{Activity, OpenRequest};
use super::stream::VisitorStream;

const CHECKS_PER_TIMEOUT: u32 = 4;
/// At shutdown, the time that a connection without a request gets to say goodbye.
const LINGER: Duration = Duration::from_millis(500);
/// Stands for no timeout. `Duration::MAX` would overflow when it is added to the present.
const NEVER: Duration = Duration::from_secs(u32::MAX as u64);

pub(super) async fn serve(
    listener: Arc<Listener>,
    socket: TcpStream,
    peer: IpAddr,
    place: OwnedSemaphorePermit,
) {
    let activity = Arc::new(Activity::default());
    let service = service_fn(|request: http::Request<Incoming>| {
        let request = request.map(into_body);
        let server = listener.server.load_full();
        let open = OpenRequest::new(&activity, &request);
        async move {
            let response = server.respond(request, Some(peer)).await;
            Ok::<_, Infallible>(response.map(|body| open.answer(body)))
        }
    });
    let stream = TokioIo::new(VisitorStream::new(socket, activity.clone(), place));
    let mut connection = pin!(
        listener
            .protocols
            .serve_connection_with_upgrades(stream, service)
    );

    let mut watchdog = Watchdog::new(listener.state().config.limits.client_timeout.0);
    let mut next_check = pin!(sleep(watchdog.period));
    let mut stopping = pin!(listener.stopping.cancelled());
    loop {
        let verdict = tokio::select! {
            biased;
            result = connection.as_mut() => {
                if let Err(error) = result {
                    tracing::debug!(%peer, "the connection ended: {error}");
                }
                return;
            }
            () = stopping.as_mut(), if !watchdog.is_closing => Verdict::Close,
            () = next_check.as_mut() => watchdog.check(&activity),
        };
        match verdict {
            Verdict::Keep => {}
            Verdict::Close => {
                connection.as_mut().graceful_shutdown();
                watchdog.start_closing();
            }
            Verdict::CutOff => return,
        }
        next_check.as_mut().reset(Instant::now() + watchdog.period);
    }
}

/// Most requests have no body, and an empty one needs no allocation.
fn into_body(body: Incoming) -> Body {
    if body.is_end_stream() {
        Body::empty()
    } else {
        Body::new(body)
    }
}

/// Decides, check by check, when a connection has done nothing for too long.
struct Watchdog {
    /// The time between checks.
    period: Duration,
    /// How many checks in a row have found the connection stalled.
    stalled_checks: u32,
    is_closing: bool,
}

enum Verdict {
    Keep,
    /// Take no more requests, and end once the open ones are answered.
    Close,
    CutOff,
}

impl Watchdog {
    /// A `timeout` of zero means none.
    fn new(timeout: Duration) -> Self {
        let period = if timeout.is_zero() {
            NEVER
        } else {
            timeout / CHECKS_PER_TIMEOUT
        };
        Self {
            period,
            stalled_checks: 0,
            is_closing: false,
        }
    }

    fn start_closing(&mut self) {
        self.is_closing = true;
        self.period = LINGER;
    }

    fn check(&mut self, activity: &Activity) -> Verdict {
        let is_unread = activity.is_unread();
        // A slow site is not the visitor's fault, and has a timeout of its own.
        let waits_for_site = activity.has_open_requests() && !is_unread;
        if activity.take_progress() || waits_for_site {
            self.stalled_checks = 0;
            return Verdict::Keep;
        }
        if self.is_closing {
            // Let a slow reader finish its last response: at shutdown, `limits.shutdown_timeout`
            // bounds that.
            return if is_unread {
                Verdict::Keep
            } else {
                Verdict::CutOff
            };
        }
        self.stalled_checks += 1;
        if self.stalled_checks < CHECKS_PER_TIMEOUT {
            Verdict::Keep
        } else if is_unread {
            // Closing in good order would wait for the very response that is not being read.
            Verdict::CutOff
        } else {
            Verdict::Close
        }
    }
}
