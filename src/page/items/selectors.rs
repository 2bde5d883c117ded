//! Fields that the owner points at with CSS selectors.

use std::collections::BTreeMap;

use dom_query::{Document, NodeRef};
use url::Position;

use super::candidate::Candidate;
use super::graph::{Graph, MarkupKind, Placement, Stored};
use super::markup::{element_address, element_value, is_crossed_out};
use super::read::text::{MAX_TEXT, clean};
use super::read::{FieldReader, last_key};
use super::{Item, Value};
use crate::config::{Collection, Field, FieldType};

const MAX_MATCHES: usize = 500;

/// Applies the owner's selectors to the main item. On a page named by `when` they can make one.
pub(super) fn apply(
    document: &Document,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
    candidates: &mut Vec<Candidate>,
) {
    let is_named_by_when = collection
        .when
        .matches(&reader.page.url[Position::BeforePath..]);
    if !is_named_by_when && !collection.when.is_empty() {
        return;
    }
    if let Some(main) = candidates.iter_mut().find(|candidate| candidate.item.main) {
        set_fields(document, collection, reader, &mut main.item);
    } else if is_named_by_when {
        let mut item = Item {
            collection: collection.name.clone(),
            title: String::new(),
            main: true,
            url: None,
            description: String::new(),
            expires: None,
            values: BTreeMap::new(),
        };
        if set_fields(document, collection, reader, &mut item) {
            candidates.push(Candidate {
                item,
                markup: MarkupKind::PageLevel,
                placement: Placement::Standalone,
                is_declared_main: true,
            });
        }
    }
}

/// Sets the fields of `item` whose selectors match, and says whether any did.
fn set_fields(
    document: &Document,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
    item: &mut Item,
) -> bool {
    let mut has_matched = false;
    if let Some(field) = &collection.title
        && let Some(title) = selected_texts(document, field).first()
    {
        item.title = clean(title, MAX_TEXT);
        has_matched = true;
    }
    for field in &collection.fields {
        let texts = selected_texts(document, field);
        if !texts.is_empty() {
            set_field(field, texts, reader, item);
            has_matched = true;
        }
    }
    has_matched
}

/// Replaces the markup's value with what `texts` say, read as if they were markup.
fn set_field(field: &Field, texts: Vec<String>, reader: &mut FieldReader<'_>, item: &mut Item) {
    // Use the property's usual name, since a rating or a kind of employment is known by it.
    let key = match field.from.first() {
        Some(path) if !path.contains('+') => last_key(path),
        _ => "value".into(),
    };
    let mut graph = Graph::default();
    let node = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
    for text in texts {
        graph.push(node, &key, Stored::Text(text));
    }
    // Keep the markup's currency though its price may be stale: it tells which dollar is meant.
    if let Some(Value::Money(money)) = item.values.remove(&field.name)
        && let Some(currency) = money.currency
    {
        graph.push(node, "currency", Stored::Text(currency));
    }
    if let Some(value) = reader.value(graph.thing(node), &key, field) {
        item.values.insert(field.name.clone(), value);
    }
}

fn selected_texts(document: &Document, field: &Field) -> Vec<String> {
    let Some(selector) = &field.selector else {
        return Vec::new();
    };
    let Some(selection) = document.try_select(selector.as_str()) else {
        return Vec::new();
    };
    let is_list = field.many || field.kind == FieldType::Place;
    let wanted = if is_list { MAX_MATCHES } else { 1 };
    selection
        .nodes()
        .iter()
        .take(MAX_MATCHES)
        .map(|element| text_of(element, field.kind))
        .filter(|text| !text.is_empty())
        .take(wanted)
        .collect()
}

fn text_of(element: &NodeRef<'_>, kind: FieldType) -> String {
    match kind {
        FieldType::Money => sale_price(element).unwrap_or_else(|| element_value(element)),
        FieldType::Url => element_address(element),
        FieldType::Text
        | FieldType::Keyword
        | FieldType::Number
        | FieldType::Date
        | FieldType::Duration
        | FieldType::Place
        | FieldType::Boolean => element_value(element),
    }
}

/// The text beside a crossed-out price, if there is one.
fn sale_price(element: &NodeRef<'_>) -> Option<String> {
    if !element.descendants_it().any(|inner| is_crossed_out(&inner)) {
        return None;
    }
    if let Some(inserted) = element.descendants_it().find(|inner| inner.has_name("ins")) {
        return Some(inserted.text().to_string());
    }
    let standing = element
        .children_it(false)
        .filter(|child| !is_crossed_out(child));
    Some(standing.map(|child| child.text().to_string()).collect())
}
