//! Fields that the owner points at with CSS selectors.

use dom_query::{Document, NodeRef};

use super::graph::{Graph, MarkupKind, Placement, Stored};
use super::markup::element_value;
use super::read::text::{MAX_TEXT, clean};
use super::read::{FieldReader, last_key};
use super::{Item, Value};
use crate::config::{Collection, Field, FieldType};

const MAX_MATCHES: usize = 500;

/// Sets the fields of `item` whose selectors match, and says whether any did.
pub(super) fn apply(
    document: &Document,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
    item: &mut Item,
) -> bool {
    let title = collection
        .title
        .as_ref()
        .and_then(|field| matches(document, field).into_iter().next());
    let mut matched = title.is_some();
    if let Some(title) = title {
        item.title = clean(&title, MAX_TEXT);
    }
    for field in &collection.fields {
        let texts = matches(document, field);
        if texts.is_empty() {
            continue;
        }
        matched = true;
        // Under the property's usual name, a rating or a kind of employment is read as in markup.
        let key = field
            .from
            .first()
            .filter(|path| !path.contains('+'))
            .map_or("value".into(), |path| last_key(path));
        let mut graph = Graph::default();
        let node = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
        texts
            .into_iter()
            .for_each(|text| graph.push(node, &key, Stored::Text(text)));
        // The markup's price may be stale, but its currency tells which dollar the page means.
        if let Some(Value::Money(money)) = item.values.remove(&field.name)
            && let Some(currency) = money.currency
        {
            graph.push(node, "currency", Stored::Text(currency));
        }
        item.values.extend(
            reader
                .value(graph.thing(node), &key, field)
                .map(|value| (field.name.clone(), value)),
        );
    }
    matched
}

fn matches(document: &Document, field: &Field) -> Vec<String> {
    let Some(selection) = field
        .selector
        .as_ref()
        .and_then(|selector| document.try_select(selector.as_str()))
    else {
        return Vec::new();
    };
    let texts = selection.nodes().iter().take(MAX_MATCHES).map(|node| {
        let sale_price = (field.kind == FieldType::Money)
            .then(|| without_crossed_out(node))
            .flatten();
        sale_price.unwrap_or_else(|| element_value(node, field.kind == FieldType::Url))
    });
    let wanted = if field.many || field.kind == FieldType::Place {
        MAX_MATCHES
    } else {
        1
    };
    texts.filter(|text| !text.is_empty()).take(wanted).collect()
}

/// The text beside a crossed-out price, if there is one.
fn without_crossed_out(node: &NodeRef<'_>) -> Option<String> {
    let is_crossed_out = |element: &NodeRef<'_>| element.is("del, s, strike");
    node.descendants_it().find(is_crossed_out)?;
    let standing = node.descendants_it().find(|element| element.is("ins"));
    let beside = || {
        node.children_it(false)
            .filter(|child| !is_crossed_out(child))
            .map(|child| child.text().to_string())
            .collect()
    };
    Some(standing.map_or_else(beside, |price| price.text().to_string()))
}
