//! Watching a request's body on its way to the origin, to tell who is holding it up.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};

use axum::body::Body;
use bytes::Bytes;
use http_body::{Frame, SizeHint};

#[derive(Default)]
pub(super) struct Upload {
    has_progressed: AtomicBool,
    waits_for_sender: AtomicBool,
}

impl Upload {
    pub(super) fn watch(self: Arc<Self>, body: Body) -> Body {
        Body::new(WatchedBody { body, upload: self })
    }

    /// Whether any of it was sent since this was last asked.
    pub(super) fn take_progress(&self) -> bool {
        self.has_progressed.swap(false, Relaxed)
    }

    pub(super) fn waits_for_sender(&self) -> bool {
        self.waits_for_sender.load(Relaxed)
    }
}

struct WatchedBody {
    body: Body,
    upload: Arc<Upload>,
}

impl http_body::Body for WatchedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = Pin::new(&mut self.body).poll_frame(context);
        self.upload
            .has_progressed
            .fetch_or(frame.is_ready(), Relaxed);
        self.upload
            .waits_for_sender
            .store(frame.is_pending(), Relaxed);
        frame
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
