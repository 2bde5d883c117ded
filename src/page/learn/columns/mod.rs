//! The values that the units of a sample have in common places.

mod labelled;
mod placed;
mod stock;
mod trail;

use super::column::{Column, Draft};
use super::share::{A_FEW, MOST, SOME, distinct, share, share_of};
use super::sheet::Unit;
use super::{typing, words};
use crate::page::frame::letters;
use crate::page::items::shown::typed;
pub(super) use trail::container as trail_container;

/// Only so many are read anew and kept, the nearest to the title first.
const MAX_DRAFTS: usize = 80;

/// `headers` are columns that are known already, as those of a table are.
pub(super) fn find(units: &[Unit<'_>], headers: Vec<Draft>) -> Vec<Draft> {
    let mut drafts = headers;
    if drafts.is_empty() {
        drafts = labelled::find(units);
    }
    for draft in &mut drafts {
        typing::settle(draft, units);
    }
    placed::add(units, &mut drafts);
    drafts.retain(|draft| !is_the_title(&draft.column, units) && !is_navigation(draft, units));
    drafts.sort_by_key(|draft| draft.column.distance);
    drafts.truncate(MAX_DRAFTS);
    drafts.extend(stock::find(units, &drafts));
    if units[0].is_page() {
        drafts.extend(trail::find(units));
    }
    for draft in &mut drafts {
        draft.column.read_anew(units);
    }
    drafts.retain(|draft| is_common_enough(&draft.column) && !is_passing(&draft.column));
    drafts
}

/// Whether the values are links that lead on, as `View all jobs` and lists of other articles do.
fn is_navigation(draft: &Draft, units: &[Unit<'_>]) -> bool {
    const MIN_HEADLINE_WORDS: usize = 4;
    let column = &draft.column;
    let is_linked = |(number, unit): (usize, &Unit<'_>)| {
        let mut texts = draft
            .nodes(number)
            .flat_map(|nodes| unit.sheet.view.texts(nodes.clone()));
        texts.any(|text| unit.sheet.link_around(text).is_some())
    };
    if share_of(units.iter().enumerate(), is_linked) < column.presence() * MOST {
        return false;
    }
    let is_headline = |text: &str| text.split_whitespace().count() >= MIN_HEADLINE_WORDS;
    let are_headlines = column.definition.many && share_of(column.entries(), is_headline) >= SOME;
    let is_menu = column.meaning().is_none() && (!column.varies() || are_headlines);
    is_menu || share_of(column.entries(), words::is_command) >= SOME
}

fn is_the_title(column: &Column, units: &[Unit<'_>]) -> bool {
    let pairs = units
        .iter()
        .zip(&column.texts)
        .filter(|(_, texts)| !texts.is_empty());
    let is_title = |(unit, texts): (&Unit<'_>, &Vec<String>)| {
        unit.title.is_some() && letters(&unit.title_text()) == letters(&texts.concat())
    };
    share_of(pairs, is_title) >= MOST
}

/// `3 days ago` is wrong by tomorrow, and `new → closed` tells of a change and not of the item.
fn is_passing(column: &Column) -> bool {
    let is_passing = |text: &str| typed::is_relative_time(text) || text.contains('→');
    share_of(column.entries(), is_passing) >= SOME
}

fn is_common_enough(column: &Column) -> bool {
    column.present().count() > 1 && column.presence() >= A_FEW
}

/// Whether the two are read from the same nodes in more than a few units.
fn overlap(one: &Draft, other: &Draft) -> bool {
    let overlaps_in = |&unit: &usize| {
        let mut ranges = one.nodes(unit);
        ranges.any(|own| {
            other
                .nodes(unit)
                .any(|other| own.start < other.end && other.start < own.end)
        })
    };
    let units = (0..one.spots.len()).filter(overlaps_in).count();
    share(
        units,
        one.spots.iter().filter(|spots| !spots.is_empty()).count(),
    ) >= SOME
}

/// Whether the values could be the items' names.
pub(super) fn are_distinct<'t>(texts: impl IntoIterator<Item = &'t String> + Clone) -> bool {
    const MIN_DISTINCT_SHARE: f64 = 0.5;
    share(distinct(texts.clone()), texts.into_iter().count()) >= MIN_DISTINCT_SHARE
}
