//! Under `dev`, an index of the pages that a first crawl has so far.
//!
//! It has a store and an index of its own, in a folder that nothing else opens. So it is never
//! taken for the site's index, and nothing that is learned from its few pages is kept.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::catch_up::SMALL_BATCH;
use super::keeper::{Job, Keeper};
use super::record::Record;
use super::rules::RobotsFile;
use super::store::Store;
use super::{CrawlError, Event};
use crate::address::SitePath;
use crate::index::{Effort, IndexError};

const FOLDER: &str = "preview";
/// A crawl that ends within this time has no preview.
const FIRST_INTERVAL: Duration = Duration::from_secs(2);
const INTERVAL_GROWTH: f64 = 1.5;
const LONGEST_INTERVAL: Duration = Duration::from_secs(120);
/// The crawl waits while a preview is made, so it then gets this many times as long for itself.
const REST_PER_WORK: u32 = 4;
/// A crawl that resumes has many pages at once. They come in steps, so the first is quick.
const FIRST_STEP: usize = 100;
const STEP_GROWTH: usize = 3;

pub(super) struct Preview {
    keeper: Keeper,
    robots: RobotsFile,
    interval: Duration,
    due: Instant,
    rests_until: Instant,
    /// How many of the crawl's records it has.
    taken: usize,
    /// One of those may have changed since.
    is_outdated: bool,
    is_offered: bool,
}

impl Preview {
    /// `None` if this crawl needs none, or there is no room for one.
    pub(super) fn start(job: &Job<'_>, robots: &RobotsFile) -> Option<Self> {
        if !job.subject().config.dev.has_origin || job.keeper.index().is_some() {
            return None;
        }
        let folder = empty_folder(&job.subject().folder)
            .inspect_err(warn_of_failure)
            .ok()?;
        let due = Instant::now() + FIRST_INTERVAL;
        Some(Self {
            keeper: job.keeper.aside(folder),
            robots: robots.clone(),
            interval: FIRST_INTERVAL,
            due,
            rests_until: due,
            taken: 0,
            is_outdated: false,
            is_offered: false,
        })
    }

    /// Removes what any preview has left in the site's `folder`, if it can.
    pub(super) fn remove(folder: &Path) {
        let _ = std::fs::remove_dir_all(folder.join(FOLDER));
    }

    /// Someone waits for a page that has just come, or changed.
    pub(super) fn hurry(&mut self) {
        self.is_outdated = true;
        self.due = self.rests_until;
    }

    /// A failure is only logged, since the crawl does not depend on its preview.
    pub(super) fn show_if_due(&mut self, crawl: &Job<'_>) {
        let started = Instant::now();
        let has_news = self.is_outdated || crawl.store.staged_len() > self.taken;
        if started < self.due || !has_news {
            return;
        }
        match self.show(crawl) {
            Ok(()) | Err(CrawlError::Stopped) => {}
            Err(error) => warn_of_failure(&error),
        }
        let now = Instant::now();
        self.interval = self.interval.mul_f64(INTERVAL_GROWTH).min(LONGEST_INTERVAL);
        self.rests_until = now + started.elapsed() * REST_PER_WORK;
        self.due = self.rests_until.max(now + self.interval);
    }

    fn show(&mut self, crawl: &Job<'_>) -> Result<(), CrawlError> {
        let mut job = self.keeper.open(crawl.stop)?;
        job.store.notes.robots = Some(self.robots.clone());
        job.store.notes.lessons.forget_names();
        take_new_records(&mut job, &crawl.store)?;
        job.publish(Effort::Thorough)?;
        self.taken = job.store.len();
        self.is_outdated = false;
        job.close()?;

        // Offer no empty preview, unless it has to replace one that had pages.
        if let Some(index) = self.keeper.index()
            && (index.catalog().pages > 0 || self.is_offered)
        {
            self.is_offered = true;
            let index = crawl.keeper.offer_unfinished(&index);
            (crawl.keeper.listener)(Event::Previewed(&index));
        }
        Ok(())
    }
}

fn empty_folder(site_folder: &Path) -> Result<PathBuf, CrawlError> {
    Preview::remove(site_folder);
    let path = site_folder.join(FOLDER);
    if let Err(cause) = std::fs::create_dir_all(&path) {
        return Err(IndexError::Folder { path, cause }.into());
    }
    // Remove the store by name too: Windows keeps a folder in which an index is still being read.
    Store::remove(&path)?;
    Ok(path)
}

/// Reads the pages anew, since the crawl has read them without what the preview has learned.
fn take_new_records(job: &mut Job<'_>, crawled: &Store) -> Result<(), CrawlError> {
    let mut new: Vec<(&SitePath, &Record)> = crawled.staged_records().collect();
    new.retain(|(path, record)| {
        let taken = job.store.record(path);
        taken.is_none_or(|taken| taken.checked_at != record.checked_at)
    });
    // Put changes first, so that the limit holds none back.
    new.sort_by_key(|(path, record)| (job.store.record(path).is_none(), record.checked_at));
    new.truncate(FIRST_STEP.max(job.store.len() * STEP_GROWTH));

    let reader = job.reader();
    for records in new.chunks(SMALL_BATCH) {
        let mut batch = Vec::new();
        for &(path, record) in records {
            let copy = Record {
                content: None,
                ..record.clone()
            };
            if record.served.is_some() {
                batch.push((path.clone(), copy, crawled.served(record)?));
            } else if record.outline().is_none() {
                job.store.put(path, copy, None)?;
            }
        }
        job.read_batch(&reader, batch)?;
    }
    Ok(())
}

fn warn_of_failure(error: &CrawlError) {
    tracing::warn!("the pages so far cannot be shown, though the crawl goes on: {error}");
}
