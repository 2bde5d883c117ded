//! Where the pages of a group have their content: the smallest element that holds what is each
//! page's own.

use super::column::Draft;
use super::place::{self, PROPOSING_UNITS, Place};
use super::share::{NEARLY_ALL, pages_with, share, share_of};
use super::sheet::Unit;
use super::{menus, repeats};
use crate::config::{Layout, PathPatterns, Selector};
use crate::digest::digest;
use crate::page::content::Zone;
use crate::page::frame::letters;
use crate::page::tree::{ROOT, one_line};

/// A text that more of the pages have is not a page's own.
const MAX_OWN_SHARE: f64 = 0.2;
/// A link counts for this much less than other text, since menus differ from page to page too.
const LINK_DISCOUNT: u32 = 5;
/// So long a text of a page's own is never left outside the root.
const MIN_PASSAGE_LENGTH: u32 = 30;
const MAX_SHARE_LOSING_A_PASSAGE: f64 = 0.05;
const MIN_SHARE_OF_OWN_TEXT: f64 = 0.8;
/// A wider element is as good a root if it has only this much more of all the shared text.
const MAX_ADDED_SHARE_OF_SHARED: f64 = 0.03;

/// One page's texts, as the sample shows them.
pub(super) struct Weighed<'a> {
    pub(super) unit: Unit<'a>,
    /// The texts that are this page's own, each with its weight.
    own: Vec<(usize, u32)>,
    /// Those of them that are sentences.
    pub(super) passages: Vec<usize>,
    /// The texts that most pages have.
    shared: Vec<usize>,
    /// The title, and the values of the fields.
    pub(super) facts: Vec<usize>,
}

pub(super) fn find(
    units: &[Unit<'_>],
    fields: &[&Draft],
    when: &PathPatterns,
    requires: Option<Selector>,
) -> Layout {
    let pages = weigh(units, fields);
    let root = root(&pages);
    let root_of = |page: &Weighed<'_>| {
        root.as_ref()
            .and_then(|(place, _)| place.only_match(&page.unit))
    };
    let roots: Vec<usize> = pages
        .iter()
        .map(|page| root_of(page).unwrap_or(ROOT))
        .collect();
    Layout {
        when: when.clone(),
        requires,
        menus: menus::find(&pages, &roots, when),
        repeats: repeats::find(&pages, &roots),
        root: root.map(|(_, selector)| selector),
    }
}

fn weigh<'a>(units: &[Unit<'a>], fields: &[&Draft]) -> Vec<Weighed<'a>> {
    let key = |unit: &Unit<'_>, text: usize| digest(one_line(unit.sheet.view.tree[text].text()));
    let keys: Vec<Vec<u64>> = (units.iter())
        .map(|unit| {
            unit.sheet
                .texts
                .iter()
                .map(|&text| key(unit, text))
                .collect()
        })
        .collect();
    let pages_with = pages_with(keys.iter().map(|keys| keys.iter().copied()));
    let of_unit = |(number, unit): (usize, &Unit<'a>)| {
        let mut page = Weighed {
            unit: *unit,
            own: Vec::new(),
            passages: Vec::new(),
            shared: Vec::new(),
            facts: Vec::new(),
        };
        page.facts.extend(unit.title);
        page.facts.extend(
            fields
                .iter()
                .flat_map(|field| field.nodes(number))
                .map(|nodes| nodes.start)
                .filter(|&node| unit.owns(node)),
        );
        for (&text, key) in unit.sheet.texts.iter().zip(&keys[number]) {
            let count = pages_with[key];
            if count == 1 || share(count, units.len()) <= MAX_OWN_SHARE {
                page.add_own(text, count == 1);
            } else if count * 2 > units.len() {
                page.shared.push(text);
            }
        }
        page
    };
    units.iter().enumerate().map(of_unit).collect()
}

impl Weighed<'_> {
    fn add_own(&mut self, text: usize, is_unique: bool) {
        let sheet = self.unit.sheet;
        let length = sheet.view.lengths[text];
        if sheet.zones[text] >= Zone::Margin {
            return;
        }
        if let Some(link) = sheet.link_around(text) {
            let is_to_a_section = sheet.view.tree[link]
                .attr("href")
                .is_some_and(|href| href.starts_with('#'));
            if !is_to_a_section {
                self.own.push((text, length / LINK_DISCOUNT));
            }
            return;
        }
        self.own.push((text, length));
        let echoes_title = || {
            let title = self.unit.title.map(|title| letters(&sheet.text(title)));
            title.is_some_and(|title| title.contains(&letters(sheet.view.tree[text].text())))
        };
        let is_the_pages = !sheet.is_of_another[text] && sheet.zones[text] != Zone::Aside;
        if is_unique && length >= MIN_PASSAGE_LENGTH && is_the_pages && !echoes_title() {
            self.passages.push(text);
        }
    }

    /// The weight of the page's own text inside `node`, without the title.
    pub(super) fn own_weight_in(&self, node: usize) -> usize {
        let sheet = self.unit.sheet;
        let inside = self
            .own
            .iter()
            .filter(|(text, _)| sheet.holds(node, *text) && !self.unit.is_in_title(*text));
        inside.map(|(_, weight)| *weight as usize).sum()
    }

    fn shared_length_in(&self, node: usize) -> usize {
        let sheet = self.unit.sheet;
        let inside = self.shared.iter().filter(|&&text| sheet.holds(node, text));
        inside.map(|&text| sheet.view.lengths[text] as usize).sum()
    }
}

