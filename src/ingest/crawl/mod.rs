//! One crawl of the whole site.
//!
//! | Question | Module |
//! |---|---|
//! | Where does it start? | [`seeds`] |
//! | Where does it go from there? | [`frontier`], with [`contents`], [`series`], [`facets`] and [`unlisted`] |
//! | Which addresses need no request? | [`trust`] |
//! | What comes first while someone watches? | [`previewed`] |
//! | Has the site shut us out? | [`refusal`] |
//! | Was a loss only the fault of a moment? | [`second_look`] |
//! | Is the result fit to publish? | [`verdict`] |
//!
//! It goes in waves. The answers of one wave are staged as they come, and then followed in the
//! order in which their addresses were found. So the same site gives the same crawl, whether its
//! pages come from the site or from the store.

mod contents;
mod facets;
mod frontier;
mod previewed;
mod refusal;
mod second_look;
mod seeds;
mod series;
#[cfg(test)]
mod tests;
mod trust;
mod unlisted;
mod verdict;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::fetch::{Loader, Progress, Visited, Visits, robots};
use super::inbox::CrawlProgress;
use super::incident;
use super::keeper::Job;
use super::preview::Preview;
use super::record::{Answer, Links, Record, Skip};
use super::rules::Rules;
use super::{CrawlError, Event, Loss};
use crate::address::SitePath;
use crate::index::{Effort, Report};
use frontier::{Frontier, Target};
pub(super) use frontier::{item_links, objection_to_link, reference};
use refusal::Refusals;
use seeds::Seeds;
use trust::Trust;

/// A crawl that is killed loses at most this much work.
const SAVE_EVERY: Duration = Duration::from_millis(200);
/// An older crawl starts again from the beginning.
const LONGEST_RESUMED: SignedDuration = SignedDuration::from_hours(6);
/// The first crawl of a live site is slow on purpose, and may be spread over several days' work.
const LONGEST_RESUMED_GENTLY: SignedDuration = SignedDuration::from_hours(7 * 24);

struct Crawl<'j, 'a> {
    job: &'j mut Job<'a>,
    loader: Arc<Loader>,
    visits: Visits,
    frontier: Frontier,
    trust: Trust,
    asked: HashMap<SitePath, Target>,
    /// Those whose links are yet to be followed, by their numbers.
    answered: BTreeMap<usize, Target>,
    followed: usize,
    /// Pages that stay as they were, since the site failed to give them.
    failed: usize,
    /// Pages in service that the site no longer gave, in the order of its answers.
    fallen: Vec<Target>,
    has_looked_again: bool,
    /// A digest of each text that the site has given.
    texts: HashSet<u64>,
    refusals: Refusals,
    preview: Option<Preview>,
    /// Pages that were moved up, because someone waits for them.
    wanted: HashSet<SitePath>,
    saved_at: Instant,
}

