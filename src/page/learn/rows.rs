//! Listings: the rows of a table, or the cards, that make up most of a page.

use std::collections::BTreeMap;

use super::column::{Column, Draft, Origin};
use super::place::{self, Place};
use super::share::{MOST, NEARLY_ALL, distinct, median, share, share_of};
use super::sheet::{Sheet, Unit};
use super::{columns, title};
use crate::address::SitePath;
use crate::config::{Locator, Selector};
use crate::page::content::Zone;
use crate::page::frame::is_lasting_name;
use crate::page::items::shown::label::Spot;
use crate::page::tree::ROOT;

const MIN_ROWS: usize = 3;
const MAX_TEXTS_IN_A_ROW: usize = 60;
/// Of the page's own text. A smaller table is a part of a text.
const MIN_PAGE_SHARE: f64 = 0.5;
/// Of sets that hold nearly the same text, the one with the most rows is the listing, and the others
/// are the lines of its grid.
const MIN_SHARE_OF_FULLEST: f64 = 0.8;
const MAX_UNITS: usize = 60;

/// The rows of one page.
pub(super) struct Rows {
    selector: String,
    /// Of a table's columns.
    headers: Vec<String>,
    pub(super) nodes: Vec<usize>,
}

/// What is known of one kind of row, on all the pages of a sample that have it.
#[derive(Debug, Clone)]
pub(super) struct Listing {
    pub(super) pages: Vec<SitePath>,
    /// That of the first page.
    pub(super) heading: String,
    pub(super) rows: Selector,
    pub(super) link: Option<Selector>,
    pub(super) title: Locator,
    /// By row.
    pub(super) titles: Vec<String>,
    /// By row, the page of this site that it leads to.
    pub(super) targets: Vec<Option<SitePath>>,
    pub(super) columns: Vec<Column>,
}

pub(super) fn on_page(sheet: &Sheet<'_>) -> Option<Rows> {
    let view = &sheet.view;
    let is_own = |&&text: &&usize| sheet.zones[text] == Zone::Own;
    let own_length: u32 = sheet
        .texts
        .iter()
        .filter(is_own)
        .map(|&text| view.lengths[text])
        .sum();
    let length = |rows: &Rows| {
        rows.nodes
            .iter()
            .map(|&row| view.lengths[row] as usize)
            .sum::<usize>()
    };
    let mut sets = tables(sheet);
    if sets
        .iter()
        .all(|rows| share(length(rows), own_length as usize) < MIN_PAGE_SHARE)
    {
        sets = cards(sheet);
    }
    sets.retain(|rows| {
        are_rows(sheet, &rows.nodes) && share(length(rows), own_length as usize) >= MIN_PAGE_SHARE
    });
    let fullest = sets.iter().map(length).max()?;
    sets.retain(|rows| share(length(rows), fullest) >= MIN_SHARE_OF_FULLEST);
    sets.into_iter()
        .rev()
        .max_by_key(|rows| (rows.nodes.len(), length(rows)))
}

/// Whether the nodes stand side by side, and each starts in the same way.
fn are_rows(sheet: &Sheet<'_>, nodes: &[usize]) -> bool {
    let tree = sheet.view.tree;
    let is_row = |&node: &usize| {
        sheet.zones[node] == Zone::Own
            && sheet.texts_in(node).len() <= MAX_TEXTS_IN_A_ROW
            && !sheet
                .headline
                .is_some_and(|headline| sheet.holds(node, headline))
    };
    nodes.len() >= MIN_ROWS
        && nodes.iter().all(is_row)
        && nodes.windows(2).all(|pair| tree[pair[0]].end <= pair[1])
        && median(nodes.iter().map(|&node| sheet.texts_in(node).len())) > 1
}

fn page_unit<'a>(sheet: &'a Sheet<'a>) -> Unit<'a> {
    Unit {
        sheet,
        root: ROOT,
        title: sheet.headline,
    }
}

