//! The schema of a collection's items, as `Item::to_json` writes them.

use serde_json::{Map, Value, json};

use super::schema::{boolean, integer, list, map, number, object, text, untyped, url};
use crate::config::{Collection, Field, FieldType, Learned, products};

/// Where an item is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    InList,
    /// With its `detail` fields and its variants.
    OnPage,
}

pub(super) fn schema(collection: &Collection, learned: &Learned, shown: Shown) -> Value {
    let mut keys = Keys::default();
    keys.add("path", text());
    keys.add("url", url());
    keys.add("title", text());
    for field in &collection.fields {
        if field.detail && shown == Shown::InList {
            continue;
        }
        if is_learned(field, collection, learned) {
            keys.add(&field.name, learned_value(field));
        } else {
            keys.add(&field.name, value(field));
        }
        if field.kind == FieldType::Money && !field.periodic {
            keys.add(&collection.currency_key(field), text());
        }
        // To save tokens, name the count only where it is usual, or where it may stand in the
        // place of a field.
        let more = format!("{}_more", field.name);
        let is_list = field.many || field.kind == FieldType::Place;
        if is_list || collection.field(&more).is_some() {
            keys.add(&more, integer());
        }
    }
    add_product_keys(&mut keys, collection, shown);
    if shown == Shown::OnPage {
        keys.add("expired", boolean());
    }
    object(&["path", "title"], keys.0.into())
}

#[derive(Default)]
struct Keys(Map<String, Value>);

impl Keys {
    /// Allows both meanings of a key that is added twice: an owner may name a field `url`.
    fn add(&mut self, name: &str, schema: Value) {
        match self.0.get_mut(name) {
            None => {
                self.0.insert(name.into(), schema);
            }
            Some(earlier) => *earlier = json!({"anyOf": [earlier.take(), schema]}),
        }
    }
}

fn add_product_keys(keys: &mut Keys, collection: &Collection, shown: Shown) {
    let mut add = |name: &str, schema: Value, may_be_cut: bool| {
        if !products::has_extra(collection, name) {
            return;
        }
        keys.add(name, schema);
        if may_be_cut {
            keys.add(&format!("{name}_more"), integer());
        }
    };
    add(products::PRICE_MAX, number(), false);
    add(products::LIST_PRICE, number(), false);
    add(products::OPTIONS, map(list(text())), true);
    match shown {
        Shown::InList => add(products::VARIANT, map(text()), false),
        Shown::OnPage => add(products::VARIANTS, list(variant()), true),
    }
}

fn variant() -> Value {
    let properties = json!({
        "options": map(text()),
        "price": number(),
        "list_price": number(),
        "in_stock": boolean(),
        "sku": text(),
    });
    object(&[], properties)
}

fn is_learned(field: &Field, collection: &Collection, learned: &Learned) -> bool {
    let tables = learned.tables.iter();
    tables
        .filter(|table| table.name == collection.name)
        .flat_map(|table| &table.fields)
        .any(|known| known.name == field.name && known.definition.is_some())
}

/// Tells a learned field's type without promising it. The next crawl may find a list or a text
/// where there was a number, and a client would refuse that by the schema that it got before.
fn learned_value(field: &Field) -> Value {
    let schema = value(field);
    let kind = schema["type"].as_str().unwrap_or_default();
    untyped(&format!("At present of type {kind}."))
}

fn value(field: &Field) -> Value {
    match field.kind {
        FieldType::Money if field.periodic => {
            let pay =
                json!({"min": number(), "max": number(), "currency": text(), "period": text()});
            object(&[], pay)
        }
        FieldType::Money | FieldType::Number | FieldType::Duration => number(),
        FieldType::Boolean => boolean(),
        FieldType::Place => list(text()),
        // An item has one date, whatever `many` says.
        FieldType::Date => text(),
        FieldType::Text | FieldType::Keyword | FieldType::Url => {
            if field.many {
                list(text())
            } else {
                text()
            }
        }
    }
}