impl Job<'_> {
    pub(super) async fn crawl(&mut self, loss: Loss) -> Result<(), CrawlError> {
        let now = Timestamp::now();
        let is_first = self.store.notes.crawled_at.is_none();
        let longest = if is_first && self.subject().config.dev.is_live {
            LONGEST_RESUMED_GENTLY
        } else {
            LONGEST_RESUMED
        };
        let resumed =
            self.store.notes.began_at.filter(|began| {
                (SignedDuration::ZERO..longest).contains(&now.duration_since(*began))
            });
        if resumed.is_none() {
            self.store.discard_staged()?;
        }
        let began_at = resumed.unwrap_or(now);
        let subject = self.subject();
        let mut report = Report::default();
        let base = &subject.config.site.base_path;
        let last_robots = self.store.notes.robots.as_ref();
        let robots = robots::read(&subject.site, base, last_robots, &mut report).await?;

        let mut preview = Preview::start(self, &robots);
        if preview.is_some() {
            let rules = Rules::new(subject, &robots, BTreeSet::new());
            seeds::explain_robots(&rules, &mut report);
            let frontier = seeds::of_start_pages(rules);
            let mut opening = Crawl::start(self, frontier, began_at, now, preview).await?;
            opening.open().await?;
            preview = opening.preview;
        }
        let finding = Seeds::find(self, robots, report);
        let Seeds {
            mut frontier,
            sources,
        } = previewed::showing(&mut preview, self, finding).await?;
        if resumed.is_some() && !frontier.rules.is_folder {
            frontier.report.warn(format!(
                "this resumed the crawl of {began_at:.0}; crawl again for changes since then"
            ));
        }

        let mut crawl = Crawl::start(self, frontier, began_at, now, preview).await?;
        match crawl.run().await {
            Ok(()) => {
                crawl.job.store.save()?;
                crawl.preview = None;
                crawl.conclude(sources, loss).await?;
                Preview::remove(&subject.folder);
                Ok(())
            }
            // Save after the site's failure too, so that the next crawl resumes.
            Err(
                error @ (CrawlError::SiteDown(_) | CrawlError::Refused | CrawlError::Render(_)),
            ) => {
                if crawl.take_up_rules(sources)? {
                    crawl.job.publish(Effort::Thorough)?;
                }
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}

impl<'j, 'a> Crawl<'j, 'a> {
    /// `resumed_at` is when this run of the crawl began.
    async fn start(
        job: &'j mut Job<'a>,
        frontier: Frontier,
        began_at: Timestamp,
        resumed_at: Timestamp,
        preview: Option<Preview>,
    ) -> Result<Self, CrawlError> {
        job.store.notes.began_at = Some(began_at);
        let loader = job.loader(frontier.rules.clone()).await?;
        Ok(Self {
            trust: Trust::new(&loader, began_at, resumed_at),
            job,
            visits: Visits::new(loader.clone()),
            loader,
            frontier,
            asked: HashMap::new(),
            answered: BTreeMap::new(),
            followed: 0,
            failed: 0,
            fallen: Vec::new(),
            has_looked_again: false,
            texts: HashSet::new(),
            refusals: Refusals::default(),
            preview,
            wanted: HashSet::new(),
            saved_at: Instant::now(),
        })
    }

    async fn run(&mut self) -> Result<(), CrawlError> {
        self.sweep().await?;
        loop {
            let mut wave = self.frontier.take_wave();
            if self.preview.is_some() {
                wave = previewed::varied_first(wave);
            }
            for target in wave {
                self.ask_unless_known(target);
            }
            self.wait_for_wave().await?;
            for target in std::mem::take(&mut self.answered).into_values() {
                self.follow(&target)?;
            }
            self.probe_series().await?;
            let is_dry = self.asked.is_empty() && !self.frontier.has_wave();
            if is_dry
                && !self.frontier.release_held()
                && !self.offer_pushed()
                && !self.ask_for_fallen_again().await?
            {
                return self.stop_if_shut_out().await;
            }
        }
    }

    /// Asks first for the pages that were checked longest ago, to test the sitemap's dates.
    async fn sweep(&mut self) -> Result<(), CrawlError> {
        let swept = self
            .trust
            .choose_sweep(self.frontier.wave(), &self.job.store);
        for target in &swept {
            self.ask(target.clone());
        }
        while !self.asked.is_empty() {
            self.wait_for_wave().await?;
        }
        self.answered.clear();
        self.trust.learn_from(&swept, &self.job.store);
        Ok(())
    }

    fn ask_unless_known(&mut self, target: Target) {
        if self.trust.covers(&target, &self.job.store) {
            self.answered.insert(target.number, target);
        } else {
            self.ask(target);
        }
    }

    fn ask(&mut self, target: Target) {
        self.visits
            .add(target.path.clone(), self.job.store.latest(&target.path));
        self.asked.insert(target.path.clone(), target);
    }

    /// Does not wait for visits that are late. Those join a later wave.
    async fn wait_for_wave(&mut self) -> Result<(), CrawlError> {
        while !self.asked.is_empty() {
            let progress = self.visits.next().await?;
            let is_over = matches!(progress, Progress::Lull | Progress::Done);
            if let Progress::Visited(visited) = progress {
                self.stage(*visited)?;
            }
            if self.saved_at.elapsed() >= SAVE_EVERY {
                self.take_break().await?;
            }
            if is_over {
                break;
            }
        }
        Ok(())
    }

    async fn take_break(&mut self) -> Result<(), CrawlError> {
        self.job.store.save()?;
        let visited = self.followed + self.answered.len();
        let known = self.frontier.admitted();
        (self.job.keeper.listener)(Event::Progress { visited, known });
        if let Some(preview) = &mut self.preview {
            let inbox = &self.job.keeper.inbox;
            inbox.set_progress(CrawlProgress { visited, known });
            preview.show_if_due(self.job);
            self.prefer_wanted();
        }
        self.stop_if_often_refused().await?;
        if self.job.keeper.inbox.has_paths() {
            if self.preview.is_some() {
                self.refresh_previewed().await?;
            } else {
                self.job.take_pushes().await?;
            }
        }
        self.saved_at = Instant::now();
        Ok(())
    }

    fn stage(&mut self, visited: Visited) -> Result<(), CrawlError> {
        let Some(target) = self.asked.remove(&visited.path) else {
            return Ok(());
        };
        let store = &mut self.job.store;
        let known = store.latest(&target.path);
        if !visited.is_overtaken_by(known) {
            let has_failed = visited.has_failed();
            if has_failed && known.and_then(Record::open_page).is_some() {
                self.failed += 1;
            }
            let (mut record, content) = visited.into_record(known);
            let has_fallen = incident::has_fallen(store.record(&target.path), &record);
            if has_fallen {
                self.fallen.push(target.clone());
            }
            let is_echo = record
                .open_page()
                .is_some_and(|page| !self.texts.insert(page.text));
            // Let a date vouch only for a page with a text of its own: any other answer may be the
            // fault of a moment.
            if let Some(stamp) = target.stamp
                && record.served.is_some()
                && !(has_failed || has_fallen || is_echo)
            {
                record.stamp = stamp.for_answer_at(record.checked_at);
            }
            record.is_pushed = target.is_pushed;
            self.refusals.note(&record, is_echo);
            if self.preview.is_some() && record.open_page().is_some() {
                // What made the last try fail is over, and this one may take hours to say so.
                self.job.keeper.inbox.set_problem(None);
            }
            store.stage(&target.path, record, content)?;
        }
        if let Some(preview) = &mut self.preview
            && self.wanted.remove(&target.path)
        {
            preview.hurry();
        }
        self.answered.insert(target.number, target);
        Ok(())
    }

    fn follow(&mut self, target: &Target) -> Result<(), CrawlError> {
        self.job.go_on()?;
        self.followed += 1;
        let store = &self.job.store;
        let Some(record) = store.latest(&target.path) else {
            return Ok(());
        };
        let links = if self.frontier.wants_links() {
            store.links(record)?
        } else {
            Links::default()
        };
        self.frontier.follow(target, record, &links);
        Ok(())
    }

    async fn probe_series(&mut self) -> Result<(), CrawlError> {
        for probe in self.frontier.take_probes() {
            let mut visits = Visits::new(self.loader.clone());
            visits.add(probe.path.clone(), None);
            for visited in visits.finish().await? {
                let (record, content) = visited.into_record(None);
                if !matches!(record.answer, Answer::Skipped(Skip::Failing, _)) {
                    let links = content.map(|content| content.links()).unwrap_or_default();
                    self.frontier.series.note_probe(&probe, &record, &links);
                }
            }
        }
        Ok(())
    }

    /// Keeps the pages that only a push has told us of. Says whether there were any more.
    fn offer_pushed(&mut self) -> bool {
        for (path, record) in self.job.store.records() {
            let may_lead_to_page = record.open_page().is_some()
                || matches!(
                    record.answer,
                    Answer::Redirect(_) | Answer::Skipped(Skip::Failing, _)
                );
            if record.is_pushed && may_lead_to_page {
                self.frontier.offer_pushed(path);
            }
        }
        self.frontier.has_wave()
    }
}

/// Up to `most` of `all`, at even steps.
pub(super) fn spread<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let taken = most.min(all.len());
    (0..taken).map(move |step| &all[(2 * step + 1) * all.len() / (2 * taken)])
}
