//! Values that stand in a fixed place, with no label.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::overlap;
use crate::config::{FieldType, Locator};
use crate::page::content::Zone;
use crate::page::items::names_money;
use crate::page::items::shown::label::{SEPARATORS, Spot};
use crate::page::learn::column::{Column, Draft, Origin};
use crate::page::learn::place::{self, Place};
use crate::page::learn::share::{MOST, NEARLY_ALL, SOME, distinct, median, share_of};
use crate::page::learn::sheet::Unit;
use crate::page::learn::{typing, words};

const MAX_VALUE_LENGTH: u32 = 120;
/// An element in a longer block is a part of a sentence.
const MAX_LINE_LENGTH: u32 = 200;
/// Further from the title, only an element whose name says what it is may be a value.
const MAX_DISTANCE: usize = 45;
/// An unnamed value must be nearer still.
const MAX_UNNAMED_DISTANCE: usize = 12;
const MAX_CANDIDATES: usize = 150;
const MAX_ENTRIES: usize = 30;
const MAX_PARTS: usize = 6;
/// How many ancestors of a value lend it their names.
const MAX_HINTING_ANCESTORS: usize = 3;
const MAX_BADGE_WORDS: usize = 2;
const MAX_BADGE_PRESENCE: f64 = 0.8;
const AUTHOR_PATTERN: &str = r"(?:^|\s)[Bb]y\s+([^,]+?)(?:,.*|\s+(?:on|in|at)\s.*)?$";

