//! Blocking work, kept off the threads that serve pages and bounded so that it cannot starve them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::error::{ErrorCode, ToolError};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Workers(Arc<Semaphore>);

impl Workers {
    pub(super) fn new(at_once: usize) -> Self {
        Self(Arc::new(Semaphore::new(at_once)))
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ToolError> {
        let Ok(Ok(turn)) = tokio::time::timeout(LONGEST_WAIT, self.0.clone().acquire_owned()).await
        else {
            return Err(ToolError::new(
                ErrorCode::Unavailable,
                "the server is busy; try again in a moment",
            ));
        };
        // Hold the turn on the worker's thread, because the work goes on even if the caller hangs
        // up.
        let finished = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work()
        })
        .await;
        finished.map_err(|_| {
            ToolError::new(
                ErrorCode::Unavailable,
                "the tool failed; browse the site instead",
            )
        })
    }
}
