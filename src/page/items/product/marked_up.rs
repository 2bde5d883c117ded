//! Variants and reductions in schema.org markup: `hasVariant`, or several offers that each have
//! their own name or article number.

use std::collections::HashSet;

use super::naming::MAX_VALUE_CHARS;
use super::{Draft, Selection};
use crate::config::{Collection, Field, products};
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::graph::{Term, Thing, local_name};
use crate::page::items::read::text::{MAX_TEXT, clean};
use crate::page::items::read::{FieldReader, former_price, is_sale};
use crate::page::items::{Item, PageInfo, Value, Variant};
use crate::page::links::web_address;

/// Variants are taken to vary by these where their group has no `variesBy`.
const USUAL_OPTIONS: [&str; 4] = ["color", "size", "material", "pattern"];
const MAX_PROPERTIES: usize = 30;
/// Where a variant or an offer has its price, the best first.
const PRICES: [&str; 4] = [
    "offers.price",
    "offers.priceSpecification",
    "price",
    "priceSpecification",
];
const HIGHEST_PRICES: [&str; 3] = [
    "offers.highPrice",
    "offers.maxPrice",
    "offers.priceSpecification.maxPrice",
];
const STOCK: [&str; 2] = ["offers.availability", "availability"];

/// Sets the item's reduction and highest price, and gives its variants.
pub(in crate::page::items) fn read(
    product: Thing<'_>,
    item: &mut Item,
    collection: &Collection,
    page: &PageInfo<'_>,
) -> Vec<Draft> {
    // Warn of nothing: the product's own reading has told of the same values.
    let mut reader = Reader {
        fields: FieldReader {
            page,
            warnings: &mut Vec::new(),
        },
        collection,
        currency: item.currency().map(String::from),
    };
    if let Some(price) = item.price() {
        item.assortment.list_price = reader.list_price(product, price);
        let highest = reader.amount(product, &HIGHEST_PRICES);
        item.assortment.price_max = highest.filter(|&highest| highest > price);
    }

    let mut members = things_at(product, "hasVariant");
    let are_offers = members.is_empty();
    if are_offers {
        members = offers_of(product);
        // Take no lease for a variant of what is sold: as the cheapest, it would set the price.
        if members.iter().copied().any(is_sale) {
            members.retain(|offer| is_sale(*offer));
        }
    }
    if members.len() > MAX_VARIANTS || (are_offers && !are_of_one_seller(&members)) {
        return Vec::new();
    }
    let declared: Vec<String> = (product.all("variesby").into_iter())
        .filter_map(|term| Some(local_name(&term.label()?)))
        .take(MAX_PROPERTIES)
        .collect();
    let mut drafts: Vec<Draft> = (members.into_iter())
        .map(|member| reader.draft(member, &declared))
        .collect();
    // Leave out a variant that is only a link to its own page, which tells of it.
    drafts.retain(|draft| draft.variant != Variant::default() || !draft.name.is_empty());
    keep_options_that_vary(&mut drafts, &declared);
    if are_offers && !are_of_different_things(&drafts) {
        return Vec::new();
    }
    drafts
}

fn things_at<'g>(thing: Thing<'g>, path: &str) -> Vec<Thing<'g>> {
    let found = thing.find(path).into_iter();
    found.filter_map(|found| found.term.thing()).collect()
}

