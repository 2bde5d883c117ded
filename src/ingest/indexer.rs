//! Deciding when to crawl, and doing so in the background.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::keeper::{Outlook, Work};
use super::{CrawlError, Event, Keeper, Loss};
use crate::index::Index;

/// How often we look for an index that another process has published.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(300);
/// A crawl that was published in spite of a problem is repeated less and less often.
const LONGEST_REPEAT: Duration = Duration::from_secs(3600);
/// A check for damage reads the whole index, so failing queries cause one at most this often.
const SHORTEST_BETWEEN_CHECKS: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Schedule {
    /// Zero for never.
    pub(crate) refresh: Duration,
    /// Crawl even if the stored index is not due yet.
    pub(crate) at_start: bool,
    /// For the first crawl that succeeds, and for those after it.
    pub(crate) first_loss: Loss,
    pub(crate) loss: Loss,
}

/// Works in the background until it is dropped.
pub(crate) struct Indexer {
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command reloads its settings")
    )]
    has_caught_up: watch::Receiver<bool>,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "the library stops it by dropping it")
    )]
    task: AbortOnDropHandle<()>,
}

impl Indexer {
    pub(crate) fn start(keeper: Arc<Keeper>, schedule: Schedule) -> Self {
        let (sender, has_caught_up) = watch::channel(false);
        let meaning = keeper.meaning.clone();
        let indexing = Timetable::new(keeper, schedule).follow(sender);
        let embedding = async move {
            if let Some(meaning) = meaning {
                meaning.keep_current().await;
            }
        };
        let task = tokio::spawn(async {
            tokio::join!(indexing, embedding);
        });
        Self {
            has_caught_up,
            task: AbortOnDropHandle::new(task),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn stop(&self) {
        self.task.abort();
    }

    /// Waits until all that the store has is in service, or that has failed.
    #[cfg(feature = "cli")]
    pub(crate) async fn caught_up(&self) {
        let _ = self.has_caught_up.clone().wait_for(|has| *has).await;
    }
}

struct Timetable {
    keeper: Arc<Keeper>,
    schedule: Schedule,
    loss: Loss,
    must_catch_up: bool,
    next_expiry: Option<i64>,
    crawl_at: Option<Instant>,
    /// When a crawl was last asked for.
    asked_at: Option<Timestamp>,
    /// `Some` while crawls fail or have problems.
    retry: Option<Duration>,
    checked_at: Option<Instant>,
    last_warning: Option<String>,
}

impl Timetable {
    fn new(keeper: Arc<Keeper>, schedule: Schedule) -> Self {
        let mut timetable = Self {
            keeper,
            schedule,
            loss: schedule.first_loss,
            must_catch_up: true,
            next_expiry: None,
            crawl_at: None,
            asked_at: None,
            retry: None,
            checked_at: None,
            last_warning: None,
        };
        if schedule.at_start {
            timetable.crawl_within(Duration::ZERO);
        }
        timetable
    }

    async fn follow(mut self, has_caught_up: watch::Sender<bool>) {
        let inbox = self.keeper.inbox.clone();
        loop {
            self.check_if_in_doubt().await;
            let has_worked = match self.due_work() {
                Some(work) => self.run(work).await,
                None => false,
            };
            if !has_worked {
                self.look().await;
            }
            has_caught_up.send_replace(true);
            let pause = if has_worked {
                Duration::ZERO
            } else {
                LOOK_EVERY
            };
            tokio::select! {
                biased;
                () = inbox.crawl.notified() => {
                    self.asked_at = Some(Timestamp::now());
                    self.crawl_within(Duration::ZERO);
                }
                () = inbox.has_news.notified() => {}
                () = tokio::time::sleep(pause) => {}
            }
        }
    }

    fn due_work(&self) -> Option<Work> {
        let has_page_expired = self
            .next_expiry
            .is_some_and(|end| end <= Timestamp::now().as_second());
        if self.keeper.subject.config.index.read_only {
            None
        } else if self.must_catch_up || has_page_expired {
            Some(Work::CatchUp)
        } else if self.crawl_at.is_some_and(|due| due <= Instant::now()) {
            Some(Work::Crawl(self.loss))
        } else if self.keeper.inbox.has_paths() && self.keeper.index().is_some() {
            Some(Work::Push)
        } else {
            None
        }
    }

    /// False if another process has the store.
    async fn run(&mut self, work: Work) -> bool {
        let started = Instant::now();
        // Check before each crawl too, since damage may give wrong answers and no error.
        if matches!(work, Work::Crawl(_)) {
            self.check_index().await;
        }
        let outcome = self.keeper.work(work).await;
        if outcome.as_ref().is_err_and(CrawlError::is_busy) {
            return false;
        }
        self.must_catch_up = false;
        self.next_expiry = None;
        if matches!(work, Work::Crawl(_)) {
            self.crawl_at = None;
        }
        match outcome {
            Ok(outlook) => self.plan_after(work, outlook, started.elapsed()),
            Err(error) => {
                (self.keeper.listener)(Event::Failed(&error));
                self.crawl_again(started.elapsed(), LONGEST_RETRY);
            }
        }
        true
    }

    fn plan_after(&mut self, work: Work, outlook: Outlook, took: Duration) {
        self.next_expiry = outlook.next_expiry;
        let index = self.keeper.index();
        if let Work::Crawl(_) = work {
            self.loss = self.schedule.loss;
            self.refresh_at_age(Duration::ZERO);
            // A crawl that resumed has pages from before it was asked for, so another must follow.
            if let (Some(asked_at), Some(index)) = (self.asked_at.take(), &index)
                && index.summary.crawled_at < asked_at
            {
                self.crawl_within(Duration::ZERO);
            }
            if outlook.has_incident {
                self.crawl_again(took, LONGEST_REPEAT);
            } else {
                self.retry = None;
            }
        } else if self.retry.is_none() {
            match index {
                Some(index) if !outlook.needs_crawl && !outlook.has_incident => {
                    if self.crawl_at.is_none() {
                        self.refresh_at_age(age(&index));
                    }
                }
                _ => self.crawl_within(Duration::ZERO),
            }
        }
    }

    fn refresh_at_age(&mut self, age: Duration) {
        if !self.schedule.refresh.is_zero() {
            self.crawl_within(self.schedule.refresh.saturating_sub(age));
        }
    }

    /// Rests at least as long as the last try `took`, so that a site in trouble is not kept busy.
    fn crawl_again(&mut self, took: Duration, longest: Duration) {
        let pause = self.retry.map_or(FIRST_RETRY, |last| last * 2).min(longest);
        self.retry = Some(pause);
        self.crawl_within(pause.max(took).min(longest));
        self.refresh_at_age(Duration::ZERO);
    }

    fn crawl_within(&mut self, time: Duration) {
        let due = Instant::now().checked_add(time);
        self.crawl_at = self.crawl_at.into_iter().chain(due).min();
    }

    async fn check_if_in_doubt(&mut self) {
        let is_rested = self
            .checked_at
            .is_none_or(|at| at.elapsed() >= SHORTEST_BETWEEN_CHECKS);
        if is_rested && self.keeper.inbox.take_doubt() {
            self.check_index().await;
            self.checked_at = Some(Instant::now());
            self.must_catch_up = true;
        }
    }

    async fn check_index(&self) {
        let keeper = self.keeper.clone();
        let _ = tokio::task::spawn_blocking(move || keeper.check_index()).await;
    }

    async fn look(&mut self) {
        let keeper = self.keeper.clone();
        let looked = tokio::task::spawn_blocking(move || keeper.take_up_published()).await;
        let warning = looked
            .ok()
            .and_then(Result::err)
            .map(|error| error.to_string());
        // Say nothing in a process that crawls, since its next crawl mends the problem.
        if let Some(warning) = &warning
            && self.keeper.subject.config.index.read_only
            && self.last_warning.as_ref() != Some(warning)
        {
            tracing::warn!("cannot look for a new index: {warning}");
        }
        self.last_warning = warning;
    }
}

fn age(index: &Index) -> Duration {
    let age = Timestamp::now().duration_since(index.summary.crawled_at);
    age.try_into().unwrap_or_default()
}
