//! Running one job at a time on a site's store, and holding the index that is in service.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::fetch::Loader;
use super::record::Reader;
use super::rules::Rules;
use super::store::{Memory, Store, StoreError};
use super::{CrawlError, Event, Inbox, Listener, Loss, Renderer};
use crate::blocking;
use crate::config::Config;
use crate::index::{Generations, Incident, Index, IndexError, LiveIndex};
use crate::meaning::Meaning;
use crate::site::Site;

/// Long enough for another process to finish a push, or for the indexer before a reload to stop.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// A site with its place in the state folder.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) config: Arc<Config>,
    pub(crate) site: Site,
    pub(crate) folder: PathBuf,
    pub(super) generations: Generations,
}

impl Subject {
    pub(crate) fn new(config: Arc<Config>, site: Site, folder: PathBuf) -> Self {
        let generations = Generations::new(&folder, config.clone());
        Self {
            config,
            site,
            folder,
            generations,
        }
    }

    /// The stored index, unless it is the `known` one. Blocks.
    pub(crate) fn stored_index(&self, known: Option<&Index>) -> Result<Option<Index>, IndexError> {
        let stored = self.generations.open_unless(known)?;
        // Pass over an index without pages if we can crawl: what emptied it may be mended by now.
        let is_of_use = |index: &Index| {
            index.catalog().pages > 0 || known.is_some() || self.config.index.read_only
        };
        Ok(stored.filter(is_of_use))
    }
}

pub(crate) struct Keeper {
    pub(crate) subject: Subject,
    pub(super) listener: Listener,
    pub(crate) inbox: Arc<Inbox>,
    /// `None` if search goes by words alone.
    pub(crate) meaning: Option<Arc<Meaning>>,
    renderer: Option<Arc<dyn Renderer>>,
    live: watch::Sender<Option<Arc<Index>>>,
    /// What the tools answer from: the `live` index, or until there is one, any preview.
    offered: watch::Sender<Option<Arc<Index>>>,
    memory: Mutex<Option<Memory>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    /// Bring the index in line with the store and the settings, with no request to the site.
    CatchUp,
    /// Fetch the paths in the inbox.
    Push,
    Crawl(Loss),
}

/// What the store says is left to do.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) needs_crawl: bool,
    pub(super) has_incident: bool,
    /// The Unix time at which a page has to leave the index.
    pub(super) next_expiry: Option<i64>,
}

/// Work under the store's lock. It blocks, so it runs on a thread that serves no pages.
pub(super) struct Job<'a> {
    pub(super) keeper: &'a Keeper,
    pub(super) store: Store,
    /// The owner's, with what the store has learned.
    pub(super) config: Arc<Config>,
    pub(super) stop: &'a CancellationToken,
}

impl Keeper {
    pub(crate) fn new(
        subject: Subject,
        stored: Option<Index>,
        listener: Listener,
        renderer: Option<Arc<dyn Renderer>>,
        inbox: Arc<Inbox>,
    ) -> Arc<Self> {
        let stored = stored.map(Arc::new);
        let live = watch::Sender::new(stored.clone());
        Arc::new(Self {
            meaning: Meaning::new(&subject.config, &subject.folder, live.subscribe()),
            subject,
            listener,
            inbox,
            renderer,
            live,
            offered: watch::Sender::new(stored),
            memory: Mutex::new(None),
        })
    }

    /// One for the same site with a store and an index of its own in `folder`. It tells nobody of
    /// its work.
    pub(super) fn aside(&self, folder: PathBuf) -> Self {
        let subject = Subject {
            generations: Generations::embedded(&folder, self.subject.config.clone()),
            folder,
            ..self.subject.clone()
        };
        Self {
            subject,
            listener: Arc::new(|_| {}),
            inbox: Arc::default(),
            meaning: None,
            renderer: None,
            live: watch::Sender::new(None),
            offered: watch::Sender::new(None),
            memory: Mutex::new(None),
        }
    }

