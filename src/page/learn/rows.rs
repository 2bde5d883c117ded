//! The rows of a table, or the cards, that make up most of one page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::place::{self, Place};
use super::share::{NEARLY_ALL, median, share, share_of};
use super::sheet::{Sheet, Unit};
use crate::page::content::Zone;
use crate::page::frame::is_lasting_name;
use crate::page::items::shown::label::{cells, header_row};
use crate::page::tree::ROOT;

pub(super) const MIN_ROWS: usize = 3;
const MAX_TEXTS_IN_A_ROW: usize = 60;
/// Of the page's own text. A smaller table is a part of a text.
const MIN_PAGE_SHARE: f64 = 0.5;
/// Of sets that hold nearly the same text, the one with the most rows is the listing, and the
/// others are the lines of its grid.
const MIN_SHARE_OF_FULLEST: f64 = 0.8;
/// Of the runs of like siblings, only so many of the longest are tried as cards.
const MAX_RUNS: usize = 6;
/// A card has its link or its heading among its first so many texts.
const LEADING_TEXTS: usize = 3;

pub(super) struct Rows {
    pub(super) selector: String,
    /// Of a table's columns.
    pub(super) headers: Vec<String>,
    pub(super) nodes: Vec<usize>,
}

pub(super) fn on_page(sheet: &Sheet<'_>) -> Option<Rows> {
    let own_length = sheet.length_of(sheet.own_texts());
    let length = |rows: &Rows| sheet.length_of(rows.nodes.iter().copied());
    let fills_page = |rows: &Rows| share(length(rows), own_length) >= MIN_PAGE_SHARE;
    let page = Unit {
        sheet,
        root: ROOT,
        title: sheet.headline,
    };
    let mut sets = tables(&page);
    if !sets.iter().any(fills_page) {
        sets = cards(&page);
    }
    sets.retain(|rows| fills_page(rows) && are_rows(sheet, &rows.nodes));
    let fullest = sets.iter().map(length).max()?;
    sets.retain(|rows| share(length(rows), fullest) >= MIN_SHARE_OF_FULLEST);
    sets.into_iter()
        .min_by_key(|rows| Reverse((rows.nodes.len(), length(rows))))
}

/// Whether the nodes stand side by side in the content, each with a few texts.
fn are_rows(sheet: &Sheet<'_>, nodes: &[usize]) -> bool {
    let tree = sheet.view.tree;
    let is_row = |&node: &usize| {
        sheet.zones[node] == Zone::Own
            && sheet.texts_in(node).len() <= MAX_TEXTS_IN_A_ROW
            && !sheet.holds_headline(node)
    };
    nodes.len() >= MIN_ROWS
        && nodes.iter().all(is_row)
        && nodes.windows(2).all(|pair| tree[pair[0]].end <= pair[1])
        && median(nodes.iter().map(|&node| sheet.texts_in(node).len())) > 1
}

/// Those with a row of headers. Tables with the same headers are one.
fn tables(page: &Unit<'_>) -> Vec<Rows> {
    let sheet = page.sheet;
    let tree = sheet.view.tree;
    let mut by_headers: BTreeMap<Vec<String>, Vec<usize>> = BTreeMap::new();
    for &table in sheet.named("table") {
        if let Some(row) = header_row(tree, table) {
            let headers = cells(tree, row).map(|cell| sheet.text(cell)).collect();
            by_headers.entry(headers).or_default().push(table);
        }
    }
    let of_tables = |(headers, tables): (Vec<String>, Vec<usize>)| {
        let places = place::proposed([page], |_| [tables[0]]);
        let mut places = std::iter::once(Place::Named("table".into())).chain(places);
        let place = places.find(|place| place.matches(page) == tables)?;
        let selector = format!("{place} > tbody > tr:has(> td + td, > th + td)");
        let mut nodes = sheet.view.select(&selector.clone().try_into().ok()?, ROOT);
        let all = nodes.len();
        nodes.retain(|&row| cells(tree, row).count() == headers.len());
        // Give up on a table with many joined cells: a list of its other rows would seem whole.
        if share(nodes.len(), all) < NEARLY_ALL {
            return None;
        }
        Some(Rows {
            selector,
            headers,
            nodes,
        })
    };
    by_headers.into_iter().filter_map(of_tables).collect()
}

/// Each set has a run of like siblings, and their like elsewhere on the page.
fn cards(page: &Unit<'_>) -> Vec<Rows> {
    let sheet = page.sheet;
    let tree = sheet.view.tree;
    let mut runs = Vec::new();
    for parent in sheet.view.walk(tree.span(ROOT)) {
        if sheet.zones[parent] == Zone::Own {
            runs.extend(like_children(sheet, parent));
        }
    }
    runs.sort_by_cached_key(|run| Reverse(sheet.length_of(run.iter().copied())));
    let mut sets = Vec::new();
    for run in runs.iter().take(MAX_RUNS) {
        for place in place::proposed([page], |_| [run[0]]) {
            let nodes = place.matches(page);
            let tag = tree[run[0]].tag();
            let has_one_tag = nodes.iter().all(|&node| tree[node].tag() == tag);
            let has_the_run = run.iter().all(|node| nodes.binary_search(node).is_ok());
            if has_one_tag && has_the_run && !place.is_by_position() {
                sets.push(Rows {
                    selector: place.to_string(),
                    headers: Vec::new(),
                    nodes,
                });
            }
        }
    }
    sets
}

/// The sets of children that have one tag and one class, and that could be cards.
fn like_children(sheet: &Sheet<'_>, parent: usize) -> impl Iterator<Item = Vec<usize>> {
    let tree = sheet.view.tree;
    let mut alike: BTreeMap<(&str, Option<&str>), Vec<usize>> = BTreeMap::new();
    for child in tree.children(parent) {
        let element = &tree[child];
        let class = element.classes().find(|class| is_lasting_name(class));
        let is_prose = match element.tag() {
            "section" => class.is_none(),
            tag => matches!(tag, "p" | "pre" | "dl" | "dd" | "dt" | "td"),
        };
        let stands_alone = element.is_block || element.is_link();
        if stands_alone && !is_prose && sheet.texts_in(child).len() > 1 {
            alike.entry((element.tag(), class)).or_default().push(child);
        }
    }
    alike.into_values().filter(|nodes| nodes.len() > 1)
}

impl Rows {
    /// Whether they are surely of other things than the page's own, and not its facts.
    pub(super) fn are_items(&self, sheet: &Sheet<'_>) -> bool {
        let tree = sheet.view.tree;
        let has_a_name = |&row: &usize| {
            let texts = sheet.texts_in(row);
            // A heading over a single text is a label.
            let is_pair = texts.len() <= 2;
            texts.iter().take(LEADING_TEXTS).any(|&text| {
                let is_heading = tree[tree[text].parent].heading_level().is_some();
                sheet.link_around(text).is_some() || (is_heading && !is_pair)
            })
        };
        !self.headers.is_empty() || share_of(&self.nodes, has_a_name) >= NEARLY_ALL
    }
}
