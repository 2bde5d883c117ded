//! Work that both blocks and awaits, kept off the threads that serve pages.

use tokio_util::sync::CancellationToken;

/// Runs `work` on a thread of its own. Dropping the future stops it at its next `await`, and
/// cancels the token that it is given. `None` if it panics, or the runtime shuts down.
pub(crate) async fn lead<T: Send + 'static>(
    work: impl AsyncFnOnce(&CancellationToken) -> T + Send + 'static,
) -> Option<T> {
    let stop = CancellationToken::new();
    let _stop_if_dropped = stop.clone().drop_guard();
    let run = move || {
        let stoppable = stop.run_until_cancelled(work(&stop));
        tokio::runtime::Handle::current().block_on(stoppable)
    };
    tokio::task::spawn_blocking(run).await.ok().flatten()
}
