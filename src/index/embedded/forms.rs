//! Finding the forms of a word in the pages of one segment.

use std::sync::{Arc, OnceLock};

use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::{Postings as _, SegmentPostings};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocId, DocSet as _, InvertedIndexReader, SegmentReader, TERMINATED, Term};

use super::document_set::DocumentSet;
use super::{WORDING, statistics};
use crate::index::search::{Form, Fragment, phrase_starts};
use crate::index::wording;

/// A segment's words, each on a line. Scanning this for a fragment takes a hundredth of the time
/// that walking tantivy's dictionary does. It is filled when a search first needs it.
pub(super) type Vocabulary = OnceLock<String>;

pub(super) struct Wordings<'a> {
    segment: &'a SegmentReader,
    alive: &'a DocumentSet,
    vocabulary: &'a Vocabulary,
    field: Field,
    index: Arc<InvertedIndexReader>,
}

impl<'a> Wordings<'a> {
    pub(super) fn new(
        segment: &'a SegmentReader,
        alive: &'a DocumentSet,
        vocabulary: &'a Vocabulary,
    ) -> tantivy::Result<Self> {
        let field = segment.schema().get_field(WORDING)?;
        Ok(Self {
            segment,
            alive,
            vocabulary,
            field,
            index: segment.inverted_index(field)?,
        })
    }

    pub(super) fn lengths(&self) -> tantivy::Result<FieldNormReader> {
        self.segment.get_fieldnorms_reader(self.field)
    }

    /// How many pages have the form.
    pub(super) fn count(&self, form: &Form) -> tantivy::Result<usize> {
        let Form::Term(term) = form else {
            return Ok(self.pages_with(form)?.intersection(self.alive).count());
        };
        match self.index.get_term_info(&self.term(term))? {
            Some(info) => {
                Ok(statistics::documents_with(&info, &self.index, self.segment)? as usize)
            }
            None => Ok(0),
        }
    }

    /// Deleted ones are among them.
    pub(super) fn pages_with(&self, form: &Form) -> tantivy::Result<DocumentSet> {
        let mut pages = DocumentSet::none(self.segment.max_doc());
        if let Form::Phrase(terms) = form {
            self.each_page_with_phrase(terms, |page| pages.insert(page))?;
            return Ok(pages);
        }
        for term in self.terms_of(form)? {
            self.each_page_with(term, |page, _| pages.insert(page))?;
        }
        Ok(pages)
    }

    /// Visits each page that has `term`, with how often it does.
    pub(super) fn each_page_with(
        &self,
        term: &str,
        mut visit: impl FnMut(DocId, u32),
    ) -> tantivy::Result<()> {
        let term = self.term(term);
        let Some(mut block) =
            (self.index).read_block_postings(&term, IndexRecordOption::WithFreqs)?
        else {
            return Ok(());
        };
        while !block.docs().is_empty() {
            for (page, repeats) in block.docs().iter().zip(block.freqs()) {
                visit(*page, *repeats);
            }
            block.advance();
        }
        Ok(())
    }

    /// For each of `pages`, which must ascend, where it has the form.
    pub(super) fn positions(&self, form: &Form, pages: &[DocId]) -> tantivy::Result<Vec<Vec<u32>>> {
        let mut by_term = Vec::new();
        for term in self.terms_of(form)? {
            by_term.push(self.postings(term)?);
        }
        let in_page = |page: &DocId| {
            let of_terms = by_term
                .iter_mut()
                .map(|postings| positions_in(postings, *page));
            if matches!(form, Form::Phrase(_)) {
                return phrase_starts(&of_terms.collect::<Vec<_>>());
            }
            let mut positions: Vec<u32> = of_terms.flatten().collect();
            positions.sort_unstable();
            positions
        };
        Ok(pages.iter().map(in_page).collect())
    }

    fn each_page_with_phrase(
        &self,
        terms: &[String],
        mut visit: impl FnMut(DocId),
    ) -> tantivy::Result<()> {
        let mut by_term = Vec::new();
        for term in terms {
            by_term.push(self.postings(term)?);
        }
        let mut page = 0;
        loop {
            // Leap to the first page that all terms may share.
            let reached = by_term.iter_mut().map(|postings| reach(postings, page));
            let furthest = reached.max().unwrap_or(TERMINATED);
            if furthest == TERMINATED {
                return Ok(());
            }
            if furthest > page {
                page = furthest;
                continue;
            }
            let of_terms = by_term
                .iter_mut()
                .map(|postings| positions_in(postings, page));
            if !phrase_starts(&of_terms.collect::<Vec<_>>()).is_empty() {
                visit(page);
            }
            page += 1;
        }
    }

    /// Those of a fragment are the segment's words that hold it.
    fn terms_of<'f>(&'f self, form: &'f Form) -> tantivy::Result<Vec<&'f str>> {
        Ok(match form {
            Form::Term(term) => vec![term],
            Form::Phrase(terms) => terms.iter().map(String::as_str).collect(),
            Form::Fragment(fragment) => words_with(fragment, self.vocabulary()?),
        })
    }

    fn vocabulary(&self) -> tantivy::Result<&str> {
        if let Some(words) = self.vocabulary.get() {
            return Ok(words);
        }
        let mut words = String::new();
        let mut terms = self.index.terms().stream()?;
        while let Some((term, _)) = terms.next() {
            let term = String::from_utf8_lossy(term);
            if wording::is_word(&term) {
                words.push_str(&term);
                words.push('\n');
            }
        }
        Ok(self.vocabulary.get_or_init(|| words))
    }

    fn postings(&self, term: &str) -> tantivy::Result<SegmentPostings> {
        let record = IndexRecordOption::WithFreqsAndPositions;
        let postings = self.index.read_postings(&self.term(term), record)?;
        Ok(postings.unwrap_or_else(SegmentPostings::empty))
    }

    fn term(&self, text: &str) -> Term {
        Term::from_field_text(self.field, text)
    }
}

fn words_with<'a>(fragment: &Fragment, vocabulary: &'a str) -> Vec<&'a str> {
    let line_around = |at: usize| {
        let start = vocabulary[..at].rfind('\n').map_or(0, |end| end + 1);
        vocabulary[start..].lines().next()
    };
    let mut words: Vec<&str> = memchr::memmem::find_iter(vocabulary.as_bytes(), &fragment.letters)
        .filter_map(line_around)
        .filter(|word| fragment.is_in(word))
        .collect();
    words.dedup();
    words
}

/// The first page with the term from `page` on. Postings cannot seek backwards.
fn reach(postings: &mut SegmentPostings, page: DocId) -> DocId {
    if postings.doc() >= page {
        return postings.doc();
    }
    postings.seek(page)
}

fn positions_in(postings: &mut SegmentPostings, page: DocId) -> Vec<u32> {
    let mut positions = Vec::new();
    if reach(postings, page) == page {
        postings.positions(&mut positions);
    }
    positions
}
