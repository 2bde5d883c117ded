//! The end of a crawl: publishing what it staged, or holding that back.

use super::seeds::Sources;
use super::{Crawl, spread};
use crate::address::SitePath;
use crate::index::{Effort, Incident};
use crate::ingest::incident::{self, Census, Change};
use crate::ingest::{CrawlError, Loss};

/// This many of the pages that no link led to are fetched, to see what has become of them.
const SAMPLED: usize = 20;

enum Verdict {
    Publish,
    /// The pages that were not reached stay too.
    PublishAndKeep(Incident),
    /// These pages leave all the same, since they are no longer for agents.
    HoldBack(Incident, Vec<SitePath>),
}

impl Crawl<'_, '_> {
    pub(super) async fn conclude(mut self, sources: Sources, loss: Loss) -> Result<(), CrawlError> {
        let incident = match self.judge(&sources, loss).await? {
            Verdict::HoldBack(incident, leaving) => {
                return self.hold_back(incident, &leaving, sources);
            }
            Verdict::PublishAndKeep(incident) => Some(incident),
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

        let has_many_failures = incident::is_much(self.failed, self.followed);
        let notes = &mut store.notes;
        if incident.is_none() {
            notes.sitemaps.clear();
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
        notes.needs_crawl = false;
        notes.expects_other_pages = false;
        notes.is_inherited = false;
        store.save()?;
        // Close any browser first, since publishing may take a while.
        drop((self.visits, self.loader));
        self.job.publish(Effort::Thorough)
    }

    async fn judge(&mut self, sources: &Sources, loss: Loss) -> Result<Verdict, CrawlError> {
        let census = self.census();
        let is_accepted =
            loss == Loss::Accept || (loss == Loss::AcceptUnlessAll && census.after > 0);
        if is_accepted {
            return Ok(Verdict::Publish);
        }
        let unreached = census.unreached.len();
        let otherwise = if sources.has_lost_sitemap && unreached > 0 {
            Verdict::PublishAndKeep(incident::of_lost_sitemap(unreached))
        } else {
            Verdict::Publish
        };
        let was_cut_off = self.was_cut_off().await?;
        if !census.has_lost_much() {
            if was_cut_off {
                let incident = incident::of_cut_off(self.fallen.len());
                return Ok(Verdict::HoldBack(incident, Vec::new()));
            }
            return Ok(otherwise);
        }

        let sampled = spread(&census.unreached, SAMPLED).copied();
        let answers = self.look_again(sampled).await?;
        let store = &self.job.store;
        let changes: Vec<Change<'_>> = (answers.iter())
            .map(|(path, record)| Change {
                path,
                before: store.record(path),
                after: Some(record),
            })
            .collect();
        let sample = Census::of(&changes, &self.frontier.rules);
        // It is no incident if the pages are still there, and we know why they were not reached.
        let notes = &store.notes;
        let has_new_robots = notes
            .robots
            .as_ref()
            .is_some_and(|last| *last != sources.robots);
        let is_explained = sources.has_lost_sitemap || notes.expects_other_pages || has_new_robots;
        let are_still_there = sample.after * 2 >= sample.before;
        if is_explained
            && !was_cut_off
            && are_still_there
            && !incident::is_much(census.lost().saturating_sub(unreached), census.before)
        {
            return Ok(otherwise);
        }
        let incident = census.to_incident(&sample);
        let mut leaving = census.withdrawn;
        if !incident.is_wall && !was_cut_off {
            leaving.extend(census.guarded);
        }
        Ok(Verdict::HoldBack(
            incident,
            leaving.into_iter().cloned().collect(),
        ))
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

    fn hold_back(
        self,
        incident: Incident,
        leaving: &[SitePath],
        sources: Sources,
    ) -> Result<(), CrawlError> {
        let store = &mut self.job.store;
        for path in leaving {
            if let Some(record) = store.staged(path).cloned() {
                store.put(path, record, None)?;
            }
        }
        store.discard_staged()?;
        // Take up new rules, but let no bad crawl lift the old ones.
        let has_new_rules =
            !sources.robots.text.is_empty() && store.notes.robots.as_ref() != Some(&sources.robots);
        if has_new_rules {
            store.notes.robots = Some(sources.robots);
            store.notes.expects_other_pages = true;
        }
        store.notes.incident = Some(incident.clone());
        store.save()?;
        if !leaving.is_empty() || (has_new_rules && !store.notes.is_inherited) {
            self.job.publish(Effort::Thorough)?;
        }
        Err(CrawlError::HeldBack(incident))
    }
}
