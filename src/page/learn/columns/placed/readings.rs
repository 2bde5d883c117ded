//! The columns that one place yields.
//!
//! | It shows | Columns |
//! |---|---|
//! | `Lisbon` | Its whole text |
//! | `3 March 2026 · by Ana · Travel` | Each part |
//! | `Posted by Ana on 3 March 2026` | The author, and the date |
//! | `Featured`, for some items only | Whether it is there |

use super::MAX_UNNAMED_DISTANCE;
use crate::config::FieldType;
use crate::page::items::shown::label::SEPARATORS;
use crate::page::learn::column::{Column, Draft, Origin};
use crate::page::learn::share::{MOST, NEARLY_ALL, median, share_of};
use crate::page::learn::sheet::Unit;
use crate::page::learn::{typing, words};

const MAX_PARTS: usize = 6;
const AUTHOR_PATTERN: &str = r"(?:^|\s)[Bb]y\s+([^,]+?)(?:,.*|\s+(?:on|in|at)\s.*)?$";
const BADGE_CLASSES: [&str; 4] = ["badge", "flag", "ribbon", "pill"];
const MAX_BADGE_WORDS: usize = 2;
const MAX_BADGE_PRESENCE: f64 = 0.8;
const MAX_BADGE_DISTANCE: usize = 6;

pub(super) fn of(mut whole: Draft, units: &[Unit<'_>]) -> Vec<Draft> {
    if let Some(badge) = as_badge(&whole, units) {
        return vec![badge];
    }
    let separator = separator_in(&whole.column);
    let mut readings = match separator {
        Some(separator) => parts(&whole, separator, units),
        None => Vec::from_iter(author(&whole, units)),
    };
    let is_one_value = separator.is_none() && readings.is_empty();
    typing::settle(&mut whole, units);
    if is_one_value || whole.column.kind() == FieldType::Money {
        return vec![whole];
    }
    for reading in &mut readings {
        typing::settle(reading, units);
    }
    let is_date = |draft: &Draft| draft.column.kind() == FieldType::Date;
    if is_date(&whole) && !readings.iter().any(is_date) {
        readings.push(whole);
    }
    readings
}

pub(super) fn has_parts(column: &Column) -> bool {
    separator_in(column).is_some()
}

fn separator_in(column: &Column) -> Option<char> {
    let mut separators = SEPARATORS.into_iter().chain(['\n', '—']);
    separators.find(|&mark| share_of(column.entries(), |text| text.contains(mark)) >= MOST)
}

fn part(whole: &Draft, pattern: String, units: &[Unit<'_>]) -> Draft {
    let mut locator = whole.column.locator.clone();
    locator.pattern = pattern.try_into().ok();
    let mut part = Draft::new(Origin::Placed, locator, whole.spots.clone(), units);
    part.column.hints.clone_from(&whole.column.hints);
    part
}

fn parts(whole: &Draft, separator: char, units: &[Unit<'_>]) -> Vec<Draft> {
    let lines = whole.column.entries();
    let count = median(lines.map(|text| text.split(separator).count()));
    if count > MAX_PARTS {
        return Vec::new();
    }
    let mark = match separator {
        '\n' => r"\n".into(),
        mark => regex::escape(&mark.to_string()),
    };
    let any_part = format!("[^{mark}]*");
    let mut parts = Vec::new();
    for before in 0..count {
        // Match the number of parts too: where one is missing, the others have moved.
        let lead = format!("{any_part}{mark}").repeat(before);
        let rest = format!("{mark}{any_part}").repeat(count - before - 1);
        let mut one = part(whole, format!("^{lead}({any_part}){rest}$"), units);
        let names_author = |text: &str| text.to_lowercase().starts_with("by ");
        if one.column.entries().all(names_author) {
            one = part(
                whole,
                format!(r"^{lead}\s*[Bb]y ({any_part}){rest}$"),
                units,
            );
            one.column.hints.insert(0, "author".into());
        }
        if one.column.presence() >= MOST {
            parts.push(one);
        }
    }
    parts
}

fn author(whole: &Draft, units: &[Unit<'_>]) -> Option<Draft> {
    let line = &whole.column;
    let is_byline =
        line.distance <= MAX_UNNAMED_DISTANCE && line.entries().all(|text| !text.ends_with('.'));
    if !is_byline {
        return None;
    }
    let mut author = part(whole, AUTHOR_PATTERN.into(), units);
    author.column.hints = vec!["author".into()];
    (author.column.presence() >= line.presence() * NEARLY_ALL).then_some(author)
}

/// A word such as `Featured`, which some items have beside their title and others lack.
fn as_badge(draft: &Draft, units: &[Unit<'_>]) -> Option<Draft> {
    let column = &draft.column;
    let word = column.entries().next()?;
    let looks_like_one = !column.varies()
        && column.presence() <= MAX_BADGE_PRESENCE
        && column.distance <= MAX_BADGE_DISTANCE
        && word.split(' ').count() <= MAX_BADGE_WORDS
        && word.chars().all(|c| c.is_alphabetic() || " !-".contains(c));
    // Go by the class and not by the id, which a heading takes from its own words.
    let has_its_class = |(number, unit): (usize, &Unit<'_>)| {
        draft.nodes(number).all(|nodes| {
            let element = &unit.sheet.view.tree[nodes.start];
            let class = element.attr("class").unwrap_or_default().to_lowercase();
            let own_words = words::of_text(word);
            let mut names = own_words.iter().map(String::as_str).chain(BADGE_CLASSES);
            names.any(|name| name.len() >= words::MIN_WORD_LETTERS && class.contains(name))
        })
    };
    if !looks_like_one || !units.iter().enumerate().all(has_its_class) {
        return None;
    }
    let mut badge = draft.clone();
    badge.column.origin = Origin::Badge(word.into());
    badge.column.definition.kind = FieldType::Boolean;
    badge.column.locator.exists = true;
    badge.column.locator.pattern = format!("^{}$", regex::escape(word)).try_into().ok();
    Some(badge)
}
