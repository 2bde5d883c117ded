//! A product's variants as the parts of its document. `tools/list/variants.rs` asks for what is
//! written here.
//!
//! The first part is the product as a whole, with the price and stock of its plain row. It has no
//! value for any option, so a call that names one is answered by a variant.

use std::collections::{BTreeSet, HashMap};

use super::{ItemRow, field, option_words};
use crate::config::{Collection, products};
use crate::index::analysis::Analyzer;
use crate::index::keys;
use crate::index::parts::{Part, Parts};
use crate::index::query::{Condition, Document};
use crate::page::items::{Item, Value, Variant};

/// A product that comes in only one colour or size may have a field that says which.
const FIELDS_THAT_ARE_OPTIONS: [&str; 4] = ["color", "colour", "size", "material"];

/// Stands in where the options are known but not the variants: it comes in every value of each.
static ANY_VARIANT: Variant = Variant {
    options: Vec::new(),
    price: None,
    list_price: None,
    in_stock: None,
    sku: None,
};

/// In the order of the parts that follow the product's own.
pub(crate) fn variants_as_parts(item: &Item) -> Vec<&Variant> {
    let mut variants: Vec<&Variant> = item.assortment.variants.iter().collect();
    variants.sort_by(|one, other| one.by_preference(other));
    if variants.is_empty() && !item.assortment.options.is_empty() {
        variants.push(&ANY_VARIANT);
    }
    variants
}

/// The variant that stands for the row under `condition`, unless the product as a whole does.
pub(crate) fn variant_meeting<'a>(
    row: &'a ItemRow,
    collection: &Collection,
    condition: &Condition,
) -> Option<&'a Variant> {
    let mut analyzer = Analyzer::new(row.language.as_deref());
    let position = parts(&row.item, collection, &mut analyzer).first_meeting(condition)?;
    variants_as_parts(&row.item)
        .get(position.checked_sub(1)?)
        .copied()
}

pub(super) fn add_assortment(
    document: &mut Document,
    item: &Item,
    collection: &Collection,
    analyzer: &mut Analyzer,
) {
    document.parts = parts(item, collection, analyzer);
    // Give the document the keys of its own part too: a shop without variants is asked for those.
    document.keys.extend(sale_keys(is_product_on_sale(item)));
    document.keys.extend(keys_of_fields(item));
    for (name, value) in option_values(item).chain(options_in_fields(item)) {
        let label = keys::option_label(name, value);
        document.labels.push((keys::OPTION_LABEL.into(), label));
    }
    document.labels.sort_unstable();
    document.labels.dedup();
    let assortment = &item.assortment;
    if !assortment.options.is_empty() || !assortment.variants.is_empty() {
        document.keys.push(keys::VARIED.into());
    }
    let has_reduced_variant = (assortment.variants.iter()).any(|one| one.list_price.is_some());
    if assortment.list_price.is_some() || has_reduced_variant {
        document.keys.push(keys::REDUCED.into());
    }
}

/// The names too, so that `shirt size M` finds a shirt.
pub(super) fn searched_texts(item: &Item) -> Vec<&str> {
    let mut texts = Vec::new();
    for (name, values) in &item.assortment.options {
        if keys::option_name(name) == "color" {
            texts.extend(["color", "colour"]);
        } else {
            texts.push(name);
        }
        texts.extend(values.iter().map(String::as_str));
    }
    texts
}

/// Each option's name with each of its values.
fn option_values(item: &Item) -> impl Iterator<Item = (&str, &str)> {
    let options = item.assortment.options.iter();
    options.flat_map(|(name, values)| values.iter().map(move |value| (&**name, &**value)))
}

fn options_in_fields(item: &Item) -> impl Iterator<Item = (&str, &str)> {
    let mut found = Vec::new();
    for name in FIELDS_THAT_ARE_OPTIONS {
        let mut options = item.assortment.options.iter();
        let is_option = options.any(|(own, _)| keys::option_name(own) == keys::option_name(name));
        if let Some(Value::Texts(values)) = item.values.get(name)
            && !is_option
        {
            found.extend(values.iter().map(|value| (name, value.as_str())));
        }
    }
    found.into_iter()
}

fn keys_of_fields(item: &Item) -> impl Iterator<Item = String> {
    options_in_fields(item)
        .flat_map(|(name, value)| [keys::has_option(name), keys::option(name, value)])
}

