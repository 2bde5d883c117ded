//! `search_site`: all words if possible, else respelled ones, else fewer.

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::budget::{Window, shortened};
use super::error::{ToolError, quoted};
use super::{Caller, excerpt, language};
use crate::index::analysis::{Analyzer, fold, query_words};
use crate::index::entry::PageRow;
use crate::index::{Condition, Index, Order, Query, Word, keys};

const LONGEST_TITLE: usize = 150;
/// Each word is several clauses, and OpenSearch takes 1,024.
const MOST_WORDS: usize = 100;
/// Loosening asks the index about each word.
const MOST_LOOSENED: usize = 16;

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
    let written: Vec<&str> = words_of(text)?;
    let usual = Analyzer::new(
        chosen
            .as_ref()
            .or(index.catalog().languages.first())
            .map(String::as_str),
    );
    let only_stop_words = written.iter().all(|word| usual.is_stop_word(word));
    let word = |word: &&str| Word {
        terms: language::terms(word, &mut analyzers),
        required: only_stop_words || !usual.is_stop_word(word),
    };
    let mut query = Query {
        words: written.iter().map(word).collect(),
        conditions: vec![Condition::Key(keys::PAGE.into())],
    };

    let window = Window::of(arguments);
    let mut notes = Map::new();
    if written.is_empty() {
        return Ok(window.result(0, "items", std::iter::empty(), notes));
    }
    let in_any_language = query.clone();
    query
        .conditions
        .extend(chosen.as_deref().map(language::written_in));
    notes.extend(chosen.map(|code| ("language".into(), code.into())));
    if index.count(&query)? == 0 {
        match index.count(&in_any_language)? {
            0 => notes.extend(relax(index, &mut query, &written, &mut analyzers)?),
            elsewhere => drop(notes.insert("skipped".into(), json!({"other_language": elsewhere}))),
        }
    }

    let (total, pages) = index.rows::<PageRow>(&query, &Order::Relevance, window.rows.clone())?;
    if total == 0 {
        notes.retain(|key, _| key != "relaxed" && key != "searched");
    }
    let rows = pages.iter().map(|row| {
        let found = excerpt::best(&row.page, text, &query.words);
        let anchor = found
            .anchor
            .map(|anchor| format!("#{anchor}"))
            .unwrap_or_default();
        let fields = [
            ("path", format!("{}{anchor}", row.path)),
            ("title", shortened(&row.page.title, LONGEST_TITLE)),
            ("excerpt", found.text),
        ];
        fields
            .into_iter()
            .map(|(key, text)| (key.to_owned(), Value::from(text)))
            .collect()
    });
    Ok(window.result(total, "items", rows, notes))
}

/// Loosens `query` until it finds something, and says what was searched for in the end.
fn relax(
    index: &Index,
    query: &mut Query,
    written: &[&str],
    analyzers: &mut [Analyzer],
) -> Result<Map<String, Value>, ToolError> {
    let conditions = query.conditions.clone();
    let uses = |word: &Word| {
        index.count(&Query {
            words: vec![word.clone()],
            conditions: conditions.clone(),
        })
    };
    let mut kept: Vec<(String, Word)> = Vec::new();
    for (text, word) in written
        .iter()
        .zip(&query.words)
        .filter(|(_, word)| word.required)
        .take(MOST_LOOSENED)
    {
        let (mut text, mut word, mut pages) = ((*text).to_owned(), word.clone(), uses(word)?);
        if pages == 0
            && let Some(spelling) = index.respell(&fold(&text))?
        {
            word.terms = language::terms(&spelling, analyzers);
            (text, pages) = (spelling, uses(&word)?);
        }
        kept.extend((pages > 0).then_some((text, word)));
    }
    if kept.is_empty() {
        return Ok(Map::new());
    }
    query.words = kept.iter().map(|(_, word)| word.clone()).collect();
    if index.count(query)? == 0 {
        // Any word will do now. Scores put the pages with the most and the rarest ones first.
        query
            .words
            .iter_mut()
            .for_each(|word| word.required = false);
        return Ok(Map::from_iter([("relaxed".into(), true.into())]));
    }
    let searched: Vec<&str> = kept.iter().map(|(text, _)| text.as_str()).collect();
    Ok(Map::from_iter([
        ("relaxed".into(), true.into()),
        (
            "searched".into(),
            shortened(&searched.join(" "), 100).into(),
        ),
    ]))
}
