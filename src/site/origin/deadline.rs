//! How long the origin may be silent, and who is to blame when the time is up.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use super::OriginError;
use super::upload::Upload;

pub(super) struct Deadline {
    timeout: Duration,
    timer: Pin<Box<Sleep>>,
    /// Set if the request has a body. The time starts anew while that makes progress.
    upload: Option<Arc<Upload>>,
}

impl Deadline {
    pub(super) fn start(timeout: Duration, upload: Option<Arc<Upload>>) -> Self {
        Self {
            timeout,
            timer: Box::pin(tokio::time::sleep(timeout)),
            upload,
        }
    }

    pub(super) fn restart(&mut self) {
        self.timer.as_mut().reset(Instant::now() + self.timeout);
    }

    pub(super) async fn bound<T>(
        &mut self,
        work: impl Future<Output = Result<T, OriginError>>,
    ) -> Result<T, OriginError> {
        let mut work = pin!(work);
        poll_fn(|context| match work.as_mut().poll(context) {
            Poll::Pending => self.poll(context).map(Err),
            outcome => outcome,
        })
        .await
    }

    /// Ready once the time is up.
    pub(super) fn poll(&mut self, context: &mut Context<'_>) -> Poll<OriginError> {
        loop {
            ready!(self.timer.as_mut().poll(context));
            let Some(upload) = &self.upload else {
                return Poll::Ready(OriginError::Silent(self.timeout));
            };
            let due = *upload.progressed_at() + self.timeout;
            if due > self.timer.deadline() {
                self.timer.as_mut().reset(due);
            } else if upload.waits_for_sender() {
                return Poll::Ready(OriginError::Stalled);
            } else {
                return Poll::Ready(OriginError::Silent(self.timeout));
            }
        }
    }
}
