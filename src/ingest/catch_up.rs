//! Bringing the store in line with the settings and the release, with no request to the site.

use std::collections::HashSet;

use super::CrawlError;
use super::keeper::Job;
use super::parallel;
use super::record::{Reader, Reading, Record, Served};
use super::settings::Settings;
use crate::address::{self, Acts, SitePath};
use crate::digest::digest;
use crate::index::entry::{ItemRow, PageRecord};
use crate::index::{Condition, Effort, Index, Query, keys};

/// Pages are read again in batches, each shared out among the cores.
const LARGEST_BATCH: usize = 256;
const BATCH_BYTES: usize = 16 << 20;
/// So few pages can be held in memory without counting their bytes.
pub(super) const SMALL_BATCH: usize = 32;

impl Job<'_> {
    /// Publishes if the index is missing or the settings are new, or else only if `is_asked_to`.
    pub(super) fn catch_up(&mut self, is_asked_to: bool) -> Result<(), CrawlError> {
        let has_new_settings = self.adopt_settings()?;
        let index = self.keeper.index();
        if self.store.notes.crawled_at.is_none() {
            let source = index.as_deref().cloned();
            if let Some(source) = source.or_else(|| self.index_with_other_exclusions()) {
                self.inherit(&source)?;
            }
        }
        let notes = &self.store.notes;
        let is_due = if index.is_some() {
            // Leave an inherited index as it is until the crawl, since it knows more addresses.
            (has_new_settings || is_asked_to) && !notes.is_inherited
        } else {
            let rules = self.rules();
            let mut records = self.store.records();
            notes.crawled_at.is_some()
                && records.any(|(path, record)| rules.admitted(path, record).is_some())
        };
        if is_due {
            self.publish(Effort::Thorough)?;
        }
        Ok(())
    }

    /// Says whether they were new.
    fn adopt_settings(&mut self) -> Result<bool, CrawlError> {
        let settings = Settings::of(&self.subject().config);
        let earlier = self.store.notes.settings.clone();
        if settings == earlier {
            return Ok(false);
        }
        let notes = &mut self.store.notes;
        let is_asked_otherwise = settings.asking != earlier.asking;
        let reaches_otherwise = is_asked_otherwise || settings.reach != earlier.reach;
        let lifts_an_exclusion = settings.lifts_an_exclusion_of(&earlier);
        notes.needs_crawl |= reaches_otherwise || lifts_an_exclusion;
        notes.expects_other_pages |= reaches_otherwise || settings.exclude != earlier.exclude;
        // Start a new index, also for pages that were excluded: a replica with the old settings may
        // be reading the present one.
        let has_other_documents =
            settings.reader != earlier.reader || settings.phrases != earlier.phrases;
        if lifts_an_exclusion || has_other_documents {
            self.store.forget_documents()?;
        }
        if settings.content != earlier.content {
            self.forget_what_cannot_be_read_again()?;
        }
        let reads_otherwise =
            settings.reader != earlier.reader || settings.adds_a_form_to(&earlier);
        // Keep what a first crawl has under `dev`, where the owner edits settings while it goes on.
        let keeps_first_crawl =
            self.subject().config.dev.has_origin && self.store.len() == 0 && !is_asked_otherwise;
        if reads_otherwise && keeps_first_crawl {
            self.read_staged_again()?;
        } else if reads_otherwise {
            let paths = self.store.records().map(|(path, _)| path.clone());
            self.read_again(paths.collect(), is_asked_otherwise)?;
        }
        self.store.notes.settings = settings;
        self.store.save()?;
        Ok(true)
    }

    /// An inherited page has only its text, which may hold what the new settings leave out.
    fn forget_what_cannot_be_read_again(&mut self) -> Result<(), CrawlError> {
        let records = self.store.records();
        let inherited =
            records.filter(|(_, record)| record.outline().is_some() && record.served.is_none());
        let paths: Vec<SitePath> = inherited.map(|(path, _)| path.clone()).collect();
        for path in paths {
            self.store.forget(&path)?;
            self.store.notes.needs_crawl = true;
        }
        Ok(())
    }

    pub(super) fn read_again(
        &mut self,
        paths: Vec<SitePath>,
        is_asked_otherwise: bool,
    ) -> Result<(), CrawlError> {
        // Match no settings meanwhile, so that a stop halfway leads to a fresh start.
        let settled = std::mem::take(&mut self.store.notes.settings.reader);
        self.store.discard_staged()?;
        let reader = self.reader();
        let mut batch = Vec::new();
        let mut bytes = 0;
        for path in paths {
            let Some(mut record) = self.store.record(&path).cloned() else {
                continue;
            };
            if is_asked_otherwise {
                record.doubt();
            }
            if record.served.is_some() {
                let served = self.store.served(&record)?;
                bytes += served.len();
                record.served = Some(digest(&served));
                batch.push((path, record, served));
            } else if record.outline().is_some() {
                let reading = reader.take(&path, self.store.page(&record)?);
                self.put_reading(&path, record, reading)?;
            } else {
                self.store.put(&path, record, None)?;
            }
            if batch.len() >= LARGEST_BATCH || bytes >= BATCH_BYTES {
                self.read_batch(&reader, std::mem::take(&mut batch))?;
                bytes = 0;
            }
        }
        self.read_batch(&reader, batch)?;
        self.store.notes.settings.reader = settled;
        Ok(())
    }

    fn read_staged_again(&mut self) -> Result<(), CrawlError> {
        // As in `read_again`, match no settings meanwhile.
        self.store.notes.settings.reader = 0;
        let reader = self.reader();
        let staged = self.store.staged_records();
        let paths: Vec<SitePath> = staged.map(|(path, _)| path.clone()).collect();
        for paths in paths.chunks(SMALL_BATCH) {
            self.go_on()?;
            let mut batch = Vec::new();
            for path in paths {
                if let Some(record) = self.store.staged(path)
                    && record.served.is_some()
                {
                    batch.push((path, record.clone(), self.store.served(record)?));
                }
            }
            let readings = parallel::map(&batch, |(path, _, served)| reader.read(path, served))?;
            for ((path, mut record, _), reading) in batch.into_iter().zip(readings) {
                record.answer = reading.answer;
                self.store.stage(path, record, reading.content)?;
            }
            self.store.save()?;
        }
        Ok(())
    }

    pub(super) fn read_batch(
        &mut self,
        reader: &Reader,
        batch: Vec<(SitePath, Record, Served)>,
    ) -> Result<(), CrawlError> {
        self.go_on()?;
        let readings = parallel::map(&batch, |(path, _, served)| reader.read(path, served))?;
        for ((path, record, _), reading) in batch.into_iter().zip(readings) {
            self.put_reading(&path, record, reading)?;
        }
        Ok(self.store.save()?)
    }

    fn put_reading(
        &mut self,
        path: &SitePath,
        record: Record,
        reading: Reading,
    ) -> Result<(), CrawlError> {
        let record = Record {
            answer: reading.answer,
            ..record
        };
        // An outline has a digest of its page, so with the same record there is nothing to write.
        if self.store.record(path) == Some(&record) {
            return Ok(());
        }
        Ok(self.store.put(path, record, reading.content)?)
    }

    /// It may not be put in service, but its pages may be sifted by the new exclusions.
    fn index_with_other_exclusions(&self) -> Option<Index> {
        let index = self
            .subject()
            .generations
            .open_whatever_it_excludes()
            .ok()??;
        (index.catalog().pages > 0).then_some(index)
    }

    /// Fills an empty store from an index of format 1, or from one whose store is lost. Exclusions
    /// and pushes then work at once, and the next crawl has something to be judged against.
    fn inherit(&mut self, index: &Index) -> Result<(), CrawlError> {
        // Keep only the items that are listed: the records that ruled out the others are missing.
        let mut listed = HashSet::new();
        for name in index.catalog().collections.keys() {
            let items = Query::of([Condition::Key(keys::collection(name))]);
            index.each_row(&items, |row: ItemRow| {
                listed.insert(digest(serde_json::to_string(&row.item).ok()));
                self.go_on()
            })?;
        }
        self.store
            .notes
            .lessons
            .learned
            .clone_from(&index.summary.learned);
        self.store
            .notes
            .lessons
            .groups
            .clone_from(&index.summary.report.groups);
        self.config = index.config.clone();
        let reader = self.reader();
        let is_folder = reader.site.folder().is_some();
        let crawled_at = index.summary.crawled_at;
        let pages = Query::of([Condition::Key(keys::PAGE.into())]);
        index.each_row(&pages, |PageRecord { path, mut page }| {
            if is_folder || address::acts(&path) != Acts::Surely {
                page.items
                    .retain(|item| listed.contains(&digest(serde_json::to_string(item).ok())));
                let Reading { answer, content } = reader.take(&path, page);
                self.store.put(
                    &path,
                    Record::new(answer, crawled_at.as_millisecond()),
                    content,
                )?;
            }
            self.go_on()
        })?;
        let notes = &mut self.store.notes;
        notes.crawled_at = Some(crawled_at);
        notes.incident.clone_from(&index.summary.incident);
        notes.is_inherited = true;
        notes.has_pages_of_unknown_source = true;
        notes.needs_crawl = true;
        notes.expects_other_pages = false;
        Ok(self.store.save()?)
    }
}