    /// Never a preview.
    pub(crate) fn index(&self) -> Option<Arc<Index>> {
        self.live.borrow().clone()
    }

    pub(crate) fn live_index(&self) -> LiveIndex {
        self.offered.subscribe()
    }

    /// Crawls once, and gives the index that is then in service.
    #[cfg(feature = "cli")]
    pub(crate) async fn crawl(self: &Arc<Self>, loss: Loss) -> Result<Arc<Index>, CrawlError> {
        self.work(Work::Crawl(loss)).await?;
        self.index().ok_or(CrawlError::Stopped)
    }

    /// Makes an index for the present settings from the store, with no request to the site.
    #[cfg(feature = "cli")]
    pub(crate) async fn catch_up(self: &Arc<Self>) -> Result<(), CrawlError> {
        self.work(Work::CatchUp).await.map(drop)
    }

    /// Gives `writer` every document of the index. Blocks.
    #[cfg(feature = "cli")]
    pub(crate) fn write_all(
        &self,
        writer: &mut dyn crate::index::Writer,
    ) -> Result<(), CrawlError> {
        self.open(&CancellationToken::new())?.write_all(writer)
    }

    /// Dropping the future stops the work.
    pub(super) async fn work(self: &Arc<Self>, work: Work) -> Result<Outlook, CrawlError> {
        let keeper = self.clone();
        let job = async move |stop: &CancellationToken| keeper.work_and_report(work, stop).await;
        blocking::lead(job)
            .await
            .unwrap_or(Err(CrawlError::Stopped))
    }

    async fn work_and_report(
        &self,
        work: Work,
        stop: &CancellationToken,
    ) -> Result<Outlook, CrawlError> {
        let mut outcome = self.try_work(work, stop).await;
        if let Err(CrawlError::Store(error @ StoreError::Damaged(_))) = &outcome {
            tracing::warn!("{error}, so it is filled anew from the index and the site");
            Store::remove(&self.subject.folder)?;
            outcome = self.try_work(work, stop).await;
        }
        if let Err(error) = &outcome {
            let index = self.index();
            let earlier = index
                .as_ref()
                .and_then(|index| index.summary.incident.as_ref());
            if let Some(incident) = error.to_incident(earlier) {
                #[cfg(feature = "cli")]
                self.inbox.set_detail(&incident.problem, error.to_string());
                self.report(incident, stop);
            }
        }
        outcome
    }

    async fn try_work(&self, work: Work, stop: &CancellationToken) -> Result<Outlook, CrawlError> {
        let mut job = self.open(stop)?;
        match self.take_up_published() {
            // Go on with these, since the job replaces such an index.
            Ok(())
            | Err(IndexError::OtherSettings | IndexError::Damaged(_) | IndexError::Embedded(_)) => {
            }
            Err(error) => return Err(error.into()),
        }
        job.catch_up(work == Work::CatchUp)?;
        match work {
            Work::CatchUp => {}
            Work::Push => job.take_pushes().await?,
            Work::Crawl(loss) => job.crawl(loss).await?,
        }
        let notes = &job.store.notes;
        let outlook = Outlook {
            needs_crawl: notes.needs_crawl
                || notes.crawled_at.is_none()
                || notes.began_at.is_some(),
            has_incident: notes.incident.is_some(),
            next_expiry: notes.next_expiry,
        };
        job.close()?;
        Ok(outlook)
    }

    pub(super) fn open<'a>(&'a self, stop: &'a CancellationToken) -> Result<Job<'a>, CrawlError> {
        let started = Instant::now();
        loop {
            match Store::open(&self.subject.folder, &mut self.memory()) {
                Err(StoreError::Busy)
                    if started.elapsed() < LOCK_PATIENCE && !stop.is_cancelled() => {}
                opened => {
                    let store = opened?;
                    let learned = &store.notes.lessons.learned;
                    let config = self
                        .subject
                        .generations
                        .config_with(learned, self.index().as_deref());
                    return Ok(Job {
                        keeper: self,
                        store,
                        config,
                        stop,
                    });
                }
            }
            std::thread::sleep(LOCK_POLL);
        }
    }

