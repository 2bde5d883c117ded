//! What `products` has beyond its fields: options, variants and reductions.
//!
//! These are no fields, so that a field or a filter that has one of their names can win over them.

use super::{Collection, FieldType};

pub(crate) const NAME: &str = "products";

/// Parts the levels of a category, as in `Clothing > Hoodies`.
pub(crate) const BETWEEN_LEVELS: &str = " > ";

// Its fields.
pub(crate) const CATEGORY: &str = "category";
pub(crate) const IN_STOCK: &str = "in_stock";
pub(crate) const PRICE: &str = "price";
pub(crate) const SKU: &str = "sku";

// The further keys of its items, and arguments of its list.
pub(crate) const LIST_PRICE: &str = "list_price";
pub(crate) const ON_SALE: &str = "on_sale";
pub(crate) const OPTIONS: &str = "options";
pub(crate) const PRICE_MAX: &str = "price_max";
pub(crate) const VARIANT: &str = "variant";
pub(crate) const VARIANTS: &str = "variants";
pub(crate) const EXTRAS: [&str; 6] = [LIST_PRICE, ON_SALE, OPTIONS, PRICE_MAX, VARIANT, VARIANTS];

/// Whether the collection has this one of the [`EXTRAS`]. It has not if the name is taken.
pub(crate) fn has_extra(collection: &Collection, name: &str) -> bool {
    let mut filters = collection.fields.iter().flat_map(|field| field.filters());
    collection.name == NAME
        && collection.field(name).is_none()
        && !filters.any(|(filter, _)| filter == name)
}

/// Whether each variant has its own value for this field. None has if the owner changed its type.
pub(crate) fn varies(collection: &Collection, name: &str) -> bool {
    let kind = match name {
        PRICE => FieldType::Money,
        IN_STOCK => FieldType::Boolean,
        SKU => FieldType::Text,
        _ => return false,
    };
    let field = collection.field(name);
    collection.name == NAME && field.is_some_and(|field| field.kind == kind && !field.periodic)
}

/// Whether a list's filters and orders for this field are judged on a variant. An article number is
/// looked up among the products.
pub(crate) fn is_judged_by_variant(collection: &Collection, name: &str) -> bool {
    varies(collection, name) && name != SKU
}

/// Whether one of the owner's selectors gives this field, which nothing may then overrule.
pub(crate) fn is_owners(collection: &Collection, name: &str) -> bool {
    let owners = collection.sources.iter().filter(|one| !one.is_fallback);
    owners
        .flat_map(|source| &source.fields)
        .any(|(field, _)| field == name)
}
