//! Learning the site's templates from the store, and reading again the pages that they change. No
//! request goes to the site.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::CrawlError;
use super::assemble::Pages;
use super::keeper::Job;
use super::parallel;
use super::record::Record;
use crate::address::SitePath;
use crate::config::Learned;
use crate::digest::digest;
use crate::page::learn::{self, Findings, Group, GroupReport, Member};

/// A push to a larger site leaves learning to the next crawl: new rules may call for all pages of a
/// group to be read again, and further pushes would wait for that.
const MOST_RECORDS_TO_LEARN_AFTER_PUSH: usize = 5000;

/// What the store keeps of the last time.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Lessons {
    /// The rules that the records were read with.
    pub(super) learned: Learned,
    pub(super) groups: Vec<GroupReport>,
    memory: learn::Memory,
    /// A digest of the groups and their samples.
    basis: u64,
}

impl Lessons {
    /// Lets more pages give better names than the earlier ones did.
    pub(super) fn forget_names(&mut self) {
        self.memory = learn::Memory::default();
    }
}

/// By a digest of a sample, what it showed. It spares reading the samples that have not changed.
pub(super) type Studies = HashMap<u64, Findings>;

impl Job<'_> {
    /// Says whether the index has to follow.
    pub(super) fn learn_after_push(&mut self) -> Result<bool, CrawlError> {
        if self.store.len() > MOST_RECORDS_TO_LEARN_AFTER_PUSH {
            return Ok(false);
        }
        self.learn()
    }

    /// Says whether the index has to follow.
    pub(super) fn learn(&mut self) -> Result<bool, CrawlError> {
        let owners = &self.subject().config;
        // Keep what came with an inherited index: its pages have no HTML to learn from.
        if owners.crawl.learn && self.store.notes.is_inherited {
            return Ok(false);
        }
        let (groups, main_language) = if owners.crawl.learn {
            self.groups()
        } else {
            (Vec::new(), None)
        };
        let keys: Vec<u64> = groups.iter().map(|group| self.key_of(group)).collect();
        let sizes: Vec<usize> = groups.iter().map(Group::size).collect();
        let names: Vec<String> = owners.offered_names().collect();
        let basis = digest((&keys, sizes, &main_language, names));
        if basis == self.store.notes.lessons.basis {
            return Ok(false);
        }
        self.study(&groups, &keys)?;

        let studies = self.store.studies();
        let found: Vec<_> = groups
            .iter()
            .zip(keys.iter().map(|key| &studies[key]))
            .collect();
        let mut memory = self.store.notes.lessons.memory.clone();
        let conclude = || learn::conclude(&found, main_language.as_deref(), owners, &mut memory);
        let (learned, groups) = guarded(conclude);
        self.adopt(learned)?;
        let lessons = &mut self.store.notes.lessons;
        lessons.groups = groups;
        lessons.memory = memory;
        lessons.basis = basis;
        self.store.save()?;
        Ok(true)
    }

    /// With the language of the home page.
    fn groups(&self) -> (Vec<Group>, Option<String>) {
        let records: Vec<_> = self.store.records().collect();
        let pages = Pages::select(&records, self.rules(), Timestamp::now());
        let with_html = pages
            .list
            .iter()
            .filter(|page| page.record.served.is_some());
        let members = with_html.map(|page| Member {
            path: page.path,
            frame: page.outline.frame,
            language: page.outline.language.as_deref(),
        });
        let front = pages.front_page();
        (
            learn::groups(members),
            front.and_then(|page| page.outline.language.clone()),
        )
    }

    fn key_of(&self, group: &Group) -> u64 {
        let served = |path: &SitePath| self.store.record(path).and_then(|record| record.served);
        let served: Vec<_> = group.sample.iter().map(served).collect();
        digest((group.digest(), served, self.store.notes.settings.reader))
    }

    /// Leaves the findings of just these groups in the store.
    fn study(&mut self, groups: &[Group], keys: &[u64]) -> Result<(), CrawlError> {
        let wanted: HashSet<&u64> = keys.iter().collect();
        self.store
            .studies_mut()
            .retain(|key, _| wanted.contains(key));
        let mut new: Vec<(&Group, u64)> = groups.iter().zip(keys.iter().copied()).collect();
        new.retain(|(_, key)| !self.store.studies().contains_key(key));
        let subject = self.subject();
        for batch in new.chunks(parallel::cores()) {
            self.go_on()?;
            let mut samples = Vec::new();
            for (group, _) in batch {
                let mut specimens = Vec::new();
                for path in &group.sample {
                    if let Some(record) = self.store.record(path) {
                        let served = self.store.served(record)?;
                        specimens.push(served.into_specimen(path, subject.site.url(path)));
                    }
                }
                samples.push((*group, specimens));
            }
            let findings = parallel::map(&samples, |(group, specimens)| {
                guarded(|| learn::study(group, specimens, &subject.config))
            })?;
            let keys = batch.iter().map(|(_, key)| *key);
            self.store.studies_mut().extend(keys.zip(findings));
        }
        Ok(())
    }

    /// Reads again the pages that the rules differ for.
    fn adopt(&mut self, learned: Learned) -> Result<(), CrawlError> {
        let earlier = &self.store.notes.lessons.learned;
        if *earlier == learned {
            return Ok(());
        }
        let patterns = learned.pages_read_otherwise_than(earlier);
        // A back end has a column for each field, and cannot add one to an index.
        if !learned.has_the_fields_of(earlier) {
            self.store.forget_documents()?;
        }
        let is_changed = |(path, record): &(&SitePath, &Record)| {
            record.outline().is_some()
                && patterns
                    .iter()
                    .any(|when| when.is_empty() || when.matches_page(path))
        };
        let paths = self.store.records().filter(is_changed);
        let paths: Vec<SitePath> = paths.map(|(path, _)| path.clone()).collect();
        self.config = Arc::new(self.subject().config.with_learned(&learned));
        self.store.notes.lessons.learned = learned;
        self.read_again(paths, false)
    }
}

/// Catches a panic, so that a fault of ours costs what was to be learned, and not the index.
fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        tracing::warn!("learning from some pages failed, so each is read by itself");
        T::default()
    })
}
