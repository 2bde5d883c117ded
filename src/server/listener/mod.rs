//! Accepting connections, for the `sitetools` command. The layer itself needs none of this.

mod activity;
mod connection;
mod stream;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use axum::Router;
use axum::routing::get;
use http::header::CONTENT_TYPE;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use hyper_util::server::conn::auto;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{Prometheus, Server, State};

const BACKLOG: u32 = 4096;
/// The most that waits in memory for one slow reader, and also the limit on a request's headers.
const BUFFER_BYTES: usize = 128 << 10;
const HTTP2_HEADER_BYTES: u32 = 64 << 10;
/// The pause after a failed accept. Without it, a lack of file descriptors would spin the loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(250);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) struct Listener {
    server: ArcSwap<Server>,
    protocols: auto::Builder<TokioExecutor>,
    capacity: usize,
    free_places: Arc<Semaphore>,
    connections: TaskTracker,
    stopping: CancellationToken,
}

pub(crate) fn bind(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // Let a restart take the port at once. Not on Windows, where this would let any other program
    // take it from us.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)?.into_std()
}

impl Listener {
    pub(crate) fn new(server: Server, capacity: usize) -> Arc<Self> {
        let mut protocols = auto::Builder::new(TokioExecutor::new());
        protocols.http1().max_buf_size(BUFFER_BYTES);
        protocols
            .http2()
            .timer(TokioTimer::new())
            .max_send_buf_size(BUFFER_BYTES)
            .max_header_list_size(HTTP2_HEADER_BYTES);
        let capacity = capacity.min(Semaphore::MAX_PERMITS);
        Arc::new(Self {
            server: ArcSwap::from_pointee(server),
            protocols,
            capacity,
            free_places: Arc::new(Semaphore::new(capacity)),
            connections: TaskTracker::new(),
            stopping: CancellationToken::new(),
        })
    }

    /// Later requests go to `server`, also on connections that are open.
    pub(crate) fn switch_to(&self, server: Server) {
        self.server.store(Arc::new(server));
    }

    /// Serves until [`Self::stop`], and then until the open requests are answered.
    pub(crate) async fn run(self: Arc<Self>, socket: std::net::TcpListener) -> io::Result<()> {
        let socket = TcpListener::from_std(socket)?;
        self.stopping.run_until_cancelled(self.accept(socket)).await;
        self.connections.close();
        self.connections.wait().await;
        Ok(())
    }

    pub(crate) fn stop(&self) {
        self.stopping.cancel();
    }

    fn state(&self) -> Arc<State> {
        self.server.load().0.state.clone()
    }

    async fn accept(self: &Arc<Self>, socket: TcpListener) {
        let mut has_warned = false;
        loop {
            if !has_warned && self.free_places.available_permits() == 0 {
                has_warned = true;
                tracing::warn!(
                    "{} connections are open, so new ones wait; see limits.connections",
                    self.capacity
                );
            }
            // Take a place before accepting, so that a flood waits in the kernel's queue.
            let Ok(place) = self.free_places.clone().acquire_owned().await else {
                return;
            };
            match socket.accept().await {
                Ok((stream, peer)) => {
                    self.connections.spawn(connection::serve(
                        self.clone(),
                        stream,
                        peer.ip(),
                        place,
                    ));
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    tracing::error!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    }

    pub(crate) async fn serve_metrics(
        self: Arc<Self>,
        socket: TcpListener,
        metrics: Arc<Prometheus>,
    ) -> io::Result<()> {
        let report = async move || {
            let index = self.state().toolbox.index();
            (
                [(CONTENT_TYPE, OPEN_METRICS)],
                metrics.to_text(self.connections.len(), index.as_deref()),
            )
        };
        axum::serve(socket, Router::new().route("/metrics", get(report))).await
    }
}
