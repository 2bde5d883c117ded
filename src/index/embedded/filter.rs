//! Conditions as sets of documents.
//!
//! One list call asks several questions with the same keys, to count what it skips. tantivy's own
//! boolean queries walk the postings anew for each, and every document for a negation; sets of
//! bits that are kept between questions take a small part of that time.

use std::sync::Arc;

use quick_cache::Weighter;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet as _, SegmentOrdinal, SegmentReader, TERMINATED, Term};

use super::{KEYS, number_field};
use crate::index::query::{Condition, Query, TEXT_FIELDS, Word};

const CACHE_BYTES: u64 = 32 << 20;
/// Fewer documents are as quickly read again.
const WORTH_KEEPING: u32 = 512;

/// One bit for each document of a segment.
#[derive(Clone)]
pub(super) struct Documents(Vec<u64>);

impl Documents {
    fn none(count: u32) -> Self {
        Self(vec![0; count.div_ceil(64) as usize])
    }

    fn all(count: u32) -> Self {
        let mut words = vec![u64::MAX; count as usize / 64];
        words.extend((!count.is_multiple_of(64)).then(|| (1 << (count % 64)) - 1));
        Self(words)
    }

    fn insert(&mut self, doc: DocId) {
        self.0[doc as usize / 64] |= 1 << (doc % 64);
    }

    pub(super) fn contains(&self, doc: DocId) -> bool {
        self.0[doc as usize / 64] >> (doc % 64) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|word| *word == 0)
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(DocId)) {
        for (position, mut word) in (0..).zip(self.0.iter().copied()) {
            while word != 0 {
                visit(position * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }

    fn combined(mut self, other: &Self, bits: impl Fn(u64, u64) -> u64) -> Self {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(word, other)| *word = bits(*word, *other));
        self
    }
}

#[derive(Clone)]
pub(super) struct Size;

impl Weighter<(SegmentOrdinal, Term), Arc<Documents>> for Size {
    fn weight(&self, _: &(SegmentOrdinal, Term), documents: &Arc<Documents>) -> u64 {
        documents.0.len() as u64 * 8 + 64
    }
}

pub(super) type Cache = quick_cache::sync::Cache<(SegmentOrdinal, Term), Arc<Documents>, Size>;

pub(super) fn cache() -> Cache {
    Cache::with_weighter(256, CACHE_BYTES, Size)
}

pub(super) struct Segment<'a> {
    pub(super) ordinal: SegmentOrdinal,
    pub(super) reader: &'a SegmentReader,
    pub(super) cache: &'a Cache,
}

impl Segment<'_> {
    pub(super) fn matching(&self, query: &Query) -> tantivy::Result<Documents> {
        let mut found = Documents::all(self.reader.max_doc());
        let required: Vec<&Word> = query.words.iter().filter(|word| word.required).collect();
        if required.is_empty() && !query.words.is_empty() {
            found = self.with_any_word(&query.words)?;
        }
        for word in required {
            found = found.combined(&self.with_any_word(std::slice::from_ref(word))?, |a, b| {
                a & b
            });
        }
        self.all(&query.conditions, found)
    }

    fn with_any_word(&self, words: &[Word]) -> tantivy::Result<Documents> {
        let mut found = Documents::none(self.reader.max_doc());
        for term in words.iter().flat_map(|word| &word.terms) {
            for (field, _) in TEXT_FIELDS {
                if let Some(holders) = self.with_term(field, term)? {
                    found = found.combined(&holders, |a, b| a | b);
                }
            }
        }
        Ok(found)
    }

    /// Numbers are read document by document, so they are looked at when the fewest are left.
    fn all(&self, conditions: &[Condition], mut among: Documents) -> tantivy::Result<Documents> {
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

    fn meeting(&self, condition: &Condition, among: Documents) -> tantivy::Result<Documents> {
        let none = || Documents::none(self.reader.max_doc());
        Ok(match condition {
            Condition::Key(key) => self
                .with_term(KEYS, key)?
                .map_or_else(none, |holders| among.combined(&holders, |a, b| a & b)),
            Condition::All(all) => self.all(all, among)?,
            Condition::Not(inner) => self
                .meeting(inner, among.clone())?
                .combined(&among, |met, all| all & !met),
            Condition::Any(any) => any.iter().try_fold(none(), |found, one| {
                self.meeting(one, among.clone())
                    .map(|more| found.combined(&more, |a, b| a | b))
            })?,
            Condition::Range { number, min, max } => {
                let (bounds, mut found) =
                    (min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX), none());
                if let Some(column) = self
                    .reader
                    .fast_fields()
                    .column_opt::<f64>(&number_field(number))?
                {
                    among.for_each(|doc| {
                        if column
                            .first(doc)
                            .is_some_and(|value| bounds.contains(&value))
                        {
                            found.insert(doc);
                        }
                    });
                }
                found
            }
        })
    }

    fn with_term(&self, field: &str, text: &str) -> tantivy::Result<Option<Arc<Documents>>> {
        let key = (
            self.ordinal,
            Term::from_field_text(self.reader.schema().get_field(field)?, text),
        );
        if let Some(holders) = self.cache.get(&key) {
            return Ok(Some(holders));
        }
        let index = self.reader.inverted_index(key.1.field())?;
        let Some(mut postings) = index.read_postings(&key.1, IndexRecordOption::Basic)? else {
            return Ok(None);
        };
        let mut holders = Documents::none(self.reader.max_doc());
        while postings.doc() != TERMINATED {
            holders.insert(postings.doc());
            postings.advance();
        }
        let holders = Arc::new(holders);
        if postings.size_hint() >= WORTH_KEEPING {
            self.cache.insert(key, holders.clone());
        }
        Ok(Some(holders))
    }
}

fn reads_numbers(condition: &Condition) -> bool {
    match condition {
        Condition::Key(_) => false,
        Condition::Range { .. } => true,
        Condition::Not(inner) => reads_numbers(inner),
        Condition::All(inner) | Condition::Any(inner) => inner.iter().any(reads_numbers),
    }
}
