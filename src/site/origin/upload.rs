//! Watching a request's body on its way to the origin, to tell who is holding it up.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use axum::body::Body;
use axum::extract::Request;
use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use tokio::time::Instant;

use super::upstream::Place;

pub(super) struct Upload {
    progressed_at: Mutex<Instant>,
    waits_for_sender: AtomicBool,
}

impl Upload {
    /// `None` if `request` has no body. The body keeps `place`, since an origin may answer first
    /// and go on reading.
    pub(super) fn watch(request: &mut Request, place: &Place) -> Option<Arc<Self>> {
        if request.body().is_end_stream() {
            return None;
        }
        let upload = Arc::new(Self {
            progressed_at: Mutex::new(Instant::now()),
            waits_for_sender: AtomicBool::new(false),
        });
        *request.body_mut() = Body::new(WatchedBody {
            body: std::mem::take(request.body_mut()),
            upload: upload.clone(),
            _place: place.clone(),
        });
        Some(upload)
    }

    /// When the latest part of it was sent.
    pub(super) fn progressed_at(&self) -> MutexGuard<'_, Instant> {
        self.progressed_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn waits_for_sender(&self) -> bool {
        self.waits_for_sender.load(Relaxed)
    }
}

struct WatchedBody {
    body: Body,
    upload: Arc<Upload>,
    _place: Place,
}

impl http_body::Body for WatchedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = Pin::new(&mut self.body).poll_frame(context);
        if frame.is_ready() {
            *self.upload.progressed_at() = Instant::now();
        }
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
