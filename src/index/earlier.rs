//! Search in an index from before format 3, which answers until a new one is made.
//!
//! Its pages have no wording, but the texts of an item. So whole words choose the candidates, and
//! their wording is made from the stored page.

use std::ops::Range;

use super::entry::{PageRecord, page_wording};
use super::search::{Candidate, Form, Found, Search};
use super::{Condition, Index, IndexError, Order, Query, Word, keys};

pub(super) fn pages_with(index: &Index, form: &Form) -> Result<usize, IndexError> {
    let Some(terms) = terms_of(form) else {
        return Ok(0);
    };
    let words = terms.into_iter().map(|term| Word {
        terms: vec![term],
        required: true,
    });
    index.count(&pages(words.collect(), &[]))
}

pub(super) fn find_pages(
    index: &Index,
    search: &Search,
    window: Range<usize>,
) -> Result<Found, IndexError> {
    let mut words = Vec::new();
    for sought in search.words.iter().filter(|word| word.is_required) {
        let readings = sought.readings.iter();
        let terms = readings.filter_map(|reading| terms_of(&reading.form));
        words.push(Word {
            terms: terms.flatten().collect(),
            required: true,
        });
    }
    let mut query = pages(words, &search.conditions);
    let complete = index.count(&query)?;
    for word in &mut query.words {
        word.required = search.is_strict;
    }

    let (_, records) = index.rows::<PageRecord>(&query, &Order::Relevance, window)?;
    let forms = search.forms();
    let candidate = |record: PageRecord| {
        let wording = page_wording(&record.page, index.synonyms());
        Candidate::from_wording(record.path, &wording, &forms)
    };
    Ok(Found {
        complete,
        candidates: records.into_iter().map(candidate).collect(),
    })
}

/// The terms that a page with this form has there. A version was as many words as it has numbers.
fn terms_of(form: &Form) -> Option<Vec<String>> {
    match form {
        Form::Term(term) => Some(term.split('.').map(String::from).collect()),
        Form::Phrase(_) | Form::Fragment(_) => None,
    }
}

fn pages(words: Vec<Word>, conditions: &[Condition]) -> Query {
    let mut query = Query::of(conditions.iter().cloned());
    query.conditions.push(Condition::Key(keys::PAGE.into()));
    query.words = words;
    query
}
