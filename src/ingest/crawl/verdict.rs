//! The end of a crawl: publishing what it staged, or holding that back.

use super::seeds::Sources;
use super::{Crawl, spread};
use crate::address::SitePath;
use crate::index::{Effort, Incident};
use crate::ingest::incident::{self, Census, Change, is_half, is_much};
use crate::ingest::left_out::List;
use crate::ingest::record::Record;
use crate::ingest::{CrawlError, Loss};

/// This many of the pages that no link led to are fetched, to see what has become of them.
const SAMPLED: usize = 20;

/// The paths leave in spite of the incident, since those pages are no longer for agents.
enum Verdict {
    Publish,
    /// The pages that were not reached stay too.
    PublishAndKeep(Incident, Vec<SitePath>),
    HoldBack(Incident, Vec<SitePath>),
}

type Answers = Vec<(SitePath, Record)>;

impl Crawl<'_, '_> {
    pub(super) async fn conclude(mut self, sources: Sources, loss: Loss) -> Result<(), CrawlError> {
        let incident = match self.judge(&sources, loss).await? {
            Verdict::HoldBack(incident, leaving) => {
                return self.hold_back(incident, &leaving, sources);
            }
            Verdict::PublishAndKeep(incident, leaving) => {
                self.withdraw(&leaving)?;
                Some(incident)
            }
            Verdict::Publish => None,
        };
        let store = &mut self.job.store;
        let is_unwanted = |path: &SitePath| {
            let is_kept = incident.is_some() && store.record(path).is_some();
            !self.frontier.has_reached(path) && !is_kept
        };
        let all = store
            .records()
            .chain(store.staged_records())
            .map(|(path, _)| path);
        let unwanted: Vec<SitePath> = all.filter(|path| is_unwanted(path)).cloned().collect();
        for path in unwanted {
            store.forget(&path)?;
        }
        let earlier = store.notes.well_crawled_at.or(store.notes.crawled_at);
        store.notes.crawled_at = store.notes.began_at;
        store.put_staged_in_service()?;

        let has_many_failures = is_much(self.failed, self.followed);
        let notes = &mut store.notes;
        if incident.is_none() {
            notes.sitemaps.clear();
            notes.has_pages_of_unknown_source = false;
        }
        notes.sitemaps.extend(sources.sitemaps);
        notes.hosts = sources.hosts;
        notes.robots = Some(sources.robots);
        notes.incident = incident;
        if has_many_failures {
            notes
                .incident
                .get_or_insert(incident::of_failures(self.failed));
        }
        notes.well_crawled_at = notes.incident.as_ref().and(earlier);
        notes.report = self.frontier.into_report();
        List::Unasked.keep(&self.job.keeper.subject.folder, &mut notes.report);
        notes.needs_crawl = false;
        notes.expects_other_pages = false;
        notes.is_inherited = false;
        store.save()?;
        // Close any browser first, since publishing may take a while.
        drop((self.visits, self.loader));
        self.job.publish(Effort::Thorough)
    }

    async fn judge(&self, sources: &Sources, loss: Loss) -> Result<Verdict, CrawlError> {
        let census = self.census();
        let is_accepted =
            loss == Loss::Accept || (loss == Loss::AcceptUnlessAll && census.after > 0);
        if is_accepted {
            return Ok(Verdict::Publish);
        }
        let was_cut_off = self.was_cut_off().await?;
        let unreached = census.unreached.len();
        let keeps_unreached = sources.has_lost_sitemap && unreached > 0;
        if !census.has_lost_much() {
            if was_cut_off {
                let incident = incident::of_cut_off(self.fallen.len());
                return Ok(Verdict::HoldBack(incident, Vec::new()));
            }
            if !keeps_unreached {
                return Ok(Verdict::Publish);
            }
        }

        let answers = self.sample(&census.unreached).await?;
        let sample = self.census_of(&answers, &census);
        let is_believed = !census.has_lost_much()
            || (!was_cut_off && self.is_loss_explained(&census, &sample, sources));
        if !is_believed {
            let earlier = self.job.store.notes.incident.as_ref();
            let incident = census.to_incident(&sample, earlier);
            // Let no page go for a 403 that may be the whole site's, or a firewall's.
            let leaving = if incident.is_wall || was_cut_off {
                census.withdrawn.iter().copied().cloned().collect()
            } else {
                self.withheld(&census, &sample).await?
            };
            Ok(Verdict::HoldBack(incident, leaving))
        } else if keeps_unreached {
            let leaving = self.withheld(&census, &sample).await?;
            let incident = incident::of_lost_sitemap(unreached);
            Ok(Verdict::PublishAndKeep(incident, leaving))
        } else {
            Ok(Verdict::Publish)
        }
    }

