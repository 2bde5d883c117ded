//! A page's schema.org data as typed items.
//!
//! | Step | Module |
//! |---|---|
//! | Bring every kind of markup to one graph | [`markup`], [`graph`] |
//! | Read the things that belong to a collection, field by field | [`candidate`], [`read`] |
//! | Make one item of the descriptions of it | [`merge`], [`identity`] |
//! | Choose the item that the page is about | [`main_item`] |
//! | Add what the page shows, by the owner's rules and by learned ones | [`shown`] |
//! | Add a product's options, variants and reduction | [`product`], [`assortment`] |
//! | Doubt a remote job that the posting calls hybrid | [`workplace`] |

mod assortment;
mod candidate;
mod fold;
mod graph;
pub(crate) mod identity;
mod likeness;
mod main_item;
pub(crate) mod markup;
mod merge;
mod page_info;
mod product;
mod read;
pub(super) mod shown;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod workplace;

use std::collections::HashSet;

use dom_query::Document;
use url::Url;

use super::view::View;
use crate::config::{Collection, products};
pub(crate) use assortment::{Assortment, Variant};
use candidate::Candidate;
pub(crate) use fold::fold;
use graph::MarkupKind;
use likeness::PageNames;
pub(super) use page_info::PageInfo;
pub(crate) use product::category_page::category_of;
pub(crate) use product::elsewhere::Elsewhere;
use product::own_pages;
use read::FieldReader;
pub(crate) use read::country_code::{CountrySigns, settle_codes};
use read::text::{MAX_TEXT, clean};
pub(super) use read::text::{has_digits, is_among};
pub(super) use read::{is_kind_of_employment, is_stock_line, names_money};
pub(crate) use value::{Card, Item, Moment, Money, Period, Place, Value};

const MAX_WARNINGS: usize = 10;
/// How many `<h1>` elements count as names of the page.
const MAX_HEADINGS: usize = 3;
const TOO_MUCH_DATA: &str =
    "the page has more structured data than is read from one page, so some was left out";
const PRICE_SELECTOR_MISSES: &str =
    "the price's selector finds nothing, so it was read from beside the buy button";

pub(super) struct Found {
    /// The main one first.
    pub(super) items: Vec<Item>,
    pub(super) cards: Vec<Card>,
    pub(super) variants: Vec<Url>,
    pub(super) as_variant: Option<Variant>,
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
    let page_name = match headings.as_slice() {
        [only] => only.clone(),
        _ => clean(page.title, MAX_TEXT),
    };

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
        for candidate in &mut distinct {
            let has_owners_price = products::is_owners(collection, products::PRICE);
            if candidate.item.main && candidate.has_only_list_price && !has_owners_price {
                product::check_list_price(&mut candidate.item, view, page, reader.warnings);
            }
        }
        shown::apply(view, collection, &mut reader, &mut distinct, &mut extras);
        for mut candidate in distinct {
            let item = &mut candidate.item;
            if item.main && item.title.is_empty() {
                item.title.clone_from(&page_name);
            }
            workplace::check(&mut candidate, collection, view, reader.warnings);
            let item = &mut candidate.item;
            if item.main {
                product::trail::add_category(item, &graph, page, collection);
            }
            let variants = std::mem::take(&mut candidate.variants);
            if item.main && collection.name == products::NAME {
                product::complete_main(item, variants, view, page, collection);
            } else if !variants.is_empty() {
                product::complete_listed(item, variants, collection);
            }
            found.push((collection, candidate));
        }
    }

    if is_cut || extras.is_cut || graph.is_exhausted() {
        warnings.push(TOO_MUCH_DATA.into());
    }
    revise_buy_box_warning(&mut problems, &extras);
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    warnings.extend(problems.into_iter().take(MAX_WARNINGS));

    let items = in_order(found);
    let is_product = |item: &&Item| item.main && item.collection == products::NAME;
    let mut variants = Vec::new();
    let mut as_variant = None;
    if let Some(product) = items.iter().find(is_product)
        && extras.is_known_template
    {
        variants = own_pages::links(view, product, page);
        as_variant = own_pages::as_variant(view, product);
    }
    Found {
        items,
        cards: extras.cards,
        variants,
        as_variant,
    }
}

/// The buy box is read before the selectors, which may make its warning needless.
fn revise_buy_box_warning(problems: &mut Vec<String>, extras: &shown::Extras) {
    let is_of_buy_box = |problem: &String| problem == markup::PRICE_FROM_BUY_BOX;
    let Some(position) = problems.iter().position(is_of_buy_box) else {
        return;
    };
    // Many pages of one template are better evidence than one buy button.
    if extras.is_known_template || extras.has_selected_price {
        problems.remove(position);
    } else if extras.has_price_selector {
        problems[position] = PRICE_SELECTOR_MISSES.into();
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

/// Drops any nameless item.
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
        .filter(|item| !item.title.is_empty())
        .collect()
}
