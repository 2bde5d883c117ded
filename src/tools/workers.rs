//! Blocking work, kept off the threads that serve pages and bounded so that it cannot starve them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::error::{ErrorCode, ToolError};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Workers {
    turns: Arc<Semaphore>,
    longest_wait: Duration,
}

impl Workers {
    pub(super) fn new(at_once: usize) -> Self {
        Self {
            turns: Arc::new(Semaphore::new(at_once)),
            longest_wait: LONGEST_WAIT,
        }
    }

    pub(super) fn waiting(self, longest_wait: Duration) -> Self {
        Self {
            longest_wait,
            ..self
        }
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ToolError> {
        let turn = self.turns.clone().acquire_owned();
        let Ok(Ok(turn)) = tokio::time::timeout(self.longest_wait, turn).await else {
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
