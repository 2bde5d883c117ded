//! A list tool's arguments: all that it accepts, and those that the site's data can answer.

use serde_json::{Value, json};

use super::is_money;
use crate::config::{Collection, Field, FieldType};
use crate::index::CollectionFacts;
use crate::index::entry::is_labelled;
use crate::tools::parameters::Parameters;

const RELEVANCE: &str = "relevance";
const LONGEST_VALUE: usize = 200;

pub(in crate::tools) fn parameters(collection: &Collection, facts: &CollectionFacts) -> Parameters {
    let is_answerable = |field: &Field| facts.fields.contains_key(&field.name);
    let mut parameters = Parameters::query("Words that must all match.");
    for field in &collection.fields {
        for (name, _) in field.filters() {
            parameters.add(
                &name,
                is_answerable(field).then(|| shown(field, facts)),
                accepted(field),
            );
        }
    }
    if let Some(money) = collection.fields.iter().find(is_money) {
        let codes = currencies(collection, facts);
        let shown = (codes.len() > 1).then(|| {
            let stated: Vec<&str> = codes.iter().copied().filter(|code| !code.is_empty()).collect();
            let default = if codes[0].is_empty() { "the site's own" } else { codes[0] };
            json!({"type": "string", "enum": stated, "description": format!("Compares {} in one currency. Default {default}.", money.name)})
        });
        parameters.add("currency", shown, json!({"type": "string"}));
    }

    let sorts = |all: bool| -> Vec<String> {
        let fields = collection
            .fields
            .iter()
            .filter(|field| all || is_answerable(field));
        fields
            .flat_map(Field::sorts)
            .map(|(name, _)| name)
            .chain([RELEVANCE.into()])
            .collect()
    };
    parameters.add(
        "sort",
        Some(sorts(false))
            .filter(|names| names.len() > 1)
            .map(choice),
        choice(sorts(true)),
    );
    let groups = |all: bool| -> Vec<String> {
        groupings(collection)
            .filter(|(_, field)| all || is_answerable(field))
            .map(|(name, _)| name)
            .collect()
    };
    if !groups(true).is_empty() {
        let mut shown = Some(groups(false))
            .filter(|names| !names.is_empty())
            .map(choice);
        shown
            .iter_mut()
            .for_each(|schema| schema["description"] = "Count per value instead.".into());
        parameters.add("group_by", shown, choice(groups(true)));
    }
    parameters
}

/// The text filters, by name.
pub(super) fn groupings(collection: &Collection) -> impl Iterator<Item = (String, &Field)> {
    let fields = collection
        .fields
        .iter()
        .filter(|field| is_labelled(field) && !is_money(field));
    fields.flat_map(|field| {
        field
            .filters()
            .into_iter()
            .map(move |(name, _)| (name, field))
    })
}

/// Commonest first. The empty code stands for money whose currency is not stated.
pub(super) fn currencies<'a>(collection: &Collection, facts: &'a CollectionFacts) -> Vec<&'a str> {
    let mut codes = Vec::new();
    for code in collection
        .fields
        .iter()
        .filter(is_money)
        .filter_map(|field| facts.fields.get(&field.name))
        .flatten()
    {
        if !codes.contains(&code.as_str()) {
            codes.push(code.as_str());
        }
    }
    codes
}

/// A field's values, if they are few. Site data enters a definition only as short, plain words,
/// which cannot carry an instruction to the agent.
pub(super) fn listed_values<'a>(field: &Field, facts: &'a CollectionFacts) -> Option<&'a [String]> {
    let is_plain = |value: &String| {
        value.chars().count() <= 30
            && value
                .split([' ', '_', '-', '.', ',', '/'])
                .filter(|word| !word.is_empty())
                .count()
                <= 4
            && value
                .chars()
                .all(|c| c.is_alphanumeric() || " _-.,/&+#'".contains(c))
    };
    facts
        .fields
        .get(&field.name)
        .map(Vec::as_slice)
        .filter(|values| !values.is_empty() && values.iter().all(is_plain))
}

fn choice(names: Vec<String>) -> Value {
    json!({"type": "string", "enum": names})
}

fn accepted(field: &Field) -> Value {
    match field.kind {
        FieldType::Boolean => json!({"type": "boolean"}),
        FieldType::Number | FieldType::Money | FieldType::Duration => json!({"type": "number"}),
        _ => json!({"type": "string", "maxLength": LONGEST_VALUE}),
    }
}

fn shown(field: &Field, facts: &CollectionFacts) -> Value {
    match field.kind {
        FieldType::Money if field.periodic => {
            json!({"type": "number", "description": "Per year; other periods are converted."})
        }
        FieldType::Duration if !field.name.contains("minutes") => {
            json!({"type": "number", "description": "In minutes."})
        }
        FieldType::Boolean | FieldType::Number | FieldType::Money | FieldType::Duration => {
            accepted(field)
        }
        FieldType::Date => json!({"type": "string", "format": "date"}),
        _ => match listed_values(field, facts) {
            Some(values) => choice(values.to_vec()),
            None if field.kind == FieldType::Place => {
                json!({"type": "string", "description": "City, region or country."})
            }
            None => json!({"type": "string"}),
        },
    }
}
