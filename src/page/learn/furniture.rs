//! What is no content although it stands inside the root: blocks that all pages repeat, and menus.

use std::collections::HashSet;

use foldhash::HashMap;

use super::columns::trail_container;
use super::layout::Weighed;
use super::place;
use super::share::{MOST, median, share, share_of};
use super::sheet::{Sheet, Unit};
use crate::config::learned::Repeat;
use crate::config::{PathPatterns, Selector};
use crate::page::content::stamp;
use crate::page::items::shown::label;
use crate::page::items::stock_line_pattern;
use crate::page::tree::ROOT;

/// A block that some pages lack tells those apart, so next to all must have it.
const MIN_REPEAT_SHARE: f64 = 0.95;
/// One that is mostly links tells nothing apart.
const MIN_LINKS_REPEAT_SHARE: f64 = 0.5;
const MAX_REPEATS: usize = 40;
/// With less of their own, the pages have nothing to read but what they share.
const MIN_OWN_WEIGHT: usize = 10;
const MAX_CAPTION_LENGTH: u32 = 60;
const MAX_MENUS: usize = 6;
/// These are parts of a table, a list or a text, and mean little on their own.
const PART_TAGS: [&str; 11] = [
    "thead",
    "tbody",
    "tr",
    "th",
    "li",
    "dt",
    "dd",
    "pre",
    "caption",
    "summary",
    "figcaption",
];

type Key<'a> = (&'a str, &'a str, u32);

fn key<'a>(sheet: &'a Sheet<'_>, node: usize) -> Option<Key<'a>> {
    let tree = sheet.view.tree;
    let element = &tree[node];
    let stands_alone = element.is_block
        || tree
            .children(element.parent)
            .take(MAX_REPEATS)
            .any(|sibling| tree[sibling].is_block);
    if element.is_text() || !stands_alone || sheet.view.lengths[node] == 0 {
        return None;
    }
    Some((
        element.tag(),
        element.attr("class").unwrap_or_default(),
        stamp(tree, node)?,
    ))
}

fn link_share(sheet: &Sheet<'_>, node: usize) -> f64 {
    let length = |&text: &usize| sheet.view.lengths[text] as usize;
    let linked = sheet
        .texts_in(node)
        .iter()
        .filter(|&&text| sheet.link_around(text).is_some());
    share(linked.map(length).sum(), sheet.view.lengths[node] as usize)
}

