//! Choosing the candidates of a search, by the rough score that `index/search.rs` describes.
//!
//! It adds up one term after another over all pages, which takes a small part of the time that
//! tantivy's own union of a question's terms does.

use std::ops::Range;

use tantivy::collector::{Collector as _, SegmentCollector as _};
use tantivy::fieldnorm::FieldNormReader;
use tantivy::{DocId, Score};

use super::collect::{Best, Hit};
use super::columns::Columns;
use super::document_set::DocumentSet;
use super::filter::Segment;
use super::forms::Wordings;
use crate::address::SitePath;
use crate::index::query::{Order, Query};
use crate::index::search::{
    BONUSES, Candidate, Form, Found, LENGTH_EFFECT, SATURATION, Search, Sought, UNCOUNTED,
};

/// tantivy rounds each length to one of this many.
const LENGTHS: usize = 256;

/// `total_length` is that of the wordings of all pages.
pub(super) fn find_pages(
    segments: &[(Segment<'_>, Wordings<'_>)],
    columns: &[Columns],
    total_length: u64,
    search: &Search,
    window: Range<usize>,
) -> tantivy::Result<Found> {
    let damping = damping_by_length(total_length as f64 / search.pages as f64);
    let allowed = Query::of(search.conditions.iter().cloned());
    let best = Best {
        order: &Order::Relevance,
        wanted: window.end,
        columns,
    };
    let mut complete = 0;
    let mut fruits = Vec::new();
    for (segment, wordings) in segments {
        let documents = segment.reader.max_doc();
        let mut scorer = Scorer {
            wordings,
            lengths: wordings.lengths()?,
            damping: &damping,
            scores: vec![0.0; documents as usize],
        };
        let allowed = segment.matching(&allowed)?;
        let mut with_every_word = allowed.clone();
        let mut with_some_word = DocumentSet::none(documents);
        for word in &search.words {
            let having = scorer.add(word)?;
            if word.is_required {
                with_every_word = with_every_word.intersection(&having);
                with_some_word = with_some_word.union(&having);
            }
        }
        complete += with_every_word.count();
        let found = if search.is_strict {
            with_every_word
        } else {
            with_some_word.intersection(&allowed)
        };
        let mut collector = best.for_segment(segment.ordinal, segment.reader)?;
        found.for_each(|page| collector.collect(page, scorer.scores[page as usize] as Score));
        fruits.push(collector.harvest());
    }
    let (_, hits) = best.merge_fruits(fruits)?;
    let hits = hits.get(window.start..).unwrap_or_default();
    Ok(Found {
        complete,
        candidates: locate(segments, hits, &search.forms())?,
    })
}

fn damping_by_length(mean: f64) -> [f64; LENGTHS] {
    std::array::from_fn(|id| {
        let length = f64::from(FieldNormReader::id_to_fieldnorm(id as u8));
        SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length / mean)
    })
}

struct Scorer<'a> {
    wordings: &'a Wordings<'a>,
    lengths: FieldNormReader,
    damping: &'a [f64; LENGTHS],
    /// By document.
    scores: Vec<f64>,
}

impl Scorer<'_> {
    /// Adds what each page scores for the word, and gives those that have it.
    fn add(&mut self, word: &Sought) -> tantivy::Result<DocumentSet> {
        let scores = &mut self.scores;
        let mut having = DocumentSet::none(scores.len() as u32);
        for reading in &word.readings {
            let weight = word.weight * reading.share;
            let Form::Term(term) = &reading.form else {
                let pages = self.wordings.pages_with(&reading.form)?;
                pages.for_each(|page| scores[page as usize] += weight * UNCOUNTED);
                having = having.union(&pages);
                continue;
            };
            self.wordings.each_page_with(term, |page, repeats| {
                let repeats = f64::from(repeats);
                let damping = self.damping[usize::from(self.lengths.fieldnorm_id(page))];
                scores[page as usize] += weight * repeats / (repeats + damping);
                having.insert(page);
            })?;
            for (mark, bonus) in BONUSES {
                let marked = format!("{mark}{term}");
                let add_bonus = |page: DocId, _| scores[page as usize] += weight * bonus;
                self.wordings.each_page_with(&marked, add_bonus)?;
            }
        }
        Ok(having)
    }
}

/// The `hits` with the positions of the `forms`.
fn locate(
    segments: &[(Segment<'_>, Wordings<'_>)],
    hits: &[Hit],
    forms: &[Form],
) -> tantivy::Result<Vec<Candidate>> {
    let unlocated = |hit: &Hit| Candidate {
        path: SitePath::from_stored(hit.path.clone()),
        positions: Vec::with_capacity(forms.len()),
    };
    let mut candidates: Vec<Candidate> = hits.iter().map(unlocated).collect();
    for (segment, wordings) in segments {
        let mut ranks: Vec<usize> = (0..hits.len())
            .filter(|rank| hits[*rank].address.segment_ord == segment.ordinal)
            .collect();
        if ranks.is_empty() {
            continue;
        }
        ranks.sort_unstable_by_key(|rank| hits[*rank].address);
        let pages: Vec<DocId> = ranks
            .iter()
            .map(|rank| hits[*rank].address.doc_id)
            .collect();
        for form in forms {
            for (rank, positions) in ranks.iter().zip(wordings.positions(form, &pages)?) {
                candidates[*rank].positions.push(positions);
            }
        }
    }
    Ok(candidates)
}
