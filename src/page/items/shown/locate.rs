//! The texts that a [`Locator`] points at.

use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;

use super::label::{self, Spot};
use super::{stock, typed};
use crate::config::{Field, FieldType, Locator};
use crate::page::items::markup::{element_address, element_value, is_crossed_out, is_former_price};
use crate::page::items::{has_digits, names_money};
use crate::page::tree::ROOT;
use crate::page::view::View;

const MAX_MATCHES: usize = 500;
/// They name the date of an item's last change.
pub(in crate::page) const WORDS_FOR_A_CHANGE: &str =
    "updated, last updated, modified, last modified, edited, revised, lastmod, aktualisiert";

/// Whose eyes a page is read with.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::page) enum Sight {
    /// Only what is shown. Where that gives two values for one, neither is taken.
    Visitor,
    /// Hidden elements and `<meta>` too. The first match counts.
    Machine,
}

pub(in crate::page) fn texts(
    view: &View<'_>,
    locator: &Locator,
    scope: usize,
    field: &Field,
    sight: Sight,
) -> Vec<String> {
    let mut elements = match &locator.selector {
        Some(selector) => view.select(selector, scope),
        None => vec![scope],
    };
    if sight == Sight::Visitor {
        elements.retain(|&element| view.is_seen(element));
    }
    elements.truncate(MAX_MATCHES);
    let mut texts = Vec::new();
    if let Some(wanted) = &locator.label {
        let spot = (elements.iter()).find_map(|&element| label::find(view, wanted, element));
        if let Some(spot) = spot {
            texts = at_spot(view, &spot, locator, field);
        }
    } else if locator.exists && locator.pattern.is_none() && locator.attribute.is_none() {
        return vec![(!elements.is_empty()).to_string()];
    } else {
        for element in elements {
            if sight == Sight::Visitor {
                texts.extend(at_spot(
                    view,
                    &Spot::of(view.tree.span(element)),
                    locator,
                    field,
                ));
            } else {
                texts.push(for_machines(view, element, locator, field));
            }
        }
    }
    finish(texts, locator, field, sight)
}

/// Applies the keys that work on text.
pub(in crate::page) fn finish(
    mut texts: Vec<String>,
    locator: &Locator,
    field: &Field,
    sight: Sight,
) -> Vec<String> {
    texts.retain(|text| !text.is_empty());
    if let Some(between) = &locator.join {
        texts = vec![texts.join(between)];
    }
    if let Some(pattern) = &locator.pattern {
        let found = texts.iter().filter_map(|text| pattern.find(text));
        texts = found.map(String::from).collect();
    }
    texts.retain(|text| !text.is_empty());
    if locator.exists {
        return vec![(!texts.is_empty()).to_string()];
    }
    if let Some(is_day_first) = locator.day_first {
        for text in &mut texts {
            *text = in_iso_order(text, is_day_first);
        }
    }
    let takes_all = field.many
        || field.kind == FieldType::Place
        || (field.kind == FieldType::Keyword
            && (sight == Sight::Visitor || locator.label.is_some()));
    if !takes_all {
        let is_doubtful = sight == Sight::Visitor && texts.iter().any(|text| *text != texts[0]);
        texts.truncate(usize::from(!is_doubtful));
    }
    texts
}

fn for_machines(view: &View<'_>, node: usize, locator: &Locator, field: &Field) -> String {
    if let Some(name) = &locator.attribute {
        return view.tree[node]
            .attr(&name.to_ascii_lowercase())
            .unwrap_or_default()
            .into();
    }
    if locator.without.is_some() {
        return text_of(view, &Spot::of(view.tree.span(node)), locator);
    }
    let element = view.element(node);
    if field.kind == FieldType::Url {
        element_address(&element)
    } else if field.kind == FieldType::Money {
        sale_price(&element).unwrap_or_else(|| element_value(&element))
    } else {
        element_value(&element)
    }
}

