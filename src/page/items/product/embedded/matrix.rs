//! A table of options that lists the ids of variants under each value, with prices by id beside it:
//!
//! ```json
//! {"attributes": {"93": {"label": "Color", "options": [{"label": "Green", "products": ["7"]}]}},
//!  "optionPrices": {"7": {"finalPrice": {"amount": 20}}}}
//! ```

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::entry;
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::product::Draft;

pub(super) fn read(json: &Json) -> Option<Vec<Draft>> {
    let attributes = json.get("attributes")?.as_object()?;
    let prices = entry::under(json.as_object()?, &["optionprices", "prices"]).next();
    let in_stock = json
        .get("salable")
        .map(ids_within)
        .filter(|ids| !ids.is_empty());
    let mut drafts: Vec<Draft> = Vec::new();
    let mut positions = HashMap::new();
    for attribute in attributes.values() {
        let name = entry::text_under(attribute.as_object()?, &["label", "code"])?;
        for option in attribute.get("options")?.as_array()? {
            let value = entry::text(option.get("label")?)?;
            for id in option
                .get("products")?
                .as_array()?
                .iter()
                .filter_map(entry::text)
            {
                let position = *positions.entry(id.clone()).or_insert(drafts.len());
                if position == MAX_VARIANTS {
                    return None;
                }
                if position == drafts.len() {
                    let priced = prices.and_then(|prices| prices.get(&id)?.as_object());
                    let mut variant = priced.map(entry::variant).unwrap_or_default();
                    variant.in_stock = in_stock.as_ref().map(|ids| ids.contains(&id));
                    variant.sku = json.get("sku").and_then(|skus| entry::text(skus.get(&id)?));
                    drafts.push(Draft {
                        variant,
                        id: Some(id),
                        ..Draft::default()
                    });
                }
                drafts[position]
                    .variant
                    .options
                    .push((name.clone(), value.clone()));
            }
        }
    }
    (!drafts.is_empty()).then_some(drafts)
}

/// The JSON parser's depth limit bounds this recursion.
fn ids_within(json: &Json) -> HashSet<String> {
    match json {
        Json::Array(values) => values.iter().flat_map(ids_within).collect(),
        Json::Object(values) => values.values().flat_map(ids_within).collect(),
        id => entry::text(id).into_iter().collect(),
    }
}
