//! A page's body on its way through the injector.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Body;
use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};

use crate::publish::{Injector, Outcome, Pieces};

/// How long the response's headers wait for the end of the page's head, which gives them an exact
/// length. Waiting longer would hold back the first bytes of a page that streams.
const HEAD_WAIT: Duration = Duration::from_millis(50);

type NextFrame = Option<Result<Frame<Bytes>, axum::Error>>;

pub(super) struct PageBody {
    inner: Body,
    injector: Injector,
    output: Pieces,
    /// The trailers, error or end that follows `output`.
    last: Option<NextFrame>,
    /// The bytes still to be sent, when that is known.
    remaining: Option<u64>,
}

impl PageBody {
    pub(super) fn new(inner: Body, injector: Injector, length: Option<u64>) -> Self {
        Self {
            inner,
            injector,
            output: Pieces::new(),
            last: None,
            remaining: length,
        }
    }

    /// Reads until it is known whether the page gets the tag. `None` means that the page is slow or
    /// its head is longer than `limit`, and that this will be decided as it is sent.
    pub(super) async fn read_head(&mut self, limit: usize) -> Option<Outcome> {
        let mut timer = None;
        let mut read = 0;
        poll_fn(|context| {
            while self.injector.outcome().is_none() && read <= limit {
                let Poll::Ready(length) = self.poll_inner(context) else {
                    // Make the timer only now: most heads arrive with the headers, and need none.
                    let timer =
                        timer.get_or_insert_with(|| Box::pin(tokio::time::sleep(HEAD_WAIT)));
                    return timer.as_mut().poll(context);
                };
                read += length;
            }
            Poll::Ready(())
        })
        .await;
        let outcome = self.injector.outcome().cloned();
        self.remaining = match outcome {
            Some(Outcome::Injected(growth)) => self
                .remaining
                .and_then(|length| length.checked_add_signed(growth as i64)),
            Some(_) => self.remaining,
            None => None,
        };
        outcome
    }

    /// Feeds one frame to the injector, and gives its length.
    fn poll_inner(&mut self, context: &mut Context<'_>) -> Poll<usize> {
        let last = match ready!(Pin::new(&mut self.inner).poll_frame(context)) {
            Some(Ok(frame)) => match frame.into_data() {
                Ok(chunk) => {
                    let length = chunk.len();
                    self.injector.push(chunk, &mut self.output);
                    return Poll::Ready(length);
                }
                Err(trailers) => Some(Ok(trailers)),
            },
            error_or_end => error_or_end,
        };
        self.injector.finish(&mut self.output);
        self.last = Some(last);
        Poll::Ready(0)
    }
}

impl http_body::Body for PageBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<NextFrame> {
        let this = &mut *self;
        loop {
            if let Some(piece) = this.output.pop_front() {
                if let Some(remaining) = &mut this.remaining {
                    *remaining = remaining.saturating_sub(piece.len() as u64);
                }
                return Poll::Ready(Some(Ok(Frame::data(piece))));
            }
            if let Some(last) = &mut this.last {
                return Poll::Ready(last.take());
            }
            if this.poll_inner(context).is_pending() {
                this.injector.flush(&mut this.output);
                if this.output.is_empty() {
                    return Poll::Pending;
                }
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        self.remaining.map(SizeHint::with_exact).unwrap_or_default()
    }
}
