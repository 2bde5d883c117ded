//! `list_<collection>`: typed filters, sorting and groups over a collection's items.
//!
//! `web/src/static/list.ts` does the same for a static build.

mod alternatives;
mod conditions;
mod currency;
mod ending;
mod field_test;
mod filters;
mod nearest;
mod schema;
mod variants;

use serde_json::{Map, Value};

use super::arguments::Arguments;
use super::budget::{Window, shortened};
use super::error::ToolError;
use super::query_words::QueryWords;
use super::{Caller, language};
use crate::config::{Collection, Direction, Field, products};
use crate::index::analysis::{Analyzer, Synonyms};
use crate::index::entry::{ItemRow, variant_meeting};
use crate::index::{CollectionFacts, Condition, Index, Order, Query, Word, keys, unexpired};
use conditions::has_value;
use filters::Filters;
#[cfg(feature = "cli")]
pub(super) use schema::listed_values;
pub(super) use schema::parameters;

const LONGEST_GROUP: usize = 200;

/// The items that a call is about. Each query is narrower than the one before.
struct Selection<'a> {
    filters: Filters<'a>,
    language: Option<String>,
    /// The collection's items that have not expired, with all their translations.
    listed: Query,
    /// Those that have the words of `query`.
    worded: Query,
    /// Those in the language, or with no language one translation of each.
    candidates: Query,
    /// Those that pass the filters.
    matching: Query,
}

#[derive(Clone, Copy)]
struct Sort<'a> {
    field: &'a Field,
    direction: Direction,
}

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
    let window = Window::of(arguments);
    // Ignore `sort` beside `group_by`: groups always come largest first.
    if let Some(field) = grouped_field(collection, arguments) {
        let selection = Selection::new(index, collection, facts, arguments, caller, None)?;
        return groups(index, &selection, field, &window);
    }
    let sort = chosen_sort(collection, arguments);
    let sorted = sort.map(|sort| sort.field);
    let selection = Selection::new(index, collection, facts, arguments, caller, sorted)?;
    items(index, collection, &selection, sort, &window)
}

fn items(
    index: &Index,
    collection: &Collection,
    selection: &Selection<'_>,
    sort: Option<Sort<'_>>,
    window: &Window,
) -> Result<Value, ToolError> {
    let query = &selection.matching;
    let of_variant = selection.filters.of_variant.as_ref();
    let order = match sort {
        Some(sort) => sort.order(collection, of_variant),
        None if query.words.is_empty() => Order::Path,
        None => Order::Relevance,
    };
    let skipped = selection.skipped(index)?;
    let (total, items) = index.rows::<ItemRow>(query, &order, window.rows.clone())?;
    let notes = selection.notes(index, &skipped, total)?;
    let rows = items.iter().map(|row| {
        let variant = of_variant.and_then(|wanted| variant_meeting(row, collection, wanted));
        row.item.to_row(collection, row.path.as_str(), variant)
    });
    Ok(window.result(total, "items", rows, notes))
}

fn groups(
    index: &Index,
    selection: &Selection<'_>,
    field: &Field,
    window: &Window,
) -> Result<Value, ToolError> {
    let query = &selection.matching;
    let mut skipped = selection.skipped(index)?;
    let in_no_group = index.count(&query.and([!has_value(field)]))?;
    skipped.push((format!("no_{}", field.name), in_no_group));

    let groups = index.groups(query, &field.name)?;
    let matched = index.count(query)?;
    let mut notes = selection.notes(index, &skipped, matched)?;
    notes.insert("matched".into(), matched.into());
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
    Ok(window.result(groups.len(), "groups", rows, notes))
}