/// The outermost blocks that the pages have in common, those inside the `roots` first.
pub(super) fn repeats(pages: &[Weighed<'_>], roots: &[usize]) -> Vec<Repeat> {
    let mut counts: HashMap<Key<'_>, usize> = HashMap::default();
    let mut keys_by_page = Vec::new();
    for page in pages {
        let sheet = page.unit.sheet;
        let nodes = sheet.view.walk(sheet.view.tree.span(ROOT));
        let keys: HashMap<usize, Key<'_>> = nodes
            .filter_map(|node| Some((node, key(sheet, node)?)))
            .collect();
        for key in keys.values().collect::<HashSet<_>>() {
            *counts.entry(*key).or_default() += 1;
        }
        keys_by_page.push(keys);
    }
    let has_own_text = median(
        pages
            .iter()
            .zip(roots)
            .map(|(page, &root)| page.own_weight_in(root)),
    ) >= MIN_OWN_WEIGHT;

    let mut found: Vec<(bool, Key<'_>)> = Vec::new();
    let mut needed: HashSet<Key<'_>> = HashSet::new();
    for ((page, keys), &root) in pages.iter().zip(&keys_by_page).zip(roots) {
        let sheet = page.unit.sheet;
        let tree = sheet.view.tree;
        let is_repeat = |node: usize| {
            let share = keys
                .get(&node)
                .map_or(0.0, |key| share(counts[key], pages.len()));
            let is_links = || link_share(sheet, node) > MOST;
            (share >= MIN_REPEAT_SHARE && (has_own_text || is_links()))
                || (share > MIN_LINKS_REPEAT_SHARE && is_links())
        };
        let mut node = ROOT;
        while node < tree.len() {
            let is_part = PART_TAGS.contains(&tree[node].tag()) || is_data_cell(sheet, node);
            if !sheet.view.is_seen(node)
                || (is_part && sheet.view.lengths[node] <= MAX_CAPTION_LENGTH * 5)
            {
                node = tree[node].end;
            } else if is_part
                || !is_repeat(node)
                || page
                    .facts
                    .iter()
                    .any(|&fact| sheet.holds(node, fact) || sheet.holds(fact, node))
            {
                node += 1;
            } else {
                let is_inside = sheet.holds(root, node);
                if is_inside && says_something(sheet, node, &is_repeat) {
                    needed.insert(keys[&node]);
                } else if is_inside || sheet.view.lengths[node] > MAX_CAPTION_LENGTH {
                    found.push((!is_inside, keys[&node]));
                }
                node = tree[node].end;
            }
        }
    }
    found.sort_unstable();
    let mut seen = HashSet::new();
    found.retain(|(_, key)| !needed.contains(key) && seen.insert(*key));
    let repeat = |(_, (tag, class, text)): (bool, Key<'_>)| Repeat {
        tag: tag.into(),
        class: class.into(),
        text,
    };
    found.into_iter().take(MAX_REPEATS).map(repeat).collect()
}

fn is_data_cell(sheet: &Sheet<'_>, node: usize) -> bool {
    sheet.view.tree[node].tag() == "td" && sheet.view.lengths[node] <= MAX_CAPTION_LENGTH
}

/// Whether a repeated block is the caption of something that varies, or says that a thing is in stock.
fn says_something(sheet: &Sheet<'_>, node: usize, is_repeat: &dyn Fn(usize) -> bool) -> bool {
    static STOCK_LINE: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| regex::Regex::new(&stock_line_pattern()).expect("it is valid"));
    let view = &sheet.view;
    let tree = view.tree;
    if view.lengths[node] > MAX_CAPTION_LENGTH {
        return false;
    }
    let level = |node: usize| {
        let text = *sheet.texts_in(node).first()?;
        let wrappers = tree.ancestors(text).take_while(|&outer| outer >= node);
        wrappers
            .filter_map(|outer| tree[outer].heading_level())
            .next()
    };
    let text = sheet.text(node);
    let mut later = tree
        .children(tree[node].parent)
        .filter(|&sibling| sibling > node && view.lengths[sibling] > 0);
    let is_single = sheet.texts_in(node).len() == 1 || text.ends_with(':');
    let captions = match level(node) {
        Some(own) if is_single => later
            .take_while(|&next| level(next).is_none_or(|other| other > own))
            .any(|next| !is_repeat(next)),
        _ if is_single && link_share(sheet, node) == 0.0 => {
            let is_label = text.ends_with(':')
                || label::is_set_off(view, sheet.texts_in(node)[0])
                || !text.contains(['.', '!', '?']);
            is_label && later.next().is_some_and(|next| !is_repeat(next))
        }
        _ => false,
    };
    captions || STOCK_LINE.is_match(&text)
}

/// The breadcrumb, and blocks of links to other pages of the `group`, such as "Next" and "Related".
pub(super) fn menus(pages: &[Weighed<'_>], roots: &[usize], group: &PathPatterns) -> Vec<Selector> {
    let is_menu = |page: &Weighed<'_>, root: usize, trail: Option<usize>, node: usize| {
        let sheet = page.unit.sheet;
        if page
            .facts
            .iter()
            .chain(&page.passages)
            .any(|&kept| sheet.holds(node, kept))
        {
            return false;
        }
        let links = sheet
            .named("a")
            .iter()
            .filter(|&&link| sheet.holds(node, link));
        let is_lesser_part = page.own_weight_in(node) * 2 <= page.own_weight_in(root);
        let is_of_others = share_of(sheet.texts_in(node), |&text| sheet.is_of_another[text]) >= 0.4;
        Some(node) == trail
            || (is_lesser_part
                && is_of_others
                && share_of(links, |&link| sheet.leads_into(link, group)) >= MOST)
    };
    let trails: Vec<Option<usize>> = pages
        .iter()
        .map(|page| trail_container(&page.unit))
        .collect();
    let mut menus = Vec::new();
    for number in 0..pages.len().min(3) {
        let page = &pages[number];
        let sheet = page.unit.sheet;
        let tree = sheet.view.tree;
        let is_one = |node: usize| {
            node != roots[number]
                && tree[node].is_block
                && !matches!(tree[node].tag(), "p" | "li")
                && is_menu(page, roots[number], trails[number], node)
        };
        let blocks = sheet
            .view
            .walk(tree.span(roots[number]))
            .filter(|&node| sheet.view.lengths[node] > 0 && is_one(node));
        let mut end = 0;
        for block in blocks {
            if block < end {
                continue;
            }
            let fits = |place: &&place::Place| {
                let matches: Vec<Vec<usize>> =
                    pages.iter().map(|page| place.matches(&page.unit)).collect();
                let are_all_menus = matches.iter().enumerate().all(|(at, nodes)| {
                    nodes.len() <= 2
                        && nodes
                            .iter()
                            .all(|&node| is_menu(&pages[at], roots[at], trails[at], node))
                });
                share_of(&matches, |nodes| !nodes.is_empty()) >= MOST && are_all_menus
            };
            let mut places = place::proposed([&page.unit], |_: &Unit<'_>| [block]);
            // Only a name of its own is safe on other pages, where the same position may hold text.
            places.retain(|place| matches!(place, place::Place::Named(_)));
            if let Some(selector) = places.iter().find(fits).and_then(place::Place::selector) {
                end = tree[block].end;
                if !menus.contains(&selector) {
                    menus.push(selector);
                }
            }
        }
    }
    menus.truncate(MAX_MENUS);
    menus
}
