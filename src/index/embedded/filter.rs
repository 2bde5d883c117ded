//! Conditions as sets of documents.
//!
//! One list call asks several questions with the same keys, to count what it skips. tantivy's own
//! boolean queries walk the postings anew for each, and every document for a negation; sets of
//! bits that are kept between questions take a small part of that time.

use std::ops::RangeInclusive;
use std::sync::Arc;

use quick_cache::Weighter;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet as _, SegmentOrdinal, SegmentReader, TERMINATED, Term};

use super::document_set::DocumentSet;
use super::parts::PartFinder;
use super::{KEYS, number_field};
use crate::index::query::{Condition, Query, TEXT_FIELDS, Word};

const CACHE_BYTES: u64 = 32 << 20;
/// How many sets the cache should expect to hold.
const CACHE_ENTRIES: usize = 256;
/// Roughly what an entry costs beside its set.
const ENTRY_OVERHEAD_BYTES: u64 = 64;
/// A term with fewer documents is not cached: reading them again is as quick.
const FEWEST_DOCUMENTS_TO_CACHE: u32 = 512;

type CacheKey = (SegmentOrdinal, Term);

/// The documents that have each of the common terms.
pub(super) type Cache = quick_cache::sync::Cache<CacheKey, Arc<DocumentSet>, WeighByBytes>;

#[derive(Clone)]
pub(super) struct WeighByBytes;

impl Weighter<CacheKey, Arc<DocumentSet>> for WeighByBytes {
    fn weight(&self, _: &CacheKey, documents: &Arc<DocumentSet>) -> u64 {
        documents.bytes() as u64 + ENTRY_OVERHEAD_BYTES
    }
}

pub(super) fn cache() -> Cache {
    Cache::with_weighter(CACHE_ENTRIES, CACHE_BYTES, WeighByBytes)
}

pub(super) fn alive_documents(segment: &SegmentReader) -> DocumentSet {
    if !segment.has_deletes() {
        return DocumentSet::all(segment.max_doc());
    }
    let mut alive = DocumentSet::none(segment.max_doc());
    for doc in segment.doc_ids_alive() {
        alive.insert(doc);
    }
    alive
}

pub(super) struct Segment<'a> {
    pub(super) ordinal: SegmentOrdinal,
    pub(super) reader: &'a SegmentReader,
    pub(super) cache: &'a Cache,
    /// Those that have not been deleted or replaced.
    pub(super) alive: &'a DocumentSet,
}

impl Segment<'_> {
    pub(super) fn matching(&self, query: &Query) -> tantivy::Result<DocumentSet> {
        let mut found = self.alive.clone();
        let required: Vec<&Word> = query.words.iter().filter(|word| word.required).collect();
        if required.is_empty() && !query.words.is_empty() {
            found = found.intersection(&self.with_any_word(&query.words)?);
        }
        for word in required {
            found = found.intersection(&self.with_any_word(std::slice::from_ref(word))?);
        }
        self.meeting_all(&query.conditions, found)
    }

    fn no_documents(&self) -> DocumentSet {
        DocumentSet::none(self.reader.max_doc())
    }

    fn with_any_word(&self, words: &[Word]) -> tantivy::Result<DocumentSet> {
        let mut found = self.no_documents();
        for term in words.iter().flat_map(|word| &word.terms) {
            for (field, _) in TEXT_FIELDS {
                if let Some(holders) = self.with_term(field, term)? {
                    found = found.union(&holders);
                }
            }
        }
        Ok(found)
    }

    /// Tests numbers last, when the fewest documents are left: they are read one by one.
    fn meeting_all(
        &self,
        conditions: &[Condition],
        mut among: DocumentSet,
    ) -> tantivy::Result<DocumentSet> {
        let (slow, quick): (Vec<&Condition>, Vec<&Condition>) = conditions
            .iter()
            .partition(|condition| reads_numbers(condition));
        for condition in quick.into_iter().chain(slow) {
            if !among.is_empty() {
                among = self.meeting(condition, among)?;
            }
        }
        Ok(among)
    }

    fn meeting(&self, condition: &Condition, among: DocumentSet) -> tantivy::Result<DocumentSet> {
        match condition {
            Condition::Key(key) => match self.with_term(KEYS, key)? {
                Some(holders) => Ok(among.intersection(&holders)),
                None => Ok(self.no_documents()),
            },
            Condition::Range { number, min, max } => {
                let bounds = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
                self.with_number_in(number, bounds, &among)
            }
            Condition::All(conditions) => self.meeting_all(conditions, among),
            Condition::Any(conditions) => {
                let mut found = self.no_documents();
                for condition in conditions {
                    found = found.union(&self.meeting(condition, among.clone())?);
                }
                Ok(found)
            }
            Condition::Not(inner) => {
                let excluded = self.meeting(inner, among.clone())?;
                Ok(among.difference(&excluded))
            }
            Condition::Part(inner) => {
                let mut parts = PartFinder::new(self.reader, inner)?;
                let mut found = self.no_documents();
                among.for_each(|doc| {
                    if parts.first_of(doc).is_some() {
                        found.insert(doc);
                    }
                });
                Ok(found)
            }
        }
    }

    fn with_number_in(
        &self,
        number: &str,
        bounds: RangeInclusive<f64>,
        among: &DocumentSet,
    ) -> tantivy::Result<DocumentSet> {
        let mut found = self.no_documents();
        let columns = self.reader.fast_fields();
        let Some(column) = columns.column_opt::<f64>(&number_field(number))? else {
            return Ok(found);
        };
        among.for_each(|doc| {
            if let Some(value) = column.first(doc)
                && bounds.contains(&value)
            {
                found.insert(doc);
            }
        });
        Ok(found)
    }

    /// `None` if no document has the term.
    fn with_term(&self, field: &str, text: &str) -> tantivy::Result<Option<Arc<DocumentSet>>> {
        let field = self.reader.schema().get_field(field)?;
        let key = (self.ordinal, Term::from_field_text(field, text));
        if let Some(holders) = self.cache.get(&key) {
            return Ok(Some(holders));
        }
        let (_, term) = &key;
        let index = self.reader.inverted_index(field)?;
        let Some(mut postings) = index.read_postings(term, IndexRecordOption::Basic)? else {
            return Ok(None);
        };
        let mut holders = self.no_documents();
        while postings.doc() != TERMINATED {
            holders.insert(postings.doc());
            postings.advance();
        }
        let holders = Arc::new(holders);
        if postings.size_hint() >= FEWEST_DOCUMENTS_TO_CACHE {
            self.cache.insert(key, holders.clone());
        }
        Ok(Some(holders))
    }
}

fn reads_numbers(condition: &Condition) -> bool {
    match condition {
        Condition::Key(_) => false,
        Condition::Range { .. } | Condition::Part(_) => true,
        Condition::Not(inner) => reads_numbers(inner),
        Condition::All(inner) | Condition::Any(inner) => inner.iter().any(reads_numbers),
    }
}
