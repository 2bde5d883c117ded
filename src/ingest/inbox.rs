//! What the server asks of the indexer. It outlives a reload, so that no request is lost in one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::sync::Notify;

use crate::address::SitePath;

/// A batch is held in memory, and shows in the index before the next is fetched.
const LARGEST_BATCH: usize = 100;
const MOST_PUSHED: usize = 100_000;
const MOST_NOTICED: usize = 1000;
const MOST_WANTED: usize = 16;
/// Any visitor can make us notice a change, so those get only a small share of the time.
const SHORTEST_REST: Duration = Duration::from_secs(1);
const REST_PER_WORK: u32 = 5;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(5);
/// A page that fails is fetched again this often, with pauses that double: for five minutes in all.
const MOST_RETRIES: u32 = 6;

#[derive(Default)]
pub(crate) struct Inbox {
    /// Notify this to have the whole site crawled.
    pub(crate) crawl: Arc<Notify>,
    pub(super) has_news: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    pushed: Queue,
    noticed: Queue,
    failing: BTreeMap<SitePath, Retry>,
    /// The latest last.
    wanted: VecDeque<SitePath>,
    doubts_index: bool,
    problem: Option<String>,
    /// The last failure as anyone may be told of it, and as the owner is.
    #[cfg(feature = "cli")]
    detail: Option<(String, String)>,
    progress: Option<CrawlProgress>,
}

/// How far a first crawl has come, in addresses.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct CrawlProgress {
    pub(super) visited: usize,
    pub(super) known: usize,
}

#[derive(Default)]
struct Retry {
    failures: u32,
    /// `None` once it is queued again.
    due: Option<Instant>,
}

impl State {
    fn queue_due_retries(&mut self) {
        let now = Instant::now();
        for (path, retry) in &mut self.failing {
            if retry.due.take_if(|due| *due <= now).is_some() {
                self.pushed.paths.insert(path.clone());
            }
        }
    }
}

#[derive(Default)]
struct Queue {
    paths: BTreeSet<SitePath>,
    rests_until: Option<Instant>,
}

impl Queue {
    fn is_due(&self) -> bool {
        !self.paths.is_empty() && self.rests_until.is_none_or(|end| end <= Instant::now())
    }

    fn take(&mut self) -> Vec<SitePath> {
        if !self.is_due() {
            return Vec::new();
        }
        std::iter::from_fn(|| self.paths.pop_first())
            .take(LARGEST_BATCH)
            .collect()
    }
}

impl Inbox {
    /// The owner says that these pages are new, changed or gone.
    pub(crate) fn push(&self, paths: Vec<SitePath>) {
        let pushed = &mut self.state().pushed;
        pushed.rests_until = None;
        if pushed.paths.len() + paths.len() > MOST_PUSHED {
            self.crawl.notify_one();
        } else {
            pushed.paths.extend(paths);
            self.has_news.notify_one();
        }
    }

    /// A tool has found that an indexed page is changed or gone.
    pub(crate) fn notice(&self, path: SitePath) {
        let noticed = &mut self.state().noticed;
        if noticed.paths.len() < MOST_NOTICED && noticed.paths.insert(path) {
            self.has_news.notify_one();
        }
    }

    /// A tab or a tool has asked about a page that the first crawl has not come to.
    pub(crate) fn want(&self, path: SitePath) {
        let wanted = &mut self.state().wanted;
        wanted.retain(|other| *other != path);
        wanted.push_back(path);
        if wanted.len() > MOST_WANTED {
            wanted.pop_front();
        }
    }

    /// The others stay, since the crawl may yet find them.
    pub(super) fn take_wanted(&self, is_queued: impl Fn(&SitePath) -> bool) -> VecDeque<SitePath> {
        let wanted = &mut self.state().wanted;
        let (queued, others) = wanted.drain(..).partition(is_queued);
        *wanted = others;
        queued
    }

    /// Only a crawl with a preview tells of it.
    pub(crate) fn progress(&self) -> Option<CrawlProgress> {
        self.state().progress
    }

    pub(super) fn set_progress(&self, progress: CrawlProgress) {
        self.state().progress = Some(progress);
    }

    /// A query has failed, so the index may be damaged.
    pub(crate) fn doubt_index(&self) {
        self.state().doubts_index = true;
    }

    /// Why there is no index. Once there is one, its summary tells of problems.
    pub(crate) fn problem(&self) -> Option<String> {
        self.state().problem.clone()
    }

    pub(super) fn set_problem(&self, problem: Option<String>) {
        self.state().problem = problem;
    }

    /// `problem` with its cause, if that is known. For the owner: it may name a host or a file.
    #[cfg(feature = "cli")]
    pub(crate) fn in_detail(&self, problem: String) -> String {
        match &self.state().detail {
            Some((public, detail)) if *public == problem => detail.clone(),
            _ => problem,
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn set_detail(&self, problem: &str, detail: String) {
        self.state().detail = Some((problem.into(), detail));
    }

    pub(super) fn take_doubt(&self) -> bool {
        std::mem::take(&mut self.state().doubts_index)
    }

    pub(super) fn has_paths(&self) -> bool {
        let mut state = self.state();
        state.queue_due_retries();
        state.pushed.is_due() || state.noticed.is_due()
    }

    /// Has a path tried again later if it `has_failed`.
    pub(super) fn note_try(&self, path: &SitePath, has_failed: bool) {
        let failing = &mut self.state().failing;
        let failures = failing.remove(path).unwrap_or_default().failures;
        if has_failed && failures < MOST_RETRIES {
            let retry = Retry {
                failures: failures + 1,
                due: Some(Instant::now() + PAUSE_AFTER_FAILURE * 2_u32.pow(failures)),
            };
            failing.insert(path.clone(), retry);
        }
    }

    pub(super) fn take_paths(&self) -> Batch<'_> {
        let mut state = self.state();
        Batch {
            inbox: self,
            taken_at: Instant::now(),
            pushed: state.pushed.take(),
            noticed: state.noticed.take(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Paths to fetch now. Those that were pushed go back into the inbox unless it is finished.
pub(super) struct Batch<'a> {
    inbox: &'a Inbox,
    taken_at: Instant,
    pub(super) pushed: Vec<SitePath>,
    pub(super) noticed: Vec<SitePath>,
}

impl Batch<'_> {
    pub(super) fn finish(mut self) {
        self.pushed.clear();
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let mut state = self.inbox.state();
        let now = Instant::now();
        if !self.noticed.is_empty() {
            let rest = SHORTEST_REST.max(self.taken_at.elapsed() * REST_PER_WORK);
            state.noticed.rests_until = Some(now + rest);
        }
        if !self.pushed.is_empty() {
            state.pushed.paths.extend(self.pushed.drain(..));
            state.pushed.rests_until = Some(now + PAUSE_AFTER_FAILURE);
        }
    }
}