fn is_product_on_sale(item: &Item) -> Option<bool> {
    item.price()?;
    Some(item.assortment.list_price.is_some())
}

fn sale_keys(is_on_sale: Option<bool>) -> Vec<String> {
    match is_on_sale {
        Some(state) => vec![keys::on_sale(state), keys::has(keys::SALE)],
        None => Vec::new(),
    }
}

/// What a call can ask of one part, beside its options.
struct Terms {
    price: Option<f64>,
    in_stock: Option<bool>,
    on_sale: Option<bool>,
}

impl Terms {
    fn to_part(&self, item: &Item, collection: &Collection, analyzer: &mut Analyzer) -> Part {
        let values = [
            (products::PRICE, self.price.map(|sum| item.priced_at(sum))),
            (products::IN_STOCK, self.in_stock.map(Value::Boolean)),
        ];
        let mut document = Document::default();
        for (name, value) in values {
            if let (Some(field), Some(value)) = (collection.field(name), value) {
                field::add_value(&mut document, field, &value, analyzer);
            }
        }
        document.keys.extend(sale_keys(self.on_sale));
        Part {
            keys: document.keys,
            numbers: document.numbers,
        }
    }
}

fn parts(item: &Item, collection: &Collection, analyzer: &mut Analyzer) -> Parts {
    let mut shared: BTreeSet<String> = keys_of_fields(item).collect();
    let mut keys_of_values = HashMap::new();
    for (name, values) in &item.assortment.options {
        shared.insert(keys::has_option(name));
        let of_words = option_words::keys_of(values, &item.title, analyzer);
        for (value, mut words) in values.iter().zip(of_words) {
            shared.extend(words.offered);
            words.chosen.push(keys::option(name, value));
            keys_of_values.insert((name, value), words.chosen);
        }
    }

    let variants = variants_as_parts(item);
    let mut each = vec![whole_product(item, &variants, collection, analyzer)];
    let terms = terms_of_variants(item, &variants);
    let untold = untold_keys(&terms);
    for (variant, terms) in variants.into_iter().zip(&terms) {
        let mut part = terms.to_part(item, collection, analyzer);
        for (name, values) in &item.assortment.options {
            let fixed = variant.value_of(name);
            for value in values {
                if fixed.is_none_or(|fixed| fixed == value) {
                    let keys = &keys_of_values[&(name, value)];
                    part.keys.extend(keys.iter().cloned());
                }
            }
        }
        part.keys.extend(untold.iter().cloned());
        each.push(part);
    }
    Parts {
        shared: shared.into_iter().collect(),
        each,
    }
}

/// It stands aside if the preferred variant has no price though another has. The product's price
/// and its stock are then those of two variants.
fn whole_product(
    item: &Item,
    variants: &[&Variant],
    collection: &Collection,
    analyzer: &mut Analyzer,
) -> Part {
    let first_priced = variants.iter().position(|variant| variant.price.is_some());
    if first_priced.is_some_and(|position| position > 0) {
        return Part {
            keys: vec![keys::MIXED.into()],
            numbers: Vec::new(),
        };
    }
    let terms = Terms {
        price: item.price(),
        in_stock: item.is_in_stock(),
        on_sale: is_product_on_sale(item),
    };
    terms.to_part(item, collection, analyzer)
}

fn terms_of_variants(item: &Item, variants: &[&Variant]) -> Vec<Terms> {
    // A reduction that only the product shows may be that of any of its variants.
    let is_sale_known = item.assortment.list_price.is_none()
        || variants.iter().any(|variant| variant.list_price.is_some());
    let terms = |variant: &&Variant| Terms {
        price: variant.price,
        in_stock: variant.in_stock,
        on_sale: (is_sale_known && variant.price.is_some()).then_some(variant.list_price.is_some()),
    };
    variants.iter().map(terms).collect()
}

/// For what is known of none of the variants.
fn untold_keys(variants: &[Terms]) -> Vec<String> {
    let mut untold = Vec::new();
    if variants.iter().all(|terms| terms.price.is_none()) {
        untold.push(keys::untold(products::PRICE));
    }
    if variants.iter().all(|terms| terms.in_stock.is_none()) {
        untold.push(keys::untold(products::IN_STOCK));
    }
    if variants.iter().all(|terms| terms.on_sale.is_none()) {
        untold.push(keys::untold(keys::SALE));
    }
    untold
}
