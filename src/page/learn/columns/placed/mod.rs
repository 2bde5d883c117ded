//! Values that stand in a fixed place, with no label.
//!
//! | Step | Module |
//! |---|---|
//! | Find the places that give each unit a value | [`places`] |
//! | Gather the words that say what it is | [`hints`] |
//! | Read it whole, in parts or as a badge | [`readings`] |
//! | Keep the best reading of each value | This one |

mod hints;
mod places;
mod readings;

use std::cmp::Reverse;

use super::overlap;
use crate::config::{FieldType, Locator};
use crate::page::content::Zone;
use crate::page::items::shown::label::{self, Spot};
use crate::page::learn::column::{Column, Draft, Origin};
use crate::page::learn::place::Place;
use crate::page::learn::share::{NEARLY_ALL, SOME, share_of};
use crate::page::learn::sheet::Unit;

/// Further from the title, only an element whose name says what it is may be a value.
const MAX_DISTANCE: usize = 45;
/// An unnamed value must be nearer still.
const MAX_UNNAMED_DISTANCE: usize = 12;
/// Of a list of values.
const MAX_ENTRIES: usize = 30;

/// Adds those that are read from other nodes than the `accepted` ones.
pub(super) fn add(units: &[Unit<'_>], accepted: &mut Vec<Draft>) {
    let mut drafts = Vec::new();
    for (place, matches) in places::find(units) {
        let whole = draft(&place, &matches, units);
        let is_taken = accepted.iter().any(|known| overlap(&whole, known));
        if !is_taken || readings::has_parts(&whole.column) {
            let readings = readings::of(whole, units).into_iter();
            drafts.extend(readings.map(|draft| (draft, place.is_by_position())));
        }
    }
    let labels = accepted.iter().filter_map(|known| known.column.label());
    let labels: Vec<String> = labels.map(label::key).collect();
    drafts.retain(|(draft, _)| {
        let column = &draft.column;
        let shows_labels = column
            .entries()
            .all(|text| labels.contains(&label::key(text)));
        is_field(column) && is_of_the_item(draft, units) && !shows_labels
    });
    drafts.sort_by_cached_key(|(draft, is_by_position)| rank(draft, *is_by_position, units));
    for (draft, _) in drafts {
        if !accepted.iter().any(|known| repeats(&draft, known, units)) {
            accepted.push(draft);
        }
    }
}

/// `matches` are by unit.
fn draft(place: &Place, matches: &[Vec<usize>], units: &[Unit<'_>]) -> Draft {
    let spots = units.iter().zip(matches).map(|(unit, nodes)| {
        let spans = nodes.iter().map(|&node| unit.sheet.view.tree.span(node));
        spans.map(Spot::of).collect()
    });
    let locator = Locator {
        selector: place.selector(),
        ..Locator::default()
    };
    let mut draft = Draft::new(Origin::Placed, locator, spots.collect(), units);
    draft.column.hints = hints::shared(units, matches);
    draft
}

fn is_field(column: &Column) -> bool {
    if matches!(column.origin, Origin::Badge(_)) {
        return true;
    }
    let is_sentence = |text: &str| {
        let ends_like_one = text.ends_with(['.', '!']) && text.contains(' ');
        ends_like_one || text.ends_with(':') || text.contains(": ")
    };
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    if share_of(column.entries(), is_sentence) >= SOME || !column.entries().any(has_words) {
        return false;
    }
    if let Some(meaning) = column.meaning() {
        // Themes put a post's tags, its date and its author at its end, but no other field.
        let may_stand_last = matches!(
            meaning,
            "tags" | "label" | "skills" | "category" | "author" | "date" | "published"
        );
        if !column.varies() {
            // Take a constant only where it is plainly this item's, as a blog's one author is.
            return column.distance <= MAX_UNNAMED_DISTANCE && meaning != "label";
        }
        return may_stand_last || column.distance <= MAX_DISTANCE;
    }
    let is_named =
        !column.hints.is_empty() || matches!(column.kind(), FieldType::Money | FieldType::Date);
    let is_near_and_common = if is_named {
        column.distance <= MAX_DISTANCE && column.presence() >= SOME
    } else {
        column.distance <= MAX_UNNAMED_DISTANCE && column.presence() >= NEARLY_ALL
    };
    // Keep a date that does not vary: all items of a new site may be from one day.
    is_near_and_common && (column.varies() || column.kind() == FieldType::Date)
}

/// Beside the content, what is the same on all pages is the site's: its author, or all its tags.
fn is_of_the_item(draft: &Draft, units: &[Unit<'_>]) -> bool {
    let is_in_content = |(number, unit): (usize, &Unit<'_>)| {
        let mut spots = draft.nodes(number);
        spots.all(|nodes| unit.zone(nodes.start) == Zone::Own)
    };
    draft.column.varies() || units.iter().enumerate().all(is_in_content)
}

/// Where places overlap, the lowest wins: a price, a single text, and then the commonest.
fn rank(draft: &Draft, is_by_position: bool, units: &[Unit<'_>]) -> impl Ord + use<> {
    let column = &draft.column;
    let mut most_texts = 0;
    let mut first_node = None;
    for (number, unit) in units.iter().enumerate() {
        for nodes in draft.nodes(number) {
            most_texts = most_texts.max(unit.sheet.texts_in(nodes.start).len());
            first_node.get_or_insert(nodes.start);
        }
    }
    let is_money = column.kind() == FieldType::Money;
    let is_part = column.locator.pattern.is_some() && column.kind() != FieldType::Number;
    // Do not hold its size against a price, whose old and new amounts are read together.
    let size = if is_money { 0 } else { most_texts };
    // A list that no name vouches for may be several values of different kinds, side by side.
    let is_loose_list = column.definition.many && column.meaning().is_none();
    (
        !is_money,
        is_part,
        size,
        is_loose_list,
        Reverse(column.present().count()),
        column.meaning().is_none(),
        most_texts,
        is_by_position,
        first_node,
    )
}

/// Whether `draft` says again what `known` does.
fn repeats(draft: &Draft, known: &Draft, units: &[Unit<'_>]) -> bool {
    let is_part =
        |column: &Column| column.locator.pattern.is_some() && column.origin == Origin::Placed;
    let is_date = |draft: &Draft| draft.column.kind() == FieldType::Date;
    if !overlap(draft, known) {
        return false;
    }
    if !is_part(&draft.column) || (is_date(draft) && is_date(known)) {
        return true;
    }
    // Compare the texts, since the parts of one line all have the same nodes.
    let has_its_text = |(number, unit): (usize, &Unit<'_>)| {
        let theirs: Vec<String> = if is_part(&known.column) {
            known.column.texts[number].clone()
        } else {
            let spots = known.nodes(number).cloned();
            spots.map(|nodes| unit.sheet.view.lines(nodes)).collect()
        };
        draft.column.texts[number].iter().any(|own| {
            // A date may have been read out of the whole line, and then says nothing of the rest.
            let is_within = |text: &String| text.contains(own) && !is_date(known);
            theirs
                .iter()
                .any(|text| own.contains(text) || is_within(text))
        })
    };
    share_of(units.iter().enumerate(), has_its_text) >= SOME
}
