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

/// Crawls in the background until it is dropped.
pub(crate) struct Indexer {
    pub(crate) index: LiveIndex,
    /// Notify this to have the site crawled now.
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
            trigger,
            _task: AbortOnDropHandle::new(task),
        }
    }
}

async fn keep_fresh(
    crawler: Crawler,
    live: watch::Sender<Option<Arc<Index>>>,
    trigger: Arc<Notify>,
    schedule: Schedule,
) {
    let after = |age: Duration| {
        (!schedule.refresh.is_zero()).then(|| Instant::now() + schedule.refresh.saturating_sub(age))
    };
    let age = |index: &Index| {
        jiff::Timestamp::now()
            .duration_since(index.summary.crawled_at)
            .try_into()
            .unwrap_or_default()
    };
    let put_in_service = |index: Index| {
        let index = Arc::new(index);
        live.send_replace(Some(index.clone()));
        (crawler.listener)(Event::Indexed(&index));
    };
    let crawls = !crawler.config.index.read_only;
    let mut due = live
        .borrow()
        .as_deref()
        .filter(|_| !schedule.at_start)
        .map_or(Some(Instant::now()), |index| after(age(index)));
    let (mut retry, mut last_problem) = (FIRST_RETRY, None);
    loop {
        let (store, known) = (
            crawler.store.clone(),
            live.borrow()
                .as_ref()
                .map(|index| index.summary.generation.clone()),
        );
        let Ok(published) =
            tokio::task::spawn_blocking(move || store.open_unless(known.as_deref())).await
        else {
            return;
        };
        // A process that crawls mends the problem by itself.
        let problem = published
            .as_ref()
            .err()
            .filter(|_| !crawls)
            .map(IndexError::to_string);
        if let Some(problem) = problem.as_ref().filter(|_| problem != last_problem) {
            tracing::warn!("cannot look for a new index: {problem}");
        }
        last_problem = problem;
        published.into_iter().flatten().for_each(put_in_service);

        if crawls && due.is_some_and(|due| due <= Instant::now()) {
            let current = live.borrow().clone();
            match crawler.crawl(current).await {
                Ok(index) => {
                    index.into_iter().for_each(put_in_service);
                    (due, retry) = (after(Duration::ZERO), FIRST_RETRY);
                }
                Err(CrawlError::Index(IndexError::Busy)) => {}
                Err(error) => {
                    (crawler.listener)(Event::Failed(&error));
                    let soonest = after(Duration::ZERO)
                        .into_iter()
                        .chain([Instant::now() + retry])
                        .min();
                    (due, retry) = (soonest, (retry * 2).min(LONGEST_RETRY));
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
