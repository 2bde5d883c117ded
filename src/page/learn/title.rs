//! The element that names each item.

use std::cmp::Reverse;

use super::column::Column;
use super::columns::are_distinct;
use super::place::{self, PROPOSING_UNITS, Place};
use super::share::{NEARLY_ALL, distinct, share, share_of};
use super::sheet::Unit;
use crate::config::{Field, FieldType, Locator, Selector};
use crate::page::frame::{self, letters};
use crate::page::items::has_digits;
use crate::page::items::shown::typed;

const MAX_TITLE_LENGTH: u32 = 200;
const MIN_TITLE_LETTERS: usize = 3;
const MAX_CANDIDATES: usize = 30;
/// Not all, since a `<title>` often has the name cut short or worded otherwise.
const MIN_SHARE_IN_PAGE_TITLES: f64 = 0.45;
/// What joins a title to a field's value, as in `Cook at Inn`.
const JOINTS: [&str; 7] = [" at ", " by ", " - ", " – ", " — ", " | ", " · "];

/// Sets each page's title, and says where it is.
pub(super) fn of_pages(units: &mut [Unit<'_>]) -> Option<Selector> {
    let headlines = units
        .iter()
        .filter_map(|unit| Some(unit.sheet.text(unit.sheet.headline?)));
    // A headline that all pages have is the site's name.
    if distinct(headlines) > 1 {
        for unit in units.iter_mut() {
            unit.title = unit.sheet.headline;
        }
        let sheet = units[0].sheet;
        return frame::selector(&sheet.view, sheet.headline?)
            .try_into()
            .ok();
    }
    let is_in_page_title = |unit: &Unit<'_>, node: usize| {
        let text = letters(&unit.sheet.text(node));
        text.len() >= MIN_TITLE_LETTERS && letters(&unit.sheet.page.title).contains(&text)
    };
    let may_name_it =
        |unit: &Unit<'_>, node: usize| is_heading(unit, node) || is_in_page_title(unit, node);
    let place = best_place(units, may_name_it, |found| {
        let is_echoed = share_of(found, |&(unit, node)| is_in_page_title(unit, node))
            >= MIN_SHARE_IN_PAGE_TITLES;
        let is_titled = all(found, |unit, node| {
            is_heading(unit, node) || is_named_as_title(unit, node)
        });
        let length = sum(found, |unit, node| unit.sheet.view.lengths[node] as usize);
        (is_echoed, is_titled, length)
    })?;
    set_titles(units, &place)
}

/// The same for rows: a heading, or else a link, or else the first text.
pub(super) fn of_rows(units: &mut [Unit<'_>]) -> Option<Selector> {
    let has_words = |unit: &Unit<'_>, node: usize| {
        let text = unit.sheet.text(node);
        let count = |is_kind: fn(&char) -> bool| text.chars().filter(is_kind).count();
        !text.contains('\n')
            && count(|c| c.is_alphabetic()) > count(char::is_ascii_digit) / 2
            && !is_date(unit, node)
    };
    let place = best_place(units, has_words, |found| {
        let position = sum(found, |unit, node| unit.distance(node)) / found.len();
        let texts = sum(found, |unit, node| unit.sheet.texts_in(node).len());
        (
            all(found, is_heading),
            all(found, is_named_as_title),
            all(found, |unit, node| unit.sheet.link_around(node).is_some()),
            Reverse(position),
            found.len(),
            Reverse(texts),
        )
    })?;
    set_titles(units, &place)
}

/// The units that have an element at some place, each with that element.
type Found<'u, 'a> = [(&'u Unit<'a>, usize)];