/// Those with a row of headers.
fn tables(sheet: &Sheet<'_>) -> Vec<Rows> {
    let tree = sheet.view.tree;
    let cells = |row: usize| tree.children(row).filter(|&cell| !tree[cell].is_text());
    let mut by_headers: BTreeMap<Vec<String>, Vec<usize>> = BTreeMap::new();
    for &table in sheet.named("table") {
        let Some(head) = tree.span(table).find(|&node| tree[node].tag() == "tr") else {
            continue;
        };
        if cells(head).all(|cell| tree[cell].tag() == "th") {
            by_headers
                .entry(cells(head).map(|cell| sheet.text(cell)).collect())
                .or_default()
                .push(table);
        }
    }
    let unit = page_unit(sheet);
    let of_tables = |(headers, tables): (Vec<String>, Vec<usize>)| {
        let places = place::proposed([&unit], |_| [tables[0]]);
        let mut places = std::iter::once(Place::Named("table".into())).chain(places);
        let place = places.find(|place| place.matches(&unit) == tables)?;
        // Ask for the number of cells too: in a row with a joined cell, the others have moved.
        let count = headers.len();
        let selector = format!("{place} tr:has(> td:nth-child({count}):last-child)");
        let nodes = sheet.view.select(&selector.clone().try_into().ok()?, ROOT);
        Some(Rows {
            selector,
            headers,
            nodes,
        })
    };
    by_headers.into_iter().filter_map(of_tables).collect()
}

