//! `list_<collection>`: typed filters, sorting and groups over a collection's items.

mod filters;
mod schema;

use serde_json::{Map, Value};

use super::arguments::Arguments;
use super::budget::{Window, shortened};
use super::error::ToolError;
use super::{Caller, language, search};
use crate::config::{Collection, Direction, Field, FieldType};
use crate::index::entry::ItemRow;
use crate::index::{CollectionFacts, Condition, Index, Order, Query, Word, keys, unexpired};
use filters::Filters;
pub(super) use schema::parameters;

const LONGEST_GROUP: usize = 200;

pub(super) fn run(
    index: &Index,
    collection: &Collection,
    arguments: &Arguments,
    caller: &Caller,
) -> Result<Value, ToolError> {
    let no_facts = CollectionFacts::default();
    let facts = index
        .catalog()
        .collections
        .get(&collection.name)
        .unwrap_or(&no_facts);
    let mut analyzers = language::analyzers(index.catalog());
    let grouped = arguments
        .text("group_by")
        .and_then(|name| schema::groupings(collection).find(|(filter, _)| filter == name));
    let sorted = arguments
        .text("sort")
        .filter(|_| grouped.is_none())
        .and_then(|name| sorting(collection, name));
    let filters = Filters::read(
        collection,
        facts,
        arguments,
        sorted.map(|(field, _)| field),
        &mut analyzers,
    )?;

    let mut listed = Query::of([Condition::Key(keys::collection(&collection.name))]);
    listed
        .conditions
        .extend((!collection.expires.is_empty()).then(|| unexpired(jiff::Timestamp::now())));
    let mut worded = listed.clone();
    if let Some(text) = arguments
        .text("query")
        .filter(|text| !text.trim().is_empty())
    {
        worded.words = search::words_of(text)?
            .into_iter()
            .map(|word| Word {
                terms: language::terms(word, &mut analyzers),
                required: true,
            })
            .collect();
        // A query of signs alone matches nothing, rather than everything.
        worded
            .conditions
            .extend(worded.words.is_empty().then(|| Condition::Any(Vec::new())));
    }
    let chosen = match language::chosen(arguments, caller, index.catalog())? {
        None => language_of_query(index, &worded)?,
        chosen => chosen,
    };
    let candidates = worded.and([chosen.as_deref().map_or_else(primary, language::written_in)]);
    let query = candidates.and(filters.passed());

    let mut skipped = filters.skipped(index, &candidates)?;
    if let Some(code) = &chosen {
        let untranslated = [
            primary(),
            !Condition::Key(keys::available_in(code)),
            !Condition::Key(keys::NO_LANGUAGE.into()),
        ];
        skipped.push((
            "other_language".into(),
            index.count(&worded.and(filters.passed()).and(untranslated))?,
        ));
    }
    if let Some((_, field)) = &grouped {
        skipped.push((
            format!("no_{}", field.name),
            index.count(&query.and([!Condition::Key(keys::has(&field.name))]))?,
        ));
    }
    let notes = |matched: usize| -> Result<Map<String, Value>, ToolError> {
        let nearest = if matched == 0 {
            filters.nearest(index, &listed, &candidates)?
        } else {
            Map::new()
        };
        let notes = [
            (
                "currency",
                filters
                    .currency
                    .clone()
                    .filter(|code| !code.is_empty())
                    .map(Value::from),
            ),
            ("language", chosen.clone().map(Value::from)),
            (
                "skipped",
                Some(tally(&skipped))
                    .filter(|counts| !counts.is_empty())
                    .map(Value::from),
            ),
            (
                "nearest",
                Some(nearest)
                    .filter(|values| !values.is_empty())
                    .map(Value::from),
            ),
            ("matched", grouped.as_ref().map(|_| matched.into())),
        ];
        Ok(notes
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect())
    };

    let window = Window::of(arguments);
    if let Some((_, field)) = &grouped {
        let groups = index.groups(&query, &field.name)?;
        let shown = groups
            .iter()
            .skip(window.rows.start)
            .take(window.rows.len());
        let rows = shown.map(|(value, count)| {
            Map::from_iter([
                ("value".into(), shortened(value, LONGEST_GROUP).into()),
                ("count".into(), (*count).into()),
            ])
        });
        return Ok(window.result(groups.len(), "groups", rows, notes(index.count(&query)?)?));
    }
    let order = match sorted {
        Some((field, direction)) => Order::Number {
            name: if field.time {
                keys::instant(&field.name)
            } else {
                field.name.clone()
            },
            descending: direction == Direction::Descending,
        },
        None if query.words.is_empty() => Order::Path,
        None => Order::Relevance,
    };
    let (total, items) = index.rows::<ItemRow>(&query, &order, window.rows.clone())?;
    let rows = items
        .iter()
        .map(|row| row.item.to_json(collection, row.path.as_str(), false));
    Ok(window.result(total, "items", rows, notes(total)?))
}

fn primary() -> Condition {
    Condition::Key(keys::PRIMARY.into())
}

/// With no language, one twin stands for each item. Words that only a translation has choose its language.
fn language_of_query(index: &Index, worded: &Query) -> Result<Option<String>, ToolError> {
    let choices = index.catalog().language_choices();
    if choices.is_empty() || worded.words.is_empty() || index.count(&worded.and([primary()]))? > 0 {
        return Ok(None);
    }
    for code in choices {
        if index.count(&worded.and([language::written_in(code)]))? > 0 {
            return Ok(Some(code.into()));
        }
    }
    Ok(None)
}

fn sorting<'a>(collection: &'a Collection, name: &str) -> Option<(&'a Field, Direction)> {
    let by_field = |field: &'a Field| {
        Some((
            field,
            field.sorts().into_iter().find(|(sort, _)| sort == name)?.1,
        ))
    };
    collection.fields.iter().find_map(by_field)
}

fn is_money(field: &&Field) -> bool {
    field.kind == FieldType::Money
}

/// The counts by reason, without zeros.
fn tally(skipped: &[(String, usize)]) -> Map<String, Value> {
    let mut counts = Map::new();
    for (reason, count) in skipped.iter().filter(|(_, count)| *count > 0) {
        let so_far = counts.get(reason).and_then(Value::as_u64).unwrap_or(0);
        counts.insert(reason.clone(), (so_far + *count as u64).into());
    }
    counts
}