    fn memory(&self) -> MutexGuard<'_, Option<Memory>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores `incident` first, so that what `ready` has told also holds after a crash.
    fn report(&self, incident: Incident, stop: &CancellationToken) {
        let stored = self
            .open(stop)
            .and_then(|mut job| job.publish_incident(incident.clone()));
        // Only log a failure: the same fault is usually being reported already.
        let restated = stored.unwrap_or_else(|error| {
            tracing::debug!("the incident cannot be stored: {error}");
            None
        });
        match restated.or_else(|| self.index().as_deref().cloned()) {
            Some(mut index) => {
                index.summary.incident = Some(incident);
                self.replace_index(Some(index));
            }
            None => self.inbox.set_problem(Some(incident.problem)),
        }
    }

    /// Puts in service what another process has published. Blocks.
    pub(super) fn take_up_published(&self) -> Result<(), IndexError> {
        if let Some(index) = self.subject.stored_index(self.index().as_deref())? {
            self.put_in_service(index);
        }
        Ok(())
    }

    /// Takes the index out of service if it is damaged. Blocks.
    pub(super) fn check_index(&self) {
        if let Some(index) = self.index()
            && let Err(error) = self.subject.generations.verify(&index.summary)
        {
            tracing::error!("{error}; it has to be made anew");
            self.inbox
                .set_problem(Some("the index is damaged, and has to be made anew".into()));
            self.replace_index(None);
        }
    }

    pub(super) fn put_in_service(&self, index: Index) {
        let is_news = self.index().is_none_or(|before| {
            before.summary.changed_at() != index.summary.changed_at()
                || before.summary.incident != index.summary.incident
                || before.summary.report.unmatched_selectors
                    != index.summary.report.unmatched_selectors
        });
        self.inbox.set_problem(None);
        self.replace_index(Some(index.clone()));
        if is_news {
            (self.listener)(Event::Indexed(&index));
        }
    }

    /// Has the tools answer from a preview's `index`, and gives it as they see it.
    pub(super) fn offer_unfinished(&self, index: &Index) -> Arc<Index> {
        let mut index = index.clone();
        index.is_unfinished = true;
        let index = Arc::new(index);
        self.offered.send_replace(Some(index.clone()));
        index
    }

    fn replace_index(&self, index: Option<Index>) {
        let index = index.map(Arc::new);
        self.live.send_replace(index.clone());
        self.offered.send_replace(index);
    }
}

impl<'a> Job<'a> {
    pub(super) fn subject(&self) -> &'a Subject {
        &self.keeper.subject
    }

    pub(super) fn close(self) -> Result<(), CrawlError> {
        *self.keeper.memory() = Some(self.store.close()?);
        Ok(())
    }

    /// For long work that never awaits.
    pub(super) fn go_on(&self) -> Result<(), CrawlError> {
        if self.stop.is_cancelled() {
            return Err(CrawlError::Stopped);
        }
        Ok(())
    }

    /// As the last crawl left them.
    pub(super) fn rules(&self) -> Rules {
        let notes = &self.store.notes;
        let robots = notes.robots.clone().unwrap_or_default();
        Rules::new(self.subject(), &robots, notes.hosts.clone())
    }

    pub(super) fn reader(&self) -> Reader {
        Reader {
            site: self.subject().site.clone(),
            config: self.config.clone(),
        }
    }

    pub(super) async fn loader(&self, rules: Rules) -> Result<Arc<Loader>, CrawlError> {
        let reader = self.reader();
        let rendering = match &self.keeper.renderer {
            Some(renderer) => Some(
                renderer
                    .start(reader.site.clone())
                    .await
                    .map_err(CrawlError::Render)?,
            ),
            None => None,
        };
        Ok(Arc::new(Loader {
            reader,
            rules,
            rendering,
        }))
    }
}
