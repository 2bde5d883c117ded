//! What is known of one kind of row, on all the pages of a sample that have it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::column::{Column, Draft, Origin};
use super::rows::{MIN_ROWS, Rows};
use super::share::{MOST, NEARLY_ALL, distinct, share, share_of, spread};
use super::sheet::{Sheet, Unit};
use super::{columns, title, typing};
use crate::address::SitePath;
use crate::config::{Locator, Selector};
use crate::page::items::shown::{label, link_of_row};

const MAX_UNITS: usize = 60;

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

/// `rows` are by sheet.
pub(super) fn find(sheets: &[Sheet<'_>], rows: &[Option<Rows>]) -> Vec<Listing> {
    let mut by_kind: BTreeMap<_, Vec<(&Sheet<'_>, &Rows)>> = BTreeMap::new();
    for (sheet, rows) in sheets.iter().zip(rows) {
        if let Some(rows) = rows {
            let kind = (&rows.selector, BTreeSet::from_iter(&rows.headers));
            by_kind.entry(kind).or_default().push((sheet, rows));
        }
    }
    let kinds = by_kind.into_values();
    kinds.filter_map(|pages| listing(&pages)).collect()
}

fn listing(pages: &[(&Sheet<'_>, &Rows)]) -> Option<Listing> {
    let (first_sheet, first_rows) = pages[0];
    let mut units = units(pages);
    if units.len() < MIN_ROWS {
        return None;
    }
    let mut headed = headed(&units, &first_rows.headers);
    let title = if headed.is_empty() {
        Locator {
            selector: Some(title::of_rows(&mut units)?),
            ..Locator::default()
        }
    } else {
        take_title_column(&mut units, &mut headed)?
    };
    let drafts = columns::find(&units, headed);
    let link = link(&units, &title);
    let target = |unit: &Unit<'_>| {
        let link = link_of_row(&unit.sheet.view, link.as_ref()?, unit.root);
        unit.sheet.target(link)
    };
    let heading = first_sheet.headline.map(|node| first_sheet.text(node));
    Some(Listing {
        pages: pages.iter().map(|(sheet, _)| sheet.path.clone()).collect(),
        heading: heading.unwrap_or_else(|| first_sheet.page.title.clone()),
        rows: first_rows.selector.clone().try_into().ok()?,
        titles: units.iter().map(Unit::title_text).collect(),
        targets: units.iter().map(target).collect(),
        link,
        title,
        columns: drafts.into_iter().map(|draft| draft.column).collect(),
    })
}

/// A sample of the rows. One that several pages show counts once.
fn units<'a>(pages: &[(&'a Sheet<'a>, &Rows)]) -> Vec<Unit<'a>> {
    let mut units = Vec::new();
    let mut seen = HashSet::new();
    for (sheet, rows) in pages {
        for &root in &rows.nodes {
            if seen.insert(sheet.text(root)) {
                units.push(Unit {
                    sheet,
                    root,
                    title: None,
                });
            }
        }
    }
    spread(&units, MAX_UNITS).copied().collect()
}

/// A table's columns. Each is found by its header, since other pages may have another order.
fn headed(units: &[Unit<'_>], headers: &[String]) -> Vec<Draft> {
    let column = |header: &String| {
        let spots = units.iter().map(|unit| {
            let cell = label::find(&unit.sheet.view, header, unit.root);
            Vec::from_iter(cell)
        });
        let locator = Locator {
            label: Some(header.clone()),
            ..Locator::default()
        };
        let origin = Origin::Labelled(header.clone());
        Draft::new(origin, locator, spots.collect(), units)
    };
    let is_unique = |header: &&String| {
        let alike = headers
            .iter()
            .filter(|other| label::key(other) == label::key(header));
        !header.is_empty() && alike.count() == 1
    };
    headers.iter().filter(is_unique).map(column).collect()
}

/// The column headed `Name` or the like, or else the first with words that differ from row to row.
fn take_title_column(units: &mut [Unit<'_>], drafts: &mut Vec<Draft>) -> Option<Locator> {
    let may_name = |draft: &Draft| {
        let mut typed = draft.clone();
        typing::settle(&mut typed, units);
        let column = &draft.column;
        !typed.column.kind().is_ordered()
            && share_of(column.entries(), |text| text.ends_with('.')) < MOST
            && column.presence() >= NEARLY_ALL
            && share(distinct(column.present()), units.len()) >= MOST
    };
    let is_headed_so = |draft: &Draft| {
        let header = draft.column.label().unwrap_or_default().to_lowercase();
        header.ends_with("name") || header.ends_with("title")
    };
    let positions = (0..drafts.len()).filter(|&position| may_name(&drafts[position]));
    let position = positions.min_by_key(|&position| !is_headed_so(&drafts[position]))?;
    let title = drafts.remove(position);
    for (number, unit) in units.iter_mut().enumerate() {
        unit.title = title.nodes(number).next().map(|nodes| nodes.start);
    }
    Some(title.column.locator)
}

/// The link that the title is or has. Failing that, the first link, if each row has another.
fn link(units: &[Unit<'_>], title: &Locator) -> Option<Selector> {
    let first_link = |unit: &Unit<'_>, node: usize| {
        let tree = unit.sheet.view.tree;
        tree.span(node).find(|&inner| tree[inner].is_link())
    };
    let link_in_title = |unit: &Unit<'_>| first_link(unit, unit.title?);
    let is_a_link = |unit: &Unit<'_>| unit.title.is_some() && link_in_title(unit) == unit.title;
    let addresses = units.iter().filter_map(|unit| {
        let link = first_link(unit, unit.root)?;
        unit.sheet.view.tree[link].attr("href")
    });
    let title = match &title.selector {
        Some(selector) => selector.as_str().to_owned(),
        None => {
            let Unit { sheet, root, title } = units[0];
            let mut cells = label::cells(sheet.view.tree, root);
            let position = cells.position(|cell| Some(cell) == title)?;
            format!("tr > :nth-child({})", position + 1)
        }
    };
    let selector = if share_of(units, is_a_link) >= MOST {
        title
    } else if share_of(units, |unit| link_in_title(unit).is_some()) >= MOST {
        format!("{title} a")
    } else if share(distinct(addresses), units.len()) >= NEARLY_ALL {
        "a[href]".into()
    } else {
        return None;
    };
    selector.try_into().ok()
}
