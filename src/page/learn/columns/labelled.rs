//! Values that stand beside a label which the units have in common.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::{Locator, Selector};
use crate::page::items::shown::label::{self, Label, Spot};
use crate::page::learn::column::{Column, Draft, Origin};
use crate::page::learn::share::{A_FEW, MOST, NEARLY_ALL, SOME, distinct, median, share, share_of};
use crate::page::learn::sheet::Unit;
use crate::page::learn::{place, words};
use crate::page::tree::{Tree, one_line};

const MAX_LABEL_WORDS: usize = 4;
const MAX_LABELS: usize = 120;
/// Of the usual value. What is longer is a part of the text.
const MAX_VALUE_CHARS: usize = 100;
const MAX_LIST_CHARS: usize = 160;
/// A text under a heading that ends with a full stop after so many words is prose.
const MIN_SENTENCE_WORDS: usize = 4;
/// A value with more lines is a section of the page.
const MAX_VALUE_LINES: usize = 4;
/// Further from the title, what is the same on all pages is the site's, and not the item's.
const MAX_CONSTANT_DISTANCE: usize = 60;
/// A label in a cell is wrapped in no more elements than this.
const MAX_DEPTH_IN_A_CELL: usize = 3;
/// Of the named elements around a label, so many are tried as its scope.
const MAX_SCOPES: usize = 6;

/// One label in all units.
struct Sightings {
    written: String,
    /// By unit, the label's node and its value.
    first: Vec<Option<(usize, Spot)>>,
    /// The units that have it more than once, with other values.
    repeated: usize,
    marking: Marking,
    is_in_cell: bool,
}

/// What shows that a text is a label, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Marking {
    /// It is the first of a pair.
    Position,
    /// It is bold, a heading, or has the class of a label.
    Style,
    /// It has a colon, or is a `<th>` or a `<dt>`.
    Syntax,
}

