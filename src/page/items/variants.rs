//! The pages of a product's variants, where a shop gives each its own and no markup says so.

use url::Url;

use super::markup::is_aside;
use super::{Item, PageInfo, fold};
use crate::page::links::web_address;
use crate::page::tree::ROOT;
use crate::page::view::View;

const MAX_VARIANTS: usize = 200;

/// The links that a product's page has under the product's very name. Those in a heading are left
/// out: they are on the cards of other products, which may be namesakes.
pub(super) fn links(view: &View<'_>, product: &Item, page: &PageInfo<'_>) -> Vec<Url> {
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