/// The value at a spot, or each of its entries if the field takes several.
pub(in crate::page) fn at_spot(
    view: &View<'_>,
    spot: &Spot,
    locator: &Locator,
    field: &Field,
) -> Vec<String> {
    if let Some(name) = &locator.attribute {
        let name = name.to_ascii_lowercase();
        let mut values = spot
            .nodes
            .clone()
            .filter_map(|node| view.tree[node].attr(&name));
        return values.next().map(String::from).into_iter().collect();
    }
    let is_bare = locator.label.is_none() && locator.pattern.is_none();
    if is_bare && stock::is_asked_for(field) {
        return Vec::from_iter(stock::in_block(view, spot.nodes.start));
    }
    let entries = match field.kind {
        _ if locator.pattern.is_some() => Vec::new(),
        // Do not part a place at its links: those of a town and its country make one place.
        FieldType::Place => spot.entries(view, &["li", "dd"]),
        FieldType::Keyword => spot.entries(view, &["li", "dd", "a"]),
        FieldType::Text if field.many => spot.entries(view, &["li", "dd", "a"]),
        _ => Vec::new(),
    };
    if entries.is_empty() {
        return vec![shown(view, spot, locator, field)];
    }
    entries
}

/// The text that a visitor sees, or what stands behind it for a date or an address.
fn shown(view: &View<'_>, spot: &Spot, locator: &Locator, field: &Field) -> String {
    let tree = view.tree;
    let only = |name: &str| {
        let mut values = view
            .walk(spot.nodes.clone())
            .filter_map(|node| tree[node].attr(name));
        let first = values.next()?;
        values.next().is_none().then(|| first.to_owned())
    };
    let behind = match field.kind {
        FieldType::Date if is_of_a_change(view, spot, field) => return String::new(),
        // A time such as `3 days ago` has its date in a tooltip.
        FieldType::Date if locator.pattern.is_none() => only("datetime").or_else(|| {
            let is_relative = typed::is_relative_time(&spot.text(view, |_| false));
            if is_relative { only("title") } else { None }
        }),
        FieldType::Url => only("href"),
        FieldType::Money => return price(view, spot),
        _ => None,
    };
    behind.unwrap_or_else(|| text_of(view, spot, locator))
}

/// Less what the locator is to be `without`.
fn text_of(view: &View<'_>, spot: &Spot, locator: &Locator) -> String {
    let mut left_out = Vec::new();
    if let Some(selector) = &locator.without {
        left_out = view.select(selector, ROOT);
        left_out.retain(|&node| node > spot.nodes.start);
    }
    spot.text(view, |node| left_out.binary_search(&node).is_ok())
}

/// Themes put `Updated` and its date in the place of `Published` once a post has been edited.
fn is_of_a_change(view: &View<'_>, spot: &Spot, field: &Field) -> bool {
    if !matches!(field.name.as_str(), "published" | "posted") {
        return false;
    }
    let tree = view.tree;
    let start = spot.nodes.start;
    let before = view.texts(tree[start].parent..start).last();
    let lead = before.map_or("", |text| tree[text].text()).to_lowercase();
    let lead = lead
        .trim_end_matches([' ', '\n', ':'])
        .trim_end_matches(" on");
    let mut words = WORDS_FOR_A_CHANGE.split(", ");
    words.any(|word| lead.ends_with(word))
}

/// Leaves out the price before a reduction.
fn price(view: &View<'_>, spot: &Spot) -> String {
    let tree = view.tree;
    if let Some(inserted) = spot.nodes.clone().find(|&node| tree[node].tag() == "ins") {
        return tree.text(inserted, |_| false);
    }
    let parent = tree[spot.nodes.start].parent;
    if tree[parent].is_struck() {
        return String::new();
    }
    let is_former = |node: usize| !tree[node].is_text() && is_former_price(&view.element(node));
    let standing = spot.text(view, is_former);
    if has_digits(&standing) {
        return standing;
    }
    // Take what is only named as a former price if it stands alone: `original` may be the only one.
    if names_money(&view.lines_without(tree.span(parent), is_former)) {
        return String::new();
    }
    spot.text(view, |node| tree[node].is_struck())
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

/// Puts the year of `03/04/2026` first, after which it has only one reading.
fn in_iso_order(text: &str, is_day_first: bool) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})\b").expect("it is valid")
    });
    let order = if is_day_first { "$3-$2-$1" } else { "$3-$1-$2" };
    DATE.replace(text, order).into_owned()
}
