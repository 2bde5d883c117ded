//! The value of a `text` or `keyword` field, with the rules for particular properties.

use super::text::{self, MAX_TEXT, clean};
use super::{Reading, employment, ingredients, last_key, of_selected_variant, values_at};
use crate::config::{Field, FieldType};
use crate::page::items::PageInfo;
use crate::page::items::graph::{Found, Term, Thing};

pub(super) fn read(
    thing: Thing<'_>,
    path: &str,
    field: &Field,
    page: &PageInfo<'_>,
) -> Reading<Vec<String>> {
    let found = values_at(thing, path);
    if found.is_empty() {
        return Ok(None);
    }
    let key = last_key(path);
    let terms = found.iter().map(|found| found.term);
    let is_text = field.kind == FieldType::Text;
    let mut texts = match key.as_str() {
        "sku" if is_text => {
            let codes = codes(&found, page).unwrap_or_default();
            normalised(codes.into_iter(), &key, field)
        }
        "recipeingredient" | "ingredients" if is_text && field.many => ingredients::read(terms)?,
        "eventstatus" => {
            let names = terms.flat_map(Term::member_names);
            text::distinct(names.filter_map(|name| text::event_status(&name)))
        }
        _ => normalised(terms.filter_map(Term::label), &key, field),
    };
    if is_text && !field.many {
        texts.truncate(1);
    }
    Ok((!texts.is_empty()).then_some(texts))
}

/// The article numbers, unless several offers each have their own: the first of those need not be
/// that of the offer whose price is shown.
fn codes(found: &[Found<'_>], page: &PageInfo<'_>) -> Option<Vec<String>> {
    let selected = of_selected_variant(found, page);
    let codes = text::distinct(selected.iter().filter_map(|found| found.term.label()));
    let are_the_items_own = found.first()?.inner_holder().is_none();
    (are_the_items_own || codes.len() == 1).then_some(codes)
}

fn normalised(written: impl Iterator<Item = String>, key: &str, field: &Field) -> Vec<String> {
    text::distinct(written.flat_map(|text| entries(&text, key, field)))
}

/// The entries in one text that stands under the property `key`.
fn entries(written: &str, key: &str, field: &Field) -> Vec<String> {
    let is_keyword = field.kind == FieldType::Keyword;
    let is_list = is_keyword && (field.many || key == "recipecuisine");
    let mut entries = if is_list {
        text::split(written)
    } else {
        vec![clean(written, MAX_TEXT)]
    };
    if is_keyword {
        entries.retain(|entry| !text::is_address(entry));
    }
    if key == "employmenttype" {
        return entries.into_iter().flat_map(employment::kinds).collect();
    }
    entries
}
