//! One visitor's connection, which is closed when the visitor leaves it unused or unread.
//!
//! A timer for every read and write would cost more than the checks are worth. Instead the
//! connection notes its progress, and one slow timer looks at that.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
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

pub(super) async fn serve(
    listener: Arc<Listener>,
    socket: TcpStream,
    peer: IpAddr,
    place: OwnedSemaphorePermit,
) {
    let activity = Arc::new(Activity::default());
    let service = service_fn(|request: http::Request<Incoming>| {
        let request = request.map(|body| {
            if http_body::Body::is_end_stream(&body) {
                Body::empty()
            } else {
                Body::new(body)
            }
        });
        let (server, open) = (
            listener.server.load_full(),
            OpenRequest::new(&activity, &request),
        );
        async move {
            Ok::<_, Infallible>(
                server
                    .respond(request, Some(peer))
                    .await
                    .map(|body| open.answer(body)),
            )
        }
    });
    let stream = TokioIo::new(VisitorStream::new(socket, activity.clone(), place));
    let mut connection = pin!(
        listener
            .protocols
            .serve_connection_with_upgrades(stream, service)
    );

    let timeout = listener
        .server
        .load()
        .0
        .state
        .config
        .limits
        .client_timeout
        .0;
    let mut period = if timeout.is_zero() {
        Duration::from_secs(u32::MAX.into())
    } else {
        timeout / CHECKS_PER_TIMEOUT
    };
    let (mut check, mut stopping) = (pin!(sleep(period)), pin!(listener.stopping.cancelled()));
    let (mut idle_checks, mut is_closing) = (0, false);
    loop {
        tokio::select! {
            biased;
            result = connection.as_mut() => return result.unwrap_or_else(|error| tracing::debug!(%peer, "the connection ended: {error}")),
            () = stopping.as_mut(), if !is_closing => idle_checks = CHECKS_PER_TIMEOUT,
            () = check.as_mut() => {
                let is_unused = !activity.has_open_requests() && !activity.is_unread();
                let is_stalled = !activity.take_progress() && (is_unused || activity.is_unread());
                idle_checks = if is_stalled { idle_checks + 1 } else { 0 };
                if (is_closing && is_unused && is_stalled) || (!is_closing && !is_unused && idle_checks >= CHECKS_PER_TIMEOUT) {
                    return;
                }
            }
        }
        if idle_checks >= CHECKS_PER_TIMEOUT && !is_closing {
            connection.as_mut().graceful_shutdown();
            (is_closing, period) = (true, LINGER);
        }
        check.as_mut().reset(Instant::now() + period);
    }
}
