//! Choosing the candidates of a search in a cluster, by the rough score that `index/search.rs`
//! describes.

use std::ops::Range;

use serde_json::{Value, json};

use super::read::{Reader, condition_clauses};
use crate::address::SitePath;
use crate::index::IndexError;
use crate::index::search::{
    BONUSES, Candidate, Form, Found, Fragment, Search, Side, Sought, UNCOUNTED, rarity,
};
use crate::json::members;

pub(super) fn pages_with(reader: &Reader, forms: &[Form]) -> Result<Vec<usize>, IndexError> {
    if forms.is_empty() {
        return Ok(Vec::new());
    }
    let filters: Value = forms.iter().map(form_clause).collect();
    let pages = json!({"filters": {"filters": filters}});
    let answer = reader.search(&json!({"size": 0, "aggs": {"pages": pages}}))?;
    let buckets = members(&answer["aggregations"]["pages"]["buckets"]);
    Ok(buckets.iter().map(documents_in).collect())
}

pub(super) fn find_pages(
    reader: &Reader,
    search: &Search,
    window: Range<usize>,
) -> Result<Found, IndexError> {
    let required = search.words.iter().filter(|word| word.is_required);
    let has_word: Vec<Value> = required.map(word_clause).collect();
    let has_every_word = json!({"bool": {"filter": has_word}});
    let mut filters = condition_clauses(&search.conditions, "");
    if search.is_strict {
        filters.push(has_every_word.clone());
    } else {
        filters.push(any_of(has_word));
    }
    let scores = search.words.iter();
    let scores: Value = scores
        .flat_map(|word| scores_of(word, search.pages))
        .collect();
    let body = json!({
        "query": {"bool": {"filter": filters, "should": scores}},
        "sort": ["_score", "order"],
        "aggs": {"complete": {"filter": has_every_word}},
    });
    let answer = reader.search_window(body, "wording", window)?;

    let forms = search.forms();
    let candidate = |hit: &Value| {
        let path = SitePath::from_stored(hit["sort"][1].as_str()?.into());
        let wording = hit["_source"]["wording"].as_str()?;
        Some(Candidate::from_wording(path, wording, &forms))
    };
    let hits = members(&answer["hits"]["hits"]);
    Ok(Found {
        complete: documents_in(&answer["aggregations"]["complete"]),
        candidates: hits.iter().filter_map(candidate).collect(),
    })
}

fn documents_in(bucket: &Value) -> usize {
    bucket["doc_count"].as_u64().unwrap_or_default() as usize
}

fn any_of(clauses: Vec<Value>) -> Value {
    json!({"bool": {"should": clauses, "minimum_should_match": 1}})
}

fn word_clause(word: &Sought) -> Value {
    let readings = word.readings.iter();
    any_of(readings.map(|reading| form_clause(&reading.form)).collect())
}

fn form_clause(form: &Form) -> Value {
    match form {
        Form::Term(term) => json!({"term": {"wording": term}}),
        Form::Phrase(terms) => json!({"match_phrase": {"wording": terms.join(" ")}}),
        Form::Fragment(fragment) => json!({"regexp": {"wording": pattern(fragment)}}),
    }
}

/// Lucene's regular expression for [`Fragment::is_in`]. Its letters need no escape.
fn pattern(fragment: &Fragment) -> String {
    let Fragment {
        letters,
        side,
        margin,
    } = fragment;
    // Rule out the terms that begin with a mark, which is a sign of ASCII.
    let before = format!("[0-9a-z\u{80}-\u{ffff}].{{{},}}", margin - 1);
    let after = format!(".{{{margin},}}");
    match side {
        Side::Start => format!("{letters}{after}"),
        Side::Middle => format!("{before}{letters}{after}"),
        Side::End => format!("{before}{letters}"),
    }
}

fn constant(form: &Form, score: f64) -> Value {
    json!({"constant_score": {"filter": form_clause(form), "boost": score}})
}

/// The clauses that add up to what a page scores for the word.
fn scores_of(word: &Sought, pages: usize) -> Vec<Value> {
    let mut clauses = Vec::new();
    for reading in &word.readings {
        let weight = word.weight * reading.share;
        let Form::Term(term) = &reading.form else {
            clauses.push(constant(&reading.form, weight * UNCOUNTED));
            continue;
        };
        // Divide by the term's own rarity, which the cluster multiplies by.
        let boost = weight / rarity(reading.pages as f64, pages);
        clauses.push(json!({"term": {"wording": {"value": term, "boost": boost}}}));
        for (mark, bonus) in BONUSES {
            clauses.push(constant(
                &Form::Term(format!("{mark}{term}")),
                weight * bonus,
            ));
        }
    }
    clauses
}
