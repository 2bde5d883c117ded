//! The figures that scores are made from, without deleted documents.
//!
//! tantivy counts those until a merge removes them, so an index that was changed would rank pages
//! differently from a new one with the same pages.

use std::collections::HashMap;

use tantivy::postings::TermInfo;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{InvertedIndexReader, Searcher, SegmentReader, Term};

use super::length_field;
use crate::index::query::TEXT_FIELDS;

pub(super) struct Statistics {
    searcher: Searcher,
    /// By text field, the number of terms in all documents.
    lengths: HashMap<Field, u64>,
}

impl Statistics {
    pub(super) fn of(searcher: &Searcher) -> tantivy::Result<Self> {
        let mut lengths = HashMap::new();
        for (name, _) in TEXT_FIELDS {
            let field = searcher.schema().get_field(name)?;
            for segment in searcher.segment_readers() {
                *lengths.entry(field).or_default() += total_length(segment, name, field)?;
            }
        }
        Ok(Self {
            searcher: searcher.clone(),
            lengths,
        })
    }
}

fn total_length(segment: &SegmentReader, name: &str, field: Field) -> tantivy::Result<u64> {
    let columns = segment.fast_fields();
    // An index of format 1 has no lengths, and no deleted documents either.
    let Some(lengths) = columns.column_opt::<u64>(&length_field(name))? else {
        return Ok(segment.inverted_index(field)?.total_num_tokens());
    };
    Ok(segment
        .doc_ids_alive()
        .filter_map(|doc| lengths.first(doc))
        .sum())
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
        Ok(self.searcher.num_docs())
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