fn cards(sheet: &Sheet<'_>) -> Vec<Rows> {
    let tree = sheet.view.tree;
    let unit = page_unit(sheet);
    let mut starts = Vec::new();
    for parent in sheet
        .view
        .walk(tree.span(ROOT))
        .filter(|&node| sheet.zones[node] == Zone::Own)
    {
        let mut alike: BTreeMap<(&str, Option<&str>), Vec<usize>> = BTreeMap::new();
        for child in tree
            .children(parent)
            .filter(|&child| sheet.texts_in(child).len() > 1)
        {
            let class = tree[child].classes().find(|class| is_lasting_name(class));
            let is_prose = matches!(
                tree[child].tag(),
                "p" | "pre" | "section" | "dl" | "dd" | "dt" | "td"
            );
            if !is_prose || class.is_some() && tree[child].tag() == "section" {
                alike
                    .entry((tree[child].tag(), class))
                    .or_default()
                    .push(child);
            }
        }
        starts.extend(alike.into_values().filter(|nodes| {
            nodes.len() > 1 && (tree[nodes[0]].is_block || tree[nodes[0]].is_link())
        }));
    }
    let length = |nodes: &Vec<usize>| {
        nodes
            .iter()
            .map(|&node| sheet.view.lengths[node])
            .sum::<u32>()
    };
    starts.sort_by_key(|nodes| std::cmp::Reverse(length(nodes)));
    let mut sets = Vec::new();
    for siblings in starts.iter().take(6) {
        for place in place::proposed([&unit], |_| [siblings[0]]) {
            let nodes = place.matches(&unit);
            let has_one_tag = nodes
                .iter()
                .all(|&node| tree[node].tag() == tree[siblings[0]].tag());
            if has_one_tag
                && !place.is_by_position()
                && siblings
                    .iter()
                    .all(|node| nodes.binary_search(node).is_ok())
            {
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

impl Rows {
    /// Whether they are surely of other things than the page's own, and not its facts.
    pub(super) fn are_items(&self, sheet: &Sheet<'_>) -> bool {
        let has_link_or_heading = |&row: &usize| {
            let tree = sheet.view.tree;
            let first = sheet.texts_in(row).iter().take(3);
            first.clone().any(|&text| {
                sheet.link_around(text).is_some()
                    || tree[tree[text].parent].heading_level().is_some()
                        && sheet.texts_in(row).len() > 2
            })
        };
        !self.headers.is_empty() || share_of(&self.nodes, has_link_or_heading) >= NEARLY_ALL
    }
}

/// `rows` are by sheet.
pub(super) fn listings(sheets: &[Sheet<'_>], rows: &[Option<Rows>]) -> Vec<Listing> {
    let mut by_kind: BTreeMap<_, Vec<(&Sheet<'_>, &Rows)>> = BTreeMap::new();
    for (sheet, rows) in sheets.iter().zip(rows) {
        if let Some(rows) = rows {
            by_kind
                .entry((&rows.selector, &rows.headers))
                .or_default()
                .push((sheet, rows));
        }
    }
    by_kind
        .into_values()
        .filter_map(|pages| listing(&pages))
        .collect()
}

fn listing(pages: &[(&Sheet<'_>, &Rows)]) -> Option<Listing> {
    let (first_sheet, first) = pages[0];
    let mut units = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for (sheet, rows) in pages {
        let new_rows = rows
            .nodes
            .iter()
            .filter(|&&row| seen.insert(sheet.text(row)));
        units.extend(new_rows.map(|&root| Unit {
            sheet,
            root,
            title: None,
        }));
    }
    let all = units.len();
    let mut units: Vec<Unit<'_>> = (0..all.min(MAX_UNITS))
        .map(|number| units[number * all / all.min(MAX_UNITS)])
        .collect();
    if units.len() < MIN_ROWS {
        return None;
    }
    let mut headed = headed(&units, &first.headers);
    let selector = if headed.is_empty() {
        title::of_rows(&mut units)?
    } else {
        take_title_column(&mut units, &mut headed)?
    };
    let columns = columns::find(&units, headed)
        .into_iter()
        .map(|draft| draft.column)
        .collect();
    let link = link(&units, &selector);
    let target = |unit: &Unit<'_>| {
        let links = unit.sheet.view.select(link.as_ref()?, unit.root);
        unit.sheet
            .target(links.first().copied().unwrap_or(unit.root))
    };
    Some(Listing {
        pages: pages.iter().map(|(sheet, _)| sheet.path.clone()).collect(),
        heading: first_sheet.headline.map_or_else(
            || first_sheet.page.title.clone(),
            |node| first_sheet.text(node),
        ),
        rows: first.selector.clone().try_into().ok()?,
        titles: units
            .iter()
            .map(|unit| {
                unit.title
                    .map(|node| unit.sheet.text(node))
                    .unwrap_or_default()
            })
            .collect(),
        targets: units.iter().map(target).collect(),
        link,
        title: Locator {
            selector: Some(selector),
            ..Locator::default()
        },
        columns,
    })
}

/// A table's columns, each under its header.
fn headed(units: &[Unit<'_>], headers: &[String]) -> Vec<Draft> {
    let column = |(position, header): (usize, &String)| {
        let cell = |unit: &Unit<'_>| -> Vec<Spot> {
            let tree = unit.sheet.view.tree;
            let cell = tree
                .children(unit.root)
                .filter(|&cell| !tree[cell].is_text())
                .nth(position);
            cell.map(|cell| Spot::of(tree.span(cell)))
                .into_iter()
                .collect()
        };
        let locator = Locator {
            selector: format!("tr > :nth-child({})", position + 1).try_into().ok(),
            ..Locator::default()
        };
        Draft::new(
            Origin::Labelled(header.clone()),
            locator,
            units.iter().map(cell).collect(),
            units,
        )
    };
    headers.iter().enumerate().map(column).collect()
}

/// The column headed `Name` or the like, or else the first with words that differ from row to row.
fn take_title_column(units: &mut [Unit<'_>], drafts: &mut Vec<Draft>) -> Option<Selector> {
    let may_name = |draft: &Draft| {
        let mut typed = draft.clone();
        super::typing::settle(&mut typed, units);
        let column = &draft.column;
        !typed.column.kind().is_ordered()
            && column.presence() >= NEARLY_ALL
            && share(distinct(column.present()), units.len()) >= MOST
    };
    let is_headed_so = |draft: &Draft| {
        let header = draft.column.label().unwrap_or_default().to_lowercase();
        header.ends_with("name") || header.ends_with("title")
    };
    let position = (drafts
        .iter()
        .position(|draft| is_headed_so(draft) && may_name(draft)))
    .or_else(|| drafts.iter().position(may_name))?;
    let title = drafts.remove(position);
    for (number, unit) in units.iter_mut().enumerate() {
        unit.title = title.nodes(number).next().map(|nodes| nodes.start);
    }
    title.column.locator.selector
}

/// The link that the title is, has or is in. Failing that, the one link that every row has.
fn link(units: &[Unit<'_>], title: &Selector) -> Option<Selector> {
    let links_in = |unit: &Unit<'_>, node: usize| -> Vec<usize> {
        let tree = unit.sheet.view.tree;
        tree.span(node)
            .filter(|&inner| tree[inner].is_link())
            .collect()
    };
    let for_most = |holds: &dyn Fn(&Unit<'_>, usize) -> bool| {
        share_of(units, |unit| {
            unit.title.is_some_and(|title| holds(unit, title))
        }) >= MOST
    };
    let title = title.as_str();
    let href = |unit: &Unit<'_>| {
        Some(
            unit.sheet.view.tree[*links_in(unit, unit.root).first()?]
                .attr("href")?
                .to_owned(),
        )
    };
    let selector = if for_most(&|unit, title| unit.sheet.view.tree[title].is_link()) {
        title.into()
    } else if for_most(&|unit, title| !links_in(unit, title).is_empty()) {
        format!("{title} a")
    } else if share(distinct(units.iter().filter_map(href)), units.len()) >= NEARLY_ALL {
        "a[href]".into()
    } else {
        return None;
    };
    selector.try_into().ok()
}
