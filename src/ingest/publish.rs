//! Sending the index what differs between it and the records in service.

use foldhash::{HashMap, HashSet, HashSetExt as _};
use jiff::Timestamp;

use super::CrawlError;
use super::assemble::{PagePlan, Pages, find_shop, plan, repeated_forms, unmatched_selectors};
use super::keeper::Job;
use super::left_out::List;
use super::record::Record;
use crate::address::SitePath;
use crate::index::{
    DocumentId, Draft, Effort, Incident, Index, IndexError, Query, Report, Summary, Writer,
};

/// A smaller index is always changed in place, which spares a cluster a new one for each push.
const FEWEST_TO_START_ANEW: usize = 1000;

/// What a writer is to be sent.
struct Changes<'a> {
    plans: Vec<PagePlan<'a>>,
    deleted: Vec<DocumentId>,
}

impl<'a> Changes<'a> {
    fn between(held: &HashMap<DocumentId, u64>, mut plans: Vec<PagePlan<'a>>) -> Self {
        let documents = plans.iter().flat_map(|plan| &plan.documents);
        let mut wanted = HashSet::with_capacity(held.len());
        wanted.extend(documents.map(|document| document.id));
        for plan in &mut plans {
            plan.documents
                .retain(|document| held.get(&document.id) != Some(&document.digest));
        }
        plans.retain(|plan| !plan.documents.is_empty());
        let deleted = held
            .keys()
            .filter(|id| !wanted.contains(id))
            .copied()
            .collect();
        Self { plans, deleted }
    }

    fn put(&self) -> impl Iterator<Item = (DocumentId, u64)> {
        let documents = self.plans.iter().flat_map(|plan| &plan.documents);
        documents.map(|document| (document.id, document.digest))
    }
}

