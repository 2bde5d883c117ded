//! Which part of the page has the choices for its product.

use super::controls;
use crate::page::items::markup::is_buy_control;
use crate::page::items::product::tags::{is_of_others, is_on_card};
use crate::page::items::read::text::squeezed;
use crate::page::tree::{ROOT, Tree};
use crate::page::view::View;

const MAX_BUYERS: usize = 50;
/// How many elements may lie between a button without a form and the block with its choices.
const MAX_WRAPPERS: usize = 8;
/// Parts of the action of a form that buys. Its button may only say `Sold out`.
const BUY_ACTIONS: [&str; 5] = ["cartadd", "addtocart", "basketadd", "addtobasket", "bagadd"];

/// The form nearest to the headline that buys.
pub(super) fn find(view: &View<'_>, headline: usize) -> Option<usize> {
    let tree = view.tree;
    let mut buyers: Vec<usize> = tree
        .walk(tree.span(ROOT), |node| is_of_others(view, node, headline))
        .filter(|&node| buys(view, node))
        .take(MAX_BUYERS)
        .filter(|&node| !is_on_card(view, node, headline))
        .collect();
    let has_buyer = |&block: &usize| buyers.iter().any(|node| tree.span(block).contains(node));
    let area = tree.ancestors(headline).find(has_buyer)?;
    buyers.retain(|node| tree.span(area).contains(node));
    let mut scopes: Vec<usize> = buyers
        .into_iter()
        .map(|buyer| around(tree, buyer, area))
        .collect();
    scopes.dedup();
    // Pass over a form without choices: shops put one for instalments before the real one.
    let has_choices = |scope: &&usize| controls::nodes_of(tree, **scope).next().is_some();
    scopes.iter().find(has_choices).or(scopes.first()).copied()
}

fn buys(view: &View<'_>, node: usize) -> bool {
    match view.tree[node].tag() {
        "button" | "input" => is_buy_control(&view.element(node)),
        "form" => {
            let action = squeezed(view.tree[node].attr("action").unwrap_or_default());
            BUY_ACTIONS.iter().any(|name| action.contains(name))
        }
        _ => false,
    }
}

/// The buyer's form within `area`, or else the smallest block around it that has a choice. A form
/// outside the area is passed over, since some frameworks put the whole page in one.
fn around(tree: &Tree<'_>, buyer: usize, area: usize) -> usize {
    let blocks = || {
        let outwards = std::iter::once(buyer).chain(tree.ancestors(buyer));
        outwards.take_while(|&block| block >= area)
    };
    let has_choice = |&block: &usize| {
        tree.span(block)
            .any(|node| controls::is_choice(&tree[node]))
    };
    let form = blocks().find(|&block| tree[block].tag() == "form");
    form.or_else(|| blocks().take(MAX_WRAPPERS).find(has_choice))
        .unwrap_or(buyer)
}
