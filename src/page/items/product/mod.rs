//! A product's options, variants, reduction and category.
//!
//! | Step | Module |
//! |---|---|
//! | Read the variants in each place that may have them | [`marked_up`], [`embedded`], [`form`] |
//! | Give their options the words that visitors see | [`naming`] |
//! | Check their prices, and make the product agree with them | [`settle`] |
//! | Read the price before a reduction, and the category | [`tags`], [`trail`] |
//! | Note what only other pages can complete | [`own_pages`], [`category_page`], [`elsewhere`] |

pub(super) mod category_page;
pub(super) mod elsewhere;
mod embedded;
mod form;
pub(super) mod marked_up;
mod naming;
pub(super) mod own_pages;
mod settle;
mod tags;
pub(super) mod trail;

use std::collections::HashMap;

use super::identity::title_key;
use super::{Item, PageInfo, Variant};
use crate::config::{Collection, products};
use crate::page::frame;
use crate::page::tree::ROOT;
use crate::page::view::View;
use form::Form;
use tags::Tags;

const STRUCK_LIST_PRICE: &str =
    "the markup has only a list price, which the page strikes out, so it was left out";
const OUTDATED_LIST_PRICE: &str =
    "the markup has only a list price, and the page asks another, so it was left out";

/// A variant as one source has it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Draft {
    /// With the source's own names for options and values. An empty value stands for any.
    variant: Variant,
    /// As `Shirt - Green / S`. It serves where the source names no options.
    name: String,
    /// What the shop's form and addresses know it by.
    id: Option<String>,
    selection: Selection,
}

/// How closely the page's address picks a variant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Selection {
    #[default]
    None,
    /// As `/coat-green` picks the green coat in every size.
    ByPath,
    ByQuery,
}

impl Draft {
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.id.iter().chain(&self.variant.sku).map(String::as_str)
    }
}

/// Completes a product that the page only lists, from the `drafts` in its markup.
pub(super) fn complete_listed(item: &mut Item, mut drafts: Vec<Draft>, collection: &Collection) {
    settle::check_prices(&mut drafts, item, settle::UNITS_OF_MARKUP);
    if let Some(assortment) = naming::assortment(&drafts, &Form::default(), &item.title) {
        settle::adopt(item, assortment, &[], collection);
    }
}

/// Takes away the product's price, which its markup calls the list price, if the page shows that
/// it is no longer asked.
pub(super) fn check_list_price(
    item: &mut Item,
    view: &View<'_>,
    page: &PageInfo<'_>,
    warnings: &mut Vec<String>,
) {
    let Some(price) = item.price() else { return };
    let tags = Tags::of(view, headline(view, &item.title), page);
    let warning = if tags.strike_out(price) {
        STRUCK_LIST_PRICE
    } else if tags.ask_other_than(price) {
        OUTDATED_LIST_PRICE
    } else {
        return;
    };
    item.values.remove(products::PRICE);
    warnings.push(warning.into());
}

/// Completes the product that the page is about. `marked_up` are the drafts in its markup.
pub(super) fn complete_main(
    item: &mut Item,
    mut marked_up: Vec<Draft>,
    view: &View<'_>,
    page: &PageInfo<'_>,
    collection: &Collection,
) {
    let headline = headline(view, &item.title);
    let tags = Tags::of(view, headline, page);
    if let Some(amount) = item.price().and_then(|price| tags.former_price(price)) {
        item.assortment.list_price.get_or_insert(amount);
        // Some shops mark up the former price as the top of a range.
        item.assortment
            .price_max
            .take_if(|highest| *highest == amount);
    }

    let mut form = Form::find(view, headline, page);
    let data = embedded::read(view, headline, page, &item.title, &form, &marked_up);
    if let Some(values) = &data.choices_in_stock {
        form.set_stock(values);
    }
    settle::check_prices(&mut marked_up, item, settle::UNITS_OF_MARKUP);
    let mut embedded = data.drafts;
    settle::check_prices(&mut embedded, item, settle::UNITS_OF_DATA);
    if let [only] = embedded.as_slice()
        && let Some(amount) = only.variant.list_price
    {
        item.assortment.list_price.get_or_insert(amount);
    }
    let mut in_form = form.drafts(item, &tags);
    fill_from(&mut embedded, &marked_up);
    fill_from(&mut embedded, &in_form);
    fill_from(&mut in_form, &marked_up);
    if facts_known(&in_form) == 0 {
        in_form.clear();
    }

    // Prefer embedded data, which the shop's own scripts sell from, unless markup knows more.
    let mut sources = [embedded, marked_up, in_form];
    sources.sort_by_key(|drafts| std::cmp::Reverse(facts_known(drafts)));
    let named = sources.iter().find_map(|drafts| {
        let assortment = naming::assortment(drafts, &form, &item.title)?;
        Some((assortment, selected(drafts)))
    });
    let (assortment, selected) = named.unwrap_or_else(|| (form.options_alone(), Vec::new()));
    settle::adopt(item, assortment, &selected, collection);
}

/// The positions of the drafts that the page's address picks most closely. They may be all.
fn selected(drafts: &[Draft]) -> Vec<usize> {
    let closest = drafts.iter().map(|draft| draft.selection).max();
    (0..drafts.len())
        .filter(|&position| Some(drafts[position].selection) == closest)
        .collect()
}

/// The heading that has the product's very name, or else the page's top heading.
fn headline(view: &View<'_>, title: &str) -> Option<usize> {
    const MAX_HEADINGS: usize = 50;
    let tree = view.tree;
    let name = title_key(title);
    let headings = view
        .walk(tree.span(ROOT))
        .filter(|&node| tree[node].heading_level().is_some());
    headings
        .take(MAX_HEADINGS)
        .filter(|&node| title_key(&view.lines(tree.span(node))) == name)
        .min_by_key(|&node| tree[node].heading_level())
        .or_else(|| frame::headline(view, title))
}

/// Gives each draft what another source knows of the same variant.
fn fill_from(drafts: &mut [Draft], others: &[Draft]) {
    // Forget a key that several have: variants may share their product's article number.
    let mut by_key: HashMap<&str, Option<&Draft>> = HashMap::new();
    for other in others {
        for key in other.keys() {
            let known = by_key.entry(key).or_insert(Some(other));
            known.take_if(|known| !std::ptr::eq(*known, other));
        }
    }
    for draft in drafts {
        let Some(other) = draft.keys().find_map(|key| *by_key.get(key)?) else {
            continue;
        };
        draft.selection = draft.selection.max(other.selection);
        let own = &mut draft.variant;
        own.price = own.price.or(other.variant.price);
        own.in_stock = own.in_stock.or(other.variant.in_stock);
        own.sku = own.sku.take().or_else(|| other.variant.sku.clone());
        if own.price == other.variant.price {
            own.list_price = own.list_price.or(other.variant.list_price);
        }
    }
}

/// How many of price and stock the source gives.
fn facts_known(drafts: &[Draft]) -> usize {
    let has_prices = drafts.iter().any(|draft| draft.variant.price.is_some());
    let has_stock = drafts.iter().any(|draft| draft.variant.in_stock.is_some());
    usize::from(has_prices) + usize::from(has_stock)
}
