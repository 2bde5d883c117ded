//! Keeping the index in service fresh.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, watch};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::{CrawlError, Crawler, Event};
use crate::index::{Index, IndexError, LiveIndex};

/// How often we look for an index that another process has published.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Schedule {
    /// Zero for never.
    pub(crate) refresh: Duration,
    /// Crawl even if the stored index is not due yet.
    pub(crate) at_start: bool,
}

impl Schedule {
    /// When an index of this age is to be replaced, if ever.
    fn due(self, age: Duration) -> Option<Instant> {
        if self.refresh.is_zero() {
            return None;
        }
        Some(Instant::now() + self.refresh.saturating_sub(age))
    }
}

/// Crawls in the background until it is dropped.
pub(crate) struct Indexer {
    pub(crate) index: LiveIndex,
    /// Notify this to have the site crawled now.
    #[cfg(feature = "cli")]
    pub(crate) trigger: Arc<Notify>,
    _task: AbortOnDropHandle<()>,
}

impl Indexer {
    pub(crate) fn start(crawler: Crawler, stored: Option<Index>, schedule: Schedule) -> Self {
        let (sender, index) = watch::channel(stored.map(Arc::new));
        let trigger = Arc::new(Notify::new());
        let task = tokio::spawn(keep_fresh(crawler, sender, trigger.clone(), schedule));
        Self {
            index,
            #[cfg(feature = "cli")]
            trigger,
            _task: AbortOnDropHandle::new(task),
        }
    }
}

fn age(index: &Index) -> Duration {
    let age = jiff::Timestamp::now().duration_since(index.summary.crawled_at);
    age.try_into().unwrap_or_default()
}

async fn keep_fresh(
    crawler: Crawler,
    live: watch::Sender<Option<Arc<Index>>>,
    trigger: Arc<Notify>,
    schedule: Schedule,
) {
    let put_in_service = |index: Index| {
        let index = Arc::new(index);
        live.send_replace(Some(index.clone()));
        (crawler.listener)(Event::Indexed(&index));
    };
    let crawls = !crawler.config.index.read_only;
    let mut due = match live.borrow().as_deref() {
        Some(index) if !schedule.at_start => schedule.due(age(index)),
        _ => Some(Instant::now()),
    };
    let mut retry = FIRST_RETRY;
    let mut last_problem = None;
    loop {
        let store = crawler.store.clone();
        let known = live
            .borrow()
            .as_ref()
            .map(|index| index.summary.generation.clone());
        let Ok(published) =
            tokio::task::spawn_blocking(move || store.open_unless(known.as_deref())).await
        else {
            return;
        };
        match published {
            Ok(index) => {
                last_problem = None;
                if let Some(index) = index {
                    put_in_service(index);
                }
            }
            // Say nothing in a process that crawls, since its next crawl mends the problem.
            Err(_) if crawls => {}
            Err(error) => {
                let problem = error.to_string();
                if last_problem.as_ref() != Some(&problem) {
                    tracing::warn!("cannot look for a new index: {problem}");
                }
                last_problem = Some(problem);
            }
        }

        if crawls && due.is_some_and(|due| due <= Instant::now()) {
            let current = live.borrow().clone();
            match crawler.crawl(current).await {
                Ok(index) => {
                    if let Some(index) = index {
                        put_in_service(index);
                    }
                    due = schedule.due(Duration::ZERO);
                    retry = FIRST_RETRY;
                }
                Err(CrawlError::Index(IndexError::Busy)) => {}
                Err(error) => {
                    (crawler.listener)(Event::Failed(&error));
                    let retry_at = Instant::now() + retry;
                    let refresh_at = schedule.due(Duration::ZERO).unwrap_or(retry_at);
                    due = Some(retry_at.min(refresh_at));
                    retry = (retry * 2).min(LONGEST_RETRY);
                }
            }
        }
        if tokio::time::timeout(LOOK_EVERY, trigger.notified())
            .await
            .is_ok()
        {
            due = Some(Instant::now());
        }
    }
}