/// An element that could be the root.
struct Fit {
    place: Place,
    shared_length: usize,
    length: usize,
}

/// The widest element that has hardly more shared text than the narrowest. What the sample does
/// not show, such as a footnote, is then still inside.
fn root(pages: &[Weighed<'_>]) -> Option<(Place, Selector)> {
    let ancestors = |unit: &Unit<'_>| -> Vec<usize> {
        let tree = unit.sheet.view.tree;
        let page = pages
            .iter()
            .find(|page| page.unit.sheet.path == unit.sheet.path);
        let heaviest = page.and_then(|page| page.own.iter().max_by_key(|(_, weight)| *weight));
        let start = unit
            .title
            .or(heaviest.map(|(text, _)| *text))
            .unwrap_or(ROOT);
        // Take no paragraph for the root: other pages may have a list or a table beside it.
        let around = tree.ancestors(start);
        let mut around: Vec<usize> = around
            .take_while(|&node| tree[node].tag() != "body")
            .collect();
        if let Some(paragraph) = around.iter().position(|&node| tree[node].tag() == "p") {
            around.drain(..=paragraph);
        }
        around
    };
    let places = place::proposed(
        pages.iter().take(PROPOSING_UNITS).map(|page| &page.unit),
        ancestors,
    );
    let mut fits: Vec<Fit> = places
        .into_iter()
        .filter_map(|place| fit(place, pages))
        .collect();
    let least = fits.iter().map(|fit| fit.shared_length).min()?;
    let all_shared = pages.iter().map(|page| page.shared_length_in(ROOT)).sum();
    fits.retain(|fit| share(fit.shared_length - least, all_shared) <= MAX_ADDED_SHARE_OF_SHARED);
    fits.sort_by_key(|fit| std::cmp::Reverse(fit.length));
    fits.into_iter().find_map(|Fit { place, .. }| {
        // Check with the real selector, which also matches what is hidden or empty.
        let selector = place.selector()?;
        let is_single =
            |page: &Weighed<'_>| page.unit.sheet.view.select(&selector, ROOT).len() == 1;
        (share_of(pages, is_single) >= NEARLY_ALL).then_some((place, selector))
    })
}

fn fit(place: Place, pages: &[Weighed<'_>]) -> Option<Fit> {
    let found: Vec<(&Weighed<'_>, usize)> = pages
        .iter()
        .filter_map(|page| Some((page, place.only_match(&page.unit)?)))
        .collect();
    let holds_all = |page: &Weighed<'_>, root: usize, nodes: &[usize]| {
        nodes.iter().all(|&node| page.unit.sheet.holds(root, node))
    };
    let keeps_facts = share_of(&found, |&(page, root)| holds_all(page, root, &page.facts));
    let loses_text = share_of(&found, |&(page, root)| {
        !holds_all(page, root, &page.passages)
    });
    if share(found.len(), pages.len()) < NEARLY_ALL
        || keeps_facts < NEARLY_ALL
        || loses_text > MAX_SHARE_LOSING_A_PASSAGE
    {
        return None;
    }
    let own_share = |&(page, root): &(&Weighed<'_>, usize)| {
        share(page.own_weight_in(root) + 1, page.own_weight_in(ROOT) + 1)
    };
    if found.iter().map(own_share).sum::<f64>() < MIN_SHARE_OF_OWN_TEXT * found.len() as f64 {
        return None;
    }
    // Count a page without a match as a whole, so that a place gains nothing by missing it.
    let root_of = |page: &Weighed<'_>| place.only_match(&page.unit).unwrap_or(ROOT);
    Some(Fit {
        shared_length: pages
            .iter()
            .map(|page| page.shared_length_in(root_of(page)))
            .sum(),
        length: found
            .iter()
            .map(|(page, root)| page.unit.sheet.view.lengths[*root] as usize)
            .sum(),
        place,
    })
}
