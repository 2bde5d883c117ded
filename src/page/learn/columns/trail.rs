//! The breadcrumb, as one value such as `Books > Fiction`.

use crate::config::products::BETWEEN_LEVELS;
use crate::config::{FieldType, Locator};
use crate::page::frame::letters;
use crate::page::items::shown::label::Spot;
use crate::page::learn::column::{Draft, Origin};
use crate::page::learn::place::{self, Place};
use crate::page::learn::share::{MOST, NEARLY_ALL, distinct, share_of};
use crate::page::learn::sheet::Unit;

const ARROWS: [&str; 6] = [">", "›", "»", "→", "/", "❯"];
/// Among so many pages, some share a category. A last level that none share is the page itself.
const MIN_PAGES_TO_RECUR: usize = 8;
const MAX_TRAIL_LENGTH: u32 = 300;

/// The element that is named as a breadcrumb, or has arrows between its links before the title.
pub(in crate::page::learn) fn container(unit: &Unit<'_>) -> Option<usize> {
    let sheet = unit.sheet;
    let view = &sheet.view;
    let tree = view.tree;
    let is_named = |node: usize| {
        let mut names = ["class", "id", "aria-label"]
            .into_iter()
            .filter_map(|name| tree[node].attr(name));
        names.any(|name| name.to_ascii_lowercase().contains("crumb"))
    };
    let has_arrows = |node: usize| {
        let arrows = tree.children(node).filter(|&child| {
            view.lengths[child] <= 3 && ARROWS.contains(&sheet.text(child).as_str())
        });
        let starts_with_link = sheet
            .texts_in(node)
            .first()
            .is_some_and(|&text| sheet.link_around(text).is_some());
        unit.title.is_some_and(|title| node < title) && starts_with_link && arrows.count() > 1
    };
    let mut blocks = (view.walk(tree.span(unit.root)))
        .filter(|&node| {
            !tree[node].is_text() && (1..MAX_TRAIL_LENGTH).contains(&view.lengths[node])
        })
        .filter(|&node| !unit.holds_title(node));
    blocks.find(|&node| is_named(node) || has_arrows(node))
}

pub(super) fn find(units: &[Unit<'_>]) -> Option<Draft> {
    let containers: Vec<Option<usize>> = units.iter().map(container).collect();
    let (exemplar, node) = units
        .iter()
        .zip(&containers)
        .find_map(|(unit, node)| Some((unit, (*node)?)))?;
    let leads_there = |place: &Place| {
        let pairs = units.iter().zip(&containers);
        share_of(pairs, |(unit, node)| {
            node.is_some() && place.only_match(unit) == *node
        }) >= MOST
    };
    let place = place::proposed([exemplar], |_| [node])
        .into_iter()
        .find(leads_there)?;

    let links_in = |unit: &Unit<'_>| -> Vec<usize> {
        let container = place.only_match(unit);
        let links = unit.sheet.named("a").iter().copied();
        links
            .filter(|&link| container.is_some_and(|outer| unit.sheet.holds(outer, link)))
            .collect()
    };
    let trails: Vec<(&Unit<'_>, Vec<String>)> = (units.iter())
        .map(|unit| {
            (
                unit,
                links_in(unit)
                    .iter()
                    .map(|&link| unit.sheet.text(link))
                    .collect::<Vec<_>>(),
            )
        })
        .filter(|(_, trail)| !trail.is_empty())
        .collect();
    // Leave out the home page and the page itself. Keep other levels that the sample shares, since
    // pages outside it may have another.
    let starts_at_home = distinct(trails.iter().map(|(_, trail)| &trail[0])) == 1;
    let ends_with_itself = share_of(&trails, |(unit, trail)| {
        let title = unit.title.map(|title| letters(&unit.sheet.text(title)));
        trail.last().map(|last| letters(last)) == title
    }) >= NEARLY_ALL
        || (trails.len() >= MIN_PAGES_TO_RECUR
            && distinct(trails.iter().map(|(_, trail)| trail.last())) == trails.len());
    let lead = format!(".*?{BETWEEN_LEVELS}").repeat(usize::from(starts_at_home));
    let end = if ends_with_itself {
        format!("{BETWEEN_LEVELS}.*")
    } else {
        String::new()
    };
    let locator = Locator {
        selector: format!("{place} a").try_into().ok(),
        join: Some(BETWEEN_LEVELS.into()),
        pattern: format!("^{lead}(.+){end}$").try_into().ok(),
        ..Locator::default()
    };
    let spots: Vec<Vec<Spot>> = vec![Vec::new(); units.len()];
    let mut draft = Draft::new(Origin::Trail, locator, spots, units);
    draft.column.definition.kind = FieldType::Keyword;
    draft.column.read_anew(units);
    draft.column.varies().then_some(draft)
}
