//! What a choice's element says of its price and stock, beside its text.

use super::choice::{Choice, Cost};
use crate::page::items::read::text::{boolean, squeezed};
use crate::page::tree::Node;

/// Parts of the class of a choice that cannot be bought.
const SOLD_OUT_CLASSES: [&str; 4] = ["disabled", "outofstock", "soldout", "unavailable"];
// These are the names of attributes, without hyphens.
const SOLD_OUT: [&str; 2] = ["datasoldout", "dataoutofstock"];
const STOCK: [&str; 6] = [
    "dataavailability",
    "dataavailable",
    "datainstock",
    "datainventory",
    "datastock",
    "datastockstatus",
];

/// `node` is the choice's option, radio button or label.
pub(super) fn read_into(choice: &mut Choice, node: &Node<'_>) {
    for (name, value) in node.attributes() {
        let name = squeezed(name);
        let value = value.trim();
        if STOCK.contains(&name.as_str()) {
            let by_count = value.parse::<i64>().ok().map(|count| count > 0);
            choice.in_stock = choice.in_stock.or(by_count).or_else(|| boolean(value));
        } else if SOLD_OUT.contains(&name.as_str()) && boolean(value) == Some(true) {
            choice.in_stock = Some(false);
        } else if name == "dataprice" && choice.cost == Cost::Untold {
            let amount = value.parse().ok().filter(|amount: &f64| amount.is_normal());
            choice.cost = amount.map_or(Cost::Unclear, Cost::Hidden);
        }
    }
    if is_switched_off(node) {
        choice.in_stock = Some(false);
    }
}

fn is_switched_off(node: &Node<'_>) -> bool {
    let classes = squeezed(node.attr("class").unwrap_or_default());
    let has_variants_of_class = node.attr("class").is_some_and(|class| class.contains(':'));
    node.attr("disabled").is_some()
        // Pass over `disabled:opacity-50` and its like, which only say how one would look.
        || (!has_variants_of_class && SOLD_OUT_CLASSES.iter().any(|name| classes.contains(name)))
}
