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

use super::KEYS;
use super::columns::Columns;
use super::document_set::DocumentSet;
use super::parts::PartFinder;
use crate::index::query::{Condition, Query, TEXT_FIELDS, Word};

const CACHE_BYTES: u64 = 32 << 20;
/// How many sets the cache should expect to hold.
const CACHE_ENTRIES: usize = 256;
/// Roughly what an entry costs beside its set.
const ENTRY_OVERHEAD_BYTES: u64 = 64;
/// A term with fewer documents is not cached: reading them again is as quick.
const FEWEST_DOCUMENTS_TO_CACHE: u32 = 512;

/// Where a term is looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Keys,
    /// Any of [`TEXT_FIELDS`].
    Texts,
}

type CacheKey = (SegmentOrdinal, Place, String);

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
    pub(super) columns: &'a Columns,
    /// Those that have not been deleted or replaced.
    pub(super) alive: &'a DocumentSet,
}

impl Segment<'_> {
    pub(super) fn matching(&self, query: &Query) -> tantivy::Result<DocumentSet> {
        let mut found = self.alive.clone();
        let required: Vec<&Word> = query.words.iter().filter(|word| word.required).collect();
        if required.is_empty() && !query.words.is_empty() {
            let terms = query.words.iter().flat_map(|word| &word.terms);
            found = self.with_any(Place::Texts, terms, found)?;
        }
        for word in required {
            found = self.with_any(Place::Texts, &word.terms, found)?;
        }
        self.meeting_all(&query.conditions, found)
    }

    fn no_documents(&self) -> DocumentSet {
        DocumentSet::none(self.reader.max_doc())
    }

    fn with_any<'t>(
        &self,
        place: Place,
        terms: impl IntoIterator<Item = &'t String>,
        among: DocumentSet,
    ) -> tantivy::Result<DocumentSet> {
        let mut found: Option<Arc<DocumentSet>> = None;
        for term in terms {
            let Some(holders) = self.with_term(place, term)? else {
                continue;
            };
            found = Some(match found {
                Some(earlier) => Arc::new(Arc::unwrap_or_clone(earlier).union(&holders)),
                None => holders,
            });
        }
        match found {
            Some(holders) => Ok(among.intersection(&holders)),
            None => Ok(self.no_documents()),
        }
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
            Condition::Key(key) => self.with_any(Place::Keys, [key], among),
            Condition::Range { number, min, max } => {
                let bounds = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
                self.with_number_in(number, bounds, among)
            }
            Condition::All(conditions) => self.meeting_all(conditions, among),
            Condition::Any(conditions) => self.meeting_any(conditions, among),
            Condition::Not(inner) => {
                let excluded = match &**inner {
                    Condition::Key(key) => self.with_term(Place::Keys, key)?,
                    other => Some(Arc::new(self.meeting(other, among.clone())?)),
                };
                match excluded {
                    Some(excluded) => Ok(among.difference(&excluded)),
                    None => Ok(among),
                }
            }
            Condition::Part(inner) => {
                let mut parts = PartFinder::new(self.reader, inner)?;
                Ok(among.keeping(|doc| parts.first_of(doc).is_some()))
            }
        }
    }

    /// Takes the keys together, which saves a copy of `among` for each.
    fn meeting_any(
        &self,
        conditions: &[Condition],
        among: DocumentSet,
    ) -> tantivy::Result<DocumentSet> {
        let mut keys = Vec::new();
        let mut by_others = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Key(key) => keys.push(key),
                other => by_others.push(self.meeting(other, among.clone())?),
            }
        }
        let by_keys = self.with_any(Place::Keys, keys, among)?;
        Ok(by_others.iter().fold(by_keys, DocumentSet::union))
    }

    fn with_number_in(
        &self,
        number: &str,
        bounds: RangeInclusive<f64>,
        among: DocumentSet,
    ) -> tantivy::Result<DocumentSet> {
        let numbers = self.columns.numbers(self.reader, number)?;
        if numbers.is_empty() {
            return Ok(self.no_documents());
        }
        Ok(among.keeping(|doc| numbers.of(doc).is_some_and(|value| bounds.contains(&value))))
    }

    /// `None` if no document has the term.
    fn with_term(&self, place: Place, text: &str) -> tantivy::Result<Option<Arc<DocumentSet>>> {
        let key = (self.ordinal, place, text.to_owned());
        if let Some(holders) = self.cache.get(&key) {
            return Ok(Some(holders));
        }
        let fields: &[&str] = match place {
            Place::Keys => &[KEYS],
            Place::Texts => &TEXT_FIELDS.map(|(name, _)| name),
        };
        let mut holders = None;
        let mut read = 0;
        for field in fields {
            let term = Term::from_field_text(self.reader.schema().get_field(field)?, text);
            let index = self.reader.inverted_index(term.field())?;
            let Some(mut postings) = index.read_postings(&term, IndexRecordOption::Basic)? else {
                continue;
            };
            let holders = holders.get_or_insert_with(|| self.no_documents());
            read += postings.size_hint();
            while postings.doc() != TERMINATED {
                holders.insert(postings.doc());
                postings.advance();
            }
        }
        let Some(holders) = holders.map(Arc::new) else {
            return Ok(None);
        };
        if read >= FEWEST_DOCUMENTS_TO_CACHE {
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
