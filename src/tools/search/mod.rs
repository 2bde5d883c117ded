//! `search_site`: the pages that best answer a query.
//!
//! | Step | File |
//! |---|---|
//! | The query's words, and the forms that a page may have them in | `asked`, `guesses` |
//! | Which of those the site has, and what each word weighs | `question` |
//! | Where the index's candidates have them | `layout` |
//! | The order of the pages, and whether any is worth giving | `ranking`, `score`, `subject` |
//! | The pages that are near in meaning, if that is set up | `meant`, `fusion` |
//! | The section and the text for each row | `focus`, `excerpt`, `row` |
//!
//! `web/src/static/search` does the same for a static build, by words alone.

mod asked;
mod excerpt;
mod focus;
mod fusion;
mod guesses;
mod layout;
mod meant;
mod question;
mod ranking;
mod row;
mod score;
mod subject;

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::budget::{Window, shortened};
use super::error::{ToolError, quoted};
use super::query_words::QueryWords;
use super::{Caller, language};
use crate::index::Index;
use crate::meaning::QueryVector;
use question::Question;
use ranking::{Hit, Ranking};

const LONGEST_SEARCHED: usize = 100;

pub(super) fn run(
    index: &Index,
    arguments: &Arguments,
    caller: &Caller,
    vector: Option<&QueryVector>,
) -> Result<Value, ToolError> {
    let text = arguments.text("query").unwrap_or_default();
    if text.trim().is_empty() {
        return Err(ToolError::invalid_argument(format!(
            "query must hold the words to look for, got {}",
            quoted(text)
        )));
    }
    let catalog = index.catalog();
    let chosen = language::chosen(arguments, caller, catalog)?;
    let mut analyzers = language::analyzers(catalog);
    let words = QueryWords::of(text, index.synonyms(), &mut analyzers)?;
    let window = Window::of(arguments);
    let mut notes = Map::new();
    if words.words.is_empty() {
        return Ok(window.result(0, "items", std::iter::empty(), notes));
    }

    let question = Question::of(index, text, &words, chosen.as_deref(), &mut analyzers)?;
    let in_language = chosen.as_deref().map(language::written_in);
    let mut ranking = Ranking::of(index, &question, Vec::from_iter(in_language))?;
    if let Some(vector) = vector {
        let near = vector.near_pages(chosen.as_deref());
        meant::blend(&mut ranking, near, index, &question)?;
    }
    if let Some(code) = chosen {
        notes.insert("language".into(), code.into());
        if ranking.complete == 0 {
            let elsewhere = Ranking::of(index, &question, Vec::new())?.complete;
            if elsewhere > 0 {
                notes.insert("skipped".into(), json!({"other_language": elsewhere}));
            }
        }
    }
    if let Some(first) = ranking.leading.first() {
        notes.extend(notes_on_words(first, &question));
    }

    let total = ranking.total();
    let hits = ranking.into_window(index, &question, window.rows.clone())?;
    let pages = row::with_pages(index, hits)?;
    let rows = pages
        .iter()
        .map(|(hit, page)| row::to_row(hit, page, &question));
    Ok(window.result(total, "items", rows, notes))
}

/// Tells the agent if the first hit lacks a word, and which it has if those are all that were used.
fn notes_on_words(first: &Hit, question: &Question) -> Map<String, Value> {
    let mut notes = Map::new();
    if question.is_amended() || !first.has_every_word {
        notes.insert("relaxed".into(), true.into());
    }
    if question.is_amended() && first.has_every_word {
        let used = question
            .telling()
            .map(|word| question.words[word].spelling.as_str());
        let searched = shortened(&used.collect::<Vec<_>>().join(" "), LONGEST_SEARCHED);
        notes.insert("searched".into(), searched.into());
    }
    notes
}
