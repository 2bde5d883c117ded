//! The places that give each unit one short value, or one list of them.

use std::collections::HashSet;

use super::{MAX_DISTANCE, MAX_ENTRIES, hints};
use crate::page::content::Zone;
use crate::page::items::names_money;
use crate::page::learn::place::{self, Place};
use crate::page::learn::share::{A_FEW, NEARLY_ALL, distinct, share_of};
use crate::page::learn::sheet::Unit;
use crate::page::learn::words;

/// Of a value that proposes a place.
const MAX_USUAL_LENGTH: u32 = 120;
/// Of any value at that place.
const MAX_LENGTH: u32 = 240;
/// An element in a longer paragraph is a part of a sentence.
const MAX_LINE_LENGTH: u32 = 200;
const MAX_CANDIDATES: usize = 150;
/// A comma, or an `and`.
const MAX_LENGTH_BETWEEN_ENTRIES: usize = 4;

/// Each with its matches, by unit. Of places with the same matches, only the sturdiest.
pub(super) fn find(units: &[Unit<'_>]) -> Vec<(Place, Vec<Vec<usize>>)> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for place in place::proposed(place::exemplars(units), candidates) {
        let matches: Vec<Vec<usize>> = units.iter().map(|unit| place.matches(unit)).collect();
        if !seen.contains(&matches) && is_sound(&place, &matches, units) {
            seen.insert(matches.clone());
            found.push((place, matches));
        }
    }
    found
}

/// The elements of one unit that may show a value.
fn candidates(unit: &Unit<'_>) -> Vec<usize> {
    let mut nodes: Vec<usize> = (unit.elements_up_to(MAX_USUAL_LENGTH))
        .filter(|&node| unit.distance(node) <= MAX_DISTANCE || is_named_for_value(unit, node))
        .filter(|&node| may_show_value(unit, node))
        .collect();
    nodes.sort_by_cached_key(|&node| (!is_named_for_value(unit, node), unit.distance(node)));
    nodes.truncate(MAX_CANDIDATES);
    nodes
}

fn is_named_for_value(unit: &Unit<'_>, node: usize) -> bool {
    if unit.sheet.view.tree[node].attr("datetime").is_some() {
        return true;
    }
    let has_meaning = |hint: &String| words::meaning(hint).is_some();
    unit.zone(node) <= Zone::Margin && hints::of(unit, node).iter().any(has_meaning)
}

fn may_show_value(unit: &Unit<'_>, node: usize) -> bool {
    let sheet = unit.sheet;
    let tree = sheet.view.tree;
    // Take a date or a tag from a footer or a `<nav>` too: themes put a post's there.
    let speaks_for_itself = || {
        let is_of_tags = |hint: &String| words::meaning(hint) == Some("tags");
        tree[node].attr("datetime").is_some()
            || !place::kinds_linked(&tree[node]).is_empty()
            || hints::of(unit, node).iter().any(is_of_tags)
    };
    let is_in_reach = unit.owns(node) || (unit.zone(node) == Zone::Margin && speaks_for_itself());
    if !is_in_reach {
        return false;
    }
    let around = || std::iter::once(node).chain(tree.ancestors(node));
    let line = around().find(|&outer| tree[outer].is_block).unwrap_or(node);
    let is_in_sentence = tree[line].tag() == "p" && sheet.view.lengths[line] > MAX_LINE_LENGTH;
    let mut texts = sheet.texts_in(node).iter();
    let has_foreign_text = texts.any(|&text| unit.zone(text) == Zone::Foreign);
    let is_code = around().any(|outer| matches!(tree[outer].tag(), "pre" | "code"));
    !is_in_sentence && !unit.holds_title(node) && !has_foreign_text && !is_code
}

/// Whether the place gives each unit one value, or one list of them, and nothing else.
fn is_sound(place: &Place, matches: &[Vec<usize>], units: &[Unit<'_>]) -> bool {
    let presence = share_of(matches, |nodes| !nodes.is_empty());
    // Trust a position only if it is always filled: where a value is missing, the next moves up.
    let needed = if place.is_by_position() {
        NEARLY_ALL
    } else {
        A_FEW
    };
    let is_sound_in = |(unit, nodes): (&Unit<'_>, &Vec<usize>)| {
        let is_value = |&node: &usize| {
            unit.sheet.view.lengths[node] <= MAX_LENGTH
                && may_show_value(unit, node)
                && is_on_one_line(unit, node)
        };
        nodes.len() <= MAX_ENTRIES && is_one_list(unit, nodes) && nodes.iter().all(is_value)
    };
    presence >= needed && units.iter().zip(matches).all(is_sound_in)
}

/// A price may have blocks for its parts. Any other value with several is several values.
fn is_on_one_line(unit: &Unit<'_>, node: usize) -> bool {
    let view = &unit.sheet.view;
    let is_part = |inner: usize| {
        view.tree[inner].is_block && (1..view.lengths[node]).contains(&view.lengths[inner])
    };
    !view.tree.span(node).any(is_part) || unit.sheet.text(node).lines().all(names_money)
}

/// Whether the nodes follow one another with next to no text between, or all say the same.
fn is_one_list(unit: &Unit<'_>, nodes: &[usize]) -> bool {
    let view = &unit.sheet.view;
    let are_neighbours = |pair: &[usize]| {
        let one = &view.tree[pair[0]];
        let next = &view.tree[pair[1]];
        let are_alike = one.tag() == next.tag() && one.classes().next() == next.classes().next();
        let between = view.texts(one.end..pair[1]);
        let between = between.take(MAX_LENGTH_BETWEEN_ENTRIES + 1);
        let length: usize = between.map(|text| view.lengths[text] as usize).sum();
        are_alike && one.end <= pair[1] && length <= MAX_LENGTH_BETWEEN_ENTRIES
    };
    nodes.windows(2).all(are_neighbours)
        || distinct(nodes.iter().map(|&node| unit.sheet.text(node))) == 1
}
