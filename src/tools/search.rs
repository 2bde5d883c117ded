//! `search_site`: all words if possible, else respelled ones, else fewer.
//!
//! `web/src/static/search.ts` does the same for a static build.

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::budget::{Window, shortened};
use super::error::{ToolError, quoted};
use super::{Caller, excerpt, language};
use crate::index::analysis::{Analyzer, fold, query_words};
use crate::index::entry::PageRow;
use crate::index::{Catalog, Condition, Index, Order, Query, Word, keys};

const LONGEST_TITLE: usize = 150;
const LONGEST_SEARCHED: usize = 100;
/// Each word is several clauses, and OpenSearch takes 1,024.
const MOST_WORDS: usize = 100;
/// Further words are dropped from a relaxed query, since the index is asked about each.
const MOST_RELAXED_WORDS: usize = 16;

pub(super) fn words_of(query: &str) -> Result<Vec<&str>, ToolError> {
    let words: Vec<&str> = query_words(query).collect();
    if words.len() > MOST_WORDS {
        let message = format!(
            "query must have at most {MOST_WORDS} words, got {}; keep the telling ones",
            words.len()
        );
        return Err(ToolError::invalid_argument(message));
    }
    Ok(words)
}

pub(super) fn run(
    index: &Index,
    arguments: &Arguments,
    caller: &Caller,
) -> Result<Value, ToolError> {
    let text = arguments.text("query").unwrap_or_default();
    if text.trim().is_empty() {
        return Err(ToolError::invalid_argument(format!(
            "query must hold the words to look for, got {}",
            quoted(text)
        )));
    }
    let chosen = language::chosen(arguments, caller, index.catalog())?;
    let mut analyzers = language::analyzers(index.catalog());
    let written = words_of(text)?;
    let window = Window::of(arguments);
    let mut notes = Map::new();
    if written.is_empty() {
        return Ok(window.result(0, "items", std::iter::empty(), notes));
    }

    let in_any_language = Query {
        words: to_words(&written, chosen.as_ref(), index.catalog(), &mut analyzers),
        conditions: vec![Condition::Key(keys::PAGE.into())],
    };
    let mut query = in_any_language.clone();
    if let Some(code) = chosen {
        query.conditions.push(language::written_in(&code));
        notes.insert("language".into(), code.into());
    }
    if index.count(&query)? == 0 {
        let elsewhere = index.count(&in_any_language)?;
        if elsewhere > 0 {
            notes.insert("skipped".into(), json!({"other_language": elsewhere}));
        } else {
            notes.extend(relax(index, &mut query, &written, &mut analyzers)?);
        }
    }

    let (total, pages) = index.rows::<PageRow>(&query, &Order::Relevance, window.rows.clone())?;
    if total == 0 {
        notes.retain(|key, _| key != "relaxed" && key != "searched");
    }
    let rows = pages.iter().map(|page| to_row(page, text, &query.words));
    Ok(window.result(total, "items", rows, notes))
}

/// Stop words are optional, unless the query has no others. They are those of the chosen language,
/// or else of the site's commonest.
fn to_words(
    written: &[&str],
    chosen: Option<&String>,
    catalog: &Catalog,
    analyzers: &mut [Analyzer],
) -> Vec<Word> {
    let code = chosen.or(catalog.languages.first());
    let analyzer = Analyzer::new(code.map(String::as_str));
    let only_stop_words = written.iter().all(|word| analyzer.is_stop_word(word));
    written
        .iter()
        .map(|word| Word {
            terms: language::terms(word, analyzers),
            required: only_stop_words || !analyzer.is_stop_word(word),
        })
        .collect()
}

fn to_row(found: &PageRow, query: &str, words: &[Word]) -> Map<String, Value> {
    let excerpt = excerpt::best(&found.page, query, words);
    let path = match excerpt.anchor {
        Some(anchor) => format!("{}#{anchor}", found.path),
        None => found.path.to_string(),
    };
    let title = shortened(&found.page.title, LONGEST_TITLE);
    let mut row = Map::new();
    row.insert("path".into(), path.into());
    row.insert("title".into(), title.into());
    row.insert("excerpt".into(), excerpt.text.into());
    row
}

/// Loosens `query` until it finds something, and gives the notes that tell the agent so.
fn relax(
    index: &Index,
    query: &mut Query,
    written: &[&str],
    analyzers: &mut [Analyzer],
) -> Result<Map<String, Value>, ToolError> {
    let required = written
        .iter()
        .zip(&query.words)
        .filter(|(_, word)| word.required);
    let mut spellings = Vec::new();
    let mut words = Vec::new();
    for (text, word) in required.take(MOST_RELAXED_WORDS) {
        if finds_alone(index, word, &query.conditions)? {
            spellings.push((*text).to_owned());
            words.push(word.clone());
        } else if let Some(spelling) = index.respell(&fold(text))? {
            let respelled = Word {
                terms: language::terms(&spelling, analyzers),
                required: true,
            };
            if finds_alone(index, &respelled, &query.conditions)? {
                spellings.push(spelling);
                words.push(respelled);
            }
        }
    }

    let mut notes = Map::new();
    if words.is_empty() {
        return Ok(notes);
    }
    query.words = words;
    notes.insert("relaxed".into(), true.into());
    if index.count(query)? > 0 {
        let searched = shortened(&spellings.join(" "), LONGEST_SEARCHED);
        notes.insert("searched".into(), searched.into());
    } else {
        // Let any one word do: scores put the pages with the most and the rarest words first.
        for word in &mut query.words {
            word.required = false;
        }
    }
    Ok(notes)
}

fn finds_alone(index: &Index, word: &Word, conditions: &[Condition]) -> Result<bool, ToolError> {
    let query = Query {
        words: vec![word.clone()],
        conditions: conditions.to_vec(),
    };
    Ok(index.count(&query)? > 0)
}