fn all(found: &Found<'_, '_>, holds: impl Fn(&Unit<'_>, usize) -> bool) -> bool {
    found.iter().all(|&(unit, node)| holds(unit, node))
}

fn sum(found: &Found<'_, '_>, measure: impl Fn(&Unit<'_>, usize) -> usize) -> usize {
    found.iter().map(|&(unit, node)| measure(unit, node)).sum()
}

fn is_date(unit: &Unit<'_>, node: usize) -> bool {
    let field = Field::of_kind("value", FieldType::Date);
    let text = unit.sheet.text(node);
    has_digits(&text) && typed::quietly(&field, vec![text], &unit.sheet.info()).is_some()
}

fn is_heading(unit: &Unit<'_>, node: usize) -> bool {
    unit.sheet.view.tree[node].heading_level().is_some()
}

fn is_named_as_title(unit: &Unit<'_>, node: usize) -> bool {
    let mut classes = unit.sheet.view.tree[node].classes();
    classes.any(|class| class.contains("title") || class.ends_with("name"))
}

/// Of the places that give nearly every unit a text of its own, the one with the highest `merit`.
fn best_place<Merit: Ord>(
    units: &[Unit<'_>],
    is_candidate: impl Fn(&Unit<'_>, usize) -> bool,
    merit: impl Fn(&Found<'_, '_>) -> Merit,
) -> Option<Place> {
    let candidates = |unit: &Unit<'_>| -> Vec<usize> {
        (unit.elements_up_to(MAX_TITLE_LENGTH))
            .filter(|&node| unit.owns(node) && is_candidate(unit, node))
            .take(MAX_CANDIDATES)
            .collect()
    };
    let mut best: Option<(Merit, Place)> = None;
    for place in place::proposed(place::exemplars(units).take(PROPOSING_UNITS), candidates) {
        let found: Vec<(&Unit<'_>, usize)> = (units.iter())
            .filter_map(|unit| Some((unit, place.only_match(unit)?)))
            .collect();
        if share(found.len(), units.len()) < NEARLY_ALL {
            continue;
        }
        let texts = found.iter().map(|&(unit, node)| unit.sheet.text(node));
        if are_distinct(&texts.collect::<Vec<_>>()) {
            let merit = merit(&found);
            if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, place));
            }
        }
    }
    best.map(|(_, place)| place)
}

fn set_titles(units: &mut [Unit<'_>], place: &Place) -> Option<Selector> {
    for unit in units {
        unit.title = place.only_match(unit);
    }
    place.selector()
}

/// Leaves out of the titles an ending that is a field: `Cook at Inn` is a `Cook`, and `Crash #4` a
/// `Crash`. `titles` are by unit.
pub(super) fn locator(
    selector: Selector,
    units: &[Unit<'_>],
    titles: &[String],
    columns: &[Column],
) -> Locator {
    let is_ending = |joint: &str, column: &Column| {
        let mut pairs = titles.iter().zip(&column.texts);
        pairs.all(|(title, texts)| {
            texts
                .first()
                .is_some_and(|text| title.ends_with(&format!("{joint}{text}")))
        })
    };
    let joint = JOINTS
        .into_iter()
        .find(|joint| columns.iter().any(|column| is_ending(joint, column)));
    let is_numbered = |title: &String| {
        title
            .rsplit_once('#')
            .is_some_and(|(_, number)| number.parse::<u32>().is_ok())
    };
    let pattern = match joint {
        Some(joint) => Some(format!("^(.+){}", regex::escape(joint))),
        None if titles.iter().all(is_numbered) => Some(r"^(.+)#\d+$".into()),
        None => {
            shared_ending(units, titles).map(|word| format!("^(.+?)(?: {})?$", regex::escape(word)))
        }
    };
    Locator {
        selector: Some(selector),
        pattern: pattern.and_then(|pattern| pattern.try_into().ok()),
        ..Locator::default()
    }
}

/// A last word that the template adds to every title, as `Review`. It is known for one because
/// each page also shows the title without it.
fn shared_ending<'t>(units: &[Unit<'_>], titles: &'t [String]) -> Option<&'t str> {
    let (_, word) = titles.first()?.rsplit_once(' ')?;
    let is_shown_without = |(unit, title): (&Unit<'_>, &String)| {
        let mut texts = unit
            .sheet
            .texts
            .iter()
            .map(|&text| unit.sheet.view.tree[text].text().trim());
        title
            .strip_suffix(word)
            .is_some_and(|name| texts.any(|text| text == name.trim_end()))
    };
    (share_of(units.iter().zip(titles), is_shown_without) >= NEARLY_ALL).then_some(word)
}
