//! Many visits at once. A page that is slow or failing holds up no other, and a site that is in
//! trouble gets a rest.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use tokio::task::{self, JoinSet};
use tokio::time::Instant;

use super::client::{self, Failure, Trouble};
use super::pace::Pace;
use super::visit::{Loader, Outcome, Question, Visited};
use crate::address::SitePath;
use crate::ingest::CrawlError;
use crate::ingest::record::Record;

/// The caller gets a turn at least this often.
const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// A visit is late once it has taken this long, and also this many times the usual time.
const SHORTEST_LATE: Duration = Duration::from_secs(2);
const LATE_FACTOR: u32 = 10;
/// Late visits give up their place, until this many times `crawl.concurrency` are open.
const MOST_OPEN_FACTOR: usize = 5;
/// The usual time is an average over about this many visits.
const AVERAGED_VISITS: u32 = 16;
/// After this many failures in a row, we look whether the whole site is down.
const SUSPICIOUS_FAILURES: usize = 8;
/// With the pauses between them, these tries outlast an outage of six seconds.
const OUTAGE_TRIES: u32 = 6;
/// A site that throttles all requests is waited for this long at a time.
const LONGEST_THROTTLE: Duration = Duration::from_secs(300);

pub(in crate::ingest) struct Visits {
    loader: Arc<Loader>,
    waiting: VecDeque<Attempt>,
    /// By the time of the next try, and a number that keeps equal times apart.
    retries: BTreeMap<(Instant, task::Id), Attempt>,
    tasks: JoinSet<Result<Visited, CrawlError>>,
    open: HashMap<task::Id, (Instant, Attempt)>,
    pace: Pace,
    next_request: Instant,
    usual_time: Option<Duration>,
    failures_in_a_row: usize,
    /// The last request that was answered: when it was sent, and for what.
    last_answered: Option<(Instant, SitePath)>,
}

struct Attempt {
    question: Question,
    failed_tries: u32,
    first_failed_at: Option<Instant>,
}

pub(in crate::ingest) enum Progress {
    Visited(Box<Visited>),
    /// Nothing has ended just now.
    Waiting,
    /// Only visits that are late, or are to be tried again, remain.
    Lull,
    Done,
}

impl Visits {
    pub(in crate::ingest) fn new(loader: Arc<Loader>) -> Self {
        Self {
            pace: Pace::new(&loader.rules),
            loader,
            waiting: VecDeque::new(),
            retries: BTreeMap::new(),
            tasks: JoinSet::new(),
            open: HashMap::new(),
            next_request: Instant::now(),
            usual_time: None,
            failures_in_a_row: 0,
            last_answered: None,
        }
    }

    pub(in crate::ingest) fn add(&mut self, path: SitePath, known: Option<&Record>) {
        self.waiting.push_back(Attempt {
            question: Question::new(path, known),
            failed_tries: 0,
            first_failed_at: None,
        });
    }

    /// Gives `path` the next turn, if it is waiting.
    pub(in crate::ingest) fn prefer(&mut self, path: &SitePath) {
        let is_it = |attempt: &Attempt| attempt.question.path == *path;
        if let Some(position) = self.waiting.iter().position(is_it)
            && let Some(attempt) = self.waiting.remove(position)
        {
            self.waiting.push_front(attempt);
        }
    }

    pub(in crate::ingest) async fn next(&mut self) -> Result<Progress, CrawlError> {
        self.start_due();
        let mut deadline = Instant::now() + LONGEST_WAIT;
        if self.next_request > Instant::now() {
            deadline = deadline.min(self.next_request);
        }
        match tokio::time::timeout_at(deadline, self.tasks.join_next_with_id()).await {
            Ok(Some(ended)) => {
                let (id, visited) = ended.map_err(|_| CrawlError::Stopped)?;
                if let Some(visited) = self.take(id, visited?).await? {
                    // Fill the place now, since the caller may take a while.
                    self.start_due();
                    return Ok(Progress::Visited(Box::new(visited)));
                }
            }
            Ok(None) if self.waiting.is_empty() && self.retries.is_empty() => {
                return Ok(Progress::Done);
            }
            Ok(None) => tokio::time::sleep_until(deadline).await,
            Err(_) => {}
        }
        let is_lull = self.waiting.is_empty() && self.prompt_visits() == 0;
        Ok(if is_lull {
            Progress::Lull
        } else {
            Progress::Waiting
        })
    }

    /// Waits for all visits.
    pub(in crate::ingest) async fn finish(&mut self) -> Result<Vec<Visited>, CrawlError> {
        self.gather(Duration::MAX).await
    }