    /// Whether the pages are still there, and we know why they were not reached.
    fn is_loss_explained(
        &self,
        census: &Census<'_>,
        sample: &Census<'_>,
        sources: &Sources,
    ) -> bool {
        let notes = &self.job.store.notes;
        let has_other_robots = (notes.robots.as_ref()).is_some_and(|old| *old != sources.robots);
        // An earlier release's crawl went further into filters, actions and endless series.
        let went_further =
            notes.has_pages_of_unknown_source && self.frontier.stopped_short_of(&census.unreached);
        let has_reason = sources.has_lost_sitemap
            || notes.expects_other_pages
            || has_other_robots
            || went_further;
        let lost_though_reached = census.lost().saturating_sub(census.unreached.len());
        has_reason
            && is_half(sample.after, sample.before)
            && !is_much(lost_though_reached, census.before)
    }

    /// Starts at another page each time, so that a long incident comes by them all.
    async fn sample(&self, unreached: &[&SitePath]) -> Result<Answers, CrawlError> {
        let mut paths = unreached.to_vec();
        let began_at = self.job.store.notes.began_at.unwrap_or_default();
        let start = (began_at.as_millisecond().unsigned_abs() as usize).checked_rem(paths.len());
        paths.rotate_left(start.unwrap_or_default());
        self.look_again(spread(&paths, SAMPLED).copied()).await
    }

    /// The pages that are now guarded or marked `noindex`. If the sample has one, all that were
    /// not reached are asked for: to unlist a page is the usual way to withdraw it.
    async fn withheld(
        &self,
        census: &Census<'_>,
        sample: &Census<'_>,
    ) -> Result<Vec<SitePath>, CrawlError> {
        let mut withheld: Vec<SitePath> = census.withheld().cloned().collect();
        if sample.withheld().next().is_some() {
            let answers = self.look_again(census.unreached.iter().copied()).await?;
            withheld.extend(self.census_of(&answers, census).withheld().cloned());
        }
        Ok(withheld)
    }

    /// Of `answers` for pages that the crawl, which the `whole` is of, did not reach.
    fn census_of<'a>(&'a self, answers: &'a Answers, whole: &Census<'a>) -> Census<'a> {
        let changes: Vec<Change<'_>> = (answers.iter())
            .map(|(path, record)| Change {
                path,
                before: self.job.store.record(path),
                after: Some(record),
            })
            .collect();
        Census::beside(whole, &changes, &self.frontier.rules)
    }

    fn census(&self) -> Census<'_> {
        let store = &self.job.store;
        let new_paths = store
            .staged_records()
            .filter(|(path, _)| store.record(path).is_none());
        let mut changes = Vec::with_capacity(store.len());
        for (path, record) in store.records() {
            let after = self
                .frontier
                .has_reached(path)
                .then(|| store.staged(path).unwrap_or(record));
            changes.push(Change {
                path,
                before: Some(record),
                after,
            });
        }
        for (path, record) in new_paths.filter(|(path, _)| self.frontier.has_reached(path)) {
            changes.push(Change {
                path,
                before: None,
                after: Some(record),
            });
        }
        Census::of(&changes, &self.frontier.rules)
    }

    fn withdraw(&mut self, paths: &[SitePath]) -> Result<(), CrawlError> {
        let store = &mut self.job.store;
        for path in paths {
            match store.staged(path).cloned() {
                Some(record) if self.frontier.has_reached(path) => store.put(path, record, None)?,
                _ => store.forget(path)?,
            }
        }
        Ok(())
    }

    fn hold_back(
        mut self,
        incident: Incident,
        leaving: &[SitePath],
        sources: Sources,
    ) -> Result<(), CrawlError> {
        self.withdraw(leaving)?;
        self.job.store.discard_staged()?;
        self.job.store.notes.incident = Some(incident.clone());
        let has_new_rules = self.take_up_rules(sources)?;
        if !leaving.is_empty() || has_new_rules {
            self.job.publish(Effort::Thorough)?;
        }
        Err(CrawlError::HeldBack(incident))
    }

    /// For a crawl that is not published. It may bring new rules, but cannot lift the old ones.
    /// Saves the store, and says whether the index has to follow.
    pub(super) fn take_up_rules(&mut self, sources: Sources) -> Result<bool, CrawlError> {
        let notes = &mut self.job.store.notes;
        let is_new =
            !sources.robots.text.is_empty() && notes.robots.as_ref() != Some(&sources.robots);
        let has_own_index = notes.crawled_at.is_some() && !notes.is_inherited;
        if is_new {
            notes.expects_other_pages |= notes.robots.is_some();
            notes.robots = Some(sources.robots);
        }
        self.job.store.save()?;
        Ok(is_new && has_own_index)
    }
}
