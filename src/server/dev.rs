//! Telling open pages that the site has changed.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::State as With;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::{State, routes};

/// Sends the site's version at once and after each change. A restart counts as a change.
pub(super) async fn changes(With(state): With<Arc<State>>) -> Response {
    static STARTED: std::sync::LazyLock<u128> = std::sync::LazyLock::new(|| {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis()
    });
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
