//! A page's schema.org data as typed items.
//!
//! | Step | Module |
//! |---|---|
//! | Bring every kind of markup to one graph | [`markup`], [`graph`] |
//! | Read the things that belong to a collection, field by field | [`candidate`], [`read`] |
//! | Make one item of the descriptions of it | [`merge`], [`identity`] |
//! | Choose the item that the page is about | [`main_item`] |
//! | Add what the page shows, by the owner's rules and by learned ones | [`shown`] |

mod candidate;
mod fold;
mod graph;
pub(crate) mod identity;
mod likeness;
mod main_item;
pub(crate) mod markup;
mod merge;
mod page_info;
mod read;
pub(super) mod shown;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variants;

use std::collections::HashSet;

use dom_query::Document;
use url::Url;

use super::view::View;
use crate::config::Collection;
use candidate::Candidate;
pub(crate) use fold::fold;
use graph::MarkupKind;
use likeness::PageNames;
pub(super) use page_info::PageInfo;
use read::FieldReader;
use read::text::{MAX_TEXT, clean};
pub(super) use read::text::{has_digits, is_among};
pub(super) use read::{is_kind_of_employment, is_stock_line, names_money};
pub(crate) use value::{Card, Item, Moment, Money, Period, Place, Value};

const MAX_WARNINGS: usize = 10;
/// How many `<h1>` elements count as names of the page.
const MAX_HEADINGS: usize = 3;
const TOO_MUCH_DATA: &str =
    "the page has more structured data than is read from one page, so some was left out";

pub(super) struct Found {
    /// The main one first.
    pub(super) items: Vec<Item>,
    pub(super) cards: Vec<Card>,
    pub(super) variants: Vec<Url>,
}

/// `document` is whole and stays unchanged.
pub(super) fn extract(
    document: &Document,
    view: &View<'_>,
    page: &PageInfo<'_>,
    collections: &[Collection],
    warnings: &mut Vec<String>,
) -> Found {
    let mut problems = Vec::new();
    let elements = markup::Elements::of(document, page.budget);
    let graph = elements.read(document, page, &mut problems);
    let headings = top_headings(&elements);
    let names = PageNames::new(page.title, &headings);

    let mut reader = FieldReader {
        page,
        warnings: &mut problems,
    };
    let mut found = Vec::new();
    let mut extras = shown::Extras::default();
    let mut is_cut = graph.is_full();
    for collection in collections {
        let gathered = candidate::gather(&graph, collection, &mut reader);
        is_cut |= gathered.is_cut;
        let (page_level, marked_up) = gathered
            .candidates
            .into_iter()
            .partition(|candidate| candidate.markup == MarkupKind::PageLevel);
        let mut distinct = merge::distinct(marked_up, collection, page);
        main_item::mark(page, &names, &mut distinct, page_level);
        shown::apply(view, collection, &mut reader, &mut distinct, &mut extras);
        found.extend(
            distinct
                .into_iter()
                .map(|candidate| (collection, candidate)),
        );
    }

    if is_cut || extras.is_cut || graph.is_exhausted() {
        warnings.push(TOO_MUCH_DATA.into());
    }
    // Many pages of one template are better evidence than one buy button.
    if extras.is_known_template {
        problems.retain(|problem| problem != markup::PRICE_FROM_BUY_BOX);
    }
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    warnings.extend(problems.into_iter().take(MAX_WARNINGS));

    let page_name = match headings.as_slice() {
        [only] => only.clone(),
        _ => clean(page.title, MAX_TEXT),
    };
    let items = with_titles(in_order(found), &page_name);
    let product = items
        .iter()
        .find(|item| item.main && item.collection == "products");
    let variants = match product {
        Some(product) if extras.is_known_template => variants::links(view, product, page),
        _ => Vec::new(),
    };
    Found {
        items,
        cards: extras.cards,
        variants,
    }
}

fn top_headings(elements: &markup::Elements<'_>) -> Vec<String> {
    elements
        .headings
        .iter()
        .take(MAX_HEADINGS)
        .map(|heading| clean(&markup::shown_text(heading), MAX_TEXT))
        .filter(|heading| !heading.is_empty())
        .collect()
}

/// The order of a page's items. Each collection may have a main item, and an article comes after
/// the others because publishing systems wrap recipes, jobs and products in one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Main,
    MainArticle,
    Other,
}

impl Rank {
    fn of(item: &Item, collection: &Collection) -> Self {
        if !item.main {
            Self::Other
        } else if collection.types.iter().any(|name| name == "Article") {
            Self::MainArticle
        } else {
            Self::Main
        }
    }
}

fn in_order(found: Vec<(&Collection, Candidate)>) -> Vec<Item> {
    let mut ranked: Vec<(Rank, Candidate)> = found
        .into_iter()
        .map(|(collection, candidate)| (Rank::of(&candidate.item, collection), candidate))
        .collect();
    // Beside another main item, drop an article that only Open Graph claims: it is the wrapper.
    if ranked.iter().any(|(rank, _)| *rank == Rank::Main) {
        ranked.retain(|(rank, candidate)| {
            let is_from_open_graph =
                candidate.markup == MarkupKind::PageLevel && !candidate.is_declared_main;
            !(*rank == Rank::MainArticle && is_from_open_graph)
        });
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
        .into_iter()
        .map(|(_, candidate)| candidate.item)
        .collect()
}

/// Names a nameless main item after the page, and drops any other nameless item.
fn with_titles(mut items: Vec<Item>, page_name: &str) -> Vec<Item> {
    for item in &mut items {
        if item.main && item.title.is_empty() {
            item.title = page_name.into();
        }
    }
    items.retain(|item| !item.title.is_empty());
    items
}
