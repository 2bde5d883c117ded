//! Answering queries from a tantivy index.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use tantivy::collector::{Collector, SegmentCollector as _};
use tantivy::directory::MmapDirectory;
use tantivy::query::{
    Bm25StatisticsProvider as _, BooleanQuery, BoostQuery, DisjunctionMaxQuery, EnableScoring,
    FuzzyTermQuery, Query as _, TermQuery, Weight,
};
use tantivy::schema::IndexRecordOption;
use tantivy::{ReloadPolicy, Searcher, TantivyError, Term};

use super::collect::{Best, LabelCounts};
use super::columns::Columns;
use super::document_set::DocumentSet;
use super::filter::{self, Segment};
use super::forms::{Vocabulary, Wordings};
use super::lockless::LocklessDirectory;
use super::statistics::{self, Statistics};
use super::stored::StoredRows;
use super::{KEYS, SPELLINGS, WORDING, label_field, search};
use crate::index::IndexError;
use crate::index::query::{Backend, Order, Query, Rows, TEXT_FIELDS, Word};
use crate::index::search::{Form, Found, Search};

/// Few, because stored pages are large and rarely read twice in a row.
const CACHED_STORE_BLOCKS: usize = 8;

type ScoringQuery = Box<dyn tantivy::query::Query>;

pub(super) struct Reader {
    searcher: Searcher,
    cache: filter::Cache,
    stored: StoredRows,
    /// By segment.
    alive: Vec<DocumentSet>,
    /// By segment.
    columns: Vec<Columns>,
    /// By segment.
    vocabularies: Vec<Vocabulary>,
    statistics: Statistics,
}

fn open_index(folder: &Path) -> tantivy::Result<tantivy::Index> {
    tantivy::Index::open(LocklessDirectory(MmapDirectory::open(folder)?))
}

/// Reads every file, and compares it with its checksum.
pub(super) fn verify(folder: &Path) -> Result<(), IndexError> {
    let damaged = open_index(folder)
        .and_then(|index| index.validate_checksum())
        .map_err(|error| IndexError::Damaged(error.to_string()))?;
    match damaged.iter().min() {
        Some(file) => Err(IndexError::Damaged(format!(
            "{} is not as it was written",
            file.display()
        ))),
        None => Ok(()),
    }
}

impl Reader {
    pub(super) fn open(folder: &Path) -> Result<Self, IndexError> {
        let reader: tantivy::IndexReader = open_index(folder)?
            .reader_builder()
            .reload_policy(ReloadPolicy::Manual)
            .doc_store_cache_num_blocks(CACHED_STORE_BLOCKS)
            .try_into()?;
        let searcher = reader.searcher();
        let segments = searcher.segment_readers().iter();
        Ok(Self {
            columns: segments
                .clone()
                .map(Columns::of)
                .collect::<Result<_, _>>()?,
            vocabularies: vec![Vocabulary::new(); segments.len()],
            alive: segments.map(filter::alive_documents).collect(),
            statistics: Statistics::of(&searcher)?,
            searcher,
            cache: filter::cache(),
            stored: StoredRows::new(),
        })
    }

    fn term(&self, field: &str, text: &str) -> tantivy::Result<Term> {
        Ok(Term::from_field_text(
            self.searcher.schema().get_field(field)?,
            text,
        ))
    }

    fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        (0..)
            .zip(self.searcher.segment_readers())
            .map(|(ordinal, reader)| Segment {
                ordinal,
                reader,
                cache: &self.cache,
                columns: &self.columns[ordinal as usize],
                alive: &self.alive[ordinal as usize],
            })
    }

    fn wordings(&self) -> tantivy::Result<Vec<(Segment<'_>, Wordings<'_>)>> {
        let mut all = Vec::new();
        for (segment, vocabulary) in self.segments().zip(&self.vocabularies) {
            let wordings = Wordings::new(segment.reader, segment.alive, vocabulary)?;
            all.push((segment, wordings));
        }
        Ok(all)
    }

    /// Hands each match to `collector`. tantivy's own query runs only if scores are wanted.
    fn collect<C: Collector>(&self, query: &Query, collector: &C) -> tantivy::Result<C::Fruit> {
        let scoring = if collector.requires_scoring() && !query.words.is_empty() {
            Some(self.scoring(&query.words)?)
        } else {
            None
        };
        let mut fruits = Vec::new();
        for segment in self.segments() {
            let matches = segment.matching(query)?;
            if matches.is_empty() {
                continue;
            }
            let mut child = collector.for_segment(segment.ordinal, segment.reader)?;
            match &scoring {
                None => matches.for_each(|doc| child.collect(doc, 0.0)),
                Some(weight) => weight.for_each(segment.reader, &mut |doc, score| {
                    if matches.contains(doc) {
                        child.collect(doc, score);
                    }
                })?,
            }
            fruits.push(child.harvest());
        }
        collector.merge_fruits(fruits)
    }

    fn scoring(&self, words: &[Word]) -> tantivy::Result<Box<dyn Weight>> {
        let words = words
            .iter()
            .map(|word| self.word_query(word))
            .collect::<Result<_, _>>()?;
        let scoring =
            EnableScoring::enabled_from_statistics_provider(&self.statistics, &self.searcher);
        BooleanQuery::union(words).weight(scoring)
    }

    /// A word scores the weighted sum of its fields, and in each field the best of its terms.
    fn word_query(&self, word: &Word) -> tantivy::Result<ScoringQuery> {
        let mut fields: Vec<ScoringQuery> = Vec::new();
        for (field, weight) in TEXT_FIELDS {
            let mut terms: Vec<ScoringQuery> = Vec::new();
            for term in &word.terms {
                let term = self.term(field, term)?;
                terms.push(Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)));
            }
            let best = if terms.len() == 1 {
                terms.remove(0)
            } else {
                Box::new(DisjunctionMaxQuery::new(terms))
            };
            fields.push(Box::new(BoostQuery::new(best, weight)));
        }
        Ok(Box::new(BooleanQuery::union(fields)))
    }
}

impl Backend for Reader {
    fn rows(&self, query: &Query, order: &Order, window: Range<usize>) -> Result<Rows, IndexError> {
        let best = Best {
            order,
            wanted: window.end,
            columns: &self.columns,
        };
        let (total, hits) = self.collect(query, &best)?;
        let mut stored = Vec::new();
        for hit in hits.into_iter().skip(window.start) {
            stored.extend(self.stored.get(&self.searcher, hit.address)?);
        }
        Ok(Rows { total, stored })
    }

    fn count(&self, query: &Query) -> Result<usize, IndexError> {
        let mut count = 0;
        for segment in self.segments() {
            count += segment.matching(query)?.count();
        }
        Ok(count)
    }

    fn is_known_to_have_key(&self, key: &str) -> bool {
        self.term(KEYS, key)
            .and_then(|term| self.statistics.doc_freq(&term))
            .is_ok_and(|documents| documents > 0)
    }

    fn labels(&self, query: &Query, label: &str) -> Result<Vec<(String, usize)>, IndexError> {
        let counts = self.collect(query, &LabelCounts(label_field(label)))?;
        Ok(counts.into_iter().collect())
    }

    fn pages_with(&self, forms: &[Form]) -> Result<Vec<usize>, IndexError> {
        let mut counts = vec![0; forms.len()];
        for (_, wordings) in self.wordings()? {
            for (count, form) in counts.iter_mut().zip(forms) {
                *count += wordings.count(form)?;
            }
        }
        Ok(counts)
    }

    fn find_pages(&self, search: &Search, window: Range<usize>) -> Result<Found, IndexError> {
        let field = self.searcher.schema().get_field(WORDING)?;
        let total_length = self.statistics.total_num_tokens(field)?;
        Ok(search::find_pages(
            &self.wordings()?,
            &self.columns,
            total_length,
            search,
            window,
        )?)
    }

    fn spellings(&self, word: &str, edits: u8) -> Result<Vec<(String, usize)>, IndexError> {
        let term = self.term(SPELLINGS, word)?;
        let near = FuzzyTermQuery::new(term.clone(), edits, true).automaton()?;
        let mut uses: HashMap<String, usize> = HashMap::new();
        for segment in self.searcher.segment_readers() {
            let postings = segment.inverted_index(term.field())?;
            let mut found = postings
                .terms()
                .search(&near)
                .into_stream()
                .map_err(TantivyError::from)?;
            while let Some((spelling, info)) = found.next() {
                let documents = statistics::documents_with(info, &postings, segment)?;
                if documents > 0 {
                    let spelling = String::from_utf8_lossy(spelling).into_owned();
                    *uses.entry(spelling).or_default() += documents as usize;
                }
            }
        }
        Ok(uses.into_iter().collect())
    }
}
