//! What a connection is doing, as its stream and its responses note it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll};

use axum::body::Body;
use bytes::Bytes;
use http::Version;
use http_body::{Body as _, Frame, SizeHint};

#[derive(Default)]
pub(super) struct Activity {
    open_requests: AtomicUsize,
    /// HTTP/2 responses that wait for the visitor to make room, which the socket does not show.
    held_back: AtomicUsize,
    /// Something was written. Bytes read do not count, or headers sent one byte at a time would
    /// hold a place for ever.
    has_progressed: AtomicBool,
    is_socket_full: AtomicBool,
    /// The latest request came over HTTP/1 with a body.
    may_be_uploading: AtomicBool,
}

impl Activity {
    pub(super) fn has_open_requests(&self) -> bool {
        self.open_requests.load(Relaxed) > 0
    }

    pub(super) fn may_be_uploading(&self) -> bool {
        self.may_be_uploading.load(Relaxed)
    }

    /// Whether the visitor has stopped reading. Under HTTP/2 every response must be held back,
    /// because behind a load balancer the others on the connection are other visitors'.
    pub(super) fn is_unread(&self) -> bool {
        let held_back = self.held_back.load(Relaxed);
        self.is_socket_full.load(Relaxed)
            || (held_back > 0 && held_back == self.open_requests.load(Relaxed))
    }

    /// Whether anything was written since this was last asked.
    pub(super) fn take_progress(&self) -> bool {
        self.has_progressed.swap(false, Relaxed)
    }

    pub(super) fn note_write<T>(&self, written: Poll<T>) -> Poll<T> {
        self.is_socket_full.store(written.is_pending(), Relaxed);
        if written.is_ready() {
            self.has_progressed.store(true, Relaxed);
        }
        written
    }
}

/// Counts from a request's arrival until its response's body is done with.
pub(super) struct OpenRequest {
    activity: Arc<Activity>,
    is_http2: bool,
    is_held_back: bool,
}

impl OpenRequest {
    pub(super) fn new(activity: &Arc<Activity>, request: &http::Request<Body>) -> Self {
        let is_http2 = request.version() == Version::HTTP_2;
        activity.open_requests.fetch_add(1, Relaxed);
        let has_body = !request.body().is_end_stream();
        activity
            .may_be_uploading
            .store(!is_http2 && has_body, Relaxed);
        Self {
            activity: activity.clone(),
            is_http2,
            is_held_back: false,
        }
    }

    pub(super) fn answer(mut self, body: Body) -> ResponseBody {
        self.set_held_back(true);
        ResponseBody {
            body,
            request: self,
            failure: None,
        }
    }

    fn set_held_back(&mut self, is_held_back: bool) {
        if !self.is_http2 || self.is_held_back == is_held_back {
            return;
        }
        self.is_held_back = is_held_back;
        if is_held_back {
            self.activity.held_back.fetch_add(1, Relaxed);
        } else {
            self.activity.held_back.fetch_sub(1, Relaxed);
        }
    }
}

impl Drop for OpenRequest {
    fn drop(&mut self) {
        self.set_held_back(false);
        self.activity.open_requests.fetch_sub(1, Relaxed);
    }
}

pub(super) struct ResponseBody {
    body: Body,
    request: OpenRequest,
    /// Kept back until the bytes before it have gone out: hyper drops what it has yet to write when
    /// a body fails.
    failure: Option<axum::Error>,
}

impl http_body::Body for ResponseBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        if self.failure.is_some() {
            // The socket wakes this task when it has room.
            let is_flushing = self.request.activity.is_socket_full.load(Relaxed);
            return if is_flushing {
                Poll::Pending
            } else {
                Poll::Ready(self.failure.take().map(Err))
            };
        }
        match Pin::new(&mut self.body).poll_frame(context) {
            Poll::Ready(Some(Err(error))) if !self.request.is_http2 => {
                self.failure = Some(error);
                context.waker().wake_by_ref();
                Poll::Pending
            }
            frame => {
                // From one frame until hyper asks for the next, it is the visitor that we wait for.
                self.request.set_held_back(frame.is_ready());
                frame
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        self.failure.is_none() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
