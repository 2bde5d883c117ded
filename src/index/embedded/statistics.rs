//! The figures that scores are made from, without deleted documents.
//!
//! tantivy counts those until a merge removes them, so an index that was changed would rank pages
//! differently from a new one with the same pages.

use std::collections::HashMap;

use tantivy::postings::TermInfo;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{InvertedIndexReader, Searcher, SegmentReader, Term};

use super::{WORDING, length_field};
use crate::index::query::TEXT_FIELDS;

pub(super) struct Statistics {
    searcher: Searcher,
    /// By text field, the number of terms in all documents.
    lengths: HashMap<Field, u64>,
    /// The documents that have [`TEXT_FIELDS`]. Counting the others would make these seem long.
    documents: u64,
}

/// Of one text field.
#[derive(Default)]
struct Totals {
    terms: u64,
    documents: u64,
}

impl Statistics {
    pub(super) fn of(searcher: &Searcher) -> tantivy::Result<Self> {
        let mut lengths = HashMap::new();
        let mut documents = 0;
        for (name, _) in TEXT_FIELDS {
            let field = searcher.schema().get_field(name)?;
            let totals = totals(searcher, field)?;
            lengths.insert(field, totals.terms);
            documents = documents.max(totals.documents);
        }
        // An index from before format 3 has no wordings.
        if let Ok(field) = searcher.schema().get_field(WORDING) {
            lengths.insert(field, totals(searcher, field)?.terms);
        }
        Ok(Self {
            searcher: searcher.clone(),
            lengths,
            documents,
        })
    }
}

fn totals(searcher: &Searcher, field: Field) -> tantivy::Result<Totals> {
    let column = length_field(searcher.schema().get_field_name(field));
    let mut totals = Totals::default();
    for segment in searcher.segment_readers() {
        // An index of format 1 has no lengths, and no deleted documents either.
        let Some(lengths) = segment.fast_fields().column_opt::<u64>(&column)? else {
            totals.terms += segment.inverted_index(field)?.total_num_tokens();
            totals.documents += u64::from(segment.num_docs());
            continue;
        };
        for length in segment.doc_ids_alive().filter_map(|doc| lengths.first(doc)) {
            totals.terms += length;
            totals.documents += u64::from(length > 0);
        }
    }
    Ok(totals)
}

/// How many of a segment's documents have the term that `info` describes.
pub(super) fn documents_with(
    info: &TermInfo,
    terms: &InvertedIndexReader,
    segment: &SegmentReader,
) -> tantivy::Result<u32> {
    let Some(alive) = segment.alive_bitset() else {
        return Ok(info.doc_freq);
    };
    let postings = terms.read_postings_from_terminfo(info, IndexRecordOption::Basic)?;
    Ok(postings.doc_freq_given_deletes(alive))
}

impl Bm25StatisticsProvider for Statistics {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        Ok(self.lengths.get(&field).copied().unwrap_or_default())
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(self.documents.max(1))
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        let mut documents = 0;
        for segment in self.searcher.segment_readers() {
            let terms = segment.inverted_index(term.field())?;
            if let Some(info) = terms.get_term_info(term)? {
                documents += u64::from(documents_with(&info, &terms, segment)?);
            }
        }
        Ok(documents)
    }
}