    /// The visits that end within this `time`.
    pub(in crate::ingest) async fn gather(
        &mut self,
        time: Duration,
    ) -> Result<Vec<Visited>, CrawlError> {
        let started = Instant::now();
        let mut all = Vec::new();
        while started.elapsed() < time {
            match self.next().await? {
                Progress::Visited(visited) => all.push(*visited),
                Progress::Waiting | Progress::Lull => {}
                Progress::Done => break,
            }
        }
        Ok(all)
    }

    fn prompt_visits(&self) -> usize {
        let Some(usual_time) = self.usual_time else {
            return self.open.len();
        };
        let late = SHORTEST_LATE.max(usual_time * LATE_FACTOR);
        self.open
            .values()
            .filter(|(started, _)| started.elapsed() < late)
            .count()
    }

    fn start_due(&mut self) {
        let concurrency = self.loader.rules.config.concurrency();
        loop {
            let now = Instant::now();
            let has_room = self.prompt_visits() < concurrency
                && self.open.len() < concurrency.saturating_mul(MOST_OPEN_FACTOR);
            if !has_room || now < self.next_request {
                return;
            }
            let attempt = match self.retries.first_entry() {
                Some(retry) if retry.key().0 <= now => Some(retry.remove()),
                _ => self.waiting.pop_front(),
            };
            let Some(attempt) = attempt else {
                return;
            };
            self.next_request = now + self.pace.delay();
            let task = self
                .tasks
                .spawn(self.loader.clone().visit(attempt.question.clone()));
            self.open.insert(task.id(), (now, attempt));
        }
    }

    /// Gives the visit back, unless it is to be tried again.
    async fn take(
        &mut self,
        id: task::Id,
        visited: Visited,
    ) -> Result<Option<Visited>, CrawlError> {
        let (started, mut attempt) = self.open.remove(&id).ok_or(CrawlError::Stopped)?;
        let Outcome::Failed(failure) = &visited.outcome else {
            self.note_answer(started, &visited.path);
            return Ok(Some(visited));
        };
        let now = Instant::now();
        self.failures_in_a_row += 1;
        attempt.failed_tries += 1;
        let first_failed_at = *attempt.first_failed_at.get_or_insert(now);
        let pause = failure.pause_after(attempt.failed_tries);
        if failure.asks_to_slow_down() && attempt.failed_tries == 1 {
            self.pace.note_throttled();
        }

        let has_answered_since = self
            .last_answered
            .as_ref()
            .is_some_and(|(sent, _)| *sent > first_failed_at);
        let is_site_in_doubt = self.failures_in_a_row >= SUSPICIOUS_FAILURES
            || (pause.is_none() && !has_answered_since);
        if is_site_in_doubt && self.outlast_outage(&visited.path, failure).await? {
            // Start afresh with all that failed, since it was no fault of theirs.
            let retries = std::mem::take(&mut self.retries).into_values();
            for Attempt { question, .. } in retries.chain([attempt]) {
                self.waiting.push_front(Attempt {
                    question,
                    failed_tries: 0,
                    first_failed_at: None,
                });
            }
            return Ok(None);
        }
        let Some(pause) = pause else {
            return Ok(Some(visited));
        };
        // Let each page stop the others only once, or one that always asks for it would rule them.
        if failure.asks_to_slow_down() && attempt.failed_tries == 1 {
            self.next_request = self.next_request.max(now + pause);
        }
        self.retries.insert((now + pause, id), attempt);
        Ok(None)
    }

    fn note_answer(&mut self, started: Instant, path: &SitePath) {
        let time = started.elapsed();
        let usual = self.usual_time.unwrap_or(time);
        self.usual_time = Some((usual * (AVERAGED_VISITS - 1) + time) / AVERAGED_VISITS);
        self.failures_in_a_row = 0;
        self.pace.note_answered();
        self.last_answered = Some((started, path.clone()));
    }

    /// Asks for a page that worked until it does again, and says whether the site was down.
    async fn outlast_outage(
        &mut self,
        failing: &SitePath,
        failure: &Failure,
    ) -> Result<bool, CrawlError> {
        let home = self.loader.rules.config.site.base_path.home();
        let witness = self.last_answered.take().map_or(home, |(_, path)| path);
        tokio::time::sleep_until(self.next_request).await;
        for tries in 1..=OUTAGE_TRIES {
            let sent = Instant::now();
            let Err(Trouble::Failing(outage)) = self.loader.get(&witness, HeaderMap::new()).await
            else {
                self.note_answer(sent, &witness);
                return Ok(tries > 1);
            };
            let pause = client::backoff(tries).max(outage.asked_pause.unwrap_or_default());
            let longest = if outage.is_throttled {
                LONGEST_THROTTLE
            } else {
                client::backoff(OUTAGE_TRIES)
            };
            if tries == OUTAGE_TRIES || pause > longest {
                break;
            }
            tokio::time::sleep(pause).await;
        }
        Err(CrawlError::SiteDown(format!("at {failing}, {failure}")))
    }
}