impl Job<'_> {
    pub(super) fn publish(&mut self, effort: Effort) -> Result<(), CrawlError> {
        if effort == Effort::Thorough {
            self.learn()?;
            return self.publish_as_read(effort);
        }
        // Someone waits for a push, so show it first and learn from it afterwards.
        self.publish_as_read(effort)?;
        if self.learn_after_push()? {
            self.publish_as_read(effort)?;
        }
        Ok(())
    }

    fn publish_as_read(&mut self, effort: Effort) -> Result<(), CrawlError> {
        let generations = &self.subject().generations;
        let in_service = match generations.summary() {
            Err(IndexError::Damaged(_)) => None,
            summary => summary?,
        };
        if let Some(summary) = &in_service
            && self.can_amend(summary)?
        {
            let outcome = self.send(Some(summary), Some(effort));
            let is_damaged = match &outcome {
                Err(CrawlError::Index(IndexError::Damaged(_))) => true,
                Err(CrawlError::Index(_)) => generations.verify(summary).is_err(),
                _ => false,
            };
            if !is_damaged {
                return outcome;
            }
            tracing::warn!("the index is damaged, so it is made anew from the store");
        }
        self.send(in_service.as_ref(), None)
    }

    /// Leaves the documents as they are. Gives the index that tells of it, if there is one.
    pub(super) fn publish_incident(
        &mut self,
        incident: Incident,
    ) -> Result<Option<Index>, CrawlError> {
        self.store.notes.incident = Some(incident);
        self.store.save()?;
        let generations = &self.subject().generations;
        let Some(index) = self.keeper.index() else {
            return Ok(None);
        };
        let Some(summary) = generations
            .summary()?
            .filter(|stored| stored.is_same_version(&index.summary))
        else {
            return Ok(None);
        };
        let mut draft = generations.restate(&summary);
        draft
            .summary
            .incident
            .clone_from(&self.store.notes.incident);
        if self.can_amend(&summary)? {
            self.store
                .doubt_documents(std::iter::empty(), draft.summary.revision)?;
        }
        Ok(Some(draft.publish(
            index.count(&Query::default())?,
            index.config.clone(),
        )?))
    }

    #[cfg(feature = "cli")]
    pub(super) fn write_all(&self, writer: &mut dyn Writer) -> Result<(), CrawlError> {
        let records: Vec<_> = self.store.records().collect();
        let plans = plan(&Pages::select(&records, self.rules(), Timestamp::now()));
        self.write(
            &Changes {
                plans,
                deleted: Vec::new(),
            },
            writer,
        )
    }

    /// Whether the store knows what this index holds, and the index is whole.
    fn can_amend(&self, summary: &Summary) -> Result<bool, CrawlError> {
        // The index in service was checked when it was opened.
        let is_whole =
            || self.keeper.index().is_some() || self.subject().generations.verify(summary).is_ok();
        Ok(summary.has_wording() && self.store.knows(summary)? && is_whole())
    }

    /// Changes the index `in_service` with this `effort`, or without one makes a new index.
    fn send(
        &mut self,
        in_service: Option<&Summary>,
        effort: Option<Effort>,
    ) -> Result<(), CrawlError> {
        let generations = &self.subject().generations;
        let records: Vec<_> = self.store.records().collect();
        let pages = Pages::select(&records, self.rules(), Timestamp::now());
        let mut report = self.report(&pages, &records)?;
        List::Fetched.keep(&self.subject().folder, &mut report);
        let plans = plan(&pages);
        let total = plans.iter().map(|plan| plan.documents.len()).sum();

        let amended = in_service.zip(effort);
        let changes = match amended {
            Some(_) => Changes::between(self.store.documents(), plans),
            None => Changes {
                plans,
                deleted: Vec::new(),
            },
        };
        let put: Vec<(DocumentId, u64)> = changes.put().collect();
        let changed = put.len() + changes.deleted.len();
        // Start anew once most documents change: that is as quick, and leaves no dead ones behind.
        if amended.is_some() && changed * 2 > total && total > FEWEST_TO_START_ANEW {
            drop((changes, pages));
            return self.send(in_service, None);
        }
        let mut draft = match amended {
            Some((summary, _)) if changed == 0 => generations.restate(summary),
            Some((summary, effort)) => generations.amend(summary, effort)?,
            None => generations.create(in_service, &self.config)?,
        };
        let notes = &self.store.notes;
        draft.summary.crawled_at = notes.crawled_at.unwrap_or(draft.summary.crawled_at);
        draft.summary.well_crawled_at = notes.well_crawled_at;
        draft.summary.incident.clone_from(&notes.incident);
        draft.summary.report = report;
        draft.summary.learned.clone_from(&notes.lessons.learned);

        let is_news = changed > 0 || amended.is_none() || self.is_news(&draft);
        if is_news && amended.is_some() {
            let ids = put
                .iter()
                .map(|(id, _)| *id)
                .chain(changes.deleted.iter().copied());
            self.store.doubt_documents(ids, draft.summary.revision)?;
        }
        if let Some(writer) = draft.writer() {
            self.write(&changes, writer)?;
        }
        let Changes { plans, deleted } = changes;
        let next_expiry = pages.next_expiry;
        let versions = self.versions_to_embed(&pages);
        drop((plans, pages));

        self.store.notes.next_expiry = next_expiry;
        if is_news {
            let index = draft.publish(total, self.config.clone())?;
            self.keeper.put_in_service(index.clone());
            if amended.is_none() {
                self.store.forget_documents()?;
            }
            self.store
                .confirm_documents(put, &deleted, &index.summary)?;
            self.store.notes.is_inherited = false;
        }
        if let Some(meaning) = &self.keeper.meaning
            && let Some(index) = self.keeper.index()
        {
            meaning.announce(&index, versions);
        }
        Ok(self.store.save()?)
    }

    fn versions_to_embed(&self, pages: &Pages<'_>) -> Vec<(SitePath, u64)> {
        if self.keeper.meaning.is_none() {
            return Vec::new();
        }
        let pages = pages.list.iter();
        pages
            .map(|page| (page.path.clone(), page.outline.version))
            .collect()
    }

    /// Whether a draft with the same documents says anything that the index in service does not.
    fn is_news(&self, draft: &Draft) -> bool {
        let Some(index) = self.keeper.index() else {
            return true;
        };
        let old = &index.summary;
        let new = &draft.summary;
        old.crawled_at != new.crawled_at
            || old.incident != new.incident
            || old.report != new.report
            || old.learned != new.learned
    }

    fn report(
        &self,
        pages: &Pages<'_>,
        records: &[(&SitePath, &Record)],
    ) -> Result<Report, CrawlError> {
        let mut report = self.store.notes.report.clone();
        pages.report(records, &mut report);
        report.shop = find_shop(pages, records);
        report.repeated_forms = repeated_forms(pages);
        report.unmatched_selectors = unmatched_selectors(pages, records);
        report.groups.clone_from(&self.store.notes.lessons.groups);
        if let Some(front) = pages.front_page() {
            let page = self.store.page(front.record)?;
            report.site_name = page
                .site_name
                .or(Some(page.title).filter(|title| !title.is_empty()));
            report.site_description = page.description;
        }
        Ok(report)
    }

    fn write(&self, changes: &Changes<'_>, writer: &mut dyn Writer) -> Result<(), CrawlError> {
        for id in &changes.deleted {
            writer.delete(*id)?;
        }
        for plan in &changes.plans {
            self.go_on()?;
            let page = self.store.page(plan.page.record)?;
            for (id, document) in plan.make(page, &self.config) {
                writer.put(id, document)?;
            }
        }
        Ok(())
    }
}
