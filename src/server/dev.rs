//! Telling open pages that the site has changed.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use axum::extract::State as With;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::{State, routes};

/// Part of every version, so that a restart counts as a change.
static STARTED: LazyLock<u128> = LazyLock::new(|| {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_epoch.as_millis()
});

/// Sends the site's version at once and after each change.
pub(super) async fn changes(With(state): With<Arc<State>>) -> Response {
    let Some(mut changes) = state.options.changes.clone() else {
        return routes::not_found();
    };
    changes.mark_changed();
    let versions = stream::unfold(changes, async |mut changes| {
        changes.changed().await.ok()?;
        let version = format!("{}-{}", *STARTED, *changes.borrow_and_update());
        Some((Ok::<_, Infallible>(Event::default().data(version)), changes))
    });
    Sse::new(versions)
        .keep_alive(KeepAlive::default())
        .into_response()
}
