//! Values that stand beside a label which the units have in common.

mod sightings;

use crate::config::{Locator, Selector};
use crate::page::items::shown::label;
use crate::page::learn::column::{Column, Draft, Origin};
use crate::page::learn::share::{A_FEW, MOST, NEARLY_ALL, SOME, distinct, median, share, share_of};
use crate::page::learn::sheet::Unit;
use crate::page::learn::{place, words};
use sightings::{Marking, Sightings, first_sighting};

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
/// Of the named elements around a label, so many are tried as its scope.
const MAX_SCOPES: usize = 6;

pub(super) fn find(units: &[Unit<'_>]) -> Vec<Draft> {
    let mut all = sightings::find(units);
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
