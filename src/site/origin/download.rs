//! The body of the origin's response, which breaks off if the origin falls silent.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use axum::BoxError;
use axum::body::Body;
use axum::response::Response;
use bytes::Bytes;
use http_body::{Frame, SizeHint};
use hyper::body::Incoming;

use super::deadline::Deadline;
use super::upstream::Place;
use crate::site::{has_media_type, root_cause};

pub(super) struct Download {
    body: Incoming,
    /// `None` for an event stream, which may be silent for as long as it likes.
    deadline: Option<Deadline>,
    /// The deadline for the next frame is running.
    is_waiting: bool,
    _place: Place,
}

impl Download {
    pub(super) fn attach(
        response: Response<Incoming>,
        deadline: Deadline,
        place: Place,
    ) -> Response {
        let may_pause = has_media_type(response.headers(), "text/event-stream");
        response.map(|body| {
            Body::new(Self {
                body,
                deadline: (!may_pause).then_some(deadline),
                is_waiting: false,
                _place: place,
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
        let frame = Pin::new(&mut this.body).poll_frame(context);
        if frame.is_ready() {
            this.is_waiting = false;
            return frame.map_err(|error| log_break(error.into()));
        }
        let Some(deadline) = &mut this.deadline else {
            return Poll::Pending;
        };
        // Start the clock only now, so that the time a slow visitor takes is not the origin's.
        if !this.is_waiting {
            this.is_waiting = true;
            deadline.restart();
        }
        let error = ready!(deadline.poll(context));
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
