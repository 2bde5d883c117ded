//! A list or a map with an entry for each variant.
//!
//! | An entry has | Its options |
//! |---|---|
//! | `"attributes": {"color": "green", "size": ""}` | Green, in any size |
//! | `"selectedOptions": [{"name": "Color", "value": "Green"}]` | Green |
//! | `"options": ["Green"]` or `"option1": "Green"` | Green, named by the product's `options` |
//! | `"color": "Green"` | Green |
//! | Only `"title": "Green / S"` | Those that the form has for these words |

use serde_json::Value as Json;

use super::{Object, entry};
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::product::{Draft, facts_known};

/// Parts of the key of a list whose entries are variants even if they name no options.
const LIST_NAMES: [&str; 4] = ["variant", "variation", "combination", "skus"];
const OPTION_LISTS: [&str; 6] = [
    "attributesvalues",
    "selectedoptions",
    "optionvalues",
    "attributes",
    "options",
    "choices",
];
const NUMBERED_OPTIONS: [&str; 3] = ["option1", "option2", "option3"];
const PLAIN_OPTIONS: [&str; 4] = ["color", "colour", "size", "material"];
const OPTION_NAMES: [&str; 6] = [
    "optiondisplayname",
    "displayname",
    "name",
    "attribute",
    "code",
    "key",
];
const OPTION_VALUES: [&str; 4] = ["label", "value", "option", "valuename"];

/// `json` stands under `key`, within `holder`.
pub(super) fn read(json: &Json, key: &str, holder: Option<&Object>) -> Option<Vec<Draft>> {
    let key = key.to_ascii_lowercase();
    let is_named = LIST_NAMES.iter().any(|name| key.contains(name));
    let entries: Vec<&Json> = match json {
        // Take a list under another name for one of products, which have colours too. One under no
        // name is all that an attribute or a variable holds.
        Json::Array(entries) if is_named || key.is_empty() => entries.iter().collect(),
        Json::Object(entries) if is_named || key.is_empty() => entries.values().collect(),
        _ => return None,
    };
    if entries.is_empty() || entries.len() > MAX_VARIANTS {
        return None;
    }
    let names = holder.map(option_names).unwrap_or_default();
    let objects: Vec<&Object> = (entries.into_iter())
        .map(|entry| entry.get("node").unwrap_or(entry).as_object())
        .collect::<Option<_>>()?;
    let has_some = |object: &Object| entry::count(object).map(|count| count > 0.0);
    // Take a count of 0 for sold out only beside others: a shop that does not count has it for all.
    let is_counted = objects.iter().any(|object| has_some(object) == Some(true));
    let mut drafts = Vec::new();
    for object in objects {
        let mut variant = entry::variant(object);
        if is_counted {
            variant.in_stock = variant.in_stock.or(has_some(object));
        }
        variant.options = options(object, &names);
        let is_offered = variant.price.is_some() || variant.in_stock.is_some();
        let has_options = !variant.options.is_empty();
        let is_product = object
            .keys()
            .any(|key| entry::is_key(key, &["variants", "variations"]));
        if is_product || !(is_named || has_options) || !(is_offered || has_options) {
            return None;
        }
        drafts.push(Draft {
            variant,
            name: entry::text_under(object, &["publictitle", "title", "name"]).unwrap_or_default(),
            id: entry::text_under(object, &["variationid", "variantid", "id"]),
            ..Draft::default()
        });
    }
    (facts_known(&drafts) > 0).then_some(drafts)
}

/// From `["Color"]` or `[{"name": "Color"}]`.
fn option_names(product: &Object) -> Vec<String> {
    let listed = product.get("options").and_then(Json::as_array);
    let name =
        |option: &Json| entry::text(option.get("name").unwrap_or(option)).unwrap_or_default();
    listed.into_iter().flatten().map(name).collect()
}

fn options(object: &Object, names: &[String]) -> Vec<(String, String)> {
    let name_at = |position: usize| names.get(position).cloned().unwrap_or_default();
    let named = |(position, option): (usize, &Json)| match option {
        Json::Object(pair) => Some((
            entry::text_under(pair, &OPTION_NAMES)?,
            entry::text_under(pair, &OPTION_VALUES)?,
        )),
        value => Some((name_at(position), value.as_str().and(entry::text(value))?)),
    };
    for listed in entry::under(object, &OPTION_LISTS) {
        let options: Option<Vec<(String, String)>> = match listed {
            Json::Array(options) => options.iter().enumerate().map(named).collect(),
            Json::Object(options) => (options.iter())
                .map(|(name, value)| Some((name.clone(), entry::text(value)?)))
                .collect(),
            _ => None,
        };
        if let Some(options) = options.filter(|options| !options.is_empty()) {
            return options;
        }
    }
    let numbered = entry::under(object, &NUMBERED_OPTIONS)
        .enumerate()
        .filter_map(named);
    let plain = PLAIN_OPTIONS
        .iter()
        .filter_map(|name| Some(((*name).into(), entry::text_under(object, &[name])?)));
    numbered.chain(plain).collect()
}