/// Those inside an aggregate, if there are any.
fn offers_of(product: Thing<'_>) -> Vec<Thing<'_>> {
    let nested = things_at(product, "offers.offers");
    if !nested.is_empty() {
        return nested;
    }
    let mut offers = things_at(product, "offers");
    offers
        .retain(|offer| !offer.is_a("aggregateoffer") && offer.placement() == product.placement());
    offers
}

fn are_of_one_seller(offers: &[Thing<'_>]) -> bool {
    let sellers = offers
        .iter()
        .filter_map(|offer| offer.first("seller")?.label());
    sellers.collect::<HashSet<_>>().len() <= 1
}

/// Offers may also be of one thing, at several times or in several currencies.
fn are_of_different_things(drafts: &[Draft]) -> bool {
    let mut seen = HashSet::new();
    drafts.len() > 1
        && drafts.iter().all(
            |Draft {
                 variant, name, id, ..
             }| { seen.insert((&variant.options, &variant.sku, name, id)) },
        )
}

/// Drops a property that all variants share, unless it is declared or is a colour or a size, and
/// one that some lack.
fn keep_options_that_vary(drafts: &mut [Draft], declared: &[String]) {
    let Some(first) = drafts.first() else { return };
    let mut kept = Vec::new();
    for (name, value) in &first.variant.options {
        let values = || drafts.iter().map(|draft| draft.variant.value_of(name));
        let is_option = declared.contains(&name.to_lowercase())
            || values().any(|other| other != Some(value))
            || matches!(name.as_str(), "color" | "size");
        if is_option && values().all(|value| value.is_some()) {
            kept.push(name.clone());
        }
    }
    for draft in drafts {
        draft
            .variant
            .options
            .retain(|(name, _)| kept.contains(name));
    }
}

struct Reader<'a> {
    fields: FieldReader<'a>,
    collection: &'a Collection,
    /// That of the product's price.
    currency: Option<String>,
}

impl Reader<'_> {
    /// `member` is a variant or an offer.
    fn draft(&mut self, member: Thing<'_>, declared: &[String]) -> Draft {
        let offered = member.first("itemoffered").and_then(Term::thing);
        let offer = member.first("offers").and_then(Term::thing);
        let text = |key: &str| {
            let mut holders = [Some(member), offered, offer].into_iter().flatten();
            holders.find_map(|holder| Some(clean(&holder.first(key)?.label()?, MAX_TEXT)))
        };
        let page = self.fields.page;
        let link = text("url").and_then(|link| web_address(page.base, &link));
        let price = self.amount(member, &PRICES);
        let in_stock = match self.value(member, &STOCK, products::IN_STOCK) {
            Some(Value::Boolean(state)) => Some(state),
            _ => None,
        };
        Draft {
            variant: Variant {
                options: properties(offered.unwrap_or(member), declared),
                price,
                list_price: price.and_then(|price| self.list_price(member, price)),
                in_stock,
                sku: text("sku"),
            },
            name: text("name").unwrap_or_default(),
            id: link
                .as_ref()
                .and_then(|link| Some(link.query_pairs().last()?.1.into_owned())),
            selection: match link {
                Some(link) if page.selects_variant(&link) => Selection::ByQuery,
                Some(link) if link.path() == page.url.path() => Selection::ByPath,
                Some(_) | None => Selection::None,
            },
        }
    }

    fn value(&mut self, thing: Thing<'_>, paths: &[&str], name: &str) -> Option<Value> {
        let field: &Field = self.collection.field(name)?;
        paths
            .iter()
            .find_map(|path| self.fields.value(thing, path, field))
    }

    /// `None` also for an amount in another currency than the product's.
    fn amount(&mut self, thing: Thing<'_>, paths: &[&str]) -> Option<f64> {
        match self.value(thing, paths, products::PRICE)? {
            Value::Money(money) if money.currency.is_none() || money.currency == self.currency => {
                money.min
            }
            _ => None,
        }
    }

    /// What the thing's offer at this `price` was reduced from.
    fn list_price(&mut self, thing: Thing<'_>, price: f64) -> Option<f64> {
        let offers = things_at(thing, "offers").into_iter().chain([thing]);
        offers.take(MAX_VARIANTS).find_map(|offer| {
            let former = former_price(offer, self.fields.page)?;
            let own = self.amount(offer, &["price", "priceSpecification"])?;
            (own == price && former > price).then_some(former)
        })
    }
}

/// The properties of a variant that may be options, each with its value.
fn properties(variant: Thing<'_>, declared: &[String]) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = Vec::new();
    let mut add = |name: &str, value: Option<Term<'_>>| {
        let value = clean(
            &value.and_then(Term::label).unwrap_or_default(),
            MAX_VALUE_CHARS,
        );
        let is_new = !found
            .iter()
            .any(|(known, _)| known.eq_ignore_ascii_case(name));
        if is_new && !value.is_empty() {
            found.push((name.into(), value));
        }
    };
    for key in declared.iter().map(String::as_str).chain(USUAL_OPTIONS) {
        add(key, variant.first(key));
    }
    for property in things_at(variant, "additionalProperty")
        .into_iter()
        .take(MAX_PROPERTIES)
    {
        // Beside declared options, take no other: a weight differs too, but nobody chooses it.
        if let Some(name) = property.name()
            && (declared.is_empty()
                || declared.contains(&name.to_lowercase())
                || declared.iter().any(|key| key == "additionalproperty"))
        {
            add(name, property.first("value"));
        }
    }
    found
}
