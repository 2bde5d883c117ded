//! One HTTP/1.1 connection to the origin.
//!
//! It has no task of its own: whoever waits for its response drives it. A response that has arrived
//! whole is then passed on whole, in one write, where a general client needs two.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::future::BoxFuture;
use http_body::Body as _;
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use tokio::task::coop::unconstrained;
use tokio::time::{Instant, Sleep};

use super::transport::Transport;
use super::upload::Upload;
use super::{Connector, OriginError};

/// The largest read, and the limit on a response's headers. Reads grow to this only for long
/// responses.
const BUFFER_BYTES: usize = 256 << 10;
const HEADER_LINES: usize = 1000;

pub(super) struct Connection {
    sender: SendRequest<Body>,
    /// Does the reading and writing when polled. `None` once the connection has closed.
    driver: Option<BoxFuture<'static, hyper::Result<()>>>,
    /// How long the origin may be silent.
    timeout: Duration,
    deadline: Pin<Box<Sleep>>,
    /// Set if the latest request has a body.
    upload: Option<Arc<Upload>>,
}

impl Connection {
    pub(super) async fn open(
        connector: &Connector,
        timeout: Duration,
    ) -> Result<Self, OriginError> {
        let stream = Transport::new(connector.connect().await?);
        // Be as lenient with the site's headers as browsers are, or a page that works without us
        // would give 502.
        let (sender, driver) = http1::Builder::new()
            .max_buf_size(BUFFER_BYTES)
            .max_headers(HEADER_LINES)
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .handshake(stream)
            .await?;
        Ok(Self {
            sender,
            driver: Some(Box::pin(driver.with_upgrades())),
            timeout,
            deadline: Box::pin(tokio::time::sleep(timeout)),
            upload: None,
        })
    }

    /// Sends `request` and waits for the response's headers.
    pub(super) async fn exchange(
        &mut self,
        mut request: Request,
    ) -> Result<Response<Incoming>, OriginError> {
        self.upload = None;
        if !request.body().is_end_stream() {
            let upload = Arc::new(Upload::default());
            self.upload = Some(upload.clone());
            request = request.map(|body| upload.watch(body));
        }
        self.restart_deadline();
        // Opt out of tokio's budget: if that held the response back, nothing would wake the task.
        let mut response = pin!(unconstrained(self.sender.send_request(request)));
        poll_fn(|context| {
            self.drive(context);
            match response.as_mut().poll(&mut without_waking()) {
                Poll::Pending => self.poll_deadline(context).map(Err),
                Poll::Ready(result) => Poll::Ready(result.map_err(OriginError::from)),
            }
        })
        .await
    }

    /// Reads and writes what it can. A failure is ignored here, because it is also reported through
    /// the response or its body.
    pub(super) fn drive(&mut self, context: &mut Context<'_>) {
        if let Some(driver) = &mut self.driver
            && driver.as_mut().poll(context).is_ready()
        {
            self.driver = None;
        }
    }

    pub(super) fn restart_deadline(&mut self) {
        self.deadline.as_mut().reset(Instant::now() + self.timeout);
    }

    /// Ready, with the side that is to blame, once the time is up. The time starts anew while an
    /// upload makes progress.
    pub(super) fn poll_deadline(&mut self, context: &mut Context<'_>) -> Poll<OriginError> {
        if self.upload.as_deref().is_some_and(Upload::take_progress) {
            self.restart_deadline();
        }
        ready!(self.deadline.as_mut().poll(context));
        if self.upload.as_deref().is_some_and(Upload::waits_for_sender) {
            Poll::Ready(OriginError::Stalled)
        } else {
            Poll::Ready(OriginError::Silent(self.timeout))
        }
    }

    /// Whether it could take another request when it was last driven.
    pub(super) fn was_ready(&self) -> bool {
        self.driver.is_some() && self.sender.is_ready()
    }

    /// Whether it can take another request now. This may cost a read from the socket.
    pub(super) fn check_ready(&mut self) -> bool {
        self.drive(&mut without_waking());
        self.was_ready()
    }

    pub(super) fn may_be_uploading(&self) -> bool {
        self.upload.is_some() && self.driver.is_some()
    }

    /// Sends the rest of the request's body, until that is done or the time is up.
    pub(super) async fn finish_upload(mut self) {
        poll_fn(|context| {
            self.drive(context);
            let is_over = self.driver.is_none() || self.sender.is_ready();
            if is_over || self.poll_deadline(context).is_ready() {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }
}

/// For polling a response or its frames. They arrive only while their connection is driven, and are
/// asked for right after that, so waking the task for them would run it once more for nothing.
pub(super) fn without_waking() -> Context<'static> {
    Context::from_waker(Waker::noop())
}
