//! Asking again before a loss is believed. Trouble that begins or ends during a crawl may touch
//! too few pages to count as an incident.

use std::collections::HashSet;

use super::{Crawl, spread};
use crate::address::SitePath;
use crate::ingest::CrawlError;
use crate::ingest::fetch::Visits;
use crate::ingest::incident::{self, WITNESSES};
use crate::ingest::record::Record;
use crate::ingest::rules::Lead;

impl Crawl<'_, '_> {
    /// Asks for all fallen pages once more if the first or the last is back, and says whether it did.
    pub(super) async fn ask_for_fallen_again(&mut self) -> Result<bool, CrawlError> {
        if std::mem::replace(&mut self.has_looked_again, true) {
            return Ok(false);
        }
        let ends = self.fallen.first().into_iter().chain(self.fallen.last());
        let ends: HashSet<&SitePath> = ends.map(|target| &target.path).collect();
        let store = &self.job.store;
        let is_any_back = (self.look_again(ends).await?.iter())
            .any(|(path, now)| !incident::has_fallen(store.record(path), now));
        if is_any_back {
            for target in std::mem::take(&mut self.fallen) {
                self.ask(target);
            }
        }
        Ok(is_any_back)
    }

    /// Whether pages that this crawl was given have since gone the way of the fallen ones.
    pub(super) async fn was_cut_off(&self) -> Result<bool, CrawlError> {
        if self.fallen.is_empty() {
            return Ok(false);
        }
        let store = &self.job.store;
        let rules = &self.frontier.rules;
        let sound: Vec<&SitePath> = (store.staged_records())
            .filter(|(path, record)| {
                rules.admitted(path, record).is_some()
                    && !incident::has_fallen(store.record(path), record)
            })
            .map(|(path, _)| path)
            .collect();
        let notice_titles: HashSet<&str> = (self.fallen.iter())
            .filter_map(|target| store.staged(&target.path)?.open_page())
            .map(|page| page.folded_title.as_str())
            .collect();
        let has_followed = |(path, now): &(SitePath, Record)| match now.open_page() {
            None => true,
            Some(page) => {
                incident::has_fallen(store.staged(path), now)
                    && notice_titles.contains(page.folded_title.as_str())
            }
        };
        let testimony = self.look_again(spread(&sound, WITNESSES).copied()).await?;
        Ok(!testimony.is_empty() && testimony.iter().all(has_followed))
    }

    /// What the site answers for `paths` now. Nothing of it is stored.
    pub(super) async fn look_again(
        &self,
        paths: impl IntoIterator<Item = &SitePath>,
    ) -> Result<Vec<(SitePath, Record)>, CrawlError> {
        let store = &self.job.store;
        let rules = &self.frontier.rules;
        let mut visits = Visits::new(self.loader.clone());
        for path in paths {
            if rules.objection_to_asking(path, Lead::Link).is_none() {
                visits.add(path.clone(), store.latest(path));
            }
        }
        let mut answers = Vec::new();
        for visited in visits.finish().await? {
            let path = visited.path.clone();
            let (record, _) = visited.into_record(store.latest(&path));
            answers.push((path, record));
        }
        Ok(answers)
    }
}
