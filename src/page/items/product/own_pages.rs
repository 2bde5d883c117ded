//! The pages of a product's variants, where a shop gives each its own and no markup says so.

use url::Url;

use super::naming::MAX_VALUE_CHARS;
use crate::config::products;
use crate::page::items::markup::is_aside;
use crate::page::items::shown::label;
use crate::page::items::{Item, PageInfo, Value, Variant, fold};
use crate::page::links::web_address;
use crate::page::tree::ROOT;
use crate::page::view::View;

const MAX_VARIANTS: usize = 200;
/// The labels of the facts that tell a product's variants apart.
const OPTIONS: [&str; 12] = [
    "color", "colour", "couleur", "farbe", "flavor", "flavour", "größe", "length", "material",
    "size", "taille", "talla",
];

/// The links that a product's page has under the product's very name. Those in a heading are left
/// out: they are on the cards of other products, which may be namesakes.
pub(in crate::page::items) fn links(
    view: &View<'_>,
    product: &Item,
    page: &PageInfo<'_>,
) -> Vec<Url> {
    let tree = view.tree;
    let name = fold(&product.title);
    let is_heading = |node: usize| tree[node].heading_level().is_some();
    let mut links = Vec::new();
    for node in view
        .walk(tree.span(ROOT))
        .filter(|&node| tree[node].is_link())
    {
        let is_on_card = is_heading(tree[node].parent)
            || tree
                .span(node)
                .any(|inner| is_heading(inner) || tree[inner].tag() == "img");
        if !is_on_card
            && view.lengths[node] as usize <= product.title.len()
            && fold(&view.lines(tree.span(node))) == name
            && !is_aside(&view.element(node))
            && let Some(link) = web_address(page.base, tree[node].attr("href").unwrap_or_default())
            && page.is_other_than(&link)
        {
            links.push(link);
        }
    }
    links.truncate(MAX_VARIANTS);
    links
}

/// What the product would be as a variant of another, if its page states a size or the like.
pub(in crate::page::items) fn as_variant(view: &View<'_>, product: &Item) -> Option<Variant> {
    let mut options: Vec<(String, String)> = Vec::new();
    for text in view.texts(view.tree.span(ROOT)) {
        for label in label::labels_in(view.tree[text].text()) {
            let name = label.text.to_lowercase();
            if OPTIONS.contains(&name.as_str())
                && !options.iter().any(|(known, _)| *known == name)
                && (label.has_colon || label::is_set_off(view, text))
                && let Some(spot) = label::beside(view, text, &label, ROOT)
            {
                options.push((name, spot.text(view, |_| false)));
            }
        }
    }
    options
        .retain(|(_, value)| (1..=MAX_VALUE_CHARS).contains(&value.len()) && !value.contains('\n'));
    if options.is_empty() || !product.assortment.options.is_empty() {
        return None;
    }
    let sku = match product.values.get(products::SKU) {
        Some(Value::Texts(codes)) => codes.first().cloned(),
        _ => None,
    };
    Some(Variant {
        options,
        price: product.price(),
        list_price: product.assortment.list_price,
        in_stock: product.is_in_stock(),
        sku,
    })
}