impl<'a> Selection<'a> {
    fn new(
        index: &Index,
        collection: &'a Collection,
        facts: &'a CollectionFacts,
        arguments: &'a Arguments,
        caller: &Caller,
        sorted: Option<&Field>,
    ) -> Result<Self, ToolError> {
        let mut analyzers = language::analyzers(index.catalog());
        let mut filters = Filters::read(collection, facts, arguments, sorted, &mut analyzers)?;
        let mut listed = Query::of([Condition::Key(keys::collection(&collection.name))]);
        if !collection.expires.is_empty() {
            listed.conditions.push(unexpired(jiff::Timestamp::now()));
        }
        let written = arguments.text("query").unwrap_or_default();
        let text = if facts.has_variants {
            variants::without_possessives(written)
        } else {
            written.into()
        };
        let worded = with_words(listed.clone(), &text, index.synonyms(), &mut analyzers)?;
        if facts.has_variants {
            filters.judge_on_one_variant(&worded.words);
        }
        let language = match language::chosen(arguments, caller, index.catalog())? {
            Some(code) => Some(code),
            None => language_of_query(index, &worded)?,
        };
        let candidates = match &language {
            Some(code) => worded.and([language::written_in(code)]),
            None => worded.and([primary()]),
        };
        let matching = candidates.and(filters.conditions());
        Ok(Self {
            filters,
            language,
            listed,
            worded,
            candidates,
            matching,
        })
    }

    /// By reason, the items that are left out although nothing says that they do not match.
    fn skipped(&self, index: &Index) -> Result<Vec<(String, usize)>, ToolError> {
        let mut skipped = self.filters.skipped(index, &self.candidates)?;
        if let Some(code) = &self.language {
            let untranslated = self.worded.and(self.filters.conditions()).and([
                primary(),
                !Condition::Key(keys::available_in(code)),
                !Condition::Key(keys::NO_LANGUAGE.into()),
            ]);
            skipped.push(("other_language".into(), index.count(&untranslated)?));
        }
        Ok(skipped)
    }

    /// What a result says beside its rows.
    fn notes(
        &self,
        index: &Index,
        skipped: &[(String, usize)],
        matched: usize,
    ) -> Result<Map<String, Value>, ToolError> {
        let mut notes = Map::new();
        if let Some(code) = self.filters.stated_currency() {
            notes.insert("currency".into(), code.into());
        }
        if let Some(code) = &self.language {
            notes.insert("language".into(), code.as_str().into());
        }
        let skipped = tally(skipped);
        if !skipped.is_empty() {
            notes.insert("skipped".into(), skipped.into());
        }
        let nearest = self
            .filters
            .nearest(index, &self.listed, &self.candidates, matched)?;
        if !nearest.is_empty() {
            notes.insert("nearest".into(), nearest.into());
        }
        Ok(notes)
    }
}

fn with_words(
    mut query: Query,
    text: &str,
    synonyms: Synonyms<'_>,
    analyzers: &mut [Analyzer],
) -> Result<Query, ToolError> {
    if text.trim().is_empty() {
        return Ok(query);
    }
    for word in QueryWords::of(text, synonyms, analyzers)?.words {
        query.words.push(Word {
            terms: word.all_terms(),
            required: true,
        });
    }
    // Make a query of signs alone match nothing: with no words it would match everything.
    if query.words.is_empty() {
        query.conditions.push(Condition::Any(Vec::new()));
    }
    Ok(query)
}

fn primary() -> Condition {
    Condition::Key(keys::PRIMARY.into())
}

/// The language of the translations that have the query's words, if no primary item has them.
/// Without this, a call that names no language could not find them.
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

fn grouped_field<'a>(collection: &'a Collection, arguments: &Arguments) -> Option<&'a Field> {
    let wanted = arguments.text("group_by")?;
    collection.fields.iter().find(|field| {
        schema::is_groupable(field) && field.filters().iter().any(|(name, _)| name == wanted)
    })
}

/// `None` also for `relevance`, which is the default.
fn chosen_sort<'a>(collection: &'a Collection, arguments: &Arguments) -> Option<Sort<'a>> {
    let wanted = arguments.text("sort")?;
    for field in &collection.fields {
        for (name, direction) in field.sorts() {
            if name == wanted {
                return Some(Sort { field, direction });
            }
        }
    }
    None
}

impl Sort<'_> {
    /// `of_variant` is what the variant in each row meets.
    fn order(self, collection: &Collection, of_variant: Option<&Condition>) -> Order {
        let descending = self.direction == Direction::Descending;
        if let Some(part) = of_variant
            && products::is_judged_by_variant(collection, &self.field.name)
        {
            return Order::NumberOfPart {
                name: self.field.name.clone(),
                descending,
                part: part.clone(),
            };
        }
        let name = if self.field.time {
            keys::instant(&self.field.name)
        } else {
            self.field.name.clone()
        };
        Order::Number { name, descending }
    }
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
