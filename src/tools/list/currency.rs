//! Which currency a list call compares money in. Amounts are never converted.

use crate::config::{Collection, Field, FieldType};
use crate::index::CollectionFacts;
use crate::tools::arguments::{Arguments, one_of};
use crate::tools::error::{ToolError, quoted};

/// The code of money whose currency the site does not state.
pub(super) const UNSTATED: &str = "";

pub(super) fn money_fields(collection: &Collection) -> impl Iterator<Item = &Field> {
    collection
        .fields
        .iter()
        .filter(|field| field.kind == FieldType::Money)
}

/// The codes of all of the collection's money, commonest first. [`UNSTATED`] may be one of them.
pub(super) fn codes<'a>(collection: &Collection, facts: &'a CollectionFacts) -> Vec<&'a str> {
    let mut codes = Vec::new();
    for field in money_fields(collection) {
        for code in codes_of(field, facts) {
            if !codes.contains(&code.as_str()) {
                codes.push(code.as_str());
            }
        }
    }
    codes
}

pub(super) fn codes_of<'a>(field: &Field, facts: &'a CollectionFacts) -> &'a [String] {
    facts.fields.get(&field.name).map_or(&[], Vec::as_slice)
}

pub(super) fn stated<'a>(codes: &[&'a str]) -> Vec<&'a str> {
    codes
        .iter()
        .copied()
        .filter(|code| *code != UNSTATED)
        .collect()
}

/// The money fields that the call filters or sorts by. `currency` alone applies to the first.
pub(super) fn compared_fields<'a>(
    collection: &'a Collection,
    arguments: &Arguments,
    sorted: Option<&Field>,
) -> Vec<&'a Field> {
    let is_sorted = |field: &Field| sorted.is_some_and(|sorted| sorted.name == field.name);
    let is_filtered = |field: &Field| {
        field
            .filters()
            .iter()
            .any(|(name, _)| arguments.0.contains_key(name))
    };
    let used: Vec<&Field> = money_fields(collection)
        .filter(|field| is_sorted(field) || is_filtered(field))
        .collect();
    if used.is_empty() && arguments.0.contains_key("currency") {
        return money_fields(collection).take(1).collect();
    }
    used
}

/// The `currency` argument, else the commonest.
pub(super) fn chosen(
    collection: &Collection,
    facts: &CollectionFacts,
    arguments: &Arguments,
) -> Result<String, ToolError> {
    let codes = codes(collection, facts);
    let Some(asked) = arguments.text("currency") else {
        return Ok(codes.first().copied().unwrap_or(UNSTATED).into());
    };
    let known = stated(&codes);
    let code = asked.trim().to_ascii_uppercase();
    let is_code = code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase());
    // Take any code unless the site has several: the agent may not have been shown a choice.
    let is_allowed = known.len() < 2 || known.contains(&code.as_str());
    if is_code && is_allowed {
        return Ok(code);
    }
    let expected = if known.is_empty() {
        "a code such as \"USD\"".into()
    } else {
        one_of(known)
    };
    Err(ToolError::invalid_argument(format!(
        "currency must be {expected}, got {}",
        quoted(asked)
    )))
}
