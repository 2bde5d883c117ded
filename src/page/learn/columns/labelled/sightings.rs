//! The texts that may be labels, each with its value in every unit that has it.

use std::collections::{BTreeMap, BTreeSet};

use crate::page::items::shown::label::{self, Label, Spot};
use crate::page::learn::sheet::Unit;
use crate::page::learn::words;
use crate::page::tree::{Tree, one_line};

const MAX_LABEL_WORDS: usize = 4;
/// A label in a cell is wrapped in no more elements than this.
const MAX_DEPTH_IN_A_CELL: usize = 3;

/// One label in all units.
pub(super) struct Sightings {
    pub(super) written: String,
    /// By unit, the label's node and its value.
    pub(super) first: Vec<Option<(usize, Spot)>>,
    /// The units that have it more than once, with other values.
    pub(super) repeated: usize,
    pub(super) marking: Marking,
    pub(super) is_in_cell: bool,
}

/// What shows that a text is a label, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Marking {
    /// It is the first of a pair.
    Position,
    /// It is bold, a heading, or has the class of a label.
    Style,
    /// It has a colon, or is a `<th>` or a `<dt>`.
    Syntax,
}

pub(super) fn find(units: &[Unit<'_>]) -> Vec<Sightings> {
    let mut all: BTreeMap<String, Sightings> = BTreeMap::new();
    for (number, unit) in units.iter().enumerate() {
        let view = &unit.sheet.view;
        let mut repeated = BTreeSet::new();
        for &text in unit.sheet.texts_in(unit.root) {
            if unit.is_in_title(text) || !unit.owns(text) {
                continue;
            }
            for label in label::labels_in(view.tree[text].text()) {
                let Some((spot, marking)) = pair(unit, text, &label) else {
                    continue;
                };
                let key = label::key(label.text);
                let seen = all.entry(key.clone()).or_insert_with(|| Sightings {
                    written: one_line(label.text),
                    first: vec![None; units.len()],
                    repeated: 0,
                    marking,
                    is_in_cell: is_in_cell(view.tree, text),
                });
                if let Some((_, first)) = &seen.first[number] {
                    let differs = first.text(view, |_| false) != spot.text(view, |_| false);
                    seen.repeated += usize::from(differs && repeated.insert(key));
                } else {
                    seen.first[number] = Some((text, spot));
                }
            }
        }
    }
    let mut all: Vec<Sightings> = all.into_values().collect();
    all.retain(|seen| seen.is_in_cell || !words::is_callout(&seen.written));
    for seen in &mut all {
        forget_strays(seen, units);
    }
    all
}

/// Keeps only the sightings in the commonest kind of element. Where the template leaves a field
/// out, its label may still be found in what a user wrote.
fn forget_strays(seen: &mut Sightings, units: &[Unit<'_>]) {
    let tags: Vec<Option<&str>> = (units.iter().zip(&seen.first))
        .map(|(unit, first)| {
            let tree = unit.sheet.view.tree;
            let (text, _) = first.as_ref()?;
            let block = tree.ancestors(*text).find(|&node| tree[node].is_block)?;
            Some(tree[block].tag())
        })
        .collect();
    let count = |tag: &&str| tags.iter().flatten().filter(|other| *other == tag).count();
    let commonest = tags.iter().flatten().copied().max_by_key(count);
    for (first, tag) in seen.first.iter_mut().zip(&tags) {
        if *tag != commonest {
            *first = None;
        }
    }
}

fn is_in_cell(tree: &Tree<'_>, text: usize) -> bool {
    let mut wrappers = tree.ancestors(text).take(MAX_DEPTH_IN_A_CELL);
    wrappers.any(|node| matches!(tree[node].tag(), "td" | "th" | "dt"))
}

/// The label's value.
fn pair(unit: &Unit<'_>, text: usize, label: &Label<'_>) -> Option<(Spot, Marking)> {
    let sheet = unit.sheet;
    let view = &sheet.view;
    let tree = view.tree;
    let is_worded = label.text.starts_with(char::is_alphabetic)
        && label.text.split_whitespace().count() <= MAX_LABEL_WORDS
        && !matches!(label.text, "http" | "https");
    if !is_worded {
        return None;
    }
    let mut wrappers = tree
        .ancestors(text)
        .take_while(|&node| view.lengths[node] == view.lengths[text]);
    let marking = if label.has_colon || wrappers.any(|node| matches!(tree[node].tag(), "th" | "dt"))
    {
        Marking::Syntax
    } else if label::is_set_off(view, text) {
        Marking::Style
    } else if leads_a_pair(unit, text) {
        Marking::Position
    } else {
        return None;
    };
    // Take no control for a label: `Share` is often an `<a>` that only a script follows.
    let is_control = tree[tree[text].parent].tag() == "a" || words::is_command(label.text);
    if marking == Marking::Position && is_control {
        return None;
    }
    let spot = label::beside(view, text, label, unit.root)?;
    let is_code = |node: usize| matches!(tree[node].tag(), "pre" | "code");
    let has_block_of_code = spot.nodes.clone().any(|node| tree[node].tag() == "pre");
    let is_own = view.texts(spot.nodes.clone()).all(|node| unit.owns(node));
    (is_own && !has_block_of_code && !tree.ancestors(text).any(is_code)).then_some((spot, marking))
}

/// Whether the text is all of a cell, or of the first of two elements that show text.
fn leads_a_pair(unit: &Unit<'_>, text: usize) -> bool {
    let view = &unit.sheet.view;
    let tree = view.tree;
    let wrappers = tree.ancestors(text);
    let Some(holder) = wrappers
        .take_while(|&node| view.lengths[node] == view.lengths[text])
        .last()
    else {
        return false;
    };
    let siblings = tree
        .children(tree[holder].parent)
        .filter(|&node| view.lengths[node] > 0);
    let siblings: Vec<usize> = siblings.take(3).collect();
    unit.sheet.link_around(text).is_none() && siblings.len() == 2 && siblings[0] == holder
}

pub(super) fn first_sighting<'s, 'u, 'a>(
    seen: &'s Sightings,
    units: &'u [Unit<'a>],
) -> Option<(&'u Unit<'a>, &'s (usize, Spot))> {
    units
        .iter()
        .zip(&seen.first)
        .find_map(|(unit, first)| Some((unit, first.as_ref()?)))
}
