//! The words around an element that say what it shows.

use super::MAX_ENTRIES;
use crate::page::learn::sheet::Unit;
use crate::page::learn::{place, words};

/// How many ancestors of a value lend it their names.
const MAX_WRAPPERS: usize = 3;
/// A longer text before a value is a sentence, and does not name it.
const MAX_LEAD_BYTES: usize = 30;

/// Only those that all units give: the others come and go with the value. `matches` are by unit.
pub(super) fn shared(units: &[Unit<'_>], matches: &[Vec<usize>]) -> Vec<String> {
    let pairs = units.iter().zip(matches);
    let by_unit = pairs.filter_map(|(unit, nodes)| Some(of(unit, *nodes.first()?)));
    let shared = by_unit.reduce(|mut shared, hints| {
        shared.retain(|hint| hints.contains(hint));
        shared
    });
    shared.unwrap_or_default()
}

/// The word before the node, and then the words of its names and of its nearest wrappers' names.
pub(super) fn of(unit: &Unit<'_>, node: usize) -> Vec<String> {
    let tree = unit.sheet.view.tree;
    let mut hints = Vec::from_iter(lead(unit, node));
    let ancestors = tree.ancestors(node).take(MAX_WRAPPERS);
    let wrappers = ancestors.take_while(|&outer| wraps(unit, outer, node));
    for element in std::iter::once(node).chain(wrappers) {
        for name in place::names(&tree[element]) {
            hints.extend(words::of_name(&name).into_iter().rev());
        }
        for relation in ["tag", "author"] {
            if tree[element].attr_has("rel", relation) {
                hints.push(relation.into());
            }
        }
    }
    hints
}

/// The last two words before the node, or the last one, if they mean anything: `posted by`.
fn lead(unit: &Unit<'_>, node: usize) -> Option<String> {
    let sheet = unit.sheet;
    let tree = sheet.view.tree;
    let earlier = sheet.texts.partition_point(|&text| text < node);
    let before = *sheet.texts[..earlier].last()?;
    let text = tree[before].text().trim();
    if !sheet.holds(tree[node].parent, before) || text.len() >= MAX_LEAD_BYTES {
        return None;
    }
    let words = words::of_text(text);
    let endings = [2, 1].map(|count| words[words.len().saturating_sub(count)..].join(" "));
    let mut endings = endings.into_iter();
    endings.find(|ending| words::meaning(ending).is_some())
}

/// Whether `outer` holds only the node, or only a list that the node is an entry of.
fn wraps(unit: &Unit<'_>, outer: usize, node: usize) -> bool {
    let sheet = unit.sheet;
    let view = &sheet.view;
    let element = &view.tree[node];
    let texts = sheet.texts_in(outer);
    if outer <= unit.root || texts.len() > MAX_ENTRIES {
        return false;
    }
    let is_of_the_list = |&text: &usize| {
        let is_in_entry = view.tree[view.tree[text].parent].tag() == element.tag();
        let is_separator = view.lengths[text] <= 1;
        sheet.holds(node, text) || is_in_entry || is_separator
    };
    let is_entry = matches!(element.tag(), "a" | "li" | "span");
    view.lengths[outer] == view.lengths[node] || (is_entry && texts.iter().all(is_of_the_list))
}
