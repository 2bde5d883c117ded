//! A list tool's arguments: all that it accepts, and those that the site's data can answer.

use serde_json::{Value, json};

use super::{currency, variants};
use crate::config::{Collection, Field, FieldType};
use crate::index::CollectionFacts;
use crate::index::entry::is_labelled;
use crate::tools::parameters::Parameters;

const RELEVANCE: &str = "relevance";
const KINDS_OF_PLACE: &str = "City, region, country, continent or EU.";
const LONGEST_VALUE: usize = 200;
const LONGEST_LISTED_VALUE: usize = 30;
const MOST_WORDS_IN_A_LISTED_VALUE: usize = 4;

pub(in crate::tools) fn parameters(collection: &Collection, facts: &CollectionFacts) -> Parameters {
    let all: Vec<&Field> = collection.fields.iter().collect();
    let is_answerable = |field: &Field| facts.fields.contains_key(&field.name);
    let mut answerable = all.clone();
    answerable.retain(|field| is_answerable(field));

    let mut parameters = Parameters::query("Only words that no filter covers. All must match.");
    for field in &all {
        for (name, _) in field.filters() {
            let shown = is_answerable(field).then(|| shown(field, facts));
            parameters.add(&name, shown, accepted(field));
        }
    }
    variants::add_parameters(&mut parameters, collection, facts);
    if let Some(money) = currency::money_fields(collection).next() {
        let shown = shown_currency(money, &currency::codes(collection, facts));
        parameters.add("currency", shown, json!({"type": "string"}));
    }
    let mut sorts = sort_names(&all);
    sorts.push(RELEVANCE.into());
    parameters.add("sort", shown_sort(&answerable), choice(&sorts));
    let groupings = grouping_names(&all);
    if !groupings.is_empty() {
        parameters.add("group_by", shown_group_by(&answerable), choice(&groupings));
    }
    parameters
}

/// Shown only if there is a choice.
fn shown_currency(money: &Field, codes: &[&str]) -> Option<Value> {
    let default = match codes {
        [] | [_] => return None,
        [currency::UNSTATED, ..] => "the site's own",
        [commonest, ..] => commonest,
    };
    Some(json!({
        "type": "string",
        "enum": currency::stated(codes),
        "description": format!("Of {}. Default {default}.", money.name),
    }))
}

/// Leaves out `relevance`: it is the default, and a small model picks it over the order that it needs.
fn shown_sort(fields: &[&Field]) -> Option<Value> {
    let names = sort_names(fields);
    if names.is_empty() {
        return None;
    }
    let mut schema = choice(&names);
    let sorts_by_price = fields.iter().any(|field| {
        field.kind == FieldType::Money && !field.periodic && !field.sorts().is_empty()
    });
    let extremes = if sorts_by_price {
        "the cheapest or the most expensive"
    } else {
        "the most, the least or the latest"
    };
    schema["description"] = format!("Set it to find {extremes}.").into();
    Some(schema)
}

fn sort_names(fields: &[&Field]) -> Vec<String> {
    let sorts = fields.iter().flat_map(|field| field.sorts());
    sorts.map(|(name, _)| name).collect()
}

fn shown_group_by(fields: &[&Field]) -> Option<Value> {
    let names = grouping_names(fields);
    if names.is_empty() {
        return None;
    }
    let mut schema = choice(&names);
    schema["description"] = "Count per value, to see which has the most.".into();
    Some(schema)
}

/// `group_by` names a field by its filter.
fn grouping_names(fields: &[&Field]) -> Vec<String> {
    let groupable = fields.iter().filter(|field| is_groupable(field));
    groupable
        .flat_map(|field| field.filters())
        .map(|(name, _)| name)
        .collect()
}

/// Leaves out money, whose labels are its currencies and not its values.
pub(super) fn is_groupable(field: &Field) -> bool {
    is_labelled(field) && field.kind != FieldType::Money
}

/// A field's values, if they are few and all plain.
pub(in crate::tools) fn listed_values<'a>(
    field: &Field,
    facts: &'a CollectionFacts,
) -> Option<&'a [String]> {
    let values = facts.fields.get(&field.name)?;
    if values.is_empty() || !values.iter().all(|value| is_plain(value)) {
        return None;
    }
    Some(values)
}

/// Site data enters a definition only as a few short, plain words, which cannot carry an
/// instruction to the agent.
fn is_plain(value: &str) -> bool {
    let words = value
        .split([' ', '_', '-', '.', ',', '/'])
        .filter(|word| !word.is_empty());
    let is_plain_character = |c: char| c.is_alphanumeric() || " _-.,/&+#'".contains(c);
    value.chars().count() <= LONGEST_LISTED_VALUE
        && words.count() <= MOST_WORDS_IN_A_LISTED_VALUE
        && value.chars().all(is_plain_character)
}

fn choice(names: &[String]) -> Value {
    json!({"type": "string", "enum": names})
}

/// What a filter's value is checked against.
fn accepted(field: &Field) -> Value {
    let text = json!({"type": "string", "maxLength": LONGEST_VALUE});
    match field.kind {
        FieldType::Boolean => json!({"type": "boolean"}),
        FieldType::Number | FieldType::Money | FieldType::Duration => json!({"type": "number"}),
        FieldType::Date => text,
        FieldType::Text | FieldType::Keyword | FieldType::Place | FieldType::Url => {
            json!({"type": ["string", "array"], "maxLength": LONGEST_VALUE, "items": text})
        }
    }
}

/// What agents are told about a filter.
fn shown(field: &Field, facts: &CollectionFacts) -> Value {
    match field.kind {
        FieldType::Money if field.periodic => {
            json!({"type": "number", "description": "Per year."})
        }
        FieldType::Duration if !field.name.contains("minutes") => {
            json!({"type": "number", "description": "In minutes."})
        }
        FieldType::Boolean | FieldType::Number | FieldType::Money | FieldType::Duration => {
            accepted(field)
        }
        FieldType::Date => json!({"type": "string", "format": "date"}),
        FieldType::Keyword | FieldType::Place => {
            one_or_several(match listed_values(field, facts) {
                Some(values) => choice(values),
                None if field.kind == FieldType::Place => {
                    json!({"type": "string", "description": KINDS_OF_PLACE})
                }
                None => json!({"type": "string"}),
            })
        }
        // Show no array for these, though one is accepted: it is seldom worth its tokens.
        FieldType::Text | FieldType::Url => json!({"type": "string"}),
    }
}

/// Uses `anyOf` with nothing beside it, since Gemini refuses a list of types. Only `one` has the
/// `enum` or the description, which would else cost their tokens twice.
fn one_or_several(one: Value) -> Value {
    json!({"anyOf": [one, {"type": "array", "items": {"type": "string"}}]})
}