pub(super) fn find(units: &[Unit<'_>]) -> Vec<Draft> {
    let mut all: Vec<Sightings> = sightings(units).into_values().collect();
    all.retain(|seen| {
        let count = seen.first.iter().flatten().count();
        // A label with a known meaning needs less to speak for it.
        let needed = if words::meaning(&seen.written).is_some() {
            A_FEW
        } else {
            SOME
        };
        count > 1 && share(count, units.len()) >= needed && share(seen.repeated, count) < SOME
    });
    let mut drafts: Vec<(Draft, &Sightings)> =
        all.iter().map(|seen| (draft(seen, units), seen)).collect();
    drafts.retain(|(draft, seen)| is_field(draft, seen) && !is_itself_a_value(seen, units));
    // Drop a heading over other labels, such as `Details`.
    let labels: Vec<&Sightings> = drafts.iter().map(|(_, seen)| *seen).collect();
    drafts.retain(|(_, outer)| !labels.iter().any(|inner| stands_in_value(inner, outer)));
    drafts.sort_by_key(|(draft, _)| draft.column.distance);
    drafts.truncate(MAX_LABELS);
    let scoped = drafts.into_iter().filter_map(|(mut draft, seen)| {
        draft.column.locator.selector = scope(seen, units)?;
        Some(draft)
    });
    scoped.collect()
}

/// By the label's key.
fn sightings(units: &[Unit<'_>]) -> BTreeMap<String, Sightings> {
    let mut all: BTreeMap<String, Sightings> = BTreeMap::new();
    for (number, unit) in units.iter().enumerate() {
        let view = &unit.sheet.view;
        let mut repeated = BTreeSet::new();
        for &text in unit.sheet.texts_in(unit.root) {
            let is_title = unit
                .title
                .is_some_and(|title| unit.sheet.holds(title, text));
            if is_title || !unit.owns(text) {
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
    all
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

fn draft(seen: &Sightings, units: &[Unit<'_>]) -> Draft {
    let spots = seen
        .first
        .iter()
        .map(|first| first.iter().map(|(_, spot)| spot.clone()).collect());
    let locator = Locator {
        label: Some(seen.written.clone()),
        ..Locator::default()
    };
    let mut draft = Draft::new(
        Origin::Labelled(seen.written.clone()),
        locator,
        spots.collect(),
        units,
    );
    if let Some(ending) = shared_last_line(&draft.column) {
        let pattern = format!(r"(?s)^(.+?)(?:\n{})?$", regex::escape(ending));
        let locator = Locator {
            pattern: pattern.try_into().ok(),
            ..draft.column.locator.clone()
        };
        draft = Draft::new(draft.column.origin.clone(), locator, draft.spots, units);
    }
    // Where the value leads may say more than its label, as in `In <a href="/categories/…">`.
    if let Some((unit, (_, spot))) = first_sighting(seen, units) {
        let nodes = spot.nodes.clone().map(|node| &unit.sheet.view.tree[node]);
        draft.column.hints = nodes.flat_map(place::kinds_linked).collect();
    }
    draft
}

/// A line such as `Show on map`, with which the template ends the value.
fn shared_last_line(column: &Column) -> Option<&str> {
    let (_, ending) = column.entries().find_map(|text| text.rsplit_once('\n'))?;
    let has_it = |text: &str| {
        text.strip_suffix(ending)
            .is_some_and(|rest| rest.ends_with('\n'))
    };
    // Keep it in an address, whose last line is often the same country.
    let is_of_the_template = words::is_command(ending) || ending.ends_with(['.', '…']);
    (is_of_the_template && share_of(column.entries(), has_it) >= MOST).then_some(ending)
}

fn is_field(draft: &Draft, seen: &Sightings) -> bool {
    let column = &draft.column;
    if column.meaning() == Some("ingredients") {
        return true;
    }
    let length = |texts: &Vec<String>| texts.iter().map(|text| text.chars().count()).sum();
    let is_list = column.present().any(|texts| texts.len() > 1);
    let longest = if is_list {
        MAX_LIST_CHARS
    } else {
        MAX_VALUE_CHARS
    };
    let is_sentence =
        |text: &str| text.ends_with(['.', '!']) && text.split(' ').count() >= MIN_SENTENCE_WORDS;
    let is_sure = seen.marking == Marking::Syntax;
    let is_prose = share_of(column.entries(), is_sentence) >= SOME && !(is_sure && column.varies());
    let is_section = |text: &str| text.contains(":\n") || text.lines().count() > MAX_VALUE_LINES;
    let has_further_labels = share_of(column.entries(), is_section) >= SOME;
    let is_common =
        seen.marking == Marking::Style || column.presence() >= MOST || column.meaning().is_some();
    let is_the_items = column.distance <= MAX_CONSTANT_DISTANCE
        && column.entries().any(|text| text.chars().count() > 1);
    // Without a colon or a cell to speak for a label, its value must vary to show that it is one.
    let is_proven = if column.varies() {
        is_sure || is_common
    } else {
        (is_sure && is_the_items) || (seen.is_in_cell && column.meaning().is_some())
    };
    median(column.present().map(length)) <= longest && !is_prose && !has_further_labels && is_proven
}

/// Whether other units have another word in the label's place, as they have `Closed` for `Open`.
fn is_itself_a_value(seen: &Sightings, units: &[Unit<'_>]) -> bool {
    let Some((unit, (text, _))) = first_sighting(seen, units) else {
        return false;
    };
    let tree = unit.sheet.view.tree;
    let has_other_words = |name: String| {
        let place = place::Place::Named(name);
        let texts: Vec<String> = units
            .iter()
            .filter_map(|unit| Some(unit.sheet.text(place.only_match(unit)?)))
            .collect();
        share(texts.len(), units.len()) >= NEARLY_ALL
            && distinct(texts.iter().map(|text| label::key(text))) > 1
    };
    let holder = tree[*text].parent;
    seen.marking < Marking::Syntax
        && unit.sheet.texts_in(holder).len() == 1
        && place::names(&tree[holder])
            .into_iter()
            .skip(1)
            .any(has_other_words)
}

fn first_sighting<'s, 'u, 'a>(
    seen: &'s Sightings,
    units: &'u [Unit<'a>],
) -> Option<(&'u Unit<'a>, &'s (usize, Spot))> {
    units
        .iter()
        .zip(&seen.first)
        .find_map(|(unit, first)| Some((unit, first.as_ref()?)))
}

fn stands_in_value(inner: &Sightings, outer: &Sightings) -> bool {
    let pairs = inner.first.iter().zip(&outer.first);
    let mut pairs = pairs.filter_map(|(inner, outer)| inner.as_ref().zip(outer.as_ref()));
    pairs.any(|((label, _), (own, spot))| label != own && spot.nodes.contains(label))
}

/// The part of the page to look for the label in, so that a comment or a card with the same word
/// is not read for it. `None` if the reader cannot find the label at all.
fn scope(seen: &Sightings, units: &[Unit<'_>]) -> Option<Option<Selector>> {
    let (unit, (text, spot)) = first_sighting(seen, units)?;
    let tree = unit.sheet.view.tree;
    let holders = (tree.ancestors(*text).take_while(|&node| node > unit.root))
        .filter(|&node| tree[node].end >= spot.nodes.end);
    let names = holders.flat_map(|holder| {
        let mut names = place::anchor_names(unit, holder);
        names.retain(|name| !words::names_a_state(name));
        if matches!(tree[holder].tag(), "table" | "dl") {
            names.push(tree[holder].tag().into());
        }
        names
    });
    let agreement = |name: Option<&str>| {
        share_of(units.iter().zip(&seen.first), |(unit, first)| {
            let scopes = name.map_or(vec![unit.root], |name| {
                place::Place::Named(name.into()).matches(unit)
            });
            let found = scopes
                .iter()
                .find_map(|&scope| label::find(&unit.sheet.view, &seen.written, scope));
            found.map(|spot| spot.nodes) == first.as_ref().map(|(_, spot)| spot.nodes.clone())
        })
    };
    match names
        .take(MAX_SCOPES)
        .find(|name| agreement(Some(name)) == 1.0)
    {
        Some(name) => Some(name.try_into().ok()),
        None => (agreement(None) >= NEARLY_ALL).then_some(None),
    }
}
