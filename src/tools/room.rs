//! Room in memory for the pages that are being fetched, converted and sent.
//!
//! Pages wait in lanes by size, so that a small one never queues behind large ones. A page's size
//! is seldom known before it has arrived, so it moves to a wider lane as it grows. It only ever
//! waits for a wider lane than it holds, so no two pages can wait for each other.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::conversion::LastConversion;
use super::workers::Workers;
use crate::site::{FetchError, Fetched};

/// Pages up to this size take no place in a lane: `limits.concurrent_calls` bounds them.
const SMALL_PAGE_BYTES: usize = 512 << 10;
const MEDIUM_PAGE_BYTES: usize = 2 << 20;
/// The HTML that one lane holds, if each of its pages is as large as it may be.
const LANE_BYTES: usize = 32 << 20;
/// Presenting a small page is brief, so several may share a converter's core.
const SMALL_PRESENTERS_PER_CONVERTER: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) struct Room {
    page_bytes: usize,
    small_converters: Workers,
    small_presenters: Workers,
    large_presenters: Workers,
    medium: Lane,
    large: Lane,
    /// Weak, so that it is freed when no page is in a lane or waits for one.
    last_conversion: Mutex<Weak<LastConversion>>,
}

struct Lane {
    /// The size of its largest page.
    page_bytes: usize,
    places: Arc<Semaphore>,
    converters: Workers,
}

/// One page's part of the room, until it is dropped.
pub(crate) struct Share {
    bytes: usize,
    place: Option<OwnedSemaphorePermit>,
    pub(super) converters: Workers,
    /// `None` for a small page, which costs little to convert again.
    pub(super) last_conversion: Option<Arc<LastConversion>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unread {
    #[error(transparent)]
    Site(#[from] FetchError),
    #[error("the server is busy with other large pages; try again in a moment")]
    NoRoom,
}

impl Lane {
    fn new(page_bytes: usize, converters: usize) -> Self {
        let places = (LANE_BYTES / page_bytes).max(1);
        Self {
            page_bytes,
            places: Arc::new(Semaphore::new(places)),
            converters: Workers::new(converters).waiting(LONGEST_WAIT),
        }
    }
}

impl Room {
    /// Each lane converts `converters` pages at once.
    pub(super) fn new(page_bytes: usize, converters: usize) -> Self {
        Self {
            page_bytes,
            small_converters: Workers::new(converters),
            small_presenters: Workers::new(converters * SMALL_PRESENTERS_PER_CONVERTER),
            large_presenters: Workers::new(converters).waiting(LONGEST_WAIT),
            medium: Lane::new(MEDIUM_PAGE_BYTES, converters),
            large: Lane::new(page_bytes.max(MEDIUM_PAGE_BYTES), converters),
            last_conversion: Mutex::default(),
        }
    }

    /// Reads `response` to its end, and pauses whenever it has outgrown its share.
    pub(super) async fn read(&self, response: Response) -> Result<(Fetched, Share), Unread> {
        let mut share = self.small_share();
        let mut download = Fetched::start(response, self.page_bytes)?;
        while download.read_more().await? {
            self.grow(&mut share, download.expected_bytes()).await?;
        }
        Ok((download.finish(), share))
    }

    /// For work on a converted page, such as paging. Large pages queue apart here too, since any
    /// number of reads may share one that has a place.
    pub(super) fn presenters(&self, markdown_bytes: usize) -> &Workers {
        if markdown_bytes <= SMALL_PAGE_BYTES {
            &self.small_presenters
        } else {
            &self.large_presenters
        }
    }

    fn small_share(&self) -> Share {
        Share {
            bytes: SMALL_PAGE_BYTES,
            place: None,
            converters: self.small_converters.clone(),
            last_conversion: None,
        }
    }

    async fn grow(&self, share: &mut Share, bytes: usize) -> Result<(), Unread> {
        if bytes <= share.bytes {
            return Ok(());
        }
        let lane = if bytes <= self.medium.page_bytes {
            &self.medium
        } else {
            &self.large
        };
        share.last_conversion = Some(self.last_conversion());
        let place = lane.places.clone().acquire_owned();
        let Ok(Ok(place)) = tokio::time::timeout(LONGEST_WAIT, place).await else {
            return Err(Unread::NoRoom);
        };
        share.place = Some(place);
        share.bytes = lane.page_bytes;
        share.converters = lane.converters.clone();
        Ok(())
    }

    fn last_conversion(&self) -> Arc<LastConversion> {
        let mut kept = self
            .last_conversion
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let last = kept.upgrade().unwrap_or_default();
        *kept = Arc::downgrade(&last);
        last
    }
}

impl Share {
    /// Gives the place up if what remains of the page after its conversion is small.
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        if bytes <= SMALL_PAGE_BYTES {
            self.place = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use axum::body::Body;
    use futures_util::FutureExt;

    use super::*;

    const PAGE_BYTES: usize = 10 << 20;

    /// A response that does not tell its length.
    fn response(bytes: usize) -> Response {
        let chunks = (0..bytes >> 16).map(|_| Ok::<_, std::io::Error>(vec![b'x'; 1 << 16]));
        Response::new(Body::from_stream(futures_util::stream::iter(chunks)))
    }

    #[tokio::test]
    async fn smaller_pages_go_on_while_large_ones_wait() {
        let room = Room::new(PAGE_BYTES, 1);
        let mut held = Vec::new();
        for _ in 0..LANE_BYTES / PAGE_BYTES {
            held.push(room.read(response(3 << 20)).await.unwrap());
        }
        let mut waiting = pin!(room.read(response(3 << 20)));
        assert!(waiting.as_mut().now_or_never().is_none());

        for bytes in [SMALL_PAGE_BYTES, MEDIUM_PAGE_BYTES] {
            let (fetched, _) = room.read(response(bytes)).await.unwrap();
            assert_eq!(fetched.body.len(), bytes);
        }
        assert!(waiting.as_mut().now_or_never().is_none());
        held.pop();
        assert_eq!(waiting.await.unwrap().0.body.len(), 3 << 20);
    }

    #[tokio::test]
    async fn a_small_page_is_presented_while_large_ones_wait() {
        let room = Room::new(PAGE_BYTES, 1);
        let (release, released) = std::sync::mpsc::channel::<()>();
        let large = room.presenters(PAGE_BYTES);
        let mut working = pin!(large.run(move || released.recv()));
        let mut waiting = pin!(large.run(|| ()));
        assert!(working.as_mut().now_or_never().is_none());
        assert!(waiting.as_mut().now_or_never().is_none());

        room.presenters(SMALL_PAGE_BYTES).run(|| ()).await.unwrap();
        assert!(waiting.as_mut().now_or_never().is_none());
        release.send(()).unwrap();
        working.await.unwrap().unwrap();
        waiting.await.unwrap();
    }
}