/// Adds those that are read from other nodes than the `accepted` ones.
pub(super) fn add(units: &[Unit<'_>], accepted: &mut Vec<Draft>) {
    let mut drafts = Vec::new();
    let mut tried = HashSet::new();
    for place in place::proposed(place::exemplars(units), candidates) {
        let matches: Vec<Vec<usize>> = units.iter().map(|unit| place.matches(unit)).collect();
        if is_sound(&place, &matches, units) && tried.insert(matches.clone()) {
            let whole = draft(&place, &matches, units);
            if !accepted
                .iter()
                .any(|known| overlap(&whole, known) && !has_parts(&whole))
            {
                drafts.extend(readings(whole, units));
            }
        }
    }
    let is_in_margin = |draft: &Draft| {
        let mut pairs = units.iter().enumerate();
        pairs.any(|(number, unit)| draft.nodes(number).any(|nodes| !unit.owns(nodes.start)))
    };
    drafts
        .retain(|draft| is_field(&draft.column) && (draft.column.varies() || !is_in_margin(draft)));
    drafts.sort_by_cached_key(|draft| rank(draft, units));
    for draft in drafts {
        if !accepted.iter().any(|known| repeats(&draft, known, units)) {
            accepted.push(draft);
        }
    }
}

/// The elements of one unit that may show a value.
fn candidates(unit: &Unit<'_>) -> Vec<usize> {
    let view = &unit.sheet.view;
    let tree = view.tree;
    let mut nodes: Vec<usize> = (view.walk(tree.span(unit.root)).skip(1))
        .filter(|&node| {
            !tree[node].is_text() && (1..=MAX_VALUE_LENGTH).contains(&view.lengths[node])
        })
        .filter(|&node| unit.distance(node) <= MAX_DISTANCE || is_named_for_value(unit, node))
        .filter(|&node| may_show_value(unit, node))
        .collect();
    nodes.sort_by_key(|&node| (!is_named_for_value(unit, node), unit.distance(node)));
    nodes.truncate(MAX_CANDIDATES);
    nodes
}

fn is_named_for_value(unit: &Unit<'_>, node: usize) -> bool {
    unit.sheet.view.tree[node].attr("datetime").is_some()
        || (unit.zone(node) <= Zone::Margin
            && hints_of(unit, node)
                .iter()
                .any(|hint| words::meaning(hint).is_some()))
}

fn may_show_value(unit: &Unit<'_>, node: usize) -> bool {
    let sheet = unit.sheet;
    let tree = sheet.view.tree;
    // Themes put a post's tags in a footer or a `<nav>`.
    let is_tag = || {
        unit.zone(node) == Zone::Margin
            && place::names(&tree[node])
                .iter()
                .any(|name| name.contains("href"))
    };
    if !unit.owns(node) && !is_tag() {
        return false;
    }
    let around = || std::iter::once(node).chain(tree.ancestors(node));
    let line = around().find(|&outer| tree[outer].is_block).unwrap_or(node);
    let is_in_sentence = tree[line].tag() == "p" && sheet.view.lengths[line] > MAX_LINE_LENGTH;
    let holds_title = unit.title.is_some_and(|title| sheet.holds(node, title));
    let has_control = sheet
        .texts_in(node)
        .iter()
        .any(|&text| unit.zone(text) == Zone::Foreign);
    !is_in_sentence
        && !holds_title
        && !has_control
        && !around().any(|outer| matches!(tree[outer].tag(), "pre" | "code"))
}

/// Whether the place gives each unit one value, or one list of them, and nothing else.
fn is_sound(place: &Place, matches: &[Vec<usize>], units: &[Unit<'_>]) -> bool {
    let presence = share_of(matches, |nodes| !nodes.is_empty());
    let needed = if place.is_by_position() {
        NEARLY_ALL
    } else {
        SOME / 2.0
    };
    let is_sound_in = |(unit, nodes): (&Unit<'_>, &Vec<usize>)| {
        let is_value = |&node: &usize| {
            unit.sheet.view.lengths[node] <= MAX_VALUE_LENGTH * 2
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
    const MAX_LENGTH_BETWEEN: u32 = 4;
    let view = &unit.sheet.view;
    let are_neighbours = |pair: &[usize]| {
        let between = view.tree[pair[0]].end..pair[1];
        let are_alike = view.tree[pair[0]].tag() == view.tree[pair[1]].tag()
            && view.tree[pair[0]].classes().next() == view.tree[pair[1]].classes().next();
        let length: u32 = view
            .texts(between.clone())
            .take(5)
            .map(|text| view.lengths[text])
            .sum();
        are_alike && between.start <= between.end && length <= MAX_LENGTH_BETWEEN
    };
    nodes.windows(2).all(are_neighbours)
        || distinct(nodes.iter().map(|&node| unit.sheet.text(node))) == 1
}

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
    // Keep only the hints that all units give: the others come and go with the value.
    let firsts = units
        .iter()
        .zip(matches)
        .filter_map(|(unit, nodes)| Some(hints_of(unit, *nodes.first()?)));
    let shared = firsts.reduce(|mut shared, hints| {
        shared.retain(|hint| hints.contains(hint));
        shared
    });
    draft.column.hints = shared.unwrap_or_default();
    draft
}

/// The word before the node, and then the words of its names and of its nearest wrappers' names.
fn hints_of(unit: &Unit<'_>, node: usize) -> Vec<String> {
    let sheet = unit.sheet;
    let tree = sheet.view.tree;
    let mut hints = Vec::new();
    let before = sheet
        .texts
        .partition_point(|&text| text < node)
        .checked_sub(1)
        .map(|at| sheet.texts[at]);
    if let Some(text) = before
        .filter(|&text| sheet.holds(tree[node].parent, text) && tree[text].text().trim().len() < 30)
    {
        let lead = words::of_text(tree[text].text());
        let phrases = (1..=2)
            .rev()
            .filter_map(|count| Some(lead.get(lead.len().checked_sub(count)?..)?.join(" ")));
        hints.extend(
            phrases
                .filter(|phrase| words::meaning(phrase).is_some())
                .take(1),
        );
    }
    let is_wrapper = |&outer: &usize| {
        let has_only_like = || {
            let mut texts = sheet.texts_in(outer).iter();
            texts.all(|&text| {
                sheet.holds(node, text)
                    || tree[tree[text].parent].tag() == tree[node].tag()
                    || sheet.view.lengths[text] <= 1
            })
        };
        outer > unit.root
            && sheet.texts_in(outer).len() <= MAX_ENTRIES
            && (sheet.view.lengths[outer] == sheet.view.lengths[node]
                || (tree[node].is_link() || tree[node].tag() == "li") && has_only_like())
    };
    let wrappers = tree
        .ancestors(node)
        .take(MAX_HINTING_ANCESTORS)
        .take_while(is_wrapper);
    for element in std::iter::once(node).chain(wrappers) {
        for name in place::names(&tree[element]) {
            hints.extend(words::of_name(&name).into_iter().rev());
        }
        hints.extend(
            ["tag", "author"]
                .into_iter()
                .filter(|rel| tree[element].attr_has("rel", rel))
                .map(String::from),
        );
    }
    hints
}

fn separator_in(draft: &Draft) -> Option<char> {
    let column = &draft.column;
    let mut separators = SEPARATORS.into_iter().chain(['\n', '—']);
    separators
        .find(|&separator| share_of(column.entries(), |text| text.contains(separator)) >= MOST)
}

fn has_parts(draft: &Draft) -> bool {
    separator_in(draft).is_some()
}

/// The columns that one place yields: its whole text, each part of its line, or a mark.
fn readings(mut whole: Draft, units: &[Unit<'_>]) -> Vec<Draft> {
    let mut readings = Vec::new();
    let with_pattern = |pattern: String| {
        let mut locator = whole.column.locator.clone();
        locator.pattern = pattern.try_into().ok();
        let mut part = Draft::new(Origin::Placed, locator, whole.spots.clone(), units);
        part.column.hints.clone_from(&whole.column.hints);
        part
    };
    let separator = separator_in(&whole);
    if let Some(separator) = separator {
        let count = median(
            whole
                .column
                .entries()
                .map(|text| text.split(separator).count()),
        );
        let mark = separator.escape_default().to_string();
        let mark = if separator == '\n' {
            mark
        } else {
            separator.to_string()
        };
        let other = format!("[^{mark}]*");
        let mark = if separator == '|' { r"\|".into() } else { mark };
        for before in (0..count).filter(|_| count <= MAX_PARTS) {
            // Match the number of parts too: where one is missing, the others have moved.
            let lead = format!("{other}{mark}").repeat(before);
            let rest = format!("{mark}{other}").repeat(count - before - 1);
            let is_by = |part: &Draft| {
                part.column
                    .entries()
                    .all(|text| text.to_lowercase().starts_with("by "))
            };
            let mut part = with_pattern(format!("^{lead}({other}){rest}$"));
            if is_by(&part) {
                part = with_pattern(format!(r"^{lead}\s*[Bb]y ({other}){rest}$"));
                part.column.hints.insert(0, "author".into());
            }
            if part.column.presence() >= MOST {
                readings.push(part);
            }
        }
    } else {
        let mut author = with_pattern(AUTHOR_PATTERN.into());
        let is_byline = whole.column.entries().all(|text| !text.ends_with('.'));
        if is_byline
            && whole.column.distance <= MAX_UNNAMED_DISTANCE
            && author.column.presence() >= whole.column.presence() * NEARLY_ALL
        {
            author.column.hints = vec!["author".into()];
            readings.push(author);
        }
    }
    let is_mixed = !readings.is_empty() || separator.is_some();
    for reading in &mut readings {
        typing::settle(reading, units);
    }
    if let Some(badge) = as_badge(&whole) {
        return vec![badge];
    }
    typing::settle(&mut whole, units);
    if whole.column.kind() == FieldType::Money {
        return vec![whole];
    }
    let is_date = |draft: &Draft| draft.column.kind() == FieldType::Date;
    if !is_mixed || (is_date(&whole) && !readings.iter().any(is_date)) {
        readings.push(whole);
    }
    readings
}

/// A word such as `Featured`, which some items have beside their title and others lack.
fn as_badge(draft: &Draft) -> Option<Draft> {
    let column = &draft.column;
    let word = column.entries().next()?;
    let is_badge = !column.varies()
        && column.presence() <= MAX_BADGE_PRESENCE
        && column.distance <= MAX_UNNAMED_DISTANCE / 2
        && word.split(' ').count() <= MAX_BADGE_WORDS
        && word.chars().all(|c| c.is_alphabetic() || " !-".contains(c));
    let selector = column.locator.selector.as_ref()?.as_str().to_lowercase();
    let is_named_so = ["badge", "flag", "ribbon", "pill"]
        .iter()
        .any(|name| selector.contains(name))
        || words::of_text(word)
            .iter()
            .any(|word| word.len() > 2 && selector.contains(word.as_str()));
    if !is_badge || !is_named_so {
        return None;
    }
    let mut badge = draft.clone();
    badge.column.origin = Origin::Badge(word.into());
    badge.column.definition.kind = FieldType::Boolean;
    badge.column.locator.exists = true;
    badge.column.locator.pattern = format!("^{}$", regex::escape(word)).try_into().ok();
    Some(badge)
}

fn is_field(column: &Column) -> bool {
    if column.origin != Origin::Placed {
        return true;
    }
    let is_sentence =
        |text: &str| text.ends_with(['.', ':', '!']) && text.contains(' ') || text.contains(": ");
    if share_of(column.entries(), is_sentence) >= SOME
        || !column
            .entries()
            .any(|text| text.contains(char::is_alphanumeric))
    {
        return false;
    }
    let is_price_or_date = matches!(column.kind(), FieldType::Money | FieldType::Date);
    // Themes put a post's tags, its date and its author at its end, but no other field.
    let may_stand_last = matches!(
        column.meaning(),
        Some("tags" | "label" | "skills" | "category" | "author" | "date" | "published")
    );
    if column.meaning().is_some() && (may_stand_last || column.distance <= MAX_DISTANCE) {
        // A constant is a value only where it is plainly this item's, as one author's name is.
        return column.varies()
            || (column.distance <= MAX_UNNAMED_DISTANCE && column.meaning() != Some("label"));
    }
    let is_named = !column.hints.is_empty() || is_price_or_date;
    let is_near = column.distance
        <= if is_named {
            MAX_DISTANCE
        } else {
            MAX_UNNAMED_DISTANCE
        };
    let is_common = column.presence() >= if is_named { SOME } else { NEARLY_ALL };
    (column.varies() || column.kind() == FieldType::Date) && is_near && is_common
}

/// Where places overlap, the lowest wins: a typed value, a single text, and then the commonest.
fn rank(draft: &Draft, units: &[Unit<'_>]) -> impl Ord + use<> {
    let column = &draft.column;
    let is_money = column.kind() == FieldType::Money;
    let mut most_texts = 0;
    let mut first = None;
    for (number, unit) in units.iter().enumerate() {
        for nodes in draft.nodes(number) {
            most_texts = most_texts.max(unit.sheet.texts_in(nodes.start).len());
            first.get_or_insert(nodes.start);
        }
    }
    let is_part = column.locator.pattern.is_some() && column.kind() != FieldType::Number;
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
        first,
    )
}

/// Whether `draft` says again what `known` does.
fn repeats(draft: &Draft, known: &Draft, units: &[Unit<'_>]) -> bool {
    if !overlap(draft, known) {
        return false;
    }
    let is_part = |draft: &Draft| {
        draft.column.locator.pattern.is_some() && draft.column.origin == Origin::Placed
    };
    if !is_part(draft) {
        return true;
    }
    // The parts of one line overlap in their nodes, so compare their texts.
    let has_its_text = |(number, unit): (usize, &Unit<'_>)| {
        let theirs: Vec<String> = if is_part(known) {
            known.column.texts[number].clone()
        } else {
            known
                .nodes(number)
                .map(|nodes| unit.sheet.view.lines(nodes.clone()))
                .collect()
        };
        let is_same = |own: &String| {
            theirs.iter().any(|text| {
                own.contains(text.as_str())
                    || (text.contains(own.as_str()) && known.column.kind() != FieldType::Date)
            })
        };
        draft.column.texts[number].iter().any(is_same)
    };
    let are_both_dates =
        draft.column.kind() == FieldType::Date && known.column.kind() == FieldType::Date;
    are_both_dates || share_of(units.iter().enumerate(), has_its_text) >= SOME
}
